"""Analysis of variance across participants: within, between and mixed."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import combinations
from math import prod
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special

from xlbayes.catalog import Column, cell_function
from xlbayes.catalog.arguments import Floats
from xlbayes.catalog.labels import GroupLabels
from xlbayes.errors import DomainError
from xlbayes.formula.expr import Num

MAX_FACTORS, MAX_CELLS = 6, 1000
#: The largest group over the smallest, up to which unequal variances do little harm.
_UNEQUAL = 1.4
_ROUNDING = 1e-24  # a sum of squares this much smaller than the values' own is none


class Effect(NamedTuple):
    """One row of an ANOVA. The degrees of freedom are those before `epsilon` is applied."""

    effect: str
    F: float
    df1: float
    df2: float
    epsilon: float
    p: float
    partial_eta_squared: float


class Anova(NamedTuple):
    """The effects, and how they were found."""

    effects: list[Effect]
    people: int
    incomplete: int  # the others, who lack a cell
    between: list[str]  # the factors in which each person has one level
    unpooled: list[str]  # the effects that were tested without pooling the groups' variances


def factorial(
    values: Floats, people: NDArray[Any], factors: Sequence[tuple[str, NDArray[Any]]]
) -> Anova:
    """Type III tests, from a value for each person and cell, with each factor's name and level."""
    _, person = np.unique(people, return_inverse=True)
    size, known = int(person.max()) + 1, ~np.isnan(values)
    levels = [np.unique(each, return_inverse=True)[1] for _, each in factors]
    counts = [int(each.max()) + 1 for each in levels]
    if len(factors) > MAX_FACTORS or prod(counts) > MAX_CELLS:
        raise DomainError(f"The limit is {MAX_FACTORS} factors and {MAX_CELLS:,} cells.")
    if min(counts) < 2:
        raise DomainError(f"{factors[counts.index(1)][0]} has only one level.")
    own = np.zeros((len(levels), size), np.intp)
    own[:, person] = levels
    between = [at for at, each in enumerate(levels) if (own[at, person] == each).all()]
    within = [at for at in range(len(levels)) if at not in between]

    def cell(of: list[int], each: Sequence[NDArray[np.intp]] | NDArray[np.intp]) -> Num:
        return reduce(lambda number, at: number * counts[at] + each[at], of, 0 * each[0])

    table = np.full((size, prod(counts[at] for at in within)), np.nan)
    table[person[known], cell(within, levels)[known]] = values[known]
    if np.count_nonzero(table == table) < known.sum():
        raise DomainError("A participant has two values in one cell. Give each their mean.")
    complete = ~np.isnan(table).any(axis=1)
    table, group = table[complete], cell(between, own)[complete]
    sizes = np.bincount(group, minlength=prod(counts[at] for at in between))
    if sizes.min() < 2:
        who = "each group" if between else "all"
        raise DomainError(f"It needs two participants in {who} who have a value in every cell.")

    means = (group == np.arange(len(sizes))[:, None]) @ table / sizes[:, None]
    residuals, scale = table - means[group], float((table**2).sum())
    effects, unpooled = [], []
    for order in range(1, len(factors) + 1):
        for chosen in combinations(range(len(factors)), order):
            across, among = (
                contrasts_of(tuple(counts[at] for at in of), tuple(at in chosen for at in of))
                for of in (between, within)
            )
            name = ":".join(factors[at][0] for at in chosen)
            contrasts, errors = across @ means @ among.T, residuals @ among.T
            effect, is_pooled = _test(name, contrasts, errors, group, sizes, across, scale)
            effects.append(effect)
            unpooled += [] if is_pooled else [name]
    names = [factors[at][0] for at in between]
    return Anova(effects, len(table), size - len(table), names, unpooled)


@lru_cache(256)
def contrasts_of(levels: tuple[int, ...], are_tested: tuple[bool, ...]) -> Floats:
    """Orthonormal rows that compare the levels of the tested factors, and average the others'."""

    def helmert(size: int) -> Floats:
        rows = np.tri(size - 1, size) - np.eye(size - 1, size, 1) * np.arange(1, size)[:, None]
        return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))

    parts = (
        helmert(size) if is_tested else np.full((1, size), size**-0.5)
        for size, is_tested in zip(levels, are_tested, strict=True)
    )
    rows: Num = np.ones((1, 1))
    for part in parts:
        rows = np.kron(rows, part)
    return np.asarray(rows)


