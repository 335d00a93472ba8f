"""From the four counts of a yes/no experiment to d′ and c."""

from typing import NamedTuple

import numpy as np

from xlbayes.catalog import Domain
from xlbayes.charts.detection import mark, roc_chart, roc_curve
from xlbayes.engine import sdt_criterion, sdt_dprime, sdt_rate
from xlbayes.engine.measures import CORRECTIONS, added_trials, added_yes, inward_shift
from xlbayes.formula.expr import IF, Num
from xlbayes.formula.sheet import charted, first_of, is_number, join
from xlbayes.formula.special import normal_density, z
from xlbayes.lessons.lesson import sheet
from xlbayes.lessons.sdt.inputs import Names, name_inputs
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Field
from xlbayes.workbook.chart import Axis, Chart, Series
from xlbayes.workbook.dashboard import STAGE, Dashboard

_COUNTS = {"Hits": 18, "Misses": 2, "False alarms": 6, "Correct rejections": 14}
_CORRECTION = Field("correction", "loglinear", "Correction", choices=CORRECTIONS)
_CHART_ROWS = 22
_REACH = 5  # of the z axis, which holds the rates of a million trials


class _Trials(NamedTuple):
    """The trials of one kind."""

    rate: str  # the name of their share of yes answers
    yes: Cell
    total: Cell
    absent: Cell  # the advice where there are none


@sheet(
    "Counts",
    "From the four counts of an experiment to d′ and c, step by step.",
    "Type your own counts. To see why rates are corrected, set the misses to 0 and choose “none”.",
    "d′ = z(H) − z(F)          c = −(z(H) + z(F)) / 2",
)
def counts(board: Dashboard) -> None:
    board.heading("Inputs")
    names = name_inputs(board)
    hits, misses, false_alarms, rejections = (
        board.input(_count(label, default), join(label, f" ({answer} to ", state, ")"))
        for (label, default), answer, state in zip(
            _COUNTS.items(), ["yes", "no"] * 2, [names.signal] * 2 + [names.noise] * 2, strict=True
        )
    )
    correction = board.input(_CORRECTION)

    def trials(kind: str, name: Cell, rate: str, yes: Cell, no: Cell) -> _Trials:
        total = board.result(join(name, " trials"), yes + no, f"{kind}_trials", style.WHOLE)
        absent = board.advice(f"no_{rate}", [(total == 0, join(name, ": no trials"))])
        return _Trials(rate, yes, total, absent)

    board.gap()
    board.heading("1. Turn the counts into rates")
    signal = trials("signal", names.signal, "hit", hits, misses)
    noise = trials("noise", names.noise, "fa", false_alarms, rejections)
    for label, each in ("Raw hit rate", signal), ("Raw false-alarm rate", noise):
        raw = sdt_rate(each.yes, each.total, "none")
        board.result(label, raw, f"raw_{each.rate}_rate", unless=each.absent)

    board.heading("2. Keep the rates away from 0 and 1")
    board.step("added_trials", added_trials(correction))
    hit_rate = _corrected(board, "Hit rate H", signal, correction)
    fa_rate = _corrected(board, "False-alarm rate F", noise, correction)

    board.heading("3. Turn the rates into z scores")
    no_z = board.advice(
        "no_z",
        [
            *((each.absent != "", each.absent) for each in (signal, noise)),
            *(
                (rate == end, f"{letter} is {end}: choose a correction")
                for letter, rate in (("H", hit_rate), ("F", fa_rate))
                for end in (0, 1)
            ),
        ],
    )
    z_hit = board.result("z(H)", z(hit_rate), "z_hit", unless=no_z)
    z_fa = board.result("z(F)", z(fa_rate), "z_fa", unless=no_z)

    board.heading("4. Take their distance and their middle")
    dprime = board.result("Sensitivity d′", sdt_dprime(hit_rate, fa_rate), "dprime", unless=no_z)
    criterion = board.result(
        "Criterion c", sdt_criterion(hit_rate, fa_rate), "criterion", unless=no_z
    )
    board.sentence(board.long_step("verdict", _verdict(dprime, criterion)))
    board.note(
        "The correction “loglinear” adds 0.5 to each of the four counts, “half” moves only a rate "
        "of 0 or 1, by half a trial, and “none” leaves the rates as they are. d′ and c assume "
        "two normal curves of equal spread.",
        lines=4,
    )

    on_roc = [
        Series(*roc_curve(board, charted(dprime)), "Same d′", style.HIT),
        mark(board, "H and F", charted(fa_rate), charted(hit_rate), style.CHOSEN),
    ]
    board.show(
        [_distance(board, names, z_hit, z_fa), roc_chart(board, on_roc, "In ROC space")],
        widths=[27, 21],
        heights=[_CHART_ROWS],
    )
    board.put(
        STAGE.row + _CHART_ROWS,
        STAGE.column,
        join(
            "The yes answers lie to the right of the criterion: a share H of the ", names.signal,
            " curve, and a share F of the ", names.noise, " curve. That puts their peaks z(H) and "
            "z(F) from the criterion. c says where the criterion lies, measured from midway "
            "between the peaks.",
        ),
        style.PROSE,
        across=STAGE.columns,
        down=STAGE.rows - _CHART_ROWS,
    )  # fmt: skip


