"""From yes/no trials to counts, d′ and bias."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.options.parameters import equation
from xlbayes.analysis.reading.classes import MISSING
from xlbayes.analysis.reading.dataset import Dataset
from xlbayes.analysis.reading.design import Design, without_intervals
from xlbayes.analysis.reading.groups import Groups
from xlbayes.analysis.reading.observations import Observations
from xlbayes.analysis.results.account import account_of, answered, meant
from xlbayes.analysis.results.result import Result
from xlbayes.analysis.results.wording import series, short
from xlbayes.analysis.trials import TrialsRequest
from xlbayes.analysis.trials.forced import compute_forced
from xlbayes.analysis.trials.outcomes import OUTCOMES, far_below_chance, outcomes_of, unlucky
from xlbayes.catalog import unchecked
from xlbayes.engine import sdt_rate, sdt_summary
from xlbayes.engine.measures import Summary
from xlbayes.errors import listing, option
from xlbayes.formula.expr import Num
from xlbayes.tables.output import Row

COUNTS = ["hits", "misses", "false_alarms", "correct_rejections", "missing"]
RAW = ["raw_hit_rate", "raw_fa_rate"]
INTERVAL = ["dprime_se", "dprime_low", "dprime_high"]
EXTREME, BELOW = "rate of 0 or 1", "far below chance"
NOTES = ["no answered signal trials", "no answered noise trials", "undefined without a correction"]
_TASKS = {
    "yes-no": (
        "The task was taken as yes/no, so d′ is z(H) − z(F). d′, c and β assume equal variance, "
        "and a positive c is a bias towards no."
    ),
    "2afc": (
        "The task was two-alternative forced choice, so d′ is (z(H) − z(F)) / √2, where a signal "
        "and a yes stand for the same alternative. The other measures are as for yes/no trials, "
        "and a positive c is a bias towards the other alternative."
    ),
}
CORRECTED = {
    "loglinear": (
        "Rates had the log-linear correction: 0.5 was added to each count of yes, and 1 to each "
        "total."
    ),
    "half": "Rates of 0 and 1 were moved inwards by 1/(2N); other rates were not corrected.",
    "none": "Rates were not corrected, so d′ is undefined where one is 0 or 1.",
}


@dataclass(frozen=True, repr=False, eq=False)
class TrialsResult(Result):
    """Counts and measures for each group."""

    correction: str
    task: str
    unsummarised: Set[int]  # participants
    notes: list[str]  # as NOTES, with any advice for these data

    @property
    def measures(self) -> Sequence[str]:
        return ["dprime", "criterion", "hit_rate", "fa_rate", "aprime", "bppd"]

    @property
    def omitted(self) -> Set[int]:
        return self.unsummarised


def raw_rates(hits: Num, misses: Num, false_alarms: Num, rejections: Num) -> list[Num]:
    """The hit and false-alarm rates, with no correction."""
    return [
        unchecked(sdt_rate)(yes, yes + no, "none")
        for yes, no in [(hits, misses), (false_alarms, rejections)]
    ]


def _is_extreme(hits: Num, misses: Num, false_alarms: Num, rejections: Num) -> Num:
    """Whether a rate is 0 or 1: just one of its two counts is 0."""
    return ((hits == 0) != (misses == 0)) | ((false_alarms == 0) != (rejections == 0))


def _flag(*counts: Num) -> Num:
    """What is unusual in the four counts."""
    return np.where(far_below_chance(*counts), BELOW, np.where(_is_extreme(*counts), EXTREME, ""))


def compute(dataset: Dataset[TrialsRequest]) -> Result:
    """The measures of each group that suit the task."""
    return compute_forced(dataset) if dataset.request.is_scored_only else _detection(dataset)


def _detection(dataset: Dataset[TrialsRequest]) -> TrialsResult:
    request, data, design = dataset.request, dataset.rows, dataset.design
    truth, answers, grouped = dataset.truth, dataset.answers, design.groups
    assert truth
    assert answers
    lacking = data.header[request.response or request.correct]
    counts = grouped.tally(outcomes_of(dataset), OUTCOMES, design.weight)
    data = data.counting(answers.side == MISSING, f"{lacking} is missing")
    swapped = series((short(each) for each in request.swap_keys), 3)
    account = account_of(
        data,
        int(counts[:, :4].sum()),
        "trial" if request.task == "yes-no" else "two-alternative trial",
        meant("signal", truth),
        answered(answers),
        swapped and f"yes and no were swapped for {swapped}",
        "conditions shared their noise trials" * bool(request.shared_noise),
    )
    methods = [
        *data.methods(),
        f"{truth.sentence('A trial had a signal', 'noise')} {answers.how}",
        grouped.pooled,
    ]
    names = list(dict.fromkeys(data.header[name] for name in request.shared_noise))
    shared = list(map(grouped.columns.index, names))
    signals, noises = grouped.tally(truth.side, 2, design.weight).T
    unshared = [at for at in design.factors if at not in shared]
    notes = [NOTES[0], NOTES[1] + _how_to_share(grouped, noises, unshared), NOTES[2]]
    if shared:
        grouped, counts = _share_noise(grouped, counts, signals, shared)
        design = replace(design, groups=grouped)
        methods.append(
            f"Noise trials were pooled over {listing(names)}, and count in each of the rows that "
            "share them, so those rows are not independent."
        )
    has_extremes = bool(_is_extreme(*counts[:, :4].T).any())
    methods += [
        CORRECTED[request.correction],
        f"{_TASKS[request.task]} B″D is Donaldson's measure of bias.",
        without_intervals(design.pooled)
        if design.pooled
        else _of_the_interval(data, design, has_extremes),
    ]
    table = _table(grouped, counts, request, notes, bool(design.pooled))
    below = np.array([row[-2] == BELOW for row in table[1:]])
    if below.any() and not request.below_chance:
        below &= ~unlucky(counts, design)
    omitted, sentences = _summary(data, design, below, request.below_chance)
    found = request.correction, request.task, omitted, notes
    return TrialsResult(request, design, table, methods + sentences, *found, account=account)


def _of_the_interval(data: Observations, design: Design, has_extremes: bool) -> str:
    sentence = (
        "The 95% interval for d′ is Wald's, around the uncorrected d′, with Gourevitch and "
        "Galanter's (1967) standard error at the log-linear rates."
    )
    if has_extremes:
        sentence += (
            " A rate of 0 or 1 entered it with Jeffreys's limits (Brown, Cai and DasGupta, 2001), "
            "combined as by Zou and Donner (2008). A perfect score has no upper limit."
        )
    if len(data.paths) > 1 and design.unit is None:
        sentence += (
            " It takes the files to be one person's. If they are not, add "
            f"{option('participant', data.files.file_option)}."
        )
    return sentence


def _table(
    grouped: Groups,
    counts: NDArray[np.int64],
    request: TrialsRequest,
    notes: list[str],
    pools_people: bool,
) -> list[Row]:
    four = counts[:, :4].T
    signals, noises = four[0] + four[1], four[2] + four[3]
    usable = (signals > 0) & (noises > 0)
    measures = np.full((len(grouped), len(Summary._fields)), np.nan)
    hits, misses, false_alarms, rejections = four[:, usable]
    measures[usable] = np.transpose(
        sdt_summary(hits, misses, false_alarms, rejections, request.correction, task=request.task)
    )
    undefined = np.isnan(measures[:, Summary._fields.index("dprime")])
    noted = np.select([signals == 0, noises == 0, undefined], notes, "")
    if pools_people:
        measures[:, np.isin(Summary._fields, INTERVAL)] = np.nan
    with np.errstate(all="ignore"):
        figures, flags = np.column_stack([*raw_rates(*four), measures]), _flag(*four)
    columns = grouped.keys, counts.tolist(), figures.tolist(), flags.tolist(), noted.tolist()
    return [
        [*grouped.columns, *COUNTS, *RAW, *Summary._fields, "flag", "note"],
        *([*key, *n, *values, *words] for key, n, values, *words in zip(*columns, strict=True)),
    ]


def _pooled(pools: NDArray[np.intp], values: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each group, the sum over its pool."""
    return np.bincount(pools, values).astype(np.int64)[pools]


