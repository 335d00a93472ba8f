"""What every analysis gives."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar

from xlbayes import files
from xlbayes.analysis.results.excerpt import Excerpt, excerpt, wide_excerpt
from xlbayes.errors import count, option, pick, place
from xlbayes.progress import Progress, unwatched
from xlbayes.tables.output import OtherTable, Row, to_csv, to_html, to_text

if TYPE_CHECKING:
    from xlbayes.analysis.inference.method import Method
    from xlbayes.analysis.inference.participants import ParticipantTables
    from xlbayes.analysis.options.request import Request
    from xlbayes.analysis.reading.design import Design
    from xlbayes.analysis.reading.groups import Groups
    from xlbayes.analysis.results.account import Account
    from xlbayes.charts.images import Figure
    from xlbayes.workbook.chart import Chart
    from xlbayes.workbook.dashboard import Dashboard
    from xlbayes.workbook.page import Book


_MOST_SHOWN = 30  # rows of a table in a notebook


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """An analysis's `tables` and `methods`. Print it to see them, or `save` it."""

    request: "Request"
    design: "Design"
    table: list[Row]  # the main one, under its header; NaN where a figure is undefined
    sentences: list[str]  # on how that table was made
    account: "Account | None" = field(default=None, kw_only=True)  # of the rows, if any were read

    _charts_each_group: ClassVar[bool] = False  # whether the report has charts of single groups

    @cached_property
    def headline(self) -> str:
        """The answer, in at most 120 words that could go in a paper."""
        text: str = self._module("headline").headline(self)
        return text

    @property
    def measures(self) -> Sequence[str]:
        """The columns of `table` to summarise and compare across participants."""
        return ()

    @property
    def apart(self) -> Sequence[str]:
        """The columns of `table`, besides the groups', that keep rows apart, such as `score`."""
        return ()

    @property
    def compares_apart(self) -> bool:
        """Whether the values of those columns are compared, as a factor's are."""
        return False

    @property
    def groups(self) -> "Groups":
        """The groups that have a row in `table`."""
        return self.design.groups

    @property
    def omitted(self) -> Set[int]:
        """The numbers of the participants whom the tables across them leave out."""
        return set()

    @property
    def special_methods(self) -> "Mapping[str, Method]":
        """The method of each measure that the usual t tests across participants do not suit."""
        return {}

    @cached_property
    def across(self) -> "ParticipantTables | None":
        """The measures by condition and participant, if there are both."""
        from xlbayes.analysis.inference.participants import ParticipantTables

        if not self.measures or set(self.design.people.tolist()) <= {-1, *self.omitted}:
            return None
        return ParticipantTables(
            self.design,
            self.table,
            self.measures,
            self.apart,
            self.omitted,
            self.special_methods,
            self.compares_apart,
        )

    @property
    def across_several(self) -> "ParticipantTables | None":
        """The same, but only if there is more than one participant."""
        return self.across if self.across and len(self.across.people) > 1 else None

    @property
    def other_tables(self) -> dict[str, OtherTable]:
        """The analysis's other tables by name, which are worked out only when they are wanted."""
        return {}

    @cached_property
    def tables(self) -> dict[str, Any]:
        """Data frames by name, `results` first: pandas if the data were, and otherwise polars."""
        from xlbayes.tables.frames import to_frame

        like = self.request.sources[0]
        return {name: to_frame(rows, like=like) for name, rows in self._rows.items()}

    @property
    def all_sentences(self) -> list[str]:
        """The sentences on how every table was made."""
        return [*self.sentences, *(each for t in self._others.values() for each in t.sentences)]

    @property
    def methods(self) -> str:
        """What was done, for a paper's methods section."""
        return "\n".join(self.all_sentences)

    def save(self, path: files.AnyPath, force: bool = False, *, table: str | None = None) -> None:
        """Write a .xlsx report, or as .csv the `table` of that name, by default `results`.

        Only `force` replaces a file that differs.
        """
        files.write(Path(path), self._content(Path(path), table), force=force)

    def csv(self, table: str | None = None) -> bytes:
        """What `save` writes in a .csv file."""
        return to_csv(self._named(table) if table else self.table)

    def xlsx(self) -> bytes:
        """What `save` writes in a .xlsx file."""
        from xlbayes.workbook.compiled import CompiledWorkbook

        return CompiledWorkbook(self._book()).fill({})

    def excerpts(self, most: int) -> dict[str, Excerpt]:
        """The first `most` rows of each table, by name: the group's, and then each person's."""
        return self._excerpts(self._rows, most)

    def figures(
        self,
        folder: files.AnyPath,
        force: bool = False,
        *,
        each_person: bool = False,
        save: files.AnyPath | None = None,
        table: str | None = None,
        progress: Progress = unwatched,
    ) -> list[Path]:
        """Draw the group's charts as SVG and PNG, and give the files' paths.

        With `each_person`, the charts of single participants are drawn too.
        With `save`, the report or `table` is written too, unless it or a figure is refused.
        """
        from xlbayes.charts import images

        also = {} if save is None else {Path(save): self._content(Path(save), table)}
        book = self._drawn(each_person)
        return images.write(book, folder, also=also, force=force, progress=progress)

    @property
    def has_own_figures(self) -> bool:
        """Whether `each_person` adds any figures."""
        return self._charts_each_group and self.design.has_several_people

    def zipped_figures(self, progress: Progress = unwatched, *, each_person: bool = False) -> bytes:
        """The files of `figures` in one archive."""
        from xlbayes.charts import images

        return images.zipped(self._drawn(each_person), progress)

    def svgs(self, most: int | None = None, *, each_person: bool = False) -> list["Figure"]:
        """The same charts, shaped for a screen: each one's `title`, `alt` text and `svg` text.

        The first is the main figure, which is quick to draw alone. There is none if nothing could
        be estimated.
        """
        from xlbayes.charts import images

        return images.svgs(self._main_book if most == 1 else self._drawn(each_person), most)

    @cached_property
    def alt(self) -> str:
        """The main figure in words, without drawing it. Empty if there is nothing to draw."""
        from xlbayes.charts.plot import plots

        return next((plot.alt for plot in plots(self._main_book)), "")

    @cached_property
    def _main_book(self) -> "Book":
        from xlbayes.charts.plot import alone

        return alone(self.main_chart)

    def main_chart(self, board: "Dashboard") -> "Chart | None":
        """The chart that shows the headline. Its numbers are put on the board."""
        chart: Chart | None = self._module("figure").main_chart(board, self)
        return chart

    def _module(self, name: str) -> ModuleType:
        """One of this analysis's own modules, which is loaded only when it is needed."""
        return import_module(f".{name}", type(self.request).__module__)

    def __str__(self) -> str:
        shown = self._excerpts(self._printed, None).values()
        tables = (f"{each.title}\n{to_text([each.header, *each.rows])}" for each in shown)
        return "\n\n".join([self.headline, *tables, f"Methods\n{self.methods}"])

    def __repr__(self) -> str:
        rows = count(len(self.table) - 1, "row")
        return f"<{type(self).__name__}: {rows} of results; see .headline, .tables and .save()>"

    def _repr_html_(self) -> str:
        parts = [f"<p><strong>{escape(self.headline)}</strong></p>"]
        for each in self._excerpts(self._printed, _MOST_SHOWN).values():
            parts.append(to_html(each.caption, each.header, each.meanings, each.rows))
        return "\n".join([*parts, f"<p>{escape(' '.join(self.all_sentences))}</p>"])

    def _excerpts(self, names: Iterable[str], most: int | None) -> dict[str, Excerpt]:
        found = {name: self._excerpt(name, most) for name in names}
        return dict(sorted(found.items(), key=lambda each: each[1].each_person))

    def _excerpt(self, name: str, most: int | None) -> Excerpt:
        if name == "wide":
            return wide_excerpt("Wide", self._rows[name], most, self.measures)
        users, each_person = self._keys(name)
        main = "Each participant" if each_person else "Results"
        title = self._others[name].title if name in self._others else main
        factors = self.across.columns if self.across else []
        return excerpt(title, self._rows[name], most, users, each_person, factors)

    def _keys(self, name: str) -> tuple[int, bool]:
        """How many of a table's first columns are the user's, and whether one is of people."""
        header, columns = list(self._rows[name][0]), self.groups.columns
        if name in self._across_tables:
            before = max(at for at, each in enumerate(header) if each == "measure")
            return max(before - len(self.apart), 0), False
        if header[: len(columns)] == columns:
            return len(columns), self.design.unit is not None
        return len(self.design.factors), False

    def _content(self, path: Path, table: str | None) -> bytes:
        return self.csv(table) if self.request.check_output(path, table) == ".csv" else self.xlsx()

    def _book(self) -> "Book":
        book: Book = self._module("report").report(self)
        return book

    def _drawn(self, each_person: bool) -> "Book":
        book = self._book()
        return replace(book, pages=[p for p in book.pages if each_person or not p.each_person])

    def _named(self, table: str) -> list[Row]:
        with place(option("table")):
            return self._rows[pick(table, self._rows, "table")]

    @property
    def _rows(self) -> dict[str, list[Row]]:
        return {"results": self.table} | {
            name: t.rows for name, t in self._others.items() if len(t.rows) > 1
        }

    @property
    def _printed(self) -> list[str]:
        return [name for name in self._rows if name == "results" or self._others[name].printed]

    @cached_property
    def _others(self) -> dict[str, OtherTable]:
        return self._own_tables | self._across_tables

    @cached_property
    def _own_tables(self) -> dict[str, OtherTable]:
        return {name: each for name, each in self.other_tables.items() if len(each.rows) > 1}

    @cached_property
    def _across_tables(self) -> dict[str, OtherTable]:
        names = ("summary", "anova", "comparisons", "wide") if self.across else ()
        return {
            f"condition_{name}" if name in self._own_tables else name: getattr(self.across, name)
            for name in names
        }
