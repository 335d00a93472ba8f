"""How often an honest class gets a `matches` note, and how many copiers get theirs."""

import re
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np

from xlbayes.classroom.key import Key
from xlbayes.classroom.marking.matches import note_matches
from xlbayes.classroom.marking.results import StudentResult
from xlbayes.generator.marker import Marker, Paper
from xlbayes.generator.student import Student
from xlbayes.generator.template import Template
from xlbayes.generator.variants import Generator, VariantRequest

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs" / "matches.md"
SCREENING = """lesson = "bayes"
sheets = []
[variables]
prior = {{ from = 0.05, to = 0.45, step = {step} }}
hit = {{ from = 0.55, to = 0.95, step = {step} }}
alarm = {{ from = 0.05, to = 0.45, step = {step} }}
cost = {{ from = 100, to = 900, step = {cost_step} }}
[[questions]]
id = "both"
text = "The prior is {{prior}} and the hit rate {{hit}}. How many of 1,000 are ill and positive?"
answer = "1000 * prior * hit"
tolerance = 0.1
[[questions]]
id = "positive"
text = "The false-alarm rate is {{alarm}}. How many are positive?"
answer = "both + 1000 * (1 - prior) * alarm"
tolerance = 0.1
mistakes = [{{ answer = "both + 1000 * alarm" }}]
[[questions]]
id = "posterior"
text = "What share of those are ill?"
answer = "both / positive"
mistakes = [{{ answer = "hit" }}]
[[questions]]
id = "missed"
text = "How many are missed?"
answer = "1000 * prior * (1 - hit)"
tolerance = 0.1
[[questions]]
id = "loss"
text = "A miss costs {{cost}}. What is the loss for each person tested?"
answer = "cost * missed / 1000"
tolerance = 0.02
[[questions]]
id = "why"
kind = "text"
text = "Why is a positive result so often wrong when the illness is rare?"
"""
TEMPLATES = {
    "Four variables, 81 variants": SCREENING.format(step=0.2, cost_step=400),
    "Four variables, 6,561 variants": SCREENING.format(step=0.05, cost_step=100),
    "Four variables, 43 million variants": SCREENING.format(step=0.005, cost_step=10),
    **{
        f"`{path.stem}`": path.read_text(encoding="utf-8")
        for path in sorted(ROOT.glob("templates/assignment-*.toml"))
    },
}
CLASSES = {30: 1000, 100: 300, 300: 200, 3000: 40}  # of each size
POOL = 9_000  # students, from whom classes are drawn


def prose(rng, words):
    """Words of a small vocabulary, a few of which are very common."""
    return " ".join(f"w{each}" for each in rng.zipf(1.3, words) % 500)


