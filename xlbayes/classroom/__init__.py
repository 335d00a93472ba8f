"""Handing an assignment out to a class, and marking what comes back."""