def _count(label: str, default: int) -> Field:
    name = label.lower().replace(" ", "_")
    return Field(name, default, label, Domain(0, 1e6, whole=True), slider=(0, 100, 1))


def _corrected(board: Dashboard, label: str, trials: _Trials, correction: Num) -> Cell:
    rate, yes, total, absent = trials
    board.step(f"{rate}_shift", inward_shift(yes, total))
    board.step(f"added_{rate}", added_yes(yes, total, correction))
    return board.result(label, sdt_rate(yes, total, correction), f"{rate}_rate", unless=absent)


def _verdict(dprime: Cell, criterion: Cell) -> Num:
    small = 0.0005  # shows as 0.000
    sensitivity = first_of(
        (dprime >= small, "Better than chance, "),
        (dprime <= -small, "Worse than chance (were yes and no swapped?), "),
        otherwise="No better than chance, ",
    )
    bias = first_of(
        (criterion >= small, "and leaning towards no."),
        (criterion <= -small, "and leaning towards yes."),
        otherwise="and leaning neither way.",
    )
    return IF(is_number(dprime), join(sensitivity, bias), "")


def _distance(board: Dashboard, names: Names, z_hit: Cell, z_fa: Cell) -> Chart:
    """Two curves that peak at z(F) and z(H), so that their areas above 0 are F and H."""
    sides = [
        (charted(z_fa), names.noise, "z(F)", style.REJECTION, 0.44),
        (charted(z_hit), names.signal, "z(H)", style.HIT, 0.48),
    ]

    def shown(height: Num) -> Num:
        """Without z scores there is no height: a chart would draw it at x = 1, 2, and so on."""
        return IF(is_number(z_hit), height, np.nan)

    curves = board.table("Curves", 57)
    offset = curves.steps("From the peak", -3.5, 3.5)
    height = curves.column("Density", shown(normal_density(offset)))
    series = [
        Series(curves.column(score, peak + offset), height, name, colour, 1.5)
        for peak, name, score, colour, _ in sides
    ]
    lines = board.table("Distances", 2)
    end = lines.steps("End", 0, 1)
    top = lines.column("Height", shown(0.54 * end))
    for peak, _, score, colour, level in sides:
        bar = lines.column(score, end * peak), lines.column("At", shown(level))
        series += [
            Series(lines.column("Peak", peak), top, "", colour, 0.75, dashed=True),
            Series(*bar, score, colour, 5),
        ]
    between = lines.column("d′", IF(end == 0, sides[0][0], sides[1][0]))
    series += [
        Series(between, lines.column("At", shown(0.54)), "d′", style.PINK, 5),
        Series(lines.column("Criterion", 0), lines.column("Height", [0, 0.5]), "Criterion"),
    ]
    return Chart(
        "d′ is the distance from z(F) to z(H)",
        "Two bell curves. Measured from the criterion, one peaks at z(F) and the other at z(H).",
        Axis("Evidence, in standard deviations from the criterion", -_REACH, _REACH, 1),
        Axis("Density", 0, 0.6, 0.1, "0.0"),
        series,
    )
