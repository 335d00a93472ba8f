"""Answers Calc's calls, a line of JSON each way, until its input ends."""

import sys
from functools import cache
from typing import Any

import msgspec

from xlbayes.catalog import Number, cells
from xlbayes.catalog.labels import Labels
from xlbayes.engine import CATALOGUE


def serve() -> None:
    """Answer calls, a line of JSON each, until the input ends."""
    for line in sys.stdin.buffer:
        name, args = msgspec.json.decode(line)
        result = _answer(name, args)
        rows = result if isinstance(result, list) else [[result]]
        sys.stdout.buffer.write(msgspec.json.encode(rows) + b"\n")
        sys.stdout.buffer.flush()


def _answer(name: str, args: list[Any]) -> cells.Result:
    """Calc passes one blank cell in an optional argument as 0, so a lone 0 there is refused."""
    for index, argument in _quantities_that_may_be_zero(name):
        if args[index] == 0:
            return f"{argument} is blank or 0. For 0, write {{0}}, or a range such as A1:A1."
    return cells.call(CATALOGUE[name], args)


@cache
def _quantities_that_may_be_zero(name: str) -> list[tuple[int, str]]:
    """The positions and names of such optional arguments, other than labels, codes and seeds."""
    return [
        (index, p.name)
        for index, p in enumerate(CATALOGUE[name].parameters)
        if p.optional and isinstance(p.kind, Number) and not isinstance(p.kind, Labels)
        if p.kind.domain.holds(0) and p.name not in ("response", "seed")
    ]


if __name__ == "__main__":
    serve()
