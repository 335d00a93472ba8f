"""ROC areas, cut-offs, diagnostic measures, and studies of readers and cases."""

from functools import partial

import numpy as np
from scipy.special import ndtr, ndtri

from benchmarks.calibration import Figure, coverage, false_alarms
from xlbayes import engine
from xlbayes.catalog import unchecked
from xlbayes.catalog.labels import Labelled
from xlbayes.engine import readers
from xlbayes.engine.anova import contrasts_of
from xlbayes.engine.cutoffs import at_best_cutoff, outcomes_at
from xlbayes.engine.diagnostic import clustered_diagnostics

RATINGS = np.array([0, 0.7, 1.4, 2.1])  # the bounds of a scale of five


def shift(auc):
    return 2**0.5 * ndtri(auc)


def study(rng, ill, well, areas, rows=1, mixed=False, alike=0.7):
    """Correlated scores with these areas, and then labels and clusters, of 1 to `rows` rows."""
    cases = np.repeat(np.arange(ill + well), rng.integers(1, rows + 1, ill + well))
    labels = rng.permutation(cases < ill) if mixed else cases < ill
    noise = rng.normal(size=(len(areas) + 1, len(cases)))
    if rows > 1:
        noise = (noise + rng.normal(size=(len(noise), ill + well))[:, cases]) / 2**0.5
    noise = alike**0.5 * noise[0] + (1 - alike) ** 0.5 * noise[1:]
    scores = noise + np.outer(shift(np.array(areas)), labels)
    return *scores, labels, cases if rows > 1 else None


def rated_area(auc):
    ill, well = (np.diff(ndtr(RATINGS - at), prepend=0, append=1) for at in (shift(auc), 0))
    return ill @ (well.cumsum() - well / 2)


def area(rng, runs, auc, rated=False, **design):
    found = []
    for _ in range(runs):
        scores, labels, clusters = study(rng, areas=[auc], **design)
        scores = RATINGS.searchsorted(scores) if rated else scores
        found.append(engine.roc_summary(scores, labels, clusters=clusters))
    estimate, _, low, high, *_ = np.transpose(found)
    return coverage(rated_area(auc) if rated else auc, estimate, low, high)


def judged(truth, estimate, low, high, p):
    """As a test where there is no difference, and otherwise as an interval."""
    return coverage(truth, estimate, low, high) if truth else false_alarms(p)


def paired(rng, runs, auc, gap, rated=False, **design):
    found = []
    for _ in range(runs):
        *scores, labels, clusters = study(rng, areas=[auc, auc - gap], **design)
        scores = RATINGS.searchsorted(scores) if rated else scores
        found.append(engine.roc_compare(*scores, labels, clusters=clusters))
    difference, low, high, _, p = np.transpose(found)
    truth = rated_area(auc) - rated_area(auc - gap) if rated else gap
    return judged(truth, difference, low, high, p)


def unpaired(rng, runs, auc, gap, other, **design):
    given = []
    for own, sizes in [(auc, design), (auc - gap, design | {"ill": other, "well": other})]:
        studies = (study(rng, areas=[own], **sizes) for _ in range(runs))
        found = [engine.roc_summary(x, y, clusters=clusters)[:2] for x, y, clusters in studies]
        given += [*np.transpose(found), min(sizes["ill"], sizes["well"])]
    found = unchecked(engine.roc_unpaired)(*given)
    return judged(gap, *found[:3], found.p)


def judge_measures(truth, found, measures):
    """The worst of these measures' outcomes. Ratios are judged as r / (1 + r)."""
    outcomes = []
    for at in measures:
        scale = (lambda ratio: 1 / (1 + 1 / ratio)) if at in (2, 3) else np.asarray
        outcomes.append(coverage(scale(truth[at]), *scale(np.array(found)[:, :, at].T)))
    rates, widths, withheld, _ = np.transpose(outcomes).tolist()
    return outcomes[0]._replace(rate=min(rates), width=max(widths), withheld=max(withheld))


def true_measures(hit, passed, share):
    """In the order of DIAGNOSTIC_SUMMARY, where this share of the cases is positive."""
    plus, minus, odds = hit / (1 - passed), (1 - hit) / passed, share / (1 - share)
    return [hit, passed, plus, minus, 1 / (1 + 1 / (odds * plus)), 1 / (1 + odds * minus)]


