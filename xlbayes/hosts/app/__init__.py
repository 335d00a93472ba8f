"""The shortcut that opens the app."""
