"""Signal detection, one trial at a time: a reading, and the best answer to it."""

import numpy as np

from xlbayes.engine.detection import sdt_lr
from xlbayes.engine.observer import stakes
from xlbayes.formula.expr import Num
from xlbayes.formula.special import z


def drawn_reading(dprime: Num, is_signal: Num, draw: Num) -> Num:
    """The strength of the evidence on one trial, from a uniform draw."""
    return np.where(is_signal, dprime, 0) + z(draw)


def yes_pays_more(reading: Num, dprime: Num, prior: Num, *payoffs: Num) -> Num:
    """Whether yes is the ideal answer. It holds even where no criterion is best; a tie is no."""
    gain, loss = stakes(prior, *payoffs)
    return gain * sdt_lr(dprime, reading - dprime / 2) > loss
