"""The module that xlwings imports: every function of the catalogue, under its cell name."""

from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any

import xlwings as xw

from xlbayes.catalog import CellFunction, cells, help
from xlbayes.engine import CATALOGUE


def _udf(function: CellFunction) -> Callable[..., cells.Result]:
    signature = Signature(
        [
            Parameter(
                p.name, Parameter.POSITIONAL_OR_KEYWORD, default=None if p.optional else p.default
            )
            for p in function.parameters
        ]
    )

    def call(*args: Any, **named: Any) -> cells.Result:
        if named or len(args) < function.required:
            bound = signature.bind(*args, **named)
            bound.apply_defaults()
            args = bound.args
        return cells.call(function, args)

    udf: Any = call
    udf.__name__ = udf.__qualname__ = function.name
    udf.__doc__ = help.summary(function)
    udf.__signature__ = signature
    udf.__annotations__ = {}  # xlwings would choose converters by them
    for p in function.parameters:
        udf = xw.arg(p.name, ndim=2, err_to_str=True, doc=help.argument_help(p))(udf)
    return xw.func(category="xlbayes")(udf)  # type: ignore[no-any-return]


globals().update({name: _udf(function) for name, function in CATALOGUE.items()})
