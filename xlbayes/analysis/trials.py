"""Yes/no trials."""

import re
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis.data import Data, Request
from xlbayes.analysis.findings import Findings
from xlbayes.analysis.groups import groups
from xlbayes.analysis.sides import MISSING, Placing, Sides, sides
from xlbayes.catalog import unchecked
from xlbayes.engine import sdt_rate, sdt_summary
from xlbayes.engine.measures import Summary
from xlbayes.errors import fold
from xlbayes.formula.expr import Num
from xlbayes.tables.output import Row

_PARTICIPANT = re.compile(
    r"(file|participant|subj(ect)?|sub|observer|listener|reader|rater|patient|pseudonym|p+|s|id)"
    r"[ _.]?(id|idx|no|nr|num|number|code)?"
)
COUNTS = ["hits", "misses", "false_alarms", "correct_rejections", "missing"]
RAW = ["raw_hit_rate", "raw_fa_rate"]
EXTREME = "rate of 0 or 1"
NOTES = ["no answered signal trials", "no answered noise trials", "undefined without a correction"]
CORRECTED = {
    "loglinear": (
        "Rates had the log-linear correction: 0.5 was added to each count of yes, and 1 to each "
        "total."
    ),
    "half": "Rates of 0 and 1 were moved inwards by 1/(2N); other rates were not corrected.",
    "none": "Rates were not corrected, so d′ is undefined where one is 0 or 1.",
}


@dataclass(frozen=True)
class Trials(Findings):
    counts: NDArray[np.int64]
    correction: str
    participant: int | None  # the position of that column among the groups'


def raw_rates(hits: Num, misses: Num, false_alarms: Num, rejections: Num) -> list[Num]:
    return [
        unchecked(sdt_rate)(yes, yes + no, "none")
        for yes, no in [(hits, misses), (false_alarms, rejections)]
    ]


def is_extreme(hits: Num, misses: Num, false_alarms: Num, rejections: Num) -> Num:
    return ((hits == 0) | (misses == 0)) & (hits + misses > 0) | (
        (false_alarms == 0) | (rejections == 0)
    ) & (false_alarms + rejections > 0)


def stimuli(data: Data, placing: Placing) -> Sides:
    """Rows without a stimulus are no trials, and leave the data."""
    found = sides(data, placing)
    known = found.side != MISSING
    data.keep(known, f"{found.column} is missing")
    return Sides(found.column, found.side[known], found.one, found.other)


def analyze(
    request: Request, stimulus: Placing, response: Placing, correction: str, participant: str | None
) -> Trials:
    request = replace(request, by=[participant, *request.by] if participant else request.by)
    data = Data(request, [stimulus.column, response.column])
    shown = stimuli(data, stimulus)
    answered, grouped = sides(data, response, need_both=False), groups(data)
    counts = grouped.tally(np.where(answered.side == MISSING, 4, 2 * shown.side + answered.side), 5)
    data.left_out[f"{answered.column} is missing"] += int(counts[:, 4].sum())

    four = counts[:, :4].T
    signals, noises = four[0] + four[1], four[2] + four[3]
    usable = (signals > 0) & (noises > 0)
    measures = np.full((len(grouped), len(Summary._fields)), np.nan)
    hits, misses, false_alarms, rejections = four[:, usable]
    measures[usable] = np.transpose(sdt_summary(hits, misses, false_alarms, rejections, correction))
    with np.errstate(invalid="ignore"):
        figures = np.column_stack([*raw_rates(*four), measures])
    flags = np.where(is_extreme(*four), EXTREME, "")
    notes = np.select([signals == 0, noises == 0, np.isnan(measures).any(axis=1)], NOTES, "")
    table: list[Row] = [[*grouped.columns, *COUNTS, *RAW, *Summary._fields, "flag", "note"]]
    columns = grouped.keys, counts.tolist(), figures.tolist(), flags.tolist(), notes.tolist()
    table += [
        [*key, *n, *values, flag, note] for key, n, values, flag, note in zip(*columns, strict=True)
    ]
    methods = [
        *data.account(),
        f"A trial had a signal if {shown.column} was {shown.one}, and noise if it was "
        f"{shown.other}. The answer was yes if {answered.column} was {answered.one}, and no if it "
        f"was {answered.other}.",
        grouped.pooled,
        CORRECTED[correction],
        "d′, c and β assume equal variance, and a positive c is a bias towards no. The 95% "
        "interval for d′ is Wald's, with Gourevitch and Galanter's standard error. bppd is "
        "Donaldson's B″D.",
    ]
    who = 0 if participant else _participant(grouped.columns)
    if who is not None:
        apart = " × ".join(name for at, name in enumerate(grouped.columns) if at != who)
        methods.append(
            f"The report's summary takes each {grouped.columns[who]} as one participant, and "
            f"weights them equally{f', separately for each {apart}' * bool(apart)}."
        )
    elif grouped.columns:
        methods.append("No column was named with --participant, so the report has no summary.")
    return Trials(grouped, table, methods, counts, correction, who)


def _participant(columns: list[str]) -> int | None:
    """The column whose name says so; else, of several, the first."""
    named = (at for at, name in enumerate(columns) if _PARTICIPANT.fullmatch(fold(name)))
    return next(named, 0 if len(columns) > 1 else None)
