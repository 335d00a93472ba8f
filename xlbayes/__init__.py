"""Bayesian updating, signal detection and learning from experience.

The cell function `SDT_HIT` is `xlbayes.sdt_hit` here, and so on for all of them.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from xlbayes.errors import AmbiguityError as AmbiguityError
from xlbayes.errors import InputError as InputError

if TYPE_CHECKING:
    from xlbayes.engine import *  # noqa: F403
else:
    # The engine loads on first use, so that the command line starts without numpy.
    def __getattr__(name: str) -> object:
        if not find_spec(f"xlbayes.{name}"):  # `from xlbayes import files` asks here first
            engine = import_module("xlbayes.engine")
            functions = {key: getattr(engine, key) for key in map(str.lower, engine.CATALOGUE)}
            globals().update(functions, __all__=["AmbiguityError", "InputError", *functions])
        if name not in globals():
            raise AttributeError(f"module 'xlbayes' has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return __getattr__("__all__")
