"""A cell function's help in Python, in numpy's layout."""

from dataclasses import replace
from textwrap import fill, indent

from xlbayes.catalog import help
from xlbayes.catalog.arguments import Column, Option
from xlbayes.catalog.function import CellFunction, Parameter
from xlbayes.catalog.labels import Label

_WIDTH = 75


def docstring(function: CellFunction) -> str:
    """The summary, the equation, Parameters, Returns, Raises and an example with its result."""
    about = [fill(each.replace("#N/A", "NaN"), _WIDTH) for each in help.paragraphs(function)]
    raised = "If an argument is not allowed, or the result is undefined."
    if reasons := help.undefined_where(function):
        raised += f" It is undefined {reasons}."
    sections = {
        "Parameters": "\n".join(_parameter(function, p) for p in function.parameters),
        "Returns": _returns(function),
        "Raises": _entry("InputError", raised),
        "Examples": _example(function),
    }
    titled = [f"{title}\n{'-' * len(title)}\n{text}" for title, text in sections.items()]
    return "\n\n".join([*about, *titled])


def _entry(heading: str, words: str) -> str:
    return f"{heading}\n{indent(fill(words, _WIDTH - 4), '    ')}"


def _parameter(function: CellFunction, p: Parameter) -> str:
    words = help.argument_help(replace(p, default=None))  # the heading has the default
    if isinstance(p.kind, Label):
        kind = "str, float or bool"
    elif isinstance(p.kind, Option):
        kind, words = f"{{{', '.join(map(repr, p.kind.choices))}}}", f"{p.kind.help}."
    elif isinstance(p.kind, Column):
        kind = "float or array_like" if p.kind.repeats else "array_like"
    else:
        kind = "float or array_like" if function.gives == "each" else "float"
    if p.optional:
        kind += ", optional" if p.default is None else f", default {p.default!r}"
    return _entry(f"{p.name} : {kind}", words)


def _returns(function: CellFunction) -> str:
    if record := function.record:
        words = f"A named tuple of {', '.join(function.fields)}. An undefined field is NaN."
        if function.gives == "each":
            words += " Arrays or Series in place of numbers give such fields."
        return _entry(record.__name__, f"{record.__doc__} {words}")
    if function.gives == "rows":
        return _entry("ndarray or Series", "A result for each row. A Series gives a Series.")
    if function.gives == "whole":
        return _entry("ndarray", help.summary(function))
    if not any(p.is_number for p in function.parameters):
        return _entry("float", help.summary(function))
    return _entry(
        "float, ndarray or Series",
        "A float for single numbers. Arrays broadcast, and a Series gives a Series.",
    )


def _example(function: CellFunction) -> str:
    given = {p.name: each for p, each in zip(function.parameters, function.example, strict=False)}
    name = f"xlbayes.{function.name.lower()}"
    written = [f"{key}={value!r}" for key, value in given.items()]
    if len(call := f">>> {name}({', '.join(written)})") > _WIDTH:
        call = "\n".join([f">>> {name}(", *(f"...     {each}," for each in written), "... )"])
    return f">>> import xlbayes\n{call}\n{function.call(given)!r}"
