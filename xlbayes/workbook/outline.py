"""What a saved workbook sets, whatever its layout."""

from collections.abc import Collection
from io import BytesIO

from openpyxl import load_workbook


def outline(data: bytes, inputs: Collection[str]) -> object:
    """Its title, its sheets' names and the values of these inputs, for comparing."""
    book = load_workbook(BytesIO(data), read_only=True, data_only=True)
    values = {
        (title, name): book[title][cell].value
        for sheet in book.worksheets
        for name, defined in sheet.defined_names.items()
        if name in inputs
        for title, cell in defined.destinations
    }
    return book.properties.title, book.sheetnames, values
