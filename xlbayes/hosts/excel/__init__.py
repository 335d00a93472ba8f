"""The add-in for Excel on Windows."""
