"""The workbook that checks the add-in: it calls every function, and gives one verdict."""

from pathlib import Path

from xlbayes import files
from xlbayes.hosts.check.calls import calls_page
from xlbayes.hosts.check.comparison import comparison_page
from xlbayes.hosts.check.verdict import VerdictPage
from xlbayes.workbook.compiled import CompiledWorkbook
from xlbayes.workbook.page import Book


def workbook() -> bytes:
    """The file, in which no call has been made yet."""
    first = VerdictPage()
    calls, examples = calls_page(first.answers)
    comparison, tally = comparison_page(examples, first.answers)
    first.announce(tally)
    book = Book("A check of the xlbayes add-in", [first, comparison, calls], "addin")
    return CompiledWorkbook(book).fill({})


def write(output: Path, *, force: bool = False) -> str:
    """Write the workbook, and say what to do with it."""
    files.ending(output, ".xlsx")
    files.write(output, workbook(), force=force)
    return f"Wrote {output}\nOpen it in Excel or Calc, and read its first sheet."
