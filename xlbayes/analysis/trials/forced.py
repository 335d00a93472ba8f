"""From right and wrong answers to the measures of a forced-choice or sensory test."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xlbayes.analysis.inference.method import Method
from xlbayes.analysis.reading.classes import MISSING
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.design import without_intervals
from xlbayes.analysis.results.account import account_of, answered
from xlbayes.analysis.results.result import Result
from xlbayes.analysis.trials import TrialsRequest
from xlbayes.analysis.trials.panel import Panel, PanelDPrime, PanelShare, measured
from xlbayes.engine.forced_choice import Discrimination, protocol
from xlbayes.errors import option
from xlbayes.tables.output import OtherTable, Row

_INFERRED = [name.endswith(("_low", "_high")) or name == "p" for name in Discrimination._fields]
_FLAGS = ["no answers", "all right: d′ has only a lower limit", "far below chance"]


@dataclass(frozen=True, repr=False, eq=False)
class ForcedChoiceResult(Result):
    """The share right, d′ and the exact test for each group."""

    panel: Panel

    @property
    def measures(self) -> Sequence[str]:
        return ["share_right", "dprime"]

    @property
    def special_methods(self) -> Mapping[str, Method]:
        return {"share_right": PanelShare(self.panel), "dprime": PanelDPrime(self.panel)}

    @property
    def other_tables(self) -> dict[str, OtherTable]:
        return {"panel": OtherTable("Panel", self.panel_table, [])}

    @cached_property
    def panel_table(self) -> list[Row]:
        """A row for each condition, if there are participants, under the header."""
        counts = ["participants", "right", "trials", "effective_trials"]
        table: list[Row] = [[*self.design.factor_names, *counts, *Discrimination._fields]]
        panel = self.panel
        for key, condition in self.across.conditions.items() if self.across else ():
            rows = panel.answering(condition.members)
            totals = len(rows), int(panel.right[rows].sum()), int(panel.trials[rows].sum())
            table.append([*key, *totals, float(panel.effective(rows)[1]), *panel.measures(rows)])
        return table


def task_in_words(task: str) -> str:
    """Such as "triangle test"."""
    alternatives = protocol(task).alternatives
    return f"{alternatives}-alternative forced choice" if alternatives else f"{task} test"


def compute_forced(dataset: Dataset[TrialsRequest]) -> ForcedChoiceResult:
    """The measures of each group."""
    request, data, design, answers = dataset.request, dataset.rows, dataset.design, dataset.answers
    assert answers
    grouped, model = design.groups, protocol(request.task)
    unanswered = answers.side == MISSING
    right, wrong, missing = grouped.tally(np.where(unanswered, 2, answers.side), 3, design.weight).T
    trials = right + wrong
    panel = Panel(right.astype(float), trials.astype(float), request.task, request.similar)
    found = measured(panel.right, panel.trials, request.task, request.similar)
    flags = np.select([trials == 0, wrong == 0, found.share_high < model.chance], _FLAGS, "")
    figures = np.transpose(found)
    figures[trials == 0] = np.nan
    if design.pooled:
        figures[:, _INFERRED] = np.nan
    counts = np.transpose([right, trials, missing])
    columns = grouped.keys, counts.tolist(), figures.tolist(), flags.tolist()
    table: list[Row] = [
        [*grouped.columns, "right", "trials", "missing", *Discrimination._fields, "flag"],
        *([*key, *n, *values, flag] for key, n, values, flag in zip(*columns, strict=True)),
    ]
    lacking = data.header[request.response or request.correct]
    data = data.counting(unanswered, f"{lacking} is missing")
    sentences = [
        *data.methods(),
        answers.how,
        grouped.pooled,
        f"The task was a {task_in_words(request.task)}, in which a guess is right 1 time in "
        f"{1 / model.chance:.0f}. d′ is from Thurstone's model for an unbiased observer (Ennis, "
        "1993), and discriminators is (share right − chance) / (1 − chance). Both are 0 at or "
        "below chance.",
        without_intervals(design.pooled) if design.pooled else _of_the_test(dataset),
    ]
    account = account_of(data, int(trials.sum()), "trial", answered(answers))
    return ForcedChoiceResult(request, design, table, sentences, panel, account=account)


def _of_the_test(dataset: Dataset[TrialsRequest]) -> str:
    similar = dataset.request.similar
    test = (
        "a difference: that answers are right more often than guesses"
        if similar is None
        else f"similarity: that fewer than {100 * similar:g}% can tell the difference"
    )
    sentence = (
        "The 95% intervals are Clopper and Pearson's (1934), carried over to discriminators and "
        f"d′. p is from the exact one-sided binomial test of {test}."
    )
    if dataset.design.unit is None:
        sentence += (
            " Both take the answers to be independent. If several people each answered more than "
            f"once, name their column with {option('participant')}."
        )
    return sentence
