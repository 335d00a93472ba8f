"""The expression tree that numpy code builds when it is called on cells."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import count
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import NDArray

from xlbayes.formula import arithmetic

#: A number, an array of numbers or a symbolic cell. The same kind comes out as went in.
Num: TypeAlias = Any


#: For each operator, the key of the constant that changes nothing on its right.
_NEUTRAL = {"*": "1.0", "/": "1.0", "^": "1.0", "+": "0.0", "-": "0.0"}


@dataclass(frozen=True, eq=False)  # by identity: comparing fields slowed every traced step
class Op:
    """A spreadsheet operator or function. It computes on numbers and is recorded on cells."""

    spelling: str
    compute: Callable[..., Any]
    precedence: int = 0  # of an infix operator
    logical: bool = False
    takes_text: bool = False  # text and errors reach `compute` as they are
    #: Where a spreadsheet's result can differ from that of `compute` by hiding binary error.
    #: Sets from before format 3 got their numbers from `compute`, so that can never change.
    in_cells: Callable[..., Any] | None = None

    def __call__(self, *args: Num) -> Num:
        if any(isinstance(arg, Expr) for arg in args):
            return _simplified(self, [lift(arg) for arg in args])
        return self.compute(*args)


class Expr(NDArrayOperatorsMixin):
    """A formula. Two with the same `key` compute the same thing."""

    key: str

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *args: Num, **options: Any) -> Num:
        if method != "__call__" or options or ufunc not in UFUNCS:
            raise TypeError(f"numpy.{ufunc.__name__} has no spreadsheet formula")
        return UFUNCS[ufunc](*args)

    def __array_function__(self, function: Any, _: object, args: Any, options: object) -> Num:
        if function is np.where:
            return IF(*args)
        if function is np.clip:
            return np.minimum(np.maximum(args[0], args[1]), args[2])
        raise TypeError(f"numpy.{function.__name__} has no spreadsheet formula")

    def __array__(self) -> NDArray[Any]:
        raise TypeError("A cell has no value until its workbook is filled in")

    def __bool__(self) -> NoReturn:
        raise TypeError("A formula cannot branch on a cell's value: use np.where")


class Constant(Expr):
    """A number, a text or a logical value."""

    def __init__(self, value: float | str) -> None:
        self.value = value
        self.key = repr(value)


class Ref(Expr):
    """A value that lives elsewhere: in a cell, or in a LAMBDA's parameter."""

    _serial = count()

    def __init__(self) -> None:
        self.key = f"@{next(self._serial)}"


class Apply(Expr):
    """An operator or function, with its arguments."""

    def __init__(self, op: Op, args: list[Expr]) -> None:
        self.op, self.args = op, args
        self.key = f"{op.spelling}({','.join(arg.key for arg in args)})"


class Call(Expr):
    """A cell function, which can be written by its name or as its traced body."""

    def __init__(self, name: str, args: list[Expr | None], body: Expr) -> None:
        self.name, self.args, self.body = name, args, body
        self.key = body.key


def lift(value: Num) -> Expr:
    """Any value as a formula."""
    if isinstance(value, Expr):
        return value
    plain = value if type(value) in (int, float, str) else np.asarray(value).item()
    return Constant(plain if isinstance(plain, str | bool) else float(plain))


def parts(expr: Expr, skip: Callable[[Expr], object] = lambda _: False) -> Iterator[Expr]:
    """Each different part of a formula, after its own parts. It leaves out what `skip` takes."""
    seen, stack = set(), [(expr, False)]
    while stack:
        part, is_opened = stack.pop()
        if is_opened:
            yield part
        elif part.key not in seen and not skip(part):
            while isinstance(part, Call):
                part = part.body
            seen.add(part.key)
            stack.append((part, True))
            if isinstance(part, Apply):
                stack += [(arg, False) for arg in reversed(part.args)]


