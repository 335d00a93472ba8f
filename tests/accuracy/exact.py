"""Each closed form from its textbook definition, in mpmath. Nothing here uses the engine."""

import numpy as np
from mpmath import mp, mpf
from scipy.special import betaincinv, ndtri

PHI, HALF = mp.ncdf, mpf("0.5")


def z(p):
    if p > HALF:
        return -z(1 - p)
    x = mpf(ndtri(float(p)))
    for _ in range(2):  # Newton's method, which doubles the 15 digits each time
        x -= (PHI(x) - p) / mp.npdf(x)
    return x


def z_inside(p):
    return z(p) if 0 < p < 1 else mp.nan


def beta_below(x, a, b):
    """The continued fraction (DLMF 8.17.22), which converges at any count."""
    if x <= 0 or x >= 1:
        return mpf(x >= 1)
    if x > (a + 1) / (a + b + 2):
        return 1 - beta_below(1 - x, b, a)
    fraction, c, d, n = mpf(1), mpf(1), mpf(0), 0
    while n < 4 or abs(c * d - 1) > 1e-40:
        n += 1
        m = n // 2
        top = -(a + m) * (a + b + m) if n % 2 else m * (b - m)
        term = top * x / ((a + n - 1) * (a + n))
        c, d = 1 + term / c, 1 / (1 + term * d)
        fraction *= c * d
    return x**a * (1 - x) ** b / (a * mp.beta(a, b) * fraction)


def beta_above(x, a, b):
    with mp.extradps(320):
        return beta_below(1 - x, b, a)


def beta_quantile(q, a, b):
    """Newton's method on the log odds, from scipy's rough answer."""
    if q in (0, 1):
        return q
    if beta_below(mpf("1e-300"), a, b) >= q or beta_below(1 - mpf("1e-17"), a, b) <= q:
        return mpf(beta_below(HALF, a, b) < q)  # nearer an end than a float can be
    x = mpf(
        min(max(float(np.nan_to_num(betaincinv(float(a), float(b), float(q)))), 1e-300), 1 - 1e-16)
    )
    for _ in range(60):
        below = beta_below(x, a, b)
        tail, gap = (
            (below, mp.log(below / q)) if q < HALF else (1 - below, mp.log((1 - q) / (1 - below)))
        )
        step = gap * tail / (density(x, a, b) * x * (1 - x))
        x = 1 / (1 + (1 - x) / x * mp.exp(step))
        if abs(step) < 1e-17:
            return x
    raise ArithmeticError


def outcomes(d, c, p, *payoffs):
    chances = (
        p * PHI(d / 2 - c),
        p * PHI(c - d / 2),
        (1 - p) * PHI(-d / 2 - c),
        (1 - p) * PHI(d / 2 + c),
    )
    return list(zip(chances, payoffs, strict=True))


def variance(*args):
    pairs = outcomes(*args)
    return sum(p * q * (x - y) ** 2 for p, x in pairs for q, y in pairs) / 2


def best_criterion(d, p, hit, miss, alarm, rejection):
    if d <= 0 or hit <= miss or rejection <= alarm or p in (0, 1):
        return mp.nan
    return mp.log((1 - p) * (rejection - alarm) / (p * (hit - miss))) / d


def posterior(p, a, b=None):
    return p * a / (p * a + (1 - p) * (1 - a if b is None else b))


def aprime(h, f):
    return HALF + (h - f) * (1 + h - f) / (4 * h * (1 - f)) if h >= f else 1 - aprime(f, h)


def rate(yes, total, correction):
    if correction == "loglinear":
        return (yes + HALF) / (total + 1)
    if correction == "half" and yes in (0, total):
        return 1 / (2 * total) if yes == 0 else 1 - 1 / (2 * total)
    return yes / total


def power(effect, n, alpha, tails):
    shift, cut = effect * mp.sqrt(n), -z(alpha / tails)
    return PHI(shift - cut) + (tails - 1) * PHI(-shift - cut)


def chooses(p, u):
    return p > u * (1 + mpf("1e-12"))


def shape(wins, trials, a, b):
    return wins + a, trials - wins + b


def density(x, a, b):
    return x ** (a - 1) * (1 - x) ** (b - 1) / mp.beta(a, b)


EXACT = {
    "BAYES_POST": posterior,
    "BAYES_THRESHOLD": lambda a, b, u: b * u / (a * (1 - u) + b * u),
    "TAKE_AVERAGE": lambda p, a: (p + a) / 2,
    "WEIGHTED_UPDATE": lambda p, a, v, w: min(v * p + w * a, 1),
    "SUM_PROS_CONS": lambda p, a, b: (p + a) / (1 + a + b),
    "DECISION": chooses,
    "UTILITY_LOSS": lambda p, e, u: abs(u - p) * (chooses(p, u) != chooses(e, u)),
    "HEURISTIC_SAFE": lambda p, u: not ((p < 0.2 and u < 0.2) or (p > 0.8 and u > 0.8)),
    "SDT_HIT": lambda d, c, s: PHI((d / 2 - c) / s),
    "SDT_MISS": lambda d, c, s: PHI((c - d / 2) / s),
    "SDT_FA": lambda d, c: PHI(-d / 2 - c),
    "SDT_CR": lambda d, c: PHI(d / 2 + c),
    "SDT_CUT": lambda d, c: d / 2 + c,
    "SDT_LR": lambda d, c, s: mp.npdf(d / 2 + c, d, s) / mp.npdf(d / 2 + c),
    "SDT_ROC": lambda d, f, s: f if f in (0, 1) else PHI((d + z(f)) / s),
    "SDT_AUC": lambda d, s: PHI(d / mp.sqrt(1 + s * s)),
    "SDT_POST": lambda d, c, p, r: posterior(
        p, PHI((2 * r - 1) * (d / 2 - c)), PHI((2 * r - 1) * (-d / 2 - c))
    ),
    "SDT_POWER": power,
    "SDT_RATE": rate,
    "SDT_DPRIME": lambda h, f: z_inside(h) - z_inside(f),
    "SDT_CRITERION": lambda h, f: -(z_inside(h) + z_inside(f)) / 2,
    "SDT_BETA": lambda h, f: mp.exp((z_inside(f) ** 2 - z_inside(h) ** 2) / 2),
    "SDT_APRIME": aprime,
    "SDT_BPP": lambda h, f: (
        mp.sign(h - f) * (h * (1 - h) - f * (1 - f)) / (h * (1 - h) + f * (1 - f))
    ),
    "SDT_BPPD": lambda h, f: ((1 - h) * (1 - f) - h * f) / ((1 - h) * (1 - f) + h * f),
    "EU_VALUE": lambda *args: sum(p * x for p, x in outcomes(*args)),
    "EU_VARIANCE": variance,
    "EU_CRITERION": best_criterion,
    "PROSPECT_VALUE": lambda x, a, w: x**a if x >= 0 else -w * (-x) ** a,
    "LEARN_MEAN": lambda w, n, a, b: (w + a) / (n + a + b),
    "LEARN_DENSITY": lambda x, *seen: density(x, *shape(*seen)),
    "LEARN_QUANTILE": lambda q, *seen: beta_quantile(q, *shape(*seen)),
    "LEARN_ABOVE": lambda x, *seen: beta_above(x, *shape(*seen)),
    "LEARN_POPULATION": lambda k, n, p: mp.binomial(n, k) * p**k * (1 - p) ** (n - k),
    "LEARN_IGNORANT": lambda top, total, n, w: (
        (w * top / 2 + total) / (w + n) if n or not total else mp.nan
    ),
}
