"""Long essays that are nearly the same."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.results import StudentResult

_PHRASE = 4  # words
_OWN = 25  # phrases that both essays have, and no essay that is unlike them
_ALIKE = 0.85  # of each essay's words, which must be in phrases of the other
_RING = 5  # What more students than this wrote is taken to come from the course.
_WORD = re.compile(r"\w+")


def essay_matches(
    key: Key, papers: Mapping[int, StudentResult], teams: Sequence[str | int]
) -> Iterator[tuple[int, int, list[int]]]:
    """The positions of a student, of a classmate, and of the question."""
    authors = list(papers)
    for at, question in enumerate(key.questions):
        if question.is_essay:
            given = f"{key.template.instructions} {question.text} {question.solution}"
            for one, other in _alike([str(p.marks[at].typed) for p in papers.values()], given):
                if teams[authors[one]] != teams[authors[other]]:
                    yield authors[one], authors[other], [at]


def _alike(essays: Sequence[str], given: str) -> Iterator[tuple[int, int]]:
    """Each pair of essays that are nearly the same in words of their own, both ways round."""
    numbers = defaultdict[str, int](count().__next__)
    texts = [
        list(map(numbers.__getitem__, _WORD.findall(text.casefold()))) for text in (*essays, given)
    ]
    table = _phrases(texts)
    users = table.sum(axis=0)
    is_rare = users <= _RING
    is_rare[table[[-1]].indices] = False
    rare = table[:-1, np.flatnonzero(is_rare & (users > 1))]
    shared = (rare @ rare.T).tocoo()  # A phrase adds only a few pairs, whatever the class's size.
    is_close = (shared.data >= _OWN) & (shared.row != shared.col)
    if not is_close.any():
        return iter(())
    ones, others = shared.row[is_close], shared.col[is_close]
    pairs = ((texts[one], texts[other]) for one, other in zip(ones, others, strict=True))
    is_alike = np.array([_is_within(a, b) and _is_within(b, a) for a, b in pairs], bool)
    ones, others = ones[is_alike], others[is_alike]
    # A phrase is a ring's own if all who use it are in the ring.
    rings = csr_array((np.ones(len(ones)), (ones, others)), shape=shared.shape)
    inside = (rings @ rare).multiply(rare).tocoo()
    is_own = inside.data + 1 == rare.sum(axis=0)[inside.col]
    own = csr_array((is_own.astype(int), inside.coords), shape=rare.shape)
    is_match = own[ones].multiply(rare[others]).sum(axis=1) >= _OWN
    return zip(ones[is_match].tolist(), others[is_match].tolist(), strict=True)


def _is_within(words: list[int], other: list[int]) -> bool:
    """Whether nearly all these words are in phrases that the other essay has."""
    known = {tuple(other[at : at + _PHRASE]) for at in range(len(other))}
    starts = (at for at in range(len(words)) if tuple(words[at : at + _PHRASE]) in known)
    covered = {at for start in starts for at in range(start, min(start + _PHRASE, len(words)))}
    return len(covered) >= _ALIKE * len(words)


def _phrases(texts: Sequence[list[int]]) -> csr_array:
    """A row for each text, with 1 for each phrase in it."""
    words = np.array([word for each in texts for word in each], np.uint64)
    rows = np.repeat(np.arange(len(texts)), list(map(len, texts)))
    starts = np.flatnonzero(rows[: 1 - _PHRASE] == rows[_PHRASE - 1 :])
    hashes = np.zeros(len(starts), np.uint64)
    for step in range(_PHRASE):
        hashes = hashes * np.uint64(1_000_003) + words[starts + step]
    phrases, columns = np.unique(hashes, return_inverse=True)
    uses = (np.ones(len(starts), int), (rows[starts], columns))
    return csr_array(uses, shape=(len(texts), len(phrases))).sign()
