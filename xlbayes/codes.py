"""What counts as the same code, in a file's column and in a range of cells."""

import re
from collections.abc import Container
from decimal import Decimal
from itertools import chain, count

from xlbayes.errors import fold

#: The code of a cell that holds only white space, which is how some programs log the space bar.
SPACE = " "
#: The code of any number has this form.
PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?", re.A)
_NUMBER = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d\d?)?) ?(%?)", re.A)
THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")  # 1,234 is not surely 1.234
_LOGICAL = {"true": "1", "false": "0"}
_DIGITS = 28  # that Decimal keeps


def code(text: str) -> str:
    """One spelling for each code: 1, 1.0, 01, 1e0 and TRUE are the same, and so are Yes and yes."""
    folded = fold(text).replace("−", "-")
    if not folded:
        return SPACE if text else ""
    match = _NUMBER.fullmatch(folded) if len(folded) < _DIGITS else None
    if not match or THOUSANDS.fullmatch(match[1]):
        return _LOGICAL.get(folded, folded)
    number = Decimal(match[1].replace(",", ".")) / (100 if match[2] else 1)
    return f"{(number + 0).normalize():f}"  # adding 0 turns -0 into 0


def unused(name: str, taken: Container[str]) -> str:
    """The name or, if it is among the casefolded `taken`, the first of name_2, name_3 … not."""
    names = chain([name], (f"{name}_{number}" for number in count(2)))
    return next(each for each in names if each.casefold() not in taken)
