"""What a cell function is: its declaration, its checks, its help, and cell values in and out."""

from xlbayes.catalog.arguments import Column, Domain, Number, Option
from xlbayes.catalog.function import CellFunction, Needs
from xlbayes.catalog.python import cell_function, unchecked

__all__ = [
    "CellFunction",
    "Column",
    "Domain",
    "Needs",
    "Number",
    "Option",
    "cell_function",
    "unchecked",
]
