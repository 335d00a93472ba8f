from fractions import Fraction

import numpy as np

from xlbayes.engine.study import wrong_shares


def test_the_share_of_wrong_gambles_at_each_prior_is_that_of_exact_arithmetic():
    priors, utilities = [Fraction(1, 10), Fraction(1, 2), Fraction(4, 5)], [Fraction(3, 10), None]

    def share(prior, bar):
        likelihoods = [Fraction(percent, 100) for percent in range(1, 100)]
        posteriors = [prior * p / (prior * p + (1 - prior) * (1 - p)) for p in likelihoods]
        averages = [(prior + p) / 2 for p in likelihoods]
        return sum((a > bar) != (b > bar) for a, b in zip(posteriors, averages, strict=True)) / 99

    expected = [[share(prior, bar or Fraction(1, 2)) for prior in priors] for bar in utilities]
    assert min(expected[0]) > 0
    found = wrong_shares("average", "symmetric", [0.3, None], np.array(priors, float))
    assert found.tolist() == expected
