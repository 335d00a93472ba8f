"""The answer from repeated choices."""

from collections import Counter
from collections.abc import Callable
from math import isclose

from xlbayes.analysis.choices.compute import ChoicesResult
from xlbayes.analysis.results import headline as shared
from xlbayes.analysis.results.findings import MOST_LISTED, Record, names_of, records
from xlbayes.analysis.results.rounding import amount
from xlbayes.analysis.results.wording import Wordings, series
from xlbayes.engine.learner_fits import FITTED_LEARNERS


def headline(result: ChoicesResult) -> str:
    """It names the learner that fits best."""
    rows, size = records(result.learners), len(FITTED_LEARNERS)
    problems = [rows[at : at + size] for at in range(0, len(rows), size)]
    names = names_of(result.design.factor_names, [each.key for each in result.problems])
    fits = result.fits
    bounded, fitted = int((fits.at_bound & fits.best).any(axis=1).sum()), len(fits.best)
    short = len(result.groups) - fitted
    at_bound = f"In {bounded:,} of {fitted:,} series, the best fit has a parameter at a bound."
    return shared.written(
        result,
        _best(problems, names),
        ["This ranking has no interval or test.", ""],
        [at_bound * bool(bounded), ""],
        [f"{short:,} of {len(result.groups):,} series had too few choices to fit." * bool(short)],
    )


def _best(problems: list[list[Record]], names: list[str]) -> Wordings:
    """The best learner, by how many people it fits best and by the sum of their BIC."""
    places = [name and f" for {name}" for name in names]
    lowest = [_leading(rows, "total_bic", min) for rows in problems]
    wins = Counter(each[0]["learner"] for each in lowest if len(each) == 1)
    counted = [f"{learner} in {n:,}" for learner, n in wins.most_common()]
    ties = len(problems) - wins.total()
    counted += [f"several alike in {ties:,}"] * bool(ties)
    brief = f"Of {len(problems):,} conditions, total BIC was lowest for {series(counted)}."
    if len(problems) > MOST_LISTED:
        return [brief]
    by_bic = series(
        f"{_named(best)}{place} ({best[0]['total_bic']:.1f})"
        for best, place in zip(lowest, places, strict=True)
    )
    full = f"Of four learners, the best fit by BIC was {by_bic}."
    if any(rows[0]["people"] > 1 for rows in problems):
        most = (_leading(rows, "best_for", max) for rows in problems)
        by_people = series(
            f"{_named(best)}{place} ({amount(best[0]['best_for'])} of {best[0]['people']:,} people)"
            for best, place in zip(most, places, strict=True)
        )
        full = (
            f"Of four learners, the one that most often fitted best was {by_people}. By total BIC "
            f"it was {by_bic}."
        )
    return [full, full, brief] if problems[1:] else [full]


def _leading(rows: list[Record], name: str, pick: Callable[[list[float]], float]) -> list[Record]:
    best = pick([row[name] for row in rows])
    return [row for row in rows if isclose(row[name], best)]


def _named(tied: list[Record]) -> str:
    return " tied with ".join(f"“{row['learner']}”" for row in tied)
