"""Symbolic cells: numpy code that is called on them gives a spreadsheet formula."""
