"""What every headline says: the design, the main finding, and what was left out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import isnan

from xlbayes.analysis.inference.participants import ParticipantTables
from xlbayes.analysis.labels import limits
from xlbayes.analysis.reading.design import Design
from xlbayes.analysis.results.findings import (
    Estimate,
    Measure,
    Record,
    column,
    compared,
    described,
    effects,
    names_of,
    p_of,
    pairs_tested,
    records,
)
from xlbayes.analysis.results.result import Result
from xlbayes.analysis.results.wording import Wordings, fitted, people, series, short
from xlbayes.errors import count, fold
from xlbayes.tables.output import Row


def written(result: Result, *findings: Wordings, sample: str | None = None) -> str:
    """The design, the `findings`, and the account of the rows.

    The `sample` describes rows that are cases, and not one person's answers.
    """
    assert result.account
    used, coding, left_out = result.account
    opening = _design(result.design, used, sample)
    return fitted([opening, *findings, _unnamed(result), coding, left_out])


def is_estimated(result: Result, measure: Measure) -> bool:
    """Whether any condition has a value."""
    return not all(isnan(each.value) for each in _estimates(result, measure))


def has_interval(result: Result, measure: Measure) -> bool:
    """Whether any condition has an interval."""
    return any(map(measure.interval, _estimates(result, measure)))


def finding(
    result: Result, measure: Measure, tests: Sequence[Record] = (), adjustment: str = ""
) -> list[Wordings]:
    """The estimates and their test: across the participants, or else of each row of the results.

    The `tests` compare those rows, and `adjustment` says whether they allow for being several.
    """
    across, estimates = result.across_several, _estimates(result, measure)
    known = [each for each in estimates if not isnan(each.value)]
    if across:
        parts = _across_people(result, across, measure)
    elif len(estimates) == 2 and tests:
        parts = [compared(measure, estimates[0], estimates[1], tests[0])]
    else:
        parts = [described(measure, estimates)]
        if tests or (known[1:] and not result.design.pooled):
            p_values = [p_of(each, "p_holm" if "p_holm" in each else "p") for each in tests]
            parts.append(pairs_tested(p_values, adjustment))
    if known and not any(map(measure.interval, known)) and not result.design.pooled:
        parts.append(["There is no interval."])
    return [*parts, _undefined(result, measure)]


def aside(result: Result, measure: Measure) -> Wordings:
    """A second measure, where there is only one condition and room for it."""
    across, estimates = result.across_several, _estimates(result, measure)
    if estimates[1:] or isnan(estimates[0].value):
        return []
    return [described(_of_the_group(across, measure) if across else measure, estimates)[0], ""]


def estimates_in(table: Sequence[Row], keys: int, measure: Measure) -> list[Estimate]:
    """The estimates in a table whose rows are named by its first `keys` columns."""
    names = names_of(list(map(str, table[0][:keys])), [row[:keys] for row in table[1:]])
    figures = (column(table, name) for name in (measure.name, *limits(measure.name)))
    return list(map(Estimate, names, *figures))


def caution(result: Result, rows: Iterable[bool], clause: str) -> Wordings:
    """Something that is amiss in these rows of the results, if in any."""
    if not (number := sum(rows)):
        return []
    if len(result.table) == 2:
        return [f"Note that {clause}."]
    said = f"In {_so_many_results(number, result)}, {clause}."
    return [said, said, said, ""] if result.across_several else [said]


def pooled(result: Result) -> Wordings:
    """Why there are no intervals, if several people's rows were pooled."""
    why = "There are no intervals or tests, since one person's rows are not independent."
    return [why, "Intervals are withheld."] if result.design.pooled else []


def _estimates(result: Result, measure: Measure) -> list[Estimate]:
    if across := result.across_several:
        return _means(across, measure, list(across.means))
    return estimates_in(result.table, len(result.groups.columns) + len(result.apart), measure)


