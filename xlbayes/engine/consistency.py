"""Where the reliability curve of a calibrated forecaster would lie, by chance alone."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlbayes.catalog.arguments import Floats

MOST_POINTS = 300
RESAMPLES = 399  # so that a curve falls below the tenth lowest of them once in 40 times
_TAIL = (RESAMPLES + 1) // 40


class Band(NamedTuple):
    """The limits of the curve at some forecasts, in rising order."""

    forecast: Floats
    low: Floats
    high: Floats

    def at(self, forecasts: Floats) -> "Band":
        """The same band at other forecasts. It always holds the diagonal."""
        low, high = (np.interp(forecasts, self.forecast, each) for each in (self.low, self.high))
        return Band(forecasts, np.minimum(low, forecasts), np.maximum(high, forecasts))


def consistency_band(forecasts: Floats, n: NDArray[np.intp], effective: float) -> Band:
    """Dimitriadis, Gneiting and Jordan's (2021) pointwise 95% band, by resampling the outcomes.

    Each of the different `forecasts`, in rising order, was made `n` times. If the cases are worth
    fewer `effective` ones, the record is thinned evenly to so many.
    """
    from scipy.optimize import isotonic_regression  # slow to load

    total = n.sum()
    if effective < total:
        n = np.diff((n.cumsum() * (max(effective, 1) / total)).round(), prepend=0).astype(np.intp)
        n[[0, -1]] = np.maximum(n[[0, -1]], 1)  # so that the band is as long as the curve
        forecasts, n = forecasts[n > 0], n[n > 0]
    if len(n) > MOST_POINTS:
        # Neighbours that are close both in rank and in value are drawn together.
        place = (n.cumsum() / n.sum() + forecasts) / 2
        first = np.unique(place.searchsorted(np.arange(MOST_POINTS) / MOST_POINTS * place[-1]))
        sums, n = np.add.reduceat(n * forecasts, first), np.add.reduceat(n, first)
        forecasts = (sums / n).clip(0, 1)
    rates = np.random.default_rng(0).binomial(n, forecasts, (RESAMPLES, len(n))) / n
    lift = 2 * np.arange(RESAMPLES)[:, None]  # so that one regression fits every resample
    fitted = isotonic_regression((rates + lift).ravel(), weights=np.tile(n, RESAMPLES)).x
    curves = np.sort(fitted.reshape(rates.shape) - lift, axis=0).round(10).clip(0, 1)
    return Band(forecasts, curves[_TAIL - 1], curves[-_TAIL]).at(forecasts)
