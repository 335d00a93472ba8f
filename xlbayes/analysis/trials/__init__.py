"""The analysis of yes/no and forced-choice trials."""

# ruff: noqa: RUF009 (the defaults are descriptors)

import re
from dataclasses import dataclass

from xlbayes.analysis.options.parameters import (
    Choice,
    Codes,
    Column,
    Columns,
    Conditions,
    Probability,
)
from xlbayes.analysis.options.request import AnswersRequest
from xlbayes.errors import InputError, option

_MOST_ALTERNATIVES = 1000


class _Task(Choice):
    """Besides those that are listed, forced choice among any number of alternatives."""

    open_ended = True

    def convert(self, value: object) -> str:
        afc = re.fullmatch(r"([0-9]{1,4})[ -]?afc", str(value).strip().lower())
        if afc and 2 <= int(afc[1]) <= _MOST_ALTERNATIVES:
            return f"{int(afc[1])}afc"
        return super().convert(value)


@dataclass(kw_only=True, eq=False)
class TrialsRequest(AnswersRequest):
    """Counts, d′ and bias from yes/no trials, forced choice or sensory tests.

    Examples
    --------
    >>> result = xlbayes.analyze.trials(
    ...     "docs/samples/simulated-memory.csv",
    ...     stimulus="stimulus", signal="old", response="response", by="condition",
    ... )
    >>> result.tables["results"]["condition"].to_list()
    ['easy', 'hard']
    """

    stimulus: Column = Column("What was presented. Yes/no trials need it.")
    signal: Codes = Codes("The stimulus of a signal trial.", of="stimulus")
    task: Choice = _Task(
        "All but yes-no take `correct` alone. 2afc may have the target's place as `stimulus`.",
        ["yes-no", *(f"{m}afc" for m in range(2, 9)), "triangle", "duo-trio", "tetrad"],
        default="yes-no",
    )
    similar: Probability = Probability(
        "In forced choice, test that fewer than this share can tell the difference."
    )
    swap_keys: Conditions = Conditions("In these rows, yes and no swap.", rare=True)
    below_chance: Choice = Choice(
        "Whether the summary takes in participants who are far below chance.",
        ["keep", "omit"],
        rare=True,
    )
    shared_noise: Columns = Columns(
        "Group by it, with the same noise trials for each value.", rare=True
    )
    correction: Choice = Choice(
        "How rates are kept from 0 and 1. Default: loglinear.",
        ["loglinear", "half", "none"],
        default="loglinear",
    )

    @property
    def is_scored_only(self) -> bool:
        """Whether the trials are just right or wrong, with no signal and noise."""
        return self.task != "yes-no" and not (self.task == "2afc" and self.stimulus)

    def coded_columns(self) -> list[str]:
        """Options that do not suit the task are refused first."""
        if self.is_scored_only:
            self._check_scored()
        elif not (self.stimulus and self.signal):
            raise InputError(
                f"Name what was presented with {option('stimulus')}, and the signal with "
                f"{option('signal')}. For trials that are only right or wrong, give "
                f"{option('task')} and {option('correct')}."
            )
        elif self.similar is not None:
            raise InputError(
                f"{option('similar')} is for forced choice. Give {option('task')} and "
                f"{option('correct')}, without {option('stimulus')}."
            )
        return super().coded_columns()

    def _check_scored(self) -> None:
        task = option("task", self.task)
        if not self.correct:
            raise InputError(
                f"{task} needs {option('correct')}: the column that says whether each answer was "
                "right."
            )
        unsuited = ["stimulus", "signal", "noise", "swap_keys", "below_chance", "shared_noise"]
        given = [name for name in unsuited if getattr(self, name)]
        if given := given + ["correction"] * (self.correction != "loglinear"):
            raise InputError(
                f"{task} counts right and wrong answers only, so leave {option(given[0])} out."
            )
        if self.similar in (0, 1):
            raise InputError(f"{option('similar')} must be above 0 and below 1, such as 0.2.")
