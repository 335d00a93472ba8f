"""Shortcuts to Bayes' theorem (Goodwin, 2014)."""

from xlbayes.catalog import cell_function
from xlbayes.engine.bayes import IfFalse, IfTrue, or_symmetric
from xlbayes.engine.quantities import Prior
from xlbayes.formula.expr import Num


def pros(prior: Num, p_if_true: Num) -> Num:
    return prior + p_if_true


def cons(prior: Num, p_if_false: Num) -> Num:
    return 1 - prior + p_if_false


@cell_function(closed_form=True, example=(0.2, 0.7, 0.05))
def sum_pros_cons(prior: Prior, p_if_true: IfTrue, p_if_false: IfFalse = None) -> Num:
    """Sum the Pros, Sum the Cons: Bayes' theorem with sums in place of products.

    pros / (pros + cons), where pros = prior + p_if_true and cons = 1 − prior + p_if_false.
    """
    in_favour = pros(prior, p_if_true)
    return in_favour / (in_favour + cons(prior, or_symmetric(p_if_true, p_if_false)))
