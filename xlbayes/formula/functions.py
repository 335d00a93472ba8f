"""The spreadsheet's own functions that formula text may call.

A statistic of one argument works down that column; of several, it works row by row.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from operator import mul
from typing import TypeAlias

import numpy as np
from scipy import special

from xlbayes.errors import InputError
from xlbayes.formula import arithmetic, sheet
from xlbayes.formula.expr import AND, IF, OR, UFUNCS, Apply, Constant, Expr, Num, Op, lift
from xlbayes.formula.parse import OPERATORS, FormulaFunction
from xlbayes.formula.special import beta_below, beta_quantile, binomial, normal_density, phi, z

_MANY = 255
_CRITERION = re.compile(r"(<=|>=|<>|<|>|=|)(.*)", re.S)


_OfRows: TypeAlias = Callable[[Num], Num]


def _statistic(
    spelling: str, of: _OfRows, empty: float = np.nan, in_cells: _OfRows | None = None
) -> Op:
    """It skips text and passes errors on. `of` takes a masked array, and works on its last axis."""

    def compute(of: _OfRows, *args: Num) -> Num:
        block = args[0][:, None] if len(args) == 1 else np.stack(np.broadcast_arrays(*args), -1)
        result = np.ma.filled(of(np.ma.masked_invalid(sheet.numbers(block))), empty)
        return np.where((block != block).any(axis=-1), np.nan, result)

    return Op(
        spelling, partial(compute, of), takes_text=True, in_cells=partial(compute, in_cells or of)
    )


def _total(x: Num) -> Num:
    return arithmetic.total(x.filled(0))


def _spread(spelling: str, of: _OfRows) -> Op:
    """In cells, the spread of equal numbers is exactly 0, even if their mean is a little off."""
    return _statistic(
        spelling, of, in_cells=lambda x: of(x) * ~arithmetic.is_same(x.min(-1), x.max(-1))
    )


_SUM = _statistic("SUM", lambda x: x.sum(-1), 0, _total)
_AVERAGE = _statistic("AVERAGE", lambda x: x.mean(-1), in_cells=lambda x: _total(x) / x.count(-1))
STATISTICS = [
    _SUM,
    _AVERAGE,
    _statistic("COUNT", lambda x: x.count(-1), 0),
    _statistic("MIN", lambda x: x.min(-1), 0),
    _statistic("MAX", lambda x: x.max(-1), 0),
    _statistic("PRODUCT", lambda x: x.prod(-1), 0),
    _statistic("SUMSQ", lambda x: (x * x).sum(-1), 0),
    _statistic("MEDIAN", lambda x: np.ma.median(x, -1)),  # type: ignore[no-untyped-call]
    _spread("STDEV", lambda x: x.std(-1, ddof=1)),
    _spread("STDEVP", lambda x: x.std(-1)),
    _spread("VAR", lambda x: x.var(-1, ddof=1)),
    _spread("VARP", lambda x: x.var(-1)),
]


def _through_text(values: Num) -> Num:
    if values.dtype == object:
        return values
    return np.vectorize(lambda value: float(arithmetic.as_text(value)), [float])(values)


#: A value that has been through text, as in the criterion ">"&cut.
_spelled = Op("VALUE", lambda x: x, takes_text=True, in_cells=_through_text)


def _meeting(*pairs: Expr) -> Expr:
    """Which rows meet each column's criterion, such as 1, "yes", ">0.5" or ">"&cut."""
    if len(pairs) % 2:
        raise InputError("Each column needs a criterion after it.")
    tests = []
    for column, criterion in zip(pairs[::2], pairs[1::2], strict=True):
        sign, value = "=", criterion
        match criterion:
            case Constant(value=str(text)) if found := _CRITERION.fullmatch(text):
                sign, value = found[1] or "=", Constant(_as_number(found[2]))
            case Apply(op=sheet.CONCATENATE, args=[Constant(value=str(text)), rest]):
                sign, value = (text, _spelled(rest)) if text in OPERATORS else (sign, value)
        tests.append(Apply(OPERATORS[sign], [column, value]))
    return Apply(AND, [*tests])


def _as_number(text: str) -> float | str:
    return float(text) if re.fullmatch(r"\s*[+-]?(\d+\.?\d*|\.\d+)\s*", text) else text


def _where_met(statistic: Op, values: Expr, *pairs: Expr) -> Num:
    return statistic(IF(_meeting(*pairs), values, ""))


def _if_met(statistic: Op, column: Expr, criterion: Expr, values: Expr | None = None) -> Num:
    return _where_met(statistic, column if values is None else values, column, criterion)


def _correlation(x: Expr, y: Expr) -> Num:
    dx, dy = x - _AVERAGE(x), y - _AVERAGE(y)
    return _SUM(dx * dy) / np.sqrt(_SUM(dx * dx) * _SUM(dy * dy))


def _chosen(index: Expr, *values: Expr) -> Num:
    cases = ((np.floor(index) == at, value) for at, value in enumerate(values, 1))
    return sheet.first_of(*cases, otherwise=lift(np.nan))


