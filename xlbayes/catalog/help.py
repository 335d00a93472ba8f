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

`=BAYES_POST(0.2, 0.7, 0.05)` gives 0.778: the probability of an event with a prior of 0.2, after
evidence that comes with it 70% of the time, and without it 5%.

`xlbayes functions --markdown` prints this page. [Using the functions](using-functions.md) has the
rules that they share. Brackets mark an optional argument, and `…` a whole column of data.
"""


def summary(function: CellFunction) -> str:
    """What it gives, in one line."""
    return paragraphs(function)[0]


def subject(function: CellFunction) -> str:
    """The first line of the module that defines it."""
    return (sys.modules[function.body.__module__].__doc__ or "").splitlines()[0].rstrip(".")


def argument_help(p: Parameter) -> str:
    """What an argument means, what it may be, and its default."""
    default = f" If omitted: {p.default}." if p.optional and p.default is not None else ""
    return f"{p.kind.help}. {p.kind.allowed[0].upper()}{p.kind.allowed[1:]}.{default}"


def signature(function: CellFunction) -> str:
    """The call as it is typed in a cell, with optional arguments in brackets."""

    def spelled(p: Parameter) -> str:
        name = f"{p.name}…" if isinstance(p.kind, Column) else p.name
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
        more = len(result) > 2
    else:
        values = [value for row in result for value in row]
        shown, more = list(map(_typed, values[:5])), len(values) > 5
    return f"{formula} gives {', '.join([*shown, '…'] if more else shown)}"


def index(functions: Iterable[CellFunction]) -> str:
    """A line for each function, under its subject."""
    return "\n\n".join(
        "\n".join([title, *(f"  {each.name:<19}{summary(each)}" for each in group)])
        for title, group in groupby(functions, subject)
    )


def page(function: CellFunction) -> str:
    """All of its help, for the terminal."""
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


def paragraphs(function: CellFunction) -> list[str]:
    """The paragraphs of its definition's docstring, each on one line."""
    return [" ".join(part.split()) for part in (inspect.getdoc(function.body) or "").split("\n\n")]


def undefined_where(function: CellFunction) -> str:
    """The cases that have no result, in words. Empty if there are none."""
    reasons = [*(need.words for need in function.needs), function.undefined]
    return "; or ".join(f"where {reason}" for reason in reasons if reason)


def _about(function: CellFunction) -> list[str]:
    about = paragraphs(function)
    if function.fields:
        about.append(f"Fields: {', '.join(function.fields)}.")
    if reasons := undefined_where(function):
        about.append(f"Undefined (#NUM!) {reasons}.")
    return about


def _typed(value: Any) -> str:
    """A value as it is typed in a formula."""
    if isinstance(value, list):
        return "{" + ";".join(map(_typed, value)) + "}"
    return f'"{value}"' if isinstance(value, str) else f"{value:.6g}"
