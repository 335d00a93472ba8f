"""A report's results and counts, and a sheet that shows the group that the reader chooses."""

from xlbayes.analysis.ratings.compute import CountedResult
from xlbayes.analysis.results.report import COMPUTED, check_size, fixed_page
from xlbayes.catalog import Domain
from xlbayes.formula.expr import Num
from xlbayes.formula.sheet import index, join
from xlbayes.tables.output import Row
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Field, Whole
from xlbayes.workbook.dashboard import Dashboard

_KINDS = ("noise", "signal")


class OneGroup:
    """The pages `results`, `counts` and `board`; and the chosen group's `noise` and `signal`."""

    def __init__(self, found: CountedResult, name: str, shows: str) -> None:
        groups, size = len(found.groups), len(found.categories)
        check_size(groups * max(1, size // 10))
        names = [found.groups.name(at) for at in range(groups)]
        self.results, self.columns = fixed_page(
            "Results", COMPUTED, found.table, found.groups.columns
        )
        header = [f"{kind.title()}: {category}" for kind in _KINDS for category in found.categories]
        table: list[Row] = [["Number", "Group", *header]]
        table += [
            [at + 1, names[at], *both.ravel().tolist()] for at, both in enumerate(found.counts)
        ]
        self.counts, counted = fixed_page(
            "Counts", "Trials with each rating, from surest noise to surest signal.", table
        )

        self.board = board = Dashboard(name, f"{shows}, for one group at a time.")
        board.groups, board.each_person = names, found.has_own_figures
        board.heading("Choose a group")
        self._chosen = board.input(
            Field("group", 1, f"Its number, 1 to {groups:,}", Domain(1, groups, whole=True))
        )
        _, title, *counts = map(self._of_chosen, counted.values())
        board.sentence(title)
        self.noise, self.signal = counts[:size], counts[size:]

    def result(self, label: str, column: str, number: str = style.DECIMALS) -> Cell:
        """Show the chosen group's value in a column of the results."""
        return self.board.result(label, self._of_chosen(self.columns[column]), column, number)

    def trials_and_note(self) -> None:
        """Show its numbers of trials, and any note on it."""
        for kind in _KINDS:
            self.result(f"{kind.title()} trials", f"{kind}_trials", style.WHOLE)
        self.board.sentence(join(self._of_chosen(self.columns["note"]), ""), lines=4)

    def _of_chosen(self, column: Cell) -> Num:
        return index(Whole(column), self._chosen)
