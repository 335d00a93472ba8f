"""A cell function in words: for the function wizard, the terminal and the reference page."""

import inspect
import sys
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from xlbayes.catalog import cells
from xlbayes.catalog.arguments import Column
from xlbayes.catalog.function import CellFunction, Parameter

_INTRO = """\
# Function reference

`xlbayes functions --markdown` writes this page. [Using the functions](using-functions.md) has the
rules that they share. Brackets mark an optional argument, and `…` a whole column of data.
"""


def summary(function: CellFunction) -> str:
    return _paragraphs(function)[0]


def subject(function: CellFunction) -> str:
    """The first line of the module that defines it."""
    return (sys.modules[function.body.__module__].__doc__ or "").splitlines()[0].rstrip(".")


def argument_help(p: Parameter) -> str:
    default = f" If omitted: {p.default}." if p.optional and p.default is not None else ""
    return f"{p.kind.help}. {p.kind.allowed[0].upper()}{p.kind.allowed[1:]}.{default}"


def signature(function: CellFunction) -> str:
    def spelled(p: Parameter) -> str:
        name = p.name + "…" * isinstance(p.kind, Column)
        return f"[{name}]" if p.optional else name

    return f"{function.name}({', '.join(map(spelled, function.parameters))})"


def example(function: CellFunction) -> str:
    """The example call, and the start of what it gives."""
    result = cells.call(function, function.example)
    formula = f"={function.name}({', '.join(map(_typed, function.example))})"
    if not isinstance(result, list):
        return f"{formula} gives {_typed(result)}"
    if function.fields:
        shown = [f"{name} {_typed(value)}" for name, value in zip(*result[:2], strict=True)]
        return f"{formula} gives {', '.join(shown)}{', …' * (len(result) > 2)}"
    values = [value for row in result for value in row]
    return f"{formula} gives {', '.join(map(_typed, values[:5]))}{', …' * (len(values) > 5)}"


def index(functions: Iterable[CellFunction]) -> str:
    """A line for each function, under its subject."""
    return "\n\n".join(
        "\n".join([title, *(f"  {each.name:<19}{summary(each)}" for each in group)])
        for title, group in groupby(functions, subject)
    )


def page(function: CellFunction) -> str:
    arguments = "\n".join(f"  {p.name}: {argument_help(p)}" for p in function.parameters)
    return "\n\n".join([signature(function), *_about(function), arguments, example(function)])


def reference(functions: Iterable[CellFunction]) -> str:
    """The reference page, in Markdown."""
    parts = [_INTRO.rstrip()]
    for title, group in groupby(functions, subject):
        parts.append(f"## {title}")
        for each in group:
            arguments = "\n".join(f"- `{p.name}`: {argument_help(p)}" for p in each.parameters)
            formula, result = example(each).split(" gives ")
            parts += [f"### {each.name}", f"`{signature(each)}`", *_about(each), arguments]
            parts.append(f"`{formula}` gives {result}")
    return "\n\n".join(parts)


def _paragraphs(function: CellFunction) -> list[str]:
    return [" ".join(part.split()) for part in (inspect.getdoc(function.body) or "").split("\n\n")]


def _about(function: CellFunction) -> list[str]:
    about = _paragraphs(function)
    if function.fields:
        about.append(f"Fields: {', '.join(function.fields)}.")
    reasons = [*(need.words for need in function.needs), function.undefined]
    if any(reasons):
        about.append(f"Undefined (#NUM!) where {'; or where '.join(filter(None, reasons))}.")
    return about


def _typed(value: Any) -> str:
    """A value as it is typed in a formula."""
    if isinstance(value, list):
        return "{" + ";".join(map(_typed, value)) + "}"
    return f'"{value}"' if isinstance(value, str) else f"{value:.6g}"
