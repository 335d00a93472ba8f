"""The live sheet on which a forecaster's record updates a prior, by Bayes and by the shortcuts."""

from itertools import product

import numpy as np

from xlbayes.analysis.forecasts.compute import ForecastsResult
from xlbayes.analysis.results.estimates_plot import columns_of
from xlbayes.catalog import Domain
from xlbayes.charts.detection import mark
from xlbayes.engine.bayes import total_probability
from xlbayes.engine.forecasts import BrierSummary
from xlbayes.engine.quantities import PROBABILITY
from xlbayes.engine.shortcuts import METHODS, by_each_method
from xlbayes.errors import listing
from xlbayes.formula.expr import Num
from xlbayes.formula.sheet import charted, first_of, index, join
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Field, Whole
from xlbayes.workbook.chart import Chart, Series, share
from xlbayes.workbook.dashboard import SQUARE, Dashboard

_NAMED = 4  # records that the sheet lists by number


def updating_page(found: ForecastsResult) -> Dashboard:
    """A prior is typed, and a row of the results is chosen for the likelihoods."""
    board = Dashboard(
        "Update a prior", f"How likely is it that {found.event}, once you have heard the forecast?"
    )
    board.groups = names = _names(found)
    board.each_person = found.has_own_figures
    board.heading("Inputs")
    chosen = board.input(
        Field("group", 1, "Forecaster, by number", Domain(1, len(names), whole=True))
    )
    prior = board.input(Field("prior", 0.2, "Your prior", PROBABILITY))
    numbered = listing((f"{at} ({name})" for at, name in enumerate(names, 1)), _NAMED)
    board.note(f"In the order of Results: {numbered}.", lines=2)

    name, events, others, if_true, if_false = _record(board, found, chosen)
    board.heading("The forecaster's record")
    board.sentence(
        join(name, ": the event happened in ", events, " of ", events + others, " cases."), "record"
    )
    lacking = board.advice("one_outcome", [(events * others == 0, "undefined")])
    sides = f"≥ {found.threshold:.15g}", f"< {found.threshold:.15g}"

    def likelihood(row: int, column: int, at: int) -> Cell:
        share_of, cell_name = [(if_true, "p_if_true"), (if_false, "p_if_false")][at // 2]
        value, cell_name = (1 - share_of, f"{cell_name}_below") if at % 2 else (share_of, cell_name)
        return board.result_at(row, column, value, style.DATUM, name=cell_name, unless=lacking)

    rows = ["P(such a forecast | event)", "P(such a forecast | no event)"]
    likelihoods = board.matrix(sides, rows, likelihood)
    heard = [likelihoods[0::2], likelihoods[1::2]]
    board.gap()
    board.heading("The probability after such a forecast")
    unheard = [
        board.advice(
            f"no_posterior_{side}",
            [(lacking != "", lacking), (total_probability(prior, *pair) == 0, "cannot occur")],
        )
        for side, pair in zip(("above", "below"), heard, strict=True)
    ]

    def estimate(row: int, column: int, at: int) -> Cell:
        method, side = divmod(at, 2)
        value = by_each_method(prior, *heard[side])[method]
        cell_name = list(METHODS)[method] + ("_below" if side else "")
        look = style.DATUM if method else style.RESULT
        return board.result_at(row, column, value, look, name=cell_name, unless=unheard[side])

    posterior, *_ = board.matrix(sides, list(METHODS.values()), estimate)
    board.sentence(_caution(lacking, if_true, if_false), "caution", lines=3)
    board.show([_chart(board, sides[0], prior, posterior, *heard[0])], within=SQUARE)
    return board


def _names(found: ForecastsResult) -> list[str]:
    """A name for each row of the results."""
    return [
        f"{found.groups.name(group)}, {each.name}" if found.groups.columns else each.name
        for group, each in product(range(len(found.groups)), found.forecasts)
    ]


def _record(board: Dashboard, found: ForecastsResult, chosen: Cell) -> list[Cell]:
    """The chosen row's name, its numbers of events and other cases, and its two likelihoods."""
    rows = BrierSummary(*columns_of(found, *BrierSummary._fields).T)
    table = board.table("Each forecaster", len(board.groups))
    names = table.column("forecaster", 0)
    names.content = list(board.groups)
    figures = {
        "events": rows.events,
        "other_cases": rows.n - rows.events,
        "share_of_events": rows.p_if_true,
        "share_of_others": rows.p_if_false,
    }
    columns = {name: table.column(name, np.nan_to_num(each)) for name, each in figures.items()}
    return [
        board.step(name, index(Whole(column), chosen))
        for name, column in {"forecaster": names, **columns}.items()
    ]


def _caution(lacking: Cell, if_true: Cell, if_false: Cell) -> Num:
    extreme = if_true * (1 - if_true) * if_false * (1 - if_false) == 0
    return first_of(
        (lacking != "", "The likelihoods need a record with both outcomes."),
        (
            extreme,
            "A likelihood of 0 makes Bayes' theorem certain, but it may only mean that the "
            "record is short. Try another threshold.",
        ),
        otherwise="",
    )


def _chart(
    board: Dashboard, heard: str, prior: Cell, posterior: Cell, if_true: Cell, if_false: Cell
) -> Chart:
    table = board.table("At every prior", 101)
    priors = table.steps("Prior", 0, 1)
    likelihoods = [
        board.step(name, charted(cell))
        for name, cell in [("charted_if_true", if_true), ("charted_if_false", if_false)]
    ]
    curves = [
        Series(priors, table.column(name, value), name, colour, dashed=name != METHODS["posterior"])
        for name, value, colour in zip(
            METHODS.values(), by_each_method(priors, *likelihoods), style.SERIES, strict=False
        )
    ]
    return Chart(
        f"After a forecast {heard}",
        "The probability of the event after the forecast, at every prior, by Bayes' theorem and "
        "by three shortcuts.",
        share("Prior probability"),
        share("Probability after the forecast"),
        [
            *curves,
            mark(board, "Bayes, at the chosen prior", prior, charted(posterior), style.CHOSEN),
        ],
    )
