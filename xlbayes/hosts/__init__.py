"""Installing the functions in spreadsheet programs, and finding out why they do not work."""
