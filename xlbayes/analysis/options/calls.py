"""A call of the library, written out for a shell or for Python."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xlbayes.analysis.options.parameters import Condition
from xlbayes.errors import Setting

if TYPE_CHECKING:
    from xlbayes.analysis.options.request import Request

REPORT = "report.xlsx"


def command(
    name: str, declared: "type[Request]", paths: Sequence[Path], keywords: Mapping[str, Any]
) -> str:
    """The command that runs an analysis and writes its report."""
    repeatable = {each.name: each for each in declared.parameters() if each.repeatable}
    words = ["xlbayes analyze", name, *(_quoted(re.sub("^-", "./-", str(p))) for p in paths)]
    for key, value in keywords.items():
        if key in repeatable:
            words.append(spelled(key, list(map(str, repeatable[key].convert(value)))))
        elif isinstance(value, list):
            words += [spelled(key, None), *map(_quoted, value)]
        else:
            words.append(spelled(key, value))
    return " ".join([*words, "-o", REPORT])


def python(name: str, paths: Sequence[Path], keywords: Mapping[str, Any]) -> str:
    """The program that does the same."""

    def literal(value: object) -> str:
        if isinstance(value, list):
            return literal(value[0]) if len(value) == 1 else f"[{', '.join(map(literal, value))}]"
        return repr(tuple(value) if isinstance(value, Condition) else value)

    data = literal(list(map(str, paths)))
    arguments = [data, *(f"{key}={literal(value)}" for key, value in keywords.items())]
    lines = "".join(f"    {each},\n" for each in arguments)
    return f"import xlbayes\n\nresult = xlbayes.analyze.{name}(\n{lines})\nresult.save({REPORT!r})"


def spelled(name: str, value: Setting) -> str:
    """A library parameter as the option that sets it."""
    flag = "--set" if name == "inputs" else f"--{name.replace('_', '-')}"
    if value is None or isinstance(value, bool):
        return flag
    values = [value] if isinstance(value, str) else value
    return " ".join(f"{flag} {_quoted(each)}" for each in values)


def _quoted(text: str) -> str:
    """As one word for this system's shell."""
    if re.fullmatch(r"[\w.=+-]+", text):
        return text
    if os.name == "nt" or not re.search(r'["$`\\!]', text):
        return '"' + text.replace('"', '""') + '"'
    return shlex.quote(text)
