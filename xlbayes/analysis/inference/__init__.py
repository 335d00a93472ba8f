"""Summaries and tests across participants, as the design calls for them."""
