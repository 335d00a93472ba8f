"""One workbook for a whole class, whose formulas draw the numbers of whoever types their id."""
