"""Each analysis as a workbook."""
