"""Rating fits, their means across participants, and a group's meta-d′ and M-ratio."""

from functools import cache, partial

import numpy as np
from scipy.special import ndtr

from benchmarks.calibration import Figure, coverage, false_alarms
from xlbayes.analysis.ratings.mean_fit import mean_fit
from xlbayes.catalog import unchecked
from xlbayes.engine import mean_paired, mean_summary, mean_welch
from xlbayes.engine.binormal import RatingFits
from xlbayes.engine.group_meta_d import GroupMetaD, group_meta_d


def named(words, keys, *designs):
    """Designs by name, from a row of settings for each."""
    return {words.format(*each): dict(zip(keys.split(), each, strict=True)) for each in designs}


def rating_counts(rng, trials, levels, mu, sigma):
    """For a column of observers. The criteria are spread evenly over both curves."""
    cuts = np.linspace(-0.5, mu + 0.7, levels - 1, axis=1)
    edges = np.stack([cuts, (cuts - mu[:, None]) / sigma[:, None]], axis=1)
    return rng.multinomial(trials, np.diff(ndtr(edges), prepend=0, append=1)).astype(float)


def measures(mu, sigma):
    da = mu / np.sqrt((1 + sigma**2) / 2)
    return {"mu": mu, "sigma": sigma, "da": da, "auc": ndtr(da / np.sqrt(2))}


def one_fit(name, rng, runs, trials, levels, mu):
    sigma = 1 if name == "p_equal_variance" else 1.3
    fits = RatingFits(rating_counts(rng, trials, levels, np.full(runs, mu), np.full(runs, sigma)))
    found = fits.summary()._asdict() | fits.tests()._asdict()
    if name.startswith("p_"):
        return false_alarms(found[name])
    reach = 1.96 * found["mu_se"]
    found |= {"mu_low": found["mu"] - reach, "mu_high": found["mu"] + reach}
    ends = found[f"{name}_low"], found[f"{name}_high"]
    return coverage(measures(mu, sigma)[name], found[name], *ends)


def raters(rng, size, mu):
    return rng.normal(mu, mu / 5, size), 1.25 * rng.lognormal(0, 0.15, size)


@cache
def mean_fits(runs, people, trials, levels, mu):
    """The true means; and by measure, study and person, what is summarised.

    The studies draw their people from one large pool, so that each person is fitted once.
    """
    rng = np.random.default_rng([people, *trials, levels])
    truths = measures(*raters(rng, 20_000, mu))
    fits = RatingFits(rating_counts(rng, trials, levels, truths["mu"], truths["sigma"]))
    unbiased, fragility = fits.unbiased(), fits.fragility()
    studies = []
    for chosen in rng.integers(20_000, size=(runs, people)):
        own = {name: each[chosen] for name, each in unbiased.items()}
        studies.append(mean_fit(own, fragility[chosen], [np.arange(people)]))
    values = {name: np.array([each[name].pseudo_values for each in studies]) for name in truths}
    return {name: each.mean() for name, each in truths.items()}, values


def interval(truth, values):
    found = unchecked(mean_summary)(values)
    return coverage(truth, found.mean, found.low, found.high)


def mean_of_fits(name, rng, runs, **design):
    truths, values = mean_fits(runs, **design)
    return interval(truths[name], values[name])


def equal_sigmas(rng, runs, a, b):
    """Every design has the same sigmas, but its own bias in fitting them."""
    one, other = (mean_fits(runs, **each)[1]["sigma"] for each in (a, b))
    return false_alarms(unchecked(mean_welch)(one, other).p)


