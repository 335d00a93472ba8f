"""From rows to each person's series of choices and payoffs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlbayes.analysis import sentinels
from xlbayes.analysis.choices import ChoicesRequest
from xlbayes.analysis.coding import ONE, Coding, stimuli
from xlbayes.analysis.data import Data, Rows
from xlbayes.analysis.groups import Groups, groups
from xlbayes.analysis.stray_codes import means_no_answer
from xlbayes.catalog.arguments import Floats
from xlbayes.codes import code
from xlbayes.errors import AmbiguityError, InputError, Reading, count, listing, option
from xlbayes.tables.numbers import Notation, as_written, blank


class Choices(NamedTuple):
    """The series of all groups, end to end."""

    groups: Groups
    lengths: NDArray[np.intp]
    risky: Rows
    payoffs: Floats  # NaN where none was seen
    sentences: list[str]


def read(request: ChoicesRequest) -> Choices:
    """Each group's choices, in the order in which they were made."""
    data = Data(request, [request.choice], [request.payoff, *request.trial])
    safe = request.safe or _safe_codes(data, request)
    coded = stimuli(data, Coding(request.choice, request.risky, safe, "risky", "safe"))
    risky, grouped = coded.side == ONE, groups(data)
    _check_two_options(data, request.choice, grouped, risky)
    payoffs, on_payoffs = _payoffs(data, request, risky)
    order = _order(data, request, grouped)
    by_trial = " and then ".join(data.header[name] for name in request.trial)
    sentences = [
        *data.methods(),
        f"A choice was risky if {coded.column} was {coded.one}, and safe if it was {coded.other}. "
        f"Each {' × '.join(grouped.columns)} was one series of choices ({len(grouped):,} in all), "
        f"in the order of {by_trial or 'the rows'}.",
        *on_payoffs,
    ]
    return Choices(grouped, np.bincount(grouped.index), risky[order], payoffs[order], sentences)


def problems(grouped: Groups) -> NDArray[np.intp]:
    """A number for each group, shared by those that differ only in the participant."""
    return grouped.over(grouped.columns[:1])


def _safe_codes(data: Data, request: ChoicesRequest) -> list[str]:
    """The unnamed codes, if there are several and yet no problem has more than one."""
    found = data.codes(request.choice)
    named = set(map(code, [*request.risky, *data.missing(request.choice)]))
    unnamed = ~np.array(found.missing) & [
        each not in named and not means_no_answer(each) for each in found.codes
    ]
    if unnamed.sum() < 2:
        return [each for each in found.codes if each == "safe" and each not in named]
    grouped, rows = groups(data), unnamed[found.index]
    if _mixed(problems(grouped)[grouped.index][rows], found.index[rows]).size:
        return []
    return [found.labels[at] for at in np.flatnonzero(unnamed)]


def _mixed(owner: NDArray[np.integer], codes: NDArray[np.integer]) -> NDArray[np.integer]:
    """The owner of each row that does not share one code with the rest of that owner's rows."""
    one = np.zeros(owner.max() + 1, codes.dtype)
    one[owner] = codes
    return np.asarray(owner[one[owner] != codes])


def _check_two_options(data: Data, column: str, grouped: Groups, risky: Rows) -> None:
    found = data.codes(column)
    if (mixed := _mixed(2 * grouped.index + risky, found.index)).size:
        group = int(mixed[0] // 2)
        taken = [found.labels[at] for at in np.unique(found.index[grouped.index == group])]
        raise InputError(
            f"{grouped.name(group)} has the choices {listing(taken)}, but a series has one risky "
            f"option and one safe one. Name the column that tells the problems apart with "
            f"{option('by')}, or write each option one way."
        )


def _payoffs(data: Data, request: ChoicesRequest, risky: Rows) -> tuple[Floats, list[str]]:
    """Each row's payoff, and a sentence on any that are missing."""
    texts, name = data.texts(request.payoff), data.header[request.payoff]
    written = as_written(texts, Notation(request.bare, request.thousands))
    payoffs, absent = written.values, np.isnan(written.values)
    if absent.all():
        raise InputError(f"{name} has no number. Name the payoffs with {option('payoff')}.")
    if any(map(sentinels.is_long_code, (np.nanmin(payoffs), np.nanmax(payoffs)))):
        tally = sentinels.Tally.of(payoffs, risky.astype(float))
        sentinels.check(data, request.payoff, written, tally, request.real, ratings=False)
    if not absent.any():
        return payoffs, []
    empty, sentences = blank(texts.cells), []
    if empty.any() and request.no_payoff == "zero":
        payoffs, absent = np.where(empty, 0, payoffs), absent & ~empty
        sentences.append(f"An empty {name} was read as 0 ({count(int(empty.sum()), 'choice')}).")
    elif empty.any() and not request.no_payoff and not (payoffs == 0).any():
        raise AmbiguityError(
            f"{name} is never 0, but is empty for {count(int(empty.sum()), 'choice')} "
            f"(first in {data.place(int(empty.argmax()))}).",
            "What did they pay?",
            [
                Reading("Nothing", {"no_payoff": "zero"}),
                Reading("The payoff was not seen", {"no_payoff": "unseen"}),
            ],
        )
    if absent.any():
        sentences.append(
            f"{name} was missing for {count(int(absent.sum()), 'choice')}. Such a choice was "
            "fitted, but changed no value."
        )
    return payoffs, sentences


def _order(data: Data, request: ChoicesRequest, grouped: Groups) -> NDArray[np.intp]:
    keys: list[NDArray[np.number]] = [grouped.index]
    for name in request.trial:
        texts = data.texts(name)
        keys.append(numbers := as_written(texts, Notation(request.bare, request.thousands)).values)
        if (absent := np.isnan(numbers)).any():
            raise InputError(
                f"{texts.where(int(absent.argmax()))} is missing, so that choice has no place in "
                f"its series. Fill it in, or leave such rows out with {option('require', name)}."
            )
    order = np.lexsort(keys[::-1])
    if request.trial and (same := np.all([np.diff(key[order]) == 0 for key in keys], 0)).any():
        first, second = order[same.argmax() :][:2].tolist()
        raise InputError(
            f"{grouped.name(grouped.index[first])} has the same {listing(request.trial)} twice: in "
            f"{data.place(first)}, and in {data.place(second)}. If the numbers restart in each "
            f"block, give the block's column as an earlier {option('trial')}. If these are "
            f"different problems, add {option('by')}. If the rows are in order already, leave "
            f"{option('trial')} out."
        )
    return order
