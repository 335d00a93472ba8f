"""One table of calls for every host, made from the catalogue.

The expected values come from the Python functions, and the errors from the rules in the manual.
"""

import math
from typing import NamedTuple

import numpy as np
import pytest

import xlbayes
from xlbayes.catalog import Column, Option
from xlbayes.catalog.labels import GroupLabels
from xlbayes.engine import CATALOGUE

OMITTED, BLANK = "(omitted)", "(blank)"
RATES_FOR_COUNTS = {
    "SDT_SUMMARY": [0.9, 0.1, 0.3, 0.7],
    "DIAGNOSTIC_SUMMARY": [0.9, 0.1, 0.3, 0.7],
    "SDT_FIT": [[[0.6], [0.3], [0.1]], [[0.1], [0.3], [0.6]]],
    "SDT_FIT_TESTS": [[[0.6], [0.3], [0.1]], [[0.1], [0.3], [0.6]]],
    "SDT_FIT_CRITERIA": [[[0.6], [0.3], [0.1]], [[0.1], [0.3], [0.6]]],
    "SDT_METAD": [[[0.4], [0.3], [0.2], [0.1]], [[0.1], [0.2], [0.3], [0.4]]],
    "SDT_RATE": [0.9, 1],
    "LEARN_MEAN": [0.75, 20],
    "LEARN_DENSITY": [0.5, 0.75, 1],
    "LEARN_QUANTILE": [0.5, 0.75, 1],
    "LEARN_ABOVE": [0.5, 0.75, 1],
    "LEARN_REGIONS": [[[1], [1]], 0.75, 1],
}


class Case(NamedTuple):
    name: str
    kind: str
    args: list  # a list among them is a range, as a list of rows
    expected: object


def engine(name, *args):
    """What the cell should show, as a value or a list of rows."""
    args = [None if isinstance(a, str) and a == OMITTED else a for a in args]
    try:
        result = getattr(xlbayes, name.lower())(*args)
    except xlbayes.InputError as error:
        return error.in_cell
    if isinstance(result, tuple):
        rows = zip(*(np.ravel(field).tolist() for field in result), strict=True)
        shown = [["#NUM!" if value != value else value for value in row] for row in rows]
        return [list(result._fields), *shown]
    return (
        np.asarray(result).item()
        if np.size(result) == 1
        else np.reshape(result, (len(result), -1)).tolist()
    )


def cases(function):
    name, parameters = function.name, function.parameters
    given = [
        [[value] for value in arg] if isinstance(arg, list) else arg for arg in function.example
    ]
    defaults = [OMITTED if p.default is None else p.default for p in parameters[len(given) :]]
    full = given + defaults
    valid = engine(name, *given)
    assert not isinstance(valid, str), f"the example of {name} gives {valid}"
    yield Case(name, "valid", given, valid)
    yield Case(name, "valid", full, valid)
    if name in RATES_FOR_COUNTS:
        yield Case(name, "rates", RATES_FOR_COUNTS[name], refused(function))
    for index, p in enumerate(parameters):

        def case(kind, value, expected=None, index=index):
            args = [*full[:index], value, *full[index + 1 :]]
            return Case(name, kind, args, expected or engine(name, *args))

        here = full[index]
        if p.optional:
            yield case("omitted", OMITTED)
        yield case("blank", BLANK, "#N/A")
        if isinstance(here, list):
            yield case("error", [["#DIV/0!"], *here[1:]], "#DIV/0!")
            yield case("shape", [row * 2 for row in here], "#VALUE!")
        else:
            yield case("error", "#DIV/0!", "#DIV/0!")
        if isinstance(p.kind, Option):
            yield case("text", "nonsense", "#VALUE!")
            yield from (case("valid", f" {choice.upper()} ") for choice in p.kind.choices[:2])
        elif isinstance(p.kind, Column) and isinstance(here, list):
            refusal = None if isinstance(p.kind, GroupLabels) else "#VALUE!"
            yield case("text", [["ten"], *here[1:]], refusal)
        elif p.is_number:
            yield case("text", "0.5", "#VALUE!")
            yield case("logical", True, "#VALUE!")
            domain = p.kind.domain
            for outside in filter(math.isfinite, (domain.low - 1, domain.high + 1)):
                yield case("out of range", outside, "#NUM!")
            if function.closed_form:
                yield from (
                    case("end", end) for end in (domain.low, domain.high) if math.isfinite(end)
                )
            if here != OMITTED:
                yield case("range", [[here], ["x"], [BLANK], [here]], _column(function, valid))


def refused(function):
    if function.gives == "rows":
        return [["#NUM!"]] * 2
    if function.gives == "each" and function.fields:
        return [list(function.fields), ["#NUM!"] * len(function.fields)]
    return "#NUM!"


def _column(function, valid):
    if function.gives != "each":
        return "#VALUE!"
    header, good = ([valid[0]], valid[1]) if function.fields else ([], [valid])
    return [*header, good, ["#VALUE!"] * len(good), ["#N/A"] * len(good), good]


def each_function(test):
    return pytest.mark.parametrize("function", CATALOGUE.values(), ids=CATALOGUE)(test)


def agree(found, expected, tolerance=1e-12):
    if isinstance(expected, list):
        fits = isinstance(found, list | tuple) and len(found) == len(expected)
        return fits and all(agree(a, b, tolerance) for a, b in zip(found, expected, strict=True))
    if isinstance(expected, str) or not isinstance(found, int | float):
        return found == expected
    return math.isclose(found, expected, rel_tol=tolerance, abs_tol=tolerance / 10)
