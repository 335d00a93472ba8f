"""The decorator that makes a piece of numpy a cell function, and the Python function it gives."""

import inspect
from collections.abc import Callable
from functools import cached_property, update_wrapper
from typing import Any, ParamSpec, Self, TypeVar, cast

from xlbayes.catalog import numpydoc, records
from xlbayes.catalog.function import CATALOGUE, CellFunction, Gives, Needs, Parameter
from xlbayes.formula.expr import Expr

P = ParamSpec("P")
R = TypeVar("R")


class Function:
    """A cell function for Python. It is an object so that its help can wait to be asked for."""

    __qualname__: str

    def __init__(self, function: CellFunction) -> None:
        update_wrapper(self, function.body, assigned=("__module__", "__name__", "__qualname__"))
        self._function = function
        self._names = [p.name for p in function.parameters]
        self._required = {p.name for p in function.parameters if not p.optional}

    def __call__(self, *args: Any, **options: Any) -> Any:
        required = self._required
        given = dict(zip(self._names, args, strict=False))
        if options or not len(required) <= len(args) <= len(self._names):
            given = self.__signature__.bind(*args, **options).arguments
        given = {k: value for k, value in given.items() if value is not None or k in required}
        for value in given.values():
            if isinstance(value, Expr):
                return self._function.trace(given)
        return self._function.call(given)

    @cached_property
    def __signature__(self) -> inspect.Signature:
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        return inspect.Signature(
            [inspect.Parameter(p.name, kind, default=p.default) for p in self._function.parameters]
        )

    @cached_property
    def __doc__(self) -> str:  # type: ignore[override]
        return numpydoc.docstring(self._function)

    def __get__(self, instance: object, owner: type | None = None) -> Self:
        """With this, `help` and `inspect` take the object for a function."""
        return self

    def __reduce__(self) -> str:
        return self.__qualname__

    def __repr__(self) -> str:
        return f"<function xlbayes.{self.__qualname__}{self.__signature__}>"


def cell_function(
    *,
    example: tuple[Any, ...],
    closed_form: bool = False,
    gives: Gives = "each",
    needs: tuple[Needs, ...] = (),
    undefined: str = "",
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Enter a function in the catalogue. Its annotations give each argument's kind and help.

    The body of a closed form never raises or branches on a value, so it can be traced.
    """

    def declare(body: Callable[P, R]) -> Callable[P, R]:
        signature = inspect.signature(body)
        parameters = tuple(
            Parameter(p.name, p.annotation.__metadata__[-1], p.default)
            for p in signature.parameters.values()
        )
        if fields := getattr(signature.return_annotation, "_fields", ()):
            signature.return_annotation.__repr__ = records.display
        name = body.__name__.upper()
        CATALOGUE[name] = CellFunction(
            name, body, parameters, fields, example, closed_form, gives, needs, undefined
        )
        return Function(CATALOGUE[name])

    return declare


def unchecked(function: Callable[P, R]) -> Callable[P, R]:
    """A cell function's bare mathematics, for use inside another."""
    return cast(Callable[P, R], inspect.unwrap(function))