def confidence_counts(rng, people, trials, levels, dprime, m_ratio):
    """Observers of Maniscalco and Lau's model, who differ in d′, criterion and use of the scale."""
    each = rng.normal(dprime, dprime / 5, (people, 1, 1))
    yes = each * [[-0.5], [0.5]] - rng.normal(0, 0.25, (people, 1, 1))
    cuts = np.sort(rng.random((people, 1, levels - 1))) * (1.2 + m_ratio * dprime / 2)
    noes, yeses = (
        -np.diff(ndtr(m_ratio * lead - cuts) / ndtr(m_ratio * lead), prepend=1, append=0)
        * ndtr(lead)
        for lead in (-yes, yes)
    )
    return rng.multinomial(trials // 2, np.dstack([noes[..., ::-1], yeses])).astype(float)


@cache
def groups(runs, *design):
    """Pseudo-values by study and person. Each figure uses the same studies, which are slow."""
    rng = np.random.default_rng([round(100 * each) for each in design])
    studies = [group_meta_d(confidence_counts(rng, *design)) for _ in range(runs)]
    return GroupMetaD(*np.swapaxes(studies, 0, 1))


def group_interval(name, rng, runs, design):
    *_, dprime, m_ratio = design
    truth = m_ratio if name == "m_ratio" else m_ratio * dprime
    return interval(truth, getattr(groups(runs, *design), name))


def equal_ratios(rng, runs, a, b):
    """Groups of one size are taken as the same people."""
    test = mean_paired if a[0] == b[0] else mean_welch
    return false_alarms(unchecked(test)(groups(runs, *a).m_ratio, groups(runs, *b).m_ratio).p)


ONE = named(
    "{0[0]} and {0[1]} trials, {1} ratings, mu {2}",
    "trials levels mu",
    ((20, 20), 6, 1.2),
    ((50, 50), 20, 1.2),
    ((30, 30), 10, 1.2),
    ((15, 80), 5, 1.5),
    ((40, 40), 6, 2.5),
    ((60, 60), 4, 1),
    ((100, 100), 6, 1.5),
    ((300, 300), 6, 1.2),
)
MANY = named(
    "{0} people, {1[0]} and {1[1]} trials, {2} ratings, mu {3}",
    "people trials levels mu",
    (100, (20, 20), 6, 1.2),
    (60, (40, 40), 6, 2.5),
    (60, (30, 30), 4, 1.5),
    (30, (150, 150), 3, 1.2),
    (30, (60, 60), 3, 1.2),
    (40, (100, 100), 6, 3.2),
    (40, (15, 80), 5, 1.5),
    (8, (30, 30), 6, 1.2),
    (30, (100, 100), 6, 1.5),
)
*SHORTER, LONGEST = MANY
MANY_PAIRS = {
    f"{each}; against {LONGEST}": {"a": MANY[each], "b": MANY[LONGEST]} for each in SHORTER
}
#: People, trials, levels of confidence, d′ and M-ratio.
SHORT, HARD, CEILING = (60, 48, 6, 2.5, 1), (60, 48, 4, 1.2, 1), (60, 40, 4, 3, 0.7)
FEW, FAINT, LONG = (8, 60, 4, 1.5, 0.7), (20, 100, 3, 0.6, 0.7), (20, 400, 4, 1.5, 0.7)
WORDS = "{} people, {} trials, {} levels, d′ {}, M-ratio {}"
GROUPS = {
    WORDS.format(*each): {"design": each} for each in (CEILING, SHORT, HARD, FEW, FAINT, LONG)
}
PAIRS = {
    f"{WORDS.format(*a)}; against {WORDS.format(*b)}": {"a": a, "b": b}
    for a, b in [(CEILING, LONG), (SHORT, HARD), (CEILING, FEW), (FAINT, LONG), (FEW, FAINT)]
}
FIGURES = [
    Figure("Rating fit: mu ± 1.96 `mu_se`", ["SDT_FIT"], partial(one_fit, "mu"), ONE, 3000),
    *(
        Figure(f"Rating fit: `{name}`", ["SDT_FIT_TESTS"], partial(one_fit, name), ONE, 3000)
        for name in ("sigma", "da", "p_fit", "p_equal_variance")
    ),
    *(
        Figure(f"Rating fits: mean `{name}`", [], partial(mean_of_fits, name), MANY, 2000)
        for name in ("mu", "sigma", "da", "auc")
    ),
    Figure(
        "Rating fits: equal sigmas, in sessions of different lengths",
        [],
        equal_sigmas,
        MANY_PAIRS,
        2000,
    ),
    *(
        Figure(f"A group's `{name}`", [], partial(group_interval, name), GROUPS, 400)
        for name in GroupMetaD._fields
    ),
    Figure("Equal M-ratios, under different d′", [], equal_ratios, PAIRS, 400),
]
