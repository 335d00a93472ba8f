"""Finding a student of the key from what a file, a download or a gradebook says."""

import re
import unicodedata
from collections import defaultdict

from xlbayes.classroom import filenames
from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.entries import Entries
from xlbayes.classroom.platforms.platform import Platform, Sender
from xlbayes.errors import fold
from xlbayes.generator.one_file.dice import plain_id


class Register:
    """Each student is known by their position in the key."""

    def __init__(self, key: Key) -> None:
        self._platform = key.platform
        students = list(enumerate(variant.student for variant in key.variants))
        self._by_fingerprint = {variant.fingerprint: at for at, variant in enumerate(key.variants)}
        self._by_id = {fold(s.id).removeprefix("#"): at for at, s in students}
        self._by_id |= {fold(s.id): at for at, s in students}
        self._by_typed_id = {plain_id(s.id): at for at, s in students} if key.one_file else {}
        self._by_account = {fold(s.account): at for at, s in students if s.account}
        self._by_file = {fold(filenames.workbook_name(s)[:-5]): at for at, s in students}
        self._name_words = [set(_words(student.name)) for _, student in students]
        self._by_name: dict[str, set[int]] = defaultdict(set)
        for at, student in students:
            words = _words(student.name)
            for first in range(len(words)):  # the family name may come first or last
                self._by_name["".join(words[first:] + words[:first])].add(at)

    def with_id(self, text: str) -> int | None:
        return self._by_id.get(fold(text))

    def author(self, entries: Entries) -> int | None:
        """Whose workbook it is."""
        if self._by_typed_id:
            return self._by_typed_id.get(plain_id(entries.id))
        return self._by_fingerprint.get(entries.fingerprint, self.with_id(entries.id))

    def named_in(self, path: str) -> int | None:
        """The student after whom a file, or a folder or zip that it is in, is named."""
        stems = (fold(part.rpartition(".")[0] or part) for part in reversed(path.split("/")))
        return next((self._by_file[stem] for stem in stems if stem in self._by_file), None)

    def with_account(self, platform: Platform, account: str) -> int | None:
        if self._has_accounts_of(platform):
            return self._by_account.get(fold(account))
        return None if platform.renumbers else self.with_id(account)

    def called(self, name: str) -> set[int]:
        return self._by_name.get("".join(_words(name)), set())

    def candidates(self, platform: Platform, sender: Sender) -> set[int]:
        """Who a sender may be. The name counts first, unless the key has their lasting account."""
        accounts = (self.with_account(platform, each) for each in sender.accounts)
        numbered = set([at for at in accounts if at is not None][:1])
        if self._has_accounts_of(platform) and not platform.renumbers:
            return numbered
        named = self.called(sender.name)
        return named & numbered or named or numbered

    def may_be(self, name: str, student: int) -> bool:
        """Whether it is the student's name, with a middle name more or less."""
        shorter, longer = sorted((set(_words(name)), self._name_words[student]), key=len)
        return len(shorter) > 1 and shorter <= longer

    def _has_accounts_of(self, platform: Platform) -> bool:
        return bool(self._by_account) and platform.name == self._platform


def _words(name: str) -> list[str]:
    """Without the accents and signs that a platform may drop from a file's name."""
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", fold(name)) if not unicodedata.combining(c)
    )
    return re.findall(r"[^\W_]+", letters)
