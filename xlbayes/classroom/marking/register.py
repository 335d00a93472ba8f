"""Finding a student of the key from what a file, a download or a gradebook says."""

import re
import unicodedata
from collections import defaultdict

from xlbayes.classroom import filenames
from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.entries import Entries
from xlbayes.classroom.platforms.platform import Platform, Sender
from xlbayes.errors import fold


class Register:
    """Each student is known by their position in the key."""

    def __init__(self, key: Key) -> None:
        self._platform = key.platform
        students = list(enumerate(paper.student for paper in key.papers))
        self._by_fingerprint = {paper.fingerprint: at for at, paper in enumerate(key.papers)}
        self._by_id = {fold(s.id).removeprefix("#"): at for at, s in students}
        self._by_id |= {fold(s.id): at for at, s in students}
        self._by_account = {fold(s.account): at for at, s in students if s.account}
        self._by_file = {fold(filenames.workbook_name(s)[:-5]): at for at, s in students}
        self._by_name: dict[str, set[int]] = defaultdict(set)
        for at, student in students:
            words = _words(student.name)
            for first in range(len(words)):  # the family name may come first or last
                self._by_name["".join(words[first:] + words[:first])].add(at)

    def with_id(self, text: str) -> int | None:
        return self._by_id.get(fold(text))

    def author(self, entries: Entries) -> int | None:
        """Whose workbook it is."""
        return self._by_fingerprint.get(entries.fingerprint, self.with_id(entries.id))

    def named_in(self, path: str) -> int | None:
        """The student after whom a file, or a folder or zip that it is in, is named."""
        stems = (fold(part.rpartition(".")[0] or part) for part in reversed(path.split("/")))
        return next((self._by_file[stem] for stem in stems if stem in self._by_file), None)

    def candidates(self, platform: Platform, sender: Sender) -> set[int]:
        """Who a sender may be. The name counts first, since Moodle renumbers each assignment."""
        known = self._by_account if self._by_account and platform.name == self._platform else {}
        if not known and not platform.renumbers:
            known = self._by_id
        accounts = (known[each] for each in map(fold, sender.accounts) if each in known)
        numbered = {next(accounts, -1)} - {-1}
        named = self._by_name.get("".join(_words(sender.name)), set())
        return named & numbered or named or numbered


def _words(name: str) -> list[str]:
    """Without the accents and signs that a platform may drop from a file's name."""
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", fold(name)) if not unicodedata.combining(c)
    )
    return re.findall(r"[^\W_]+", letters)
