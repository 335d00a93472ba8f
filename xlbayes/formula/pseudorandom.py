"""Pseudorandom numbers that plain formulas compute from a seed.

Every step is a whole number below 10^13, so all spreadsheets give exactly the same draws.
"""

from xlbayes.formula.expr import Num

SEEDS = 1_000_000  # from 0 to this
_PRIMES = 1_999_993, 1_999_891, 1_999_867


def scrambled(number: Num, salt: int = 0) -> Num:
    """A hash of `number`, below 2,000,000. Neighbouring numbers get unrelated hashes."""
    state = number % _PRIMES[0]
    for turn, prime in enumerate(_PRIMES[1:], 1):
        state = ((state + 7_919 * turn + salt % 100_003) ** 2) % prime
    return state


def uniform(seed: Num, trial: Num, stream: int = 0) -> Num:
    """A draw above 0 and below 1 for each trial. Another `stream` gives independent draws."""
    state = scrambled(seed * 104_729 + trial * 611_953 + (stream + 1) * 350_377, 9_973 * stream)
    return (state + 0.5) / _PRIMES[-1]
