"""What counts as the same code, in a file's column and in a range of cells."""

import re
from collections.abc import Container
from decimal import Decimal
from itertools import chain, count

from xlbayes.errors import fold
from xlbayes.numerals import NUMBER, in_doubt, with_point

#: The code of a cell that holds only white space, which is how some programs log the space bar.
SPACE = " "
#: The code of any number has this form.
PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?", re.A)
LOGICAL = {"true": "1", "false": "0"}
_DIGITS = 28  # as many as Decimal keeps


def code(text: str) -> str:
    """One spelling for each code: 1, 1.0, 01, 1e0 and TRUE are the same, and so are Yes and yes."""
    folded = fold(text).replace("−", "-")
    if not folded:
        return SPACE if text else ""
    match = NUMBER.fullmatch(with_point(folded)) if len(folded) < _DIGITS else None
    if not match or len(match[2] or "") > 2 or in_doubt(folded):  # 1e234 is an identifier
        return LOGICAL.get(folded, folded)
    number = Decimal(match[1]) / (100 if match[3] else 1)
    return f"{(number + 0).normalize():f}"  # adding 0 turns -0 into 0


def has_odd_case(text: str) -> bool:
    """Whether letter case seems to carry meaning, as in aB but not in easy, Easy, EASY or NoGo."""
    return not all(
        word.islower() or word.isupper() or word.istitle() or re.fullmatch("([A-Z][a-z]+)+", word)
        for word in re.findall(r"[^\W\d_]+", text)
        if word.lower() != word.upper()
    )


def unused(name: str, taken: Container[str]) -> str:
    """The first of name, name_2, name_3 and so on that is not among the casefolded `taken`."""
    names = chain([name], (f"{name}_{number}" for number in count(2)))
    return next(each for each in names if each.casefold() not in taken)
