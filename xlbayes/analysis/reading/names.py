"""Which column names the participants, and which spellings may be different people."""

import re
from collections.abc import Iterable, Sequence

from xlbayes.errors import fold
from xlbayes.numerals import with_point

EMPTY = "(empty)"  # the name of a group whose cells are blank

_NUMBERED = r"[ _.-]?(id|idx|no|nr|num|number|code)?"
_PERSON = re.compile(
    r"(participant|subj(ect)?|sub|observer|listener|reader|rater|patient|person|pseudonym"
    r"|forecaster|expert|assessor|panell?ist|taster|judge|consumer)" + _NUMBERED
)
_PERSONAL_ID = re.compile(
    r"p?id|(ppt?|worker|user|prolific|participant (private|public))[ _.-]?p?id"
)
_ABBREVIATED = re.compile(r"(p+|s|id)" + _NUMBERED)
_FILE = re.compile("file" + _NUMBERED)
_IDENTIFIER = re.compile(
    r"(^|[ _.-])(p?id|code|name|initials|user|username|worker(id)?|student|child|animal)$"
)


def person_column(columns: Sequence[str]) -> str | None:
    """The column whose name says most clearly that it holds people."""
    named = (
        n for pattern in (_PERSON, _PERSONAL_ID) for n in columns if pattern.fullmatch(fold(n))
    )
    return next(named, None)


def participant_among(columns: Sequence[str]) -> int | None:
    """The position of the one column whose name says most clearly that it is the participant."""
    for pattern in (_PERSON, _PERSONAL_ID, _ABBREVIATED, _FILE):
        if named := [at for at, name in enumerate(columns) if pattern.fullmatch(fold(name))]:
            return named[0] if len(named) == 1 else None
    return None


def identifies(column: str) -> bool:
    """Whether a column's name suggests identifiers, in which every character counts."""
    return participant_among([column]) is not None or bool(_IDENTIFIER.search(fold(column)))


def differ(spellings: Iterable[str]) -> bool:
    """Whether spellings of one code differ by more than saving a file would do: 1 and 1.0."""
    plain = map(with_point, spellings)
    return len({re.sub(r"\.0+$", "", text) for text in plain}) > 1
