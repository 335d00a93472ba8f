"""From a class list to a workbook for each student, and their key."""
