"""What every analysis is told about its data, and the parameters that several of them share."""

# ruff: noqa: RUF009 (the defaults are descriptors)

from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from inspect import cleandoc, getattr_static
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias, cast

from xlbayes.analysis.options.parameters import (
    Choice,
    Codes,
    Column,
    Columns,
    Conditions,
    Filters,
    Flag,
    Parameter,
    Text,
    WholeNumber,
)
from xlbayes.errors import InputError, option
from xlbayes.files import AnyPath, ending, protect
from xlbayes.progress import Progress, unwatched
from xlbayes.tables.source import TableSource, is_path, name_of

if TYPE_CHECKING:
    from xlbayes.tables.numbers import Notation

#: A path, several paths, or a pandas or polars data frame.
DataSource: TypeAlias = "TableSource | Iterable[AnyPath]"

NOISE = Codes("The stimulus of a noise trial.", of="stimulus")
YES = Codes("The response that means yes. Default: as `signal`.", of="response")
NO = Codes("The response that means no.", of="response")
ORDER = Codes(
    "The values from lowest to highest, if they are words: one by one, or with commas between.",
    placeholder="A,B,C",
)
REAL = Codes("A number that looks like a missing-value code, but is data.", rare=True)
BARE = Choice(
    "What the numbers without % are, in a column where others have it.",
    ["percent", "fraction"],
    rare=True,
)
BINS = WholeNumber("Cut a slider into this many levels, at each person's quantiles.", 2, 100)
TWO_SIDED = Flag("Confidence runs from surely one answer to surely the other.", rare=True)
THOUSANDS = Choice("The mark that separates thousands.", ["comma", "point", "none"], rare=True)
COUNT = Column("How many trials or cases each row stands for.")
CLUSTER = Column("Rows that share its value are not independent. Intervals allow for that.")


@dataclass(eq=False)
class Request:
    """The data, and how to choose and group their rows. An analysis adds its own parameters."""

    data: DataSource
    _: KW_ONLY
    participant: Column = Column("Group by it, and summarise and compare across it.")
    by: Columns = Columns("A result for each value. `file` is the file's name.")
    between: Columns = Columns("As `by`, where each value has its own people, however numbered.")
    where: Filters = Filters("Keep these rows; also != < > <= >=")
    require: Columns = Columns("Leave out rows where it is empty.", rare=True)
    keep_empty: Columns = Columns("Rows where it is empty pass its filter.", rare=True)
    drop_empty: Columns = Columns("Rows where it is empty fail its filter, unasked.", rare=True)
    exact: Columns = Columns("Each spelling is a group of its own: 1.1 is not 1.10.", rare=True)
    merge: Columns = Columns("Spellings of one code are one group: P1 is p1.", rare=True)
    missing: Conditions = Conditions(
        "A code to leave out; COLUMN=VALUE for one column.", placeholder="VALUE"
    )
    skip_check: Codes = Codes(
        "A check whose doubt you have answered.", placeholder="NAME", rare=True
    )
    sheet: Text = Text("The sheet to read from a workbook.", rare=True)
    encoding: Text = Text("Of a text file that is not Unicode. Default: cp1252.", rare=True)
    progress: Progress = unwatched
    _typed_first: str = field(init=False)  # since the factors keep the order in which they came

    def __new__(cls, *_: object, **keywords: object) -> Self:
        request = super().__new__(cls)
        request._typed_first = next((name for name in keywords if name in ("by", "between")), "")
        return request

    def __post_init__(self) -> None:
        data: Any = self.data
        several = isinstance(data, list | tuple | Iterator)
        self.sources: list[TableSource] = list(data) if several else [data]
        if not self.sources or (len(self.sources) > 1 and not all(map(is_path, self.sources))):
            raise InputError("The data must be a file's path, several paths, or one data frame.")
        if several:
            self.data = cast(list[AnyPath], self.sources)  # an iterator is now used up
        groups = [name for name in self.between if name not in self.by]
        self.by = [*groups, *self.by] if self._typed_first == "between" else [*self.by, *groups]
        if self.participant and self.by[:1] != [self.participant]:
            self.by = [self.participant, *self.by]
        #: What messages call each source.
        self.files = list(map(name_of, self.sources))

    @property
    def notation(self) -> "Notation":
        """What was said of how numbers are written, in an analysis that reads any."""
        from xlbayes.tables.numbers import Notation

        return Notation(getattr(self, "bare", ""), getattr(self, "thousands", ""))

    @property
    def weights(self) -> str:
        """The column of counts, in an analysis whose rows have no order."""
        return getattr(self, "count", "")

    @property
    def slider_levels(self) -> int:
        """How many levels a scale is cut into, or 0 if each of its values is a level."""
        return getattr(self, "bins", 0)

    @property
    def real_numbers(self) -> list[str]:
        """The numbers that were said to be data, though they look like missing-value codes."""
        return getattr(self, "real", [])

    @property
    def words(self) -> list[str]:
        """The values of a scale from lowest to highest, if they are words."""
        return [each for each in getattr(self, "order", []) if each]

    @classmethod
    def about(cls) -> tuple[str, str]:
        """What the analysis gives, in a line; and the rest of its help."""
        summary, _, examples = cleandoc(cls.__doc__ or "").partition("\n\n")
        return summary, examples

    @classmethod
    def parameters(cls) -> list[Parameter[Any, Any]]:
        """The analysis's own parameters, and then those that every analysis has."""
        found: dict[str, Parameter[Any, Any]] = {}
        for owner in (*reversed(cls.__mro__[:-2]), Request):
            for name, each in vars(owner).items():
                if isinstance(each, Parameter):
                    found[name] = getattr_static(cls, name)
        return list(found.values())

    def done(self, steps: int) -> None:
        """Report progress. Each file is a step, and the analysis is the last."""
        self.progress(steps, len(self.sources) + 1)

    def check_output(self, path: Path, table: str | None = None) -> str:
        """The ending of a file for the results, which must not replace the data."""
        suffix = ending(path, ".xlsx", ".csv")
        if table and suffix != ".csv":
            raise InputError(
                f"{option('table')} chooses the table of a .csv file. A workbook has them all."
            )
        protect(dict.fromkeys(self.files, "one of the data files"), [path])
        return suffix


@dataclass(kw_only=True, eq=False)
class AnswersRequest(Request):
    """For trials with one of two stimuli, and a yes or no."""

    stimulus: Column = Column("What was presented.", required=True)
    signal: Codes = Codes("The stimulus of a signal trial.", of="stimulus", required=True)
    noise: Codes = NOISE
    response: Column = Column("What was answered.")
    yes: Codes = YES
    no: Codes = NO
    correct: Column = Column(
        "Whether the answer was right. With it, `response` only shows timeouts."
    )
    incorrect: Codes = Codes(
        "A code of `correct` that means wrong, besides the usual ones.", of="correct", rare=True
    )
    count: Column = COUNT

    def coded_columns(self) -> list[str]:
        """The columns of the stimuli and the answers."""
        if not self.response and (self.yes or self.no or not self.correct):
            raise InputError(
                f"Name the column of answers with {option('response')}, or give "
                f"{option('correct')} without {option('yes')} and {option('no')}."
            )
        if self.incorrect and not self.correct:
            raise InputError(f"{option('incorrect')} needs {option('correct')}.")
        return [name for name in (self.stimulus, self.response, self.correct) if name]
