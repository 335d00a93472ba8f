"""Python functions against scipy"""

import numpy as np
from scipy import integrate, optimize, special, stats

import xlbayes as xb
from benchmarks.timing import Row, race

PAYOFFS = np.array([[10, 50, 5, 80], [-10, -5, -1, -60], [-2, -1, -10, -50], [5, 10, 2, 1]], float)
CRITERIA = np.array([-0.47, -0.78, 0.62, -0.1])
#: The work is one scipy routine, so matching scipy is the target.
ONE_ROUTINE = {"LEARN_DENSITY", "LEARN_QUANTILE", "LEARN_ABOVE", "LEARN_POPULATION"}


def afc(correct):
    def gap(d):
        return (
            integrate.quad(lambda x: np.exp(-((x - d) ** 2) / 2) * special.ndtr(x) ** 3, -9, 12)[0]
            / np.sqrt(2 * np.pi)
            - correct
        )

    return optimize.brentq(gap, -4, 6)


def risk_criterion(payoffs=(50, -10, -5, 5)):
    def ratio(c):
        hit, alarm = stats.norm.cdf(1 - c), stats.norm.cdf(-1 - c)
        chances = np.array([hit, 1 - hit, alarm, 1 - alarm]) / 2
        mean = np.array(payoffs) @ chances
        return -mean / (np.square(payoffs) @ chances - mean**2)

    return optimize.minimize_scalar(ratio, bounds=(-4, 4)).x


def prospect_fit():
    def misfit(attitude):
        hit, miss, alarm, rejection = (
            np.where(PAYOFFS < 0, -attitude[1], 1) * abs(PAYOFFS) ** attitude[0]
        )
        return np.log((rejection - alarm) / (hit - miss)) / 2 - CRITERIA

    return optimize.least_squares(misfit, [1, 1], bounds=(0.01, 10)).x


def rows(rng):
    for size in (1, 100_000):
        x = rng.uniform(0.05, 0.95, size) if size > 1 else 0.37
        k = np.round(40 * x) if size > 1 else 15
        pairs = {
            "SDT_HIT": (
                "norm.cdf",
                lambda x=x: xb.sdt_hit(x, 0.2),
                lambda x=x: stats.norm.cdf(x / 2 - 0.2),
            ),
            "SDT_DPRIME": (
                "norm.ppf",
                lambda x=x: xb.sdt_dprime(x, 0.2),
                lambda x=x: stats.norm.ppf(x) - stats.norm.ppf(0.2),
            ),
            "LEARN_DENSITY": (
                "beta.pdf",
                lambda x=x: xb.learn_density(x, 12, 30),
                lambda x=x: stats.beta.pdf(x, 13, 19),
            ),
            "LEARN_QUANTILE": (
                "beta.ppf",
                lambda x=x: xb.learn_quantile(x, 12, 30),
                lambda x=x: stats.beta.ppf(x, 13, 19),
            ),
            "LEARN_ABOVE": (
                "beta.sf",
                lambda x=x: xb.learn_above(x, 12, 30),
                lambda x=x: stats.beta.sf(x, 13, 19),
            ),
            "LEARN_POPULATION": (
                "binom.pmf",
                lambda k=k: xb.learn_population(k, 40, 0.3),
                lambda k=k: stats.binom.pmf(k, 40, 0.3),
            ),
        }
        for name, (peer, ours, theirs) in pairs.items():
            assert np.allclose(ours(), theirs())
            target = None if name in ONE_ROUTINE else 2
            yield Row(f"{name}, {size:,}", f"`{peer}`", *race(ours, theirs, rounds=3), target)
    for name, peer, ours, theirs in [
        ("SDT_AFC", "`quad` and `brentq`", lambda: xb.sdt_afc(0.7, 4), lambda: afc(0.7)),
        (
            "EU_RISK_CRITERION",
            "`minimize_scalar`, one peak",
            lambda: xb.eu_risk_criterion(2, 0.5, 50, -10, -5, 5),
            risk_criterion,
        ),
        (
            "PROSPECT_FIT",
            "`least_squares`, one start",
            lambda: xb.prospect_fit(2, CRITERIA, 0.5, *PAYOFFS)[:2],
            prospect_fit,
        ),
    ]:
        assert np.allclose(ours(), theirs(), atol=1e-4)
        yield Row(f"{name}, 1", peer, *race(ours, theirs, rounds=3))