def diagnostic(rng, runs, measures, ill, well, hit, passed, rows=1, prior=None):
    """Each case is positive by chance, as in a cohort."""
    share, found = ill / (ill + well), []
    truth = true_measures(hit, passed, prior or share)
    for _ in range(runs):
        positive = max(rng.binomial(ill + well, share), 2)
        scores, labels, cases = study(rng, positive, ill + well - positive, [0.5], rows)
        called = np.where(labels, scores < ndtri(hit), scores > ndtri(passed))
        kinds = 2 * ~labels + ~called
        if cases is None:
            counts = np.bincount(kinds, minlength=4).astype(float)
            found.append(unchecked(engine.diagnostic_summary)(*counts, prior, 0.95)[1:])
        else:
            counts = np.bincount(4 * cases + kinds, minlength=4 * (ill + well)).reshape(-1, 4)
            found.append(clustered_diagnostics(counts.T.astype(float), prior, 0.95)[1:])
    return judge_measures(truth, found, measures)


def at_specificity(rng, runs, auc, least, **design):
    studies = (study(rng, areas=[auc], **design) for _ in range(runs))
    found = [engine.roc_at_specificity(x, y, least, clusters=cases)[1:4] for x, y, cases in studies]
    return coverage(ndtr(shift(auc) - ndtri(least)), *np.transpose(found))


def chosen_cutoff(rng, runs, auc, least=None, **design):
    """The truth is how each study's cut-off, Youden's or for a specificity, does on new cases."""
    found, truth = [], []
    for _ in range(runs):
        scores, labels, cases = study(rng, areas=[auc], **design)
        if least:
            cutoff = np.fmin(engine.roc_at_specificity(scores, labels, least).cutoff, 9)
            found.append(engine.roc_at_cutoff(scores, labels, cutoff, clusters=cases)[1:])
        else:
            cutoff = engine.roc_cutoff(scores, labels).cutoff[0]
            clusters = None if cases is None else Labelled(cases)
            outcomes = outcomes_at(scores, [labels, ~labels], cutoff)
            found.append(at_best_cutoff(outcomes, clusters, None)[1:])
        truth.append(true_measures(ndtr(shift(auc) - cutoff), ndtr(cutoff), 0.5))
    return judge_measures(np.transpose(truth), found, range(bool(least), 4))


def panel(rng, areas, people, ill, well, read=1.0, apart=False, alike=0.3):
    """Roe and Metz's model. With `apart`, the first treatment has cases of its own.

    Of the variance, 0.6 is the cases', and `alike` of that is the same in every treatment.
    """
    treatments, cases = len(areas), ill + well
    labels, numbers = np.arange(cases) < ill, np.arange(cases)
    parts = {
        (1, 1): alike,
        (1, treatments): 0.6 - alike,
        (people, 1): 0.2,
        (people, treatments): 0.2,
    }
    noise, other = (
        sum(rng.normal(0, var**0.5, (*shape, cases)) for shape, var in parts.items())
        for _ in range(2)
    )
    if apart:
        noise[:, 0] = other[:, 0]
    skill = rng.normal(0, 0.15, (people, 1)) + rng.normal(0, 0.1, (people, treatments))
    means = ndtri(areas) * (2 + 0.15**2 + 0.1**2) ** 0.5 + skill
    scores, seen = noise + means[..., None] * labels, rng.random(noise.shape) < read
    return [
        [
            readers.reading_of(
                scores[who, at],
                [labels & seen[who, at], ~labels & seen[who, at]],
                numbers + cases * (apart and at == 0),
                cases * (1 + apart),
                None,
            )
            for at in range(treatments)
        ]
        for who in range(people)
    ]


def readers_mean(rng, runs, auc, **design):
    found = []
    for _ in range(runs):
        own = readers.pooled([each[:1] for each in panel(rng, [auc] * 2, **design)], np.eye(1))
        found.append((own.values.mean(), *readers.mean_interval(own)))
    return coverage(auc, *np.transpose(found))


def readers_pair(rng, runs, auc, gap, split=False, treatments=2, **design):
    """With `split`, each treatment has half of the readers."""
    found = []
    for _ in range(runs):
        own = panel(rng, [auc, *[auc - gap] * (treatments - 1)], **design)
        if split:
            a, b = (
                readers.pooled([x[at : at + 1] for x in own[at::2]], np.eye(1)) for at in (0, 1)
            )
            difference, error = a.values.mean() - b.values.mean(), readers.unpaired_error(a, b)
        else:
            difference = np.mean([each[0].auc - each[1].auc for each in own])
            error = readers.paired_error(own, 0, 1)
        found.append(readers.compared(difference, *error))
    difference, low, high, *_, p = np.transpose(found)
    return judged(gap, difference, low, high, p)


