"""One workbook from a template."""

from collections.abc import Mapping
from pathlib import Path

from xlbayes import files
from xlbayes.errors import option, place
from xlbayes.files import AnyPath
from xlbayes.generator.student import Student
from xlbayes.generator.template import TemplateSource, template_from
from xlbayes.generator.variants import Generator, VariantRequest
from xlbayes.settings import named
from xlbayes.workbook.page import Formulas


def build(
    template: TemplateSource,
    output: AnyPath | None = None,
    *,
    inputs: Mapping[str, float | str] = {},
    formulas: Formulas | None = None,
    sliders: bool | None = None,
    force: bool = False,
) -> Path:
    """Build one workbook. An assignment gets the numbers of the student `preview`.

    Parameters
    ----------
    template : a lesson's name, a template file's path, or a Template
    output : where to write; by default, the template's name in the current folder
    inputs : values for the lesson's input cells, which overrule the template's
    formulas : "native", "lambda" or "addin", in place of the template's choice
    sliders : put a scroll bar beside each numeric input
    force : replace a file that exists and differs

    Returns
    -------
    The path of the workbook.
    """
    template = template_from(template).changed(sliders=sliders)
    source = Path(template.source)
    ending = "-preview.xlsx" if source.suffix.lower() == ".xlsx" else ".xlsx"
    path = Path(output or source.stem + ending)
    files.ending(path, ".xlsx")
    files.protect({source: "the template itself"}, [path])
    files.write(path, workbook(template, inputs, formulas), force=force)
    return path


def workbook(
    template: TemplateSource,
    inputs: Mapping[str, float | str] = {},
    formulas: Formulas | None = None,
) -> bytes:
    """The file that `build` writes."""
    template = template_from(template)
    generator = Generator(template.changed(formulas=formulas))
    with place(option("inputs")):
        given = named(inputs, generator.checks, "input")
        values = {name: generator.checks[name](value) for name, value in given.items()}
    (variant,) = generator.variants([VariantRequest(Student("preview"), values, "the preview")])
    return generator.compiled.fill(generator.fields(variant))