def _share_noise(
    grouped: Groups, counts: NDArray[np.int64], signals: NDArray[np.int64], columns: list[int]
) -> tuple[Groups, NDArray[np.int64]]:
    """A group that only lends its noise trials gets no row."""
    pools = grouped.over(columns)
    hits, misses, false_alarms, rejections, missing = counts.T
    own = signals - hits - misses  # the unanswered signal trials
    noise = [_pooled(pools, each) for each in (false_alarms, rejections)]
    missing = own + _pooled(pools, missing - own)
    kept = (signals > 0) | (_pooled(pools, signals) == 0)
    return grouped.only(kept), np.column_stack([hits, misses, *noise, missing])[kept]


def _how_to_share(grouped: Groups, noises: NDArray[np.int64], factors: list[int]) -> str:
    """The end of the note for groups without noise trials, if a whole condition has none."""
    if noises.all():
        return ""
    everything = set(range(len(grouped.columns)))
    lacking = [
        grouped.columns[at]
        for at in factors
        if not _pooled(grouped.over(everything - {at}), noises).all()
    ]
    return f"; to share them, add {option('shared_noise', lacking)}" if lacking else ""


def _summary(
    data: Observations, design: Design, below: NDArray[np.bool_], choice: str
) -> tuple[Set[int], list[str]]:
    """The participants whom the summary leaves out, which may be all, and sentences on why."""
    grouped, who, sentences = design.groups, design.unit, []
    if below.any():
        flagged = "; ".join(map(grouped.name, np.flatnonzero(below)[:10]))
        sentences.append(
            f"Far below chance, as when keys are reversed ({below.sum():,} in all): {flagged}."
        )
    if who is None:
        if grouped.columns:
            sentences.append(
                f"No column was named with {option('participant')}, so there is no summary."
            )
        return set(), sentences
    column = grouped.columns[who]
    everyone, flagged_people = (
        {*each.tolist()} - {-1} for each in (design.people, design.people[below])
    )
    people = dict.fromkeys(
        grouped.keys[at][who] for at in np.flatnonzero(below & (design.people >= 0))
    )
    if people and not choice:
        typed = next(name for name in data.request.by if data.header[name] == column)
        swaps = option("swap_keys", [equation(typed, each) for each in list(people)[:20]])
        sentences.append(
            f"There is no summary until you decide. If the keys were reversed, add {swaps} "
            f"or name a column of accuracy with {option('correct')}. Otherwise add "
            f"{option('below_chance', 'keep')} or {option('below_chance', 'omit')}."
        )
        return everyone, sentences
    omitted = flagged_people if choice == "omit" else set()
    if omitted >= everyone:
        sentences.append("Everyone was omitted, so there is no summary.")
    return omitted, sentences