def _test(
    name: str,
    contrasts: Floats,
    residuals: Floats,
    group: NDArray[np.intp],
    sizes: Num,
    across: Floats,
    scale: float,
) -> tuple[Effect, bool]:
    """Of the contrasts of the means, by each person's residuals. Says if variances were pooled."""
    explained = float((contrasts * np.linalg.solve(across / sizes @ across.T, contrasts)).sum())
    products, width = residuals.T @ residuals, residuals.shape[1]
    error, df1, df2 = (
        float(products.trace()),
        len(across) * width,
        (len(residuals) - len(sizes)) * width,
    )
    if error <= _ROUNDING * scale:
        return Effect(name, np.nan, df1, df2, np.nan, np.nan, np.nan), True
    ratio, size = explained / df1 / (error / df2), explained / (explained + error)
    epsilon = error**2 / (width * float((products**2).sum()))  # Greenhouse and Geisser's
    p = float(special.fdtrc(epsilon * df1, epsilon * df2, ratio))
    if sizes.max() > _UNEQUAL * sizes.min():
        own = _unpooled(contrasts, residuals, group, sizes, across.T @ across)
        if (own_p := float(special.fdtrc(own[1], own[2], own[0]))) > p:
            return Effect(name, *own, np.nan, own_p, size), False
    return Effect(name, ratio, df1, df2, epsilon if width > 1 else np.nan, p, size), True


def _unpooled(
    contrasts: Floats, residuals: Floats, group: NDArray[np.intp], sizes: Num, hypothesis: Floats
) -> tuple[float, float, float]:
    """Brunner, Dette and Munk's F with its degrees of freedom. For two groups it is Welch's t²."""
    parts = (residuals[group == at] for at in range(len(sizes)))
    of_means = np.array([each.T @ each / (len(each) * (len(each) - 1)) for each in parts])
    products, weights = np.einsum("aij,bij->ab", of_means, of_means), hypothesis.diagonal()
    expected = float(weights @ of_means.trace(axis1=1, axis2=2))
    df1 = expected**2 / float((hypothesis**2 * products).sum())
    df2 = expected**2 / float((weights**2 * products.diagonal() / (sizes - 1)).sum())
    return float((contrasts**2).sum()) / expected, df1, df2


class AnovaTable(NamedTuple):
    """A row for each main effect and interaction."""

    effect: NDArray[np.object_]
    F: Floats
    df1: Floats
    df2: Floats
    epsilon: Floats
    p: Floats
    partial_eta_squared: Floats


@cell_function(
    example=(
        [1.2, 1.9, 2.4, 0.8, 1.1, 1.9, 1.4, 1.3, 2.6],
        [1, 1, 1, 2, 2, 2, 3, 3, 3],
        [1, 2, 3] * 3,
    ),
    gives="whole",
    undefined="a factor has one level, or too few participants have every cell",
)
def mean_anova(
    values: Annotated[Num, Column("One value for each participant in each condition")],
    participants: Annotated[Any, GroupLabels("Whose each value is")],
    factor_a: Annotated[Any, GroupLabels("Each value's level of a factor")],
    factor_b: Annotated[Any, GroupLabels("Its level of a second factor")] = None,
    factor_c: Annotated[Any, GroupLabels("Its level of a third factor")] = None,
) -> AnovaTable:
    """A type III ANOVA. A factor is between participants if each has one level of it.

    p has Greenhouse and Geisser's correction, by epsilon. Participants who lack a cell are left
    out. Where groups differ much in size, the test with unequal variances is given if its p is
    higher.
    """
    given = {
        name: each.codes
        for name, each in zip("abc", (factor_a, factor_b, factor_c), strict=True)
        if each is not None
    }
    rows = ~np.isnan([participants.codes, *given.values()]).any(axis=0)
    if not rows.any():
        raise DomainError("There are no values: every row has a blank.")
    factors = [(name, codes[rows]) for name, codes in given.items()]
    names, *figures = zip(
        *factorial(values[rows], participants.codes[rows], factors).effects, strict=True
    )
    return AnovaTable(np.array(names, object), *np.array(figures, float))