class Course:
    """Honest students' marked papers for one template, and classes made of them."""

    def __init__(self, text, students, rng):
        self.rng = rng
        generator = Generator(Template.of(tomllib.loads(text) | {"seed": rng.bytes(8).hex()}, "t"))
        asked = [VariantRequest(Student(f"s{at}"), {}, "") for at in range(2 * students)]
        variants = generator.variants(asked)
        self.key = Key("", generator.template, variants[:students])
        self.stock = [prose(rng, 12) for _ in range(40)]
        self.definition, self.quotation = prose(rng, 45), prose(rng, 45)
        others = iter(variants[students:])
        self.entries, self.marks = [], []
        for group, scope, worked in self.key.worked(self.key.variants):
            entries = self._honest(group, scope, [next(others) for _ in group])
            self.entries += entries
            self.marks += self._marked(group, scope, worked, entries)

    def _marked(self, group, scope, worked, entries):
        papers = [Paper(each, v.answers, {}) for each, v in zip(entries, group, strict=True)]
        return Marker(self.key.assignment, scope, worked, papers).marks()

    def _misread(self, variant, other):
        """The answers with one number misread, or two swapped. Misread data are other data."""
        given = self.key.assignment.definitions.given
        one, two = self.rng.choice(given, 2, replace=False)
        values = variant.values
        swap = {one: values[two], two: values[one]}
        is_like = max(swap.values()) < 1 and not self.key.template.data
        change = swap if is_like and self.rng.random() < 0.3 else {one: other.values[one]}
        return replace(variant, values=values | change)

    def _honest(self, group, scope, others):
        """Each question is worked from the student's earlier entries, and then may go wrong."""
        rng, assignment = self.rng, self.key.assignment
        read = [
            self._misread(own, other) if rng.random() < 0.08 else own
            for own, other in zip(group, others, strict=True)
        ]
        ((_, scope, _),) = self.key.worked(read)
        care = rng.choice([0.03, 0.2, 0.7], len(group), p=[0.5, 0.4, 0.1])
        digits = rng.choice([1, 2, 3, 5], len(group), p=[0.03, 0.12, 0.35, 0.5])
        columns = [[None] * len(group) for _ in assignment.questions]
        for at, question in enumerate(assignment.questions):
            answers, *mistakes = assignment.followed(scope, columns)[at]
            for row, value in enumerate(answers):
                if question.is_essay:
                    value = self._essay(question.text)
                elif question.is_numeric:
                    if rng.random() < care[row]:
                        value = self._slip(
                            value, [m[row] for m in mistakes], others[row].answers[at]
                        )
                    value = float(f"{value:.{digits[row]}g}") if np.isfinite(value) else ""
                columns[at][row] = value
            columns[at] = [None if each == "" or each != each else each for each in columns[at]]
        return [
            ["" if each is None else each for each in row] for row in zip(*columns, strict=True)
        ]

    def _slip(self, value, mistakes, plausible):
        """A known mistake, a miscount, a systematic error, a guess, or nothing."""
        rng = self.rng
        near = value + rng.choice([-2, -1, 1, 2]) * (1 if value % 1 == 0 else 0.02 * value)
        guess = rng.choice([0, 0.1, 0.25, 0.5, 0.75, 1, 10, 50, 100])
        ways = [*mistakes, *mistakes, near, near, 1 - value, 2 * value, guess, plausible, np.nan]
        return ways[rng.integers(len(ways))]

    def _essay(self, question):
        rng = self.rng
        parts = [self.stock[at] for at in rng.choice(40, rng.integers(4), replace=False)]
        parts += [question] * (rng.random() < 0.4) + [self.definition] * (rng.random() < 0.3)
        parts += [self.quotation] * (rng.random() < 0.05)
        return ". ".join([*parts, prose(rng, rng.integers(80))])

    def matches(self, seats, marks=None):
        """Those of the class of these students, of whom some may have other marks."""
        variants, marks = [self.key.variants[at] for at in seats], marks or {}
        results = [
            StudentResult(self.key.variants[at], marks=marks.get(at, self.marks[at]))
            for at in seats
        ]
        key = replace(self.key, variants=variants)
        vars(key)["assignment"] = self.key.assignment  # It need not be read again.
        return note_matches(key, results)

    def seats(self, size):
        return self.rng.choice(len(self.marks), size, replace=False).tolist()

    def false_notes(self, size, classes):
        """How many of these honest classes have any note."""
        return sum(bool(self.matches(self.seats(size))) for _ in range(classes))

    def with_copier(self, size):
        """A class whose first student copies, the marks that differ, and the source.

        They copy every number of a classmate who has at most one wrong, and an essay of 80 words
        in which they change one word in 20.
        """
        copier, *rest = seats = self.seats(size)
        source = next(
            at for at in rest if sum(m.verdict != "right" for m in self.marks[at][:-1]) < 2
        )
        words = prose(self.rng, 80).split()
        essay = self.marks[source][-1]._replace(typed=" ".join(words))
        words[10::20] = ["other"] * 4
        entries = [*self.entries[source][:-1], " ".join(words)]
        (marks,) = self._marked(*next(self.key.worked([self.key.variants[copier]])), [entries])
        return seats, {copier: marks, source: [*self.marks[source][:-1], essay]}, source

    def found(self, size, classes):
        """The shares of copiers found by their numbers, and by their essays."""
        essay, found = self.key.questions[-1].id, np.zeros(2)
        for _ in range(classes):
            seats, marks, source = self.with_copier(size)
            pair = f"s{seats[0]}", f"s{source}"
            where = {q for m in self.matches(seats, marks) if m[:2] == pair for q in m.questions}
            found += [bool(where - {essay}), essay in where]
        return found / classes


def report(seed, write):
    rng = np.random.default_rng(seed)
    lines = [
        "| Template | Class | Honest classes noted | Copied numbers found | Copied essays found |",
        "|---|--:|--:|--:|--:|",
    ]
    print(*lines, sep="\n")
    for name, text in TEMPLATES.items():
        course = Course(text, POOL, rng)
        for size, classes in CLASSES.items():
            notes, (numbers, essays) = course.false_notes(size, classes), course.found(size, 25)
            cells = [
                name,
                f"{size:,}",
                f"{notes} of {classes:,}",
                f"{numbers:.0%}",
                f"{essays:.0%}",
            ]
            lines.append(f"| {' | '.join(cells)} |")
            print(lines[-1], flush=True)
    if write:
        before, after = re.split(r"(?m)(?:^\|.*\n)+", PAGE.read_text(encoding="utf-8"))
        PAGE.write_text(before + "\n".join(lines) + "\n" + after, encoding="utf-8")