def _simplified(op: Op, args: list[Expr]) -> Expr:
    """Work out what is constant, and drop what changes nothing, such as a division by 1."""
    first, last = args[0], args[-1]
    if op is IF and isinstance(first, Constant):
        return args[1] if first.value else last
    if op in (AND, OR):
        return _connected(op, args)
    is_constant = isinstance(first, Constant) and isinstance(last, Constant)
    if is_constant and op in UFUNCS.values() and (folded := _folded(op, args)) is not None:
        return folded
    neutral = _NEUTRAL.get(op.spelling)
    if last.key == neutral:
        return first
    if first.key == neutral and op.spelling in ("*", "+"):
        return last
    return Apply(op, args)


def _folded(op: Op, args: list[Expr]) -> Constant | None:
    """The value of constants, unless it would be harder to read than they are, as 1/3 is."""
    values = [a.value for a in args if isinstance(a, Constant) and not isinstance(a.value, str)]
    if len(values) < len(args) or np.isnan(values).any():
        return None
    with np.errstate(all="ignore"):
        exact = op.compute(*map(np.float64, values))
    if op.logical:
        return Constant(bool(exact))
    short = float(f"{exact:.6g}")
    return Constant(short) if abs(short - exact) <= 4e-16 * abs(exact) < np.inf else None


def _connected(op: Op, args: list[Expr]) -> Expr:
    """One AND or OR of the different conditions that are still open."""
    flat = [
        each
        for arg in args
        for each in (arg.args if isinstance(arg, Apply) and arg.op is op else [arg])
    ]
    deciding = op is OR
    if any(isinstance(each, Constant) and bool(each.value) == deciding for each in flat):
        return Constant(deciding)
    rest = list({each.key: each for each in flat if not isinstance(each, Constant)}.values())
    if len(rest) == 1 and isinstance(rest[0], Apply) and rest[0].op.logical:
        return rest[0]
    return Apply(op, rest) if rest else Constant(not deciding)


def _comparison(spelling: str, of: np.ufunc, *, takes_text: bool = False) -> Op:
    in_cells = arithmetic.comparing(of)
    return Op(spelling, of, precedence=1, logical=True, takes_text=takes_text, in_cells=in_cells)


IF = Op("IF", np.where, takes_text=True)
AND = Op("AND", lambda *all_of: reduce(np.logical_and, all_of), logical=True)
OR = Op("OR", lambda *any_of: reduce(np.logical_or, any_of), logical=True)
EQUAL = _comparison("=", np.equal, takes_text=True)
NEGATE = Op("negate", np.negative)

UFUNCS: dict[np.ufunc, Op] = {
    np.equal: EQUAL,
    np.not_equal: _comparison("<>", np.not_equal, takes_text=True),
    np.less: _comparison("<", np.less),
    np.less_equal: _comparison("<=", np.less_equal),
    np.greater: _comparison(">", np.greater),
    np.greater_equal: _comparison(">=", np.greater_equal),
    np.add: Op("+", np.add, 3, in_cells=arithmetic.add),
    np.subtract: Op("-", np.subtract, 3, in_cells=arithmetic.subtract),
    np.multiply: Op("*", np.multiply, 4),
    np.divide: Op("/", np.divide, 4),
    np.remainder: Op("MOD", np.remainder, in_cells=arithmetic.remainder),
    np.power: Op("^", np.power, 5),
    np.negative: NEGATE,
    np.bitwise_and: AND,
    np.bitwise_or: OR,
    np.invert: Op("NOT", np.logical_not, logical=True),
    np.absolute: Op("ABS", np.absolute),
    np.sign: Op("SIGN", np.sign),
    np.floor: Op("INT", np.floor, in_cells=arithmetic.floor),
    np.sqrt: Op("SQRT", np.sqrt),
    np.exp: Op("EXP", np.exp),
    np.log: Op("LN", np.log),
    np.minimum: Op("MIN", np.minimum),
    np.maximum: Op("MAX", np.maximum),
}
