"""The answer from yes/no trials or from a forced-choice test."""

from math import isnan

import numpy as np

from xlbayes.analysis.results import headline as shared
from xlbayes.analysis.results.findings import MOST_LISTED, Measure, column, described, p_stated
from xlbayes.analysis.results.rounding import ALPHA
from xlbayes.analysis.results.wording import Wordings, people, series, short, were
from xlbayes.analysis.trials.compute import BELOW, TrialsResult
from xlbayes.analysis.trials.forced import ForcedChoiceResult, task_in_words
from xlbayes.engine.forced_choice import protocol

DPRIME, CRITERION = Measure("dprime", "d′"), Measure("criterion", "the criterion c")
_SHARE = Measure("share_right", "the share right")
_REVERSED = "far below chance, as when keys are reversed"


def headline(result: TrialsResult | ForcedChoiceResult) -> str:
    """It gives d′, or in forced choice the share of right answers."""
    parts = _detection(result) if isinstance(result, TrialsResult) else _forced(result)
    return shared.written(result, *parts, shared.pooled(result))


def _detection(result: TrialsResult) -> list[Wordings]:
    design, omitted = result.design, result.omitted
    below = np.array(column(result.table, "flag")) == BELOW
    is_omitted = np.isin(design.people, list(omitted))
    names = dict.fromkeys(map(design.person, np.flatnonzero(below & is_omitted).tolist()))
    who = [series(map(short, names), 4), people(len(names))]
    if omitted and not result.across and len(omitted) > 1:
        withheld = [f"The summary is withheld, because {each} scored {_REVERSED}." for each in who]
        return [withheld, ["To get it, swap their keys, or choose to keep or omit them.", ""]]
    if omitted and result.across:
        amiss: Wordings = [f"The summary omits {each}, who scored {_REVERSED}." for each in who]
    else:
        amiss = shared.caution(result, below.tolist(), f"d′ is {_REVERSED}")
    return [*shared.finding(result, DPRIME), shared.aside(result, CRITERION), amiss]


def _forced(result: ForcedChoiceResult) -> list[Wordings]:
    task, is_panel = result.panel.task, bool(result.across_several)
    table = result.panel_table if is_panel else result.table
    keys = len(result.design.factors if is_panel else result.groups.columns)
    dprimes = shared.estimates_in(table, keys, DPRIME)
    tests = [
        (each.name, p) for each, p in zip(dprimes, column(table, "p"), strict=True) if not isnan(p)
    ]
    guess = f"a guess is right 1 time in {1 / protocol(task).chance:.0f}"
    below = (flag == BELOW for flag in column(result.table, "flag"))
    return [
        [f"In this {task_in_words(task)}, {guess}.", f"It was a {task_in_words(task)}."],
        *shared.finding(result, _SHARE),
        _against_guessing(tests, len(dprimes), result.panel.similar),
        [described(DPRIME, dprimes)[0], ""],
        shared.caution(result, below, "the share right is far below chance"),
    ]


def _against_guessing(
    tests: list[tuple[str, float]], conditions: int, similar: float | None
) -> Wordings:
    """Each condition's own test, of a difference or of similarity."""
    if not tests:
        return []
    claim = "answers beat guessing"
    if similar is not None:
        claim = f"fewer than {100 * similar:g}% can tell the difference"
    shown = series(f"{name} ({p_stated(p)})" for name, p in tests if p < ALPHA)
    rest = series((f"{name} ({p_stated(p)})" for name, p in tests if p >= ALPHA), last="or")
    test = f"The one-sided test that {claim} was"
    if conditions == 1:
        return [f"{test} {'not ' * (not shown)}significant, {p_stated(tests[0][1])}."]
    found = sum(p < ALPHA for _, p in tests)
    tally = f"{found:,} of {len(tests):,} unadjusted tests that {claim} {were(found)} significant."
    verdict = f"significant for {shown}{f', but not for {rest}' * bool(rest)}"
    each = f"{test} {verdict if shown else f'not significant for {rest}'}."
    return [each, tally] if len(tests) <= MOST_LISTED else [tally]
