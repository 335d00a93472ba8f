"""What is chosen for an analysis, as a call's keywords and as the query of an address."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self
from urllib.parse import urlencode

from werkzeug.datastructures import MultiDict

from xlbayes.analysis.options import parameters as kinds
from xlbayes.analysis.options.parameters import Condition, Parameter, equation, sides
from xlbayes.analysis.options.request import Request
from xlbayes.analyze import ANALYSES
from xlbayes.errors import pick

#: The parameters that say how the files are read, whatever the analysis.
READING = ("sheet", "encoding")
BLANK = " "  # the value of a condition on empty cells, since no value means that none is chosen
#: Each key names some of its value's columns, so a column that leaves one leaves the other.
_AMONG = {"percent": "forecast", "lower": "score"}


def kind(parameter: Parameter[Any, Any]) -> str:
    """Which control asks for a parameter."""
    match parameter:
        case kinds.Column() | kinds.Columns():
            return "column"
        case kinds.ColumnPair():
            return "pair"
        case kinds.Codes() if parameter.of:
            return "code"
        case kinds.Filters():
            return "filter"
        case kinds.Conditions() if not parameter.placeholder:
            return "match"
        case kinds.Choice():
            return "choice"
        case kinds.Flag():
            return "flag"
    return "text"


@dataclass(frozen=True)
class Choices:
    """An analysis as it is set up."""

    analysis: str
    entries: dict[str, list[Any]]  # by parameter: texts or conditions, which may be half filled in
    answers: list[str]  # the keys of the answers to its questions
    is_draft: bool  # the user has yet to confirm them

    @classmethod
    def of(
        cls,
        analysis: str,
        keywords: Mapping[str, Any],
        answers: Sequence[str] = (),
        *,
        is_draft: bool,
    ) -> Self:
        """From a call's keywords."""
        choices = cls(pick(analysis, ANALYSES, "analysis"), {}, list(answers), is_draft)
        for name, each in choices.parameters.items():
            if (value := keywords.get(name)) not in (None, each.default):
                choices.entries[name] = _entries(each, value)
        return choices

    @classmethod
    def sent(cls, query: "MultiDict[str, str]") -> Self:
        """From a filled form or an address."""
        is_draft = "draft" in query and "go" not in query
        choices = cls.of(query["analysis"], {}, query.getlist("answer"), is_draft=is_draft)
        for name, each in choices.parameters.items():
            if values := _entered(each, query):
                choices.entries[name] = values
        for name, among in _AMONG.items():
            columns = choices.entries.get(among, [])
            if kept := [each for each in choices.entries.pop(name, []) if each in columns]:
                choices.entries[name] = kept
        return choices

    @property
    def declared(self) -> type[Request]:
        """The analysis's declaration."""
        return ANALYSES[self.analysis]

    @cached_property
    def parameters(self) -> dict[str, Parameter[Any, Any]]:
        """Its parameters, by name."""
        return {each.name: each for each in self.declared.parameters()}

    @property
    def reading(self) -> dict[str, str]:
        """The sheet and the encoding, if they are chosen."""
        return {name: self.entries[name][0] for name in READING if name in self.entries}

    def applies(self, name: str) -> bool:
        """Whether a parameter has any meaning beside the other choices."""
        if column := getattr(self.parameters[name], "of", ""):
            return column in self.entries and self.applies(column)
        (task,) = self.entries.get("task", ["yes-no"])
        if name in ("stimulus", "correction", "swap_keys", "below_chance", "shared_noise"):
            return task in ("yes-no", "2afc")
        return name != "similar" or task != "yes-no"

    @property
    def keywords(self) -> dict[str, Any]:
        """The library call's keywords, without what is half filled in or does not apply."""
        found: dict[str, Any] = {}
        for name, values in self.entries.items():
            parameter = self.parameters[name]
            match kind(parameter):
                case "filter":
                    found[name] = [Condition.of(each) for each in values if each.value]
                case "match":
                    found[name] = [equation(c.column, c.value.strip()) for c in values if c.value]
                case "pair":
                    found[name] = values if all(values) else None
                case "flag":
                    found[name] = True
                case _:
                    found[name] = values if parameter.repeatable else values[0]
        return {name: value for name, value in found.items() if value and self.applies(name)}

    @property
    def query(self) -> str:
        """The part of an address from which `sent` gives these choices again."""

        def pairs() -> Iterator[tuple[str, str]]:
            yield "analysis", self.analysis
            for name, values in self.entries.items():
                for value in values:
                    if isinstance(value, Condition):
                        yield from ((f"{name}.{k}", v) for k, v in value._asdict().items())
                    else:
                        yield name, value
            yield from (("answer", key) for key in self.answers)
            yield from [("draft", "1")] * self.is_draft

        return urlencode(list(pairs()))


def _entries(parameter: Parameter[Any, Any], value: Any) -> list[Any]:
    match kind(parameter):
        case "filter":
            return [c._replace(value=c.value or BLANK) for c in parameter.convert(value)]
        case "match":
            parts = map(sides, parameter.convert(value))
            return [c._replace(value=c.value or BLANK) for c in parts]
        case "flag":
            return ["on"]
    is_list = parameter.repeatable or kind(parameter) == "pair"
    return parameter.convert(value) if is_list else [str(value)]


def _entered(parameter: Parameter[Any, Any], query: "MultiDict[str, str]") -> list[Any]:
    """A form says in `NAME.of` which column's codes it offered. They go when the column changes."""
    name, values = parameter.name, query.getlist(parameter.name)
    match kind(parameter):
        case "filter" | "match":
            columns, signs, codes, of = (
                query.getlist(f"{name}.{part}") for part in (*Condition._fields, "of")
            )
            return [
                Condition(column, sign, code if column == offered else "")
                for column, sign, code, offered in zip(
                    columns, signs, codes, of or columns, strict=False
                )
                if column
            ]
        case "code":
            column = query.get(getattr(parameter, "of", ""))
            typed = filter(None, query.getlist(f"{name}.typed"))
            return [*values, *typed] if query.get(f"{name}.of", column) == column else []
        case "pair":
            return values if any(values) else []
    values = [each for each in values if each.strip() and each != parameter.default]
    return values if parameter.repeatable else values[:1]