def readers_anova(rng, runs, auc, **design):
    panels = (panel(rng, [auc] * 3, **design) for _ in range(runs))
    weights = contrasts_of((3,), (True,))
    return false_alarms([readers.f_test("", each, weights).p for each in panels])


def designs(*settings):
    """Each named by its settings."""
    return {", ".join(f"{k} {v}" for k, v in each.items()): each for each in settings}


def cases(auc, ill, well, **more):
    return {"auc": auc, "ill": ill, "well": well, **more}


def rates(hit, passed, ill, well, **more):
    return {"hit": hit, "passed": passed, "ill": ill, "well": well, **more}


SMALL = cases(0.97, 12, 40), cases(0.95, 15, 15), cases(0.75, 10, 100), cases(0.85, 50, 50)
CLUSTERED = cases(0.95, 12, 20, rows=4), cases(0.8, 10, 15, rows=6, mixed=True)
AREAS = designs(*SMALL, cases(0.9, 20, 30, rated=True), cases(0.97, 30, 30), *CLUSTERED)
GROUPS = designs(
    *(each | {"other": n} for each, n in zip(SMALL, (80, 15, 60, 50), strict=True)),
    CLUSTERED[0] | {"other": 40},
)
TESTS = designs(
    rates(0.98, 0.9, 25, 40),
    rates(0.9, 0.97, 12, 40),
    rates(0.8, 0.99, 20, 300),
    rates(0.7, 0.7, 15, 15),
    rates(0.85, 0.8, 100, 100),
    rates(0.9, 0.9, 15, 25, rows=4),
    rates(0.7, 0.8, 30, 30, rows=6),
)
PANELS = (
    cases(0.95, 25, 25, people=4),
    cases(0.8, 15, 50, people=3),
    cases(0.75, 30, 30, people=6, read=0.7),
    cases(0.83, 45, 50, people=4, apart=True, alike=0.55),
)
PAIRS = designs(
    *PANELS[:3], PANELS[3] | {"treatments": 3}, cases(0.8, 30, 30, people=6, split=True)
)
_DIAGNOSTIC = ["DIAGNOSTIC_SUMMARY", "ROC_AT_CUTOFF"]

FIGURES = [
    Figure("ROC area", ["ROC_SUMMARY"], area, AREAS, 1000),
    Figure("Paired ROC areas: interval", ["ROC_COMPARE"], partial(paired, gap=0.06), AREAS, 1000),
    Figure("Paired ROC areas: test", ["ROC_COMPARE"], partial(paired, gap=0), AREAS, 1000),
    Figure(
        "Unpaired ROC areas: interval", ["ROC_UNPAIRED"], partial(unpaired, gap=0.1), GROUPS, 1000
    ),
    Figure("Unpaired ROC areas: test", ["ROC_UNPAIRED"], partial(unpaired, gap=0), GROUPS, 1000),
    *(
        Figure(name, _DIAGNOSTIC, partial(diagnostic, **settings), TESTS, 1000)
        for name, settings in {
            "Sensitivity and specificity": {"measures": (0, 1)},
            "Likelihood ratios": {"measures": (2, 3)},
            "Predictive values in the sample": {"measures": (4, 5)},
            "Predictive values at a prevalence": {"measures": (4, 5), "prior": 0.05},
        }.items()
    ),
    Figure(
        "Sensitivity at a specificity",
        ["ROC_AT_SPECIFICITY"],
        partial(at_specificity, least=0.9),
        designs(*SMALL, *CLUSTERED),
        1000,
    ),
    Figure(
        "Other measures at a specificity",
        [],
        partial(chosen_cutoff, least=0.9),
        designs(*SMALL, *CLUSTERED),
        1000,
    ),
    Figure(
        "Measures at Youden's cut-off",
        [],
        chosen_cutoff,
        designs(*SMALL, cases(0.65, 100, 100), *CLUSTERED),
        1000,
    ),
    Figure("Readers and cases: mean area", [], readers_mean, designs(*PANELS), 1000),
    Figure(
        "Readers and cases: difference",
        ["ROC_READERS"],
        partial(readers_pair, gap=0.06),
        PAIRS,
        1000,
    ),
    Figure("Readers and cases: test", ["ROC_READERS"], partial(readers_pair, gap=0), PAIRS, 1000),
    Figure("Readers and cases: ANOVA", [], readers_anova, designs(*PANELS), 1000),
]
