"""One workbook from a template."""

from collections.abc import Mapping

from xlbayes.classroom.template import Template, input_values, place
from xlbayes.workbook.mould import Mould
from xlbayes.workbook.page import Formulas


def build(
    template: Template, settings: Mapping[str, str], formulas: Formulas | None = None
) -> bytes:
    """The xlsx file. `settings` overrule the template's inputs."""
    book = template.book(formulas)
    with place(template.source):
        inputs = input_values(book, template.inputs)
    with place("--set"):
        inputs |= input_values(book, settings)
    return Mould(book).stamp(inputs)
