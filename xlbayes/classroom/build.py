"""One workbook from a template."""

from collections.abc import Mapping

from xlbayes.classroom.paper import Setter, Student
from xlbayes.classroom.settings import named
from xlbayes.classroom.template import Template
from xlbayes.errors import place
from xlbayes.workbook.page import Formulas


def build(
    template: Template, settings: Mapping[str, str], formulas: Formulas | None = None
) -> bytes:
    """The xlsx file. `settings` overrule the template; draws are those of the id `preview`."""
    setter = Setter(template, formulas)
    with place("--set"):
        values = {
            name: setter.checks[name](value)
            for name, value in named(settings, setter.checks, "input").items()
        }
    with place(template.source):
        paper = setter.paper(Student("preview"), values)
    return setter.compiled.fill(setter.fields(paper))
