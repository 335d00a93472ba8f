"""An analysis's parameters as the controls of a form, and a filled form as keywords."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from werkzeug.datastructures import MultiDict

from xlbayes.analysis.options import parameters as kinds
from xlbayes.analysis.options.parameters import Condition, Parameter
from xlbayes.analysis.reading.files import FILE
from xlbayes.analysis.reading.preview import Preview
from xlbayes.app import words
from xlbayes.app.study import READING, AnalysisCall
from xlbayes.errors import fold
from xlbayes.tables.columns import shown

_PICKED = "="  # before a code from a list, so that the empty cell differs from no choice


class Control(NamedTuple):
    """One parameter on the form."""

    parameter: Parameter[Any, Any]
    kind: str
    help: str
    values: list[Any]


def controls(call: AnalysisCall) -> list[Control]:
    """One for each parameter, holding the call's value."""
    found = []
    for each in _asked(call):
        kind, value = _kind(each), call.keywords.get(each.name)
        values = value if isinstance(value, list) else [value] if value else []
        if kind == "condition":
            values = list(map(Condition.of, values))
        help = re.sub(r"`(\w+)`", lambda name: words.spelled(name[1], None), each.help)
        found.append(Control(each, kind, help, values))
    return found


def columns(preview: Preview, files: int) -> dict[str, list[tuple[str, str]]]:
    """For each column that can be chosen, the values and texts of its list of codes."""
    found = {
        name: [(_PICKED + code, f"{shown(code)} ({rows:,})") for code, rows in counts.items()]
        for name, counts in preview.codes.items()
    }
    if files > 1 and FILE not in map(fold, found):
        found[FILE] = []
    return found


def keywords(call: AnalysisCall, form: "MultiDict[str, str]") -> Mapping[str, Any]:
    """What a form of the call's analysis was filled in with."""
    found: dict[str, Any] = {}
    for each in _asked(call):
        kind, values = _kind(each), list(_entered(each, form))
        if kind == "flag":
            found[each.name] = bool(values)
        elif values:
            found[each.name] = values if each.repeatable or kind == "pair" else values[0]
    return found


def _asked(call: AnalysisCall) -> list[Parameter[Any, Any]]:
    return [each for each in call.declared.parameters() if each.name not in READING]


def _kind(parameter: Parameter[Any, Any]) -> str:
    match parameter:
        case kinds.Column() | kinds.Columns():
            return "column"
        case kinds.ColumnPair():
            return "pair"
        case kinds.Codes() if parameter.of:
            return "code"
        case kinds.Conditions() if not parameter.placeholder:
            return "condition"
        case kinds.Choice():
            return "choice"
        case kinds.Flag():
            return "flag"
    return "text"


def _entered(parameter: Parameter[Any, Any], form: "MultiDict[str, str]") -> Iterator[str]:
    def parts(*names: str) -> Iterator[tuple[str, ...]]:
        return zip(*(form.getlist(f"{parameter.name} {name}") for name in names), strict=False)

    match _kind(parameter):
        case "code":
            for picked, typed in parts("picked", "typed"):
                if picked or typed:
                    yield picked.removeprefix(_PICKED) or typed
        case "condition":
            for column, sign, picked, typed in parts("column", "sign", "picked", "typed"):
                if column:
                    yield column + sign + (picked.removeprefix(_PICKED) or typed)
        case _:
            yield from filter(None, form.getlist(parameter.name))
