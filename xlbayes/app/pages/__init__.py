"""A module for each thing that the app does."""
