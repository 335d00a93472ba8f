"""Templates, and building one workbook or many from them."""
