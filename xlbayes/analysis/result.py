"""What every analysis gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from xlbayes import files
from xlbayes.errors import count
from xlbayes.tables.output import Row, to_csv, to_html, to_text

if TYPE_CHECKING:
    from xlbayes.analysis.groups import Groups
    from xlbayes.analysis.request import Request


class OtherTable(NamedTuple):
    """A table besides the main one, with the sentences that go wherever it does."""

    title: str
    rows: list[Row]  # under their header
    sentences: Sequence[str]


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """An analysis's `tables` and `methods`. Print it to see them, or `save` it."""

    request: "Request"
    groups: "Groups"
    table: list[Row]  # the main one, under its header; NaN where a figure is undefined
    sentences: list[str]  # on how that table was made

    @property
    def other_tables(self) -> dict[str, OtherTable]:
        """By name. An analysis that has any works them out here, only when they are wanted."""
        return {}

    @cached_property
    def tables(self) -> dict[str, Any]:
        """Data frames by name, `results` first: pandas if the data were, and otherwise polars."""
        from xlbayes.tables.frames import to_frame

        tables = {"results": self.table} | {name: t.rows for name, t in self._others.items()}
        return {name: to_frame(rows, like=self.request.sources[0]) for name, rows in tables.items()}

    @property
    def all_sentences(self) -> list[str]:
        """On how every table was made."""
        return [*self.sentences, *(each for t in self._others.values() for each in t.sentences)]

    @property
    def methods(self) -> str:
        """What was done, for a paper's methods section."""
        return "\n".join(self.all_sentences)

    def save(self, path: files.AnyPath, force: bool = False) -> None:
        """Write a .xlsx report, or `results` as .csv. Only `force` replaces a file that differs."""
        path = Path(path)
        if self.request.check_output(path) == ".csv":
            content = to_csv(self.table)
        else:  # only a report needs the workbook libraries
            content = import_module(".report", type(self.request).__module__).report(self)
        files.write(path, content, force=force)

    def __str__(self) -> str:
        others = (f"{each.title}\n{to_text(each.rows)}" for each in self._others.values())
        return "\n\n".join([to_text(self.table), *others, self.methods])

    def __repr__(self) -> str:
        rows = count(len(self.table) - 1, "row")
        return f"<{type(self).__name__}: {rows} of results; see .tables, .methods and .save()>"

    def _repr_html_(self) -> str:
        tables = [to_html(each.rows, each.title) for each in self._others.values()]
        methods = escape(" ".join(self.all_sentences))
        return "\n".join([to_html(self.table, "Results"), *tables, f"<p>{methods}</p>"])

    @cached_property
    def _others(self) -> dict[str, OtherTable]:
        return {name: each for name, each in self.other_tables.items() if len(each.rows) > 1}