def _rounding(spelling: str, towards: np.ufunc, nudge: float, in_cells: Callable[..., Num]) -> Op:
    def compute(value: Num, digits: Num) -> Num:
        scale = 10.0 ** np.trunc(digits)
        return np.sign(value) * towards(abs(value) * scale * (1 + nudge)) / scale

    return Op(spelling, compute, in_cells=in_cells)


def _of_counts(spelling: str, compute: Callable[..., Num], *positions: int) -> Op:
    """A function that makes the arguments at these positions whole."""
    return Op(spelling, compute, in_cells=arithmetic.counting(compute, *positions))


def _remainder(value: Expr, divisor: Expr) -> Num:
    """MOD stays a formula even for two constants, so that in cells MOD(0.3, 0.1) is 0, not 0.1."""
    op = UFUNCS[np.remainder]
    found = op(value, divisor)
    if not isinstance(found, Constant):
        return found
    return Apply(replace(op, compute=lambda *_: [[found.value]]), [value, divisor])


def _combinations(n: Num, k: Num) -> Num:
    return np.where(k > n, np.nan, np.round(special.comb(n // 1, k // 1)))


def _binomial(k: Num, n: Num, p: Num, cumulative: Num) -> Num:
    k = np.floor(k)
    exactly = np.where((p == 0) | (p == 1), k == n * p, binomial(k, n, p))
    return np.where(
        (k < 0) | (k > n), np.nan, np.where(cumulative, special.bdtr(k, n.astype(int), p), exactly)
    )


def _normal(x: Expr, mean: Num, sd: Num, cumulative: Expr) -> Num:
    return IF(cumulative, phi((x - mean) / sd), normal_density(x, mean, sd))


def _function(build: Callable[..., Num], least: int, most: int | None = None) -> FormulaFunction:
    """A function none of whose arguments may be left empty."""

    def checked(*args: Expr | None) -> Expr:
        if any(arg is None for arg in args):
            raise InputError("An argument is empty. Give it, or remove the comma before it.")
        return lift(build(*args))

    return FormulaFunction(checked, least, most or least)


_OF_ONE_ARGUMENT = [
    *(UFUNCS[f] for f in (np.absolute, np.sign, np.floor, np.sqrt, np.exp, np.log, np.invert)),
    phi, z, sheet.log10, sheet.is_number,
    _of_counts("FACT", lambda n: np.where(n < 0, np.nan, special.gamma(np.floor(n) + 1)), 0),
]  # fmt: skip
_OF_TWO_ARGUMENTS = [
    sheet.rounded, sheet.if_error, sheet.index,
    _rounding("ROUNDUP", np.ceil, -2e-15, arithmetic.round_up),
    _rounding("ROUNDDOWN", np.floor, 2e-15, arithmetic.round_down),
    _of_counts("COMBIN", _combinations, 0, 1),
]  # fmt: skip

FUNCTIONS = {
    **{op.spelling: _function(op, 1) for op in _OF_ONE_ARGUMENT},
    **{op.spelling: _function(op, 2) for op in _OF_TWO_ARGUMENTS},
    **{op.spelling: _function(op, 1, _MANY) for op in (*STATISTICS, AND, OR)},
    "IF": _function(IF, 3),
    "CHOOSE": _function(_chosen, 2, 60),
    "MOD": _function(_remainder, 2),
    "PI": _function(lambda: np.pi, 0),
    "POWER": _function(np.power, 2),
    "LOG": _function(lambda x, base=10: sheet.log10(x) / sheet.log10(base), 1, 2),
    "SUMPRODUCT": _function(lambda *columns: _SUM(reduce(mul, columns)), 1, _MANY),
    "CORREL": _function(_correlation, 2),
    "COUNTIF": _function(lambda *pair: _SUM(_meeting(*pair)), 2),
    "COUNTIFS": _function(lambda *pairs: _SUM(_meeting(*pairs)), 2, _MANY),
    "SUMIF": _function(partial(_if_met, _SUM), 2, 3),
    "SUMIFS": _function(partial(_where_met, _SUM), 3, _MANY),
    "AVERAGEIF": _function(partial(_if_met, _AVERAGE), 2, 3),
    "AVERAGEIFS": _function(partial(_where_met, _AVERAGE), 3, _MANY),
    "NORM.S.DIST": _function(lambda x, cumulative: _normal(x, 0, 1, cumulative), 2),
    "NORMDIST": _function(_normal, 4),
    "NORMINV": _function(lambda p, mean, sd: mean + sd * z(p), 3),
    "BINOMDIST": _function(_of_counts("BINOMDIST", _binomial, 0, 1), 4),
    "BETADIST": _function(beta_below, 3),
    "BETAINV": _function(beta_quantile, 3),
}
_NEWER_NAMES = {
    "NORM.S.INV": "NORMSINV", "NORM.DIST": "NORMDIST", "NORM.INV": "NORMINV", "BETA.INV": "BETAINV",
    "BINOM.DIST": "BINOMDIST", "STDEV.S": "STDEV", "STDEV.P": "STDEVP", "VAR.S": "VAR",
    "VAR.P": "VARP",
}  # fmt: skip
FUNCTIONS |= {newer: FUNCTIONS[older] for newer, older in _NEWER_NAMES.items()}
