"""Answers Calc's calls, a line of JSON each way, until its input ends."""

import sys

import msgspec

from xlbayes.catalog import cells
from xlbayes.engine import CATALOGUE


def serve() -> None:
    """Answer calls, a line of JSON each, until the input ends."""
    for line in sys.stdin.buffer:
        name, args = msgspec.json.decode(line)
        result = cells.call(CATALOGUE[name], args)
        rows = result if isinstance(result, list) else [[result]]
        sys.stdout.buffer.write(msgspec.json.encode(rows) + b"\n")
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve()