def _across_people(result: Result, across: ParticipantTables, measure: Measure) -> list[Wordings]:
    """The group's means, with the t test of two conditions or the ANOVA of more."""
    keys, measure, by = list(across.means), _of_the_group(across, measure), across.by
    conditions, rest = len({key[:by] for key in keys}), []
    first = keys[0][by:]
    if conditions > 1 and (others := len({key[by:] for key in keys}) - 1):
        # Each score or forecast has tests of its own, and there is room for one's.
        keys = [key for key in keys if key[by:] == first]
        measure = measure._replace(words=f"{measure.words} of {short(first[0])}")
        rest = [f"The tables have {count(others, f'more {across.columns[by]}')}."]

    def own(table: Sequence[Row]) -> list[Record]:
        return [
            row
            for row in records(table)
            if row["measure"] == measure.name and tuple(map(row.get, across.columns[by:])) == first
        ]

    means = _means(across, measure, keys)
    known = [each for each in means if not isnan(each.value)]
    if conditions == 2 and (tests := own(across.comparisons.rows)):
        return [compared(measure, means[0], means[1], tests[0]), rest]
    parts = [described(measure, means)]
    if conditions > 2 and known:
        rows = own(across.anova.rows)
        parts.append(effects(across.columns[:by], rows))
        if rows and (_lacking(result.design) or _undefined(result, measure)):
            parts.append(["It omits people who lack a value.", ""])
    elif known[1:]:
        parts.append(pairs_tested([], ""))
    return [*parts, rest]


def _undefined(result: Result, measure: Measure) -> Wordings:
    """How many rows of the results lack the measure, with the reason if they share one."""
    rows = zip(column(result.table, measure.name), column(result.table, "note"), strict=True)
    notes = [note if isinstance(note, str) else "" for value, note in rows if isnan(value)]
    if not notes:
        return []
    why = short(notes[0].partition(";")[0].rstrip("."), 20) if len(set(notes)) == 1 else ""
    why = why[:1].lower() + why[1:]
    if len(notes) == len(result.table) - 1:
        return [f"The reason: {why}." * bool(why), ""]
    lack = f"{measure.subject} is undefined in {_so_many_results(len(notes), result)}"
    return [f"{lack}{f' ({why})' * bool(why)}.", f"{lack}."]


def _so_many_results(number: int, result: Result) -> str:
    total = len(result.table) - 1
    kind = "individual results" if result.across_several else "results"
    return f"{number:,} of the {total:,} {kind}"


def _of_the_group(across: ParticipantTables, measure: Measure) -> Measure:
    estimate = across.estimates[across.measures.index(measure.name)]
    return measure._replace(words=f"{estimate} {measure.words.removeprefix('the ')}")


def _means(
    across: ParticipantTables, measure: Measure, keys: Sequence[tuple[str, ...]]
) -> list[Estimate]:
    at = across.measures.index(measure.name)
    named = zip(
        names_of(across.columns, keys), (across.means[key][at] for key in keys), strict=True
    )
    return [Estimate(name, each.mean, each.low, each.high) for name, each in named]


def _design(design: Design, used: str, sample: str | None) -> Wordings:
    grouped, number = design.groups, len(set(design.people.tolist()) - {-1})
    levels = {at: len({key[at] for key in grouped.keys}) for at in design.factors}
    varying = [at for at, size in levels.items() if size > 1]
    data = f"The analysis used {used}{sample or ''}"

    def factors(places: list[int], in_full: bool) -> str:
        named = (f"{short(grouped.columns[at], 3)} ({levels[at]:,} levels)" for at in places)
        return series(named, 3) if in_full else count(len(places), "factor")

    if number < 2:
        if design.pooled and sample is None:
            data += f", pooled over people ({short(design.pooled, 3)})"
        elif number or sample is None:
            data += " from 1 person" if number else ", with no participant column"
        splits = (f", split by {factors(varying, each)}" for each in (True, True, False))
        return [f"{data}{split * bool(varying)}." for split in splits]
    who = str(design.unit_name)
    data += f" from {people(number)}" + f" ({short(who, 3)})" * (fold(who) != "participant")
    between = [at for at in varying if at in design.between]
    within = [at for at in varying if at not in between]
    lacking = _lacking(design)

    def sentence(in_full: bool) -> str:
        kinds = [
            f"{factors(places, in_full)} {kind} participants"
            for kind, places in [("within", within), ("between", between)]
            if places
        ]
        gaps = f"; {lacking:,} lacked some condition" * bool(lacking)
        return f"{data}{', with ' * bool(kinds)}{' and '.join(kinds)}{gaps}."

    return [sentence(True), sentence(True), sentence(False)]


def _lacking(design: Design) -> int:
    """How many people did not do every condition that varies within people."""
    within = [at for at in design.factors if at not in design.between]
    rows = zip(design.people.tolist(), design.groups.keys, strict=True)
    done = {(person, tuple(key[at] for at in within)) for person, key in rows if person >= 0}
    conditions = len({condition for _, condition in done})
    return sum(n < conditions for n in Counter(person for person, _ in done).values())


def _unnamed(result: Result) -> Wordings:
    has_any = result.across_several and (result.design.people < 0).any()
    return ["Rows with no participant are not in the summary."] if has_any else []
