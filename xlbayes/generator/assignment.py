"""A template's questions, with their formulas read and checked."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

from xlbayes.errors import InputError, fold, place
from xlbayes.formula.evaluate import column_of
from xlbayes.formula.expr import Expr, parts
from xlbayes.generator.definitions import Definitions
from xlbayes.generator.template import Template
from xlbayes.questions import Question, sheet
from xlbayes.questions.language import Name, Scope, names_in, read
from xlbayes.questions.wording import Shown, Wording, check_plain
from xlbayes.settings import within
from xlbayes.workbook.cell import Value
from xlbayes.workbook.page import Page

#: For each question, its answer and then its mistakes, each with a value for every student.
Followed: TypeAlias = list[list[list[Value]]]


class Asked(NamedTuple):
    """One question's texts and formulas."""

    question: Question
    name: str  # by which later formulas use its answer; "" if they cannot
    text: Wording
    answer: Expr
    mistakes: list[tuple[Expr, Wording]]  # each with its feedback
    solution: Wording
    uses: set[int]  # the earlier questions that its answer rests on, directly or not
    follow_through: float

    @property
    def formulas(self) -> list[Expr]:
        """That of the answer, and then those of the mistakes."""
        return [self.answer, *(formula for formula, _ in self.mistakes)]


class Worked(NamedTuple):
    """One question, worked out: each list has an item for each student."""

    texts: list[str]
    answers: list[Value]
    mistakes: list[tuple[list[Value], list[str]]]  # each one's values and feedback
    solutions: list[str]


class Assignment:
    """What each student is asked, and what they should answer."""

    def __init__(self, template: Template) -> None:
        self.definitions = definitions = Definitions(template)
        self.questions: list[Question] = template.questions
        with self.in_text(None):
            self.instructions = Wording(template.instructions, definitions.names, definitions.given)
        self.asked: list[Asked] = []
        for at, question in enumerate(self.questions):
            self.asked.append(self._read(at, question, template.follow_through))
        definitions.shown = self.shown

    @property
    def pieces(self) -> list[Shown]:
        """Each formula in braces in the instructions and the questions' texts."""
        texts = [self.instructions, *(each.text for each in self.asked)]
        return [piece for text in texts for piece in text.pieces if isinstance(piece, Shown)]

    @property
    def shown(self) -> list[Expr]:
        """The formulas whose values students read."""
        return [piece.formula for piece in self.pieces]

    def used_by(self, questions: Sequence[int]) -> set[str]:
        """The keys of the parts of these questions' formulas, and of the names behind them."""
        definitions = self.definitions
        keys = {part.key for at in questions for f in self.asked[at].formulas for part in parts(f)}
        for name, formula in reversed(definitions.formulas.items()):
            if Name(name).key in keys and name not in definitions.visible:
                keys.update(part.key for part in parts(formula))
        return keys

    def check_braces(self, title: str) -> None:
        """No formula may reach students as it was typed."""
        names = self.definitions.names
        with within("title"), place("title"):
            check_plain(title, names, "the title")
        with self.in_text(None):
            self.instructions.check()
        for at, asked in enumerate(self.asked):
            with self.in_text(at):
                asked.text.check()
            with self._placed(at, "choices"):
                for choice in asked.question.field("").choices:
                    check_plain(choice, names, "a choice")
            for number, (_, feedback) in enumerate(asked.mistakes):
                with self._placed(at, "mistakes", number, "feedback"):
                    feedback.check()
            with self._placed(at, "solution"):
                asked.solution.check()

    def check_shown(self, personal: Collection[str]) -> None:
        """A student must be shown each of their own numbers that an answer depends on."""
        unknown = self.definitions.unknown(personal)
        shown = {formula.key for formula in self.shown}
        for at, asked in enumerate(self.asked):
            for part in parts(asked.answer, lambda part: part.key in shown):
                if isinstance(part, Name) and part.name in unknown:
                    is_column = part.name in self.definitions.columns
                    mend = (
                        "Do not hide it"
                        if is_column
                        else f"Put {{{part.name}}} in a question's text"
                    )
                    with within("questions", at, "answer"):
                        raise InputError(
                            f"The answer to {asked.question.id} uses {part.name}, which differs "
                            f"between students but is shown to none. {mend}."
                        )

    def page(self, title: str) -> Page:
        longest = [each.text.longest for each in self.asked]
        return sheet.page(title, self.questions, longest, self.instructions.longest)

    def worked(self, scope: Scope) -> list[Worked]:
        """Every question for every student. The scope gains the answers."""
        answers = []
        for at, asked in enumerate(self.asked):
            with self._placed(at, "answer"):
                answers.append(scope.each(asked.answer))
                asked.question.check_answers(answers[-1])
            scope.values[asked.name] = column_of(answers[-1])
        return [self._worked(at, scope, each) for at, each in enumerate(answers)]

    def followed(
        self,
        scope: Scope,
        entries: Sequence[Sequence[Value | None]] | None = None,
        working: Callable[[int, Scope], Scope] = lambda _, scope: scope,
    ) -> Followed:
        """The answers and mistakes that follow from each student's own entries.

        `entries` are by question and student. One that is None or not given is worked out as well.
        `working` gives the scope in which the question at a position is worked out.
        """
        own, found = scope.branch(), []
        for at, asked in enumerate(self.asked):
            here = working(at, own)
            found.append([here.each(formula, strict=False) for formula in asked.formulas])
            typed = entries[at] if entries else [None] * scope.students
            pairs = zip(typed, found[-1][0], strict=True)
            used = [answer if entry is None else entry for entry, answer in pairs]
            own.values[asked.name] = column_of(used)
        return found

    def _worked(self, at: int, scope: Scope, answers: list[Value]) -> Worked:
        asked, mistakes = self.asked[at], []
        with self._placed(at, "text"):
            texts = asked.text.each(scope)
        for number, (formula, feedback) in enumerate(asked.mistakes):
            with self._placed(at, "mistakes", number, "answer"):
                asked.question.check_answers(values := scope.each(formula))
            with self._placed(at, "mistakes", number, "feedback"):
                mistakes.append((values, feedback.each(scope)))
        with self._placed(at, "solution"):
            return Worked(texts, answers, mistakes, asked.solution.each(scope))

    def _read(self, at: int, question: Question, follow_through: float) -> Asked:
        given, exact = self.definitions.names, self.definitions.given
        earlier = {each.name: position for position, each in enumerate(self.asked) if each.name}
        can_be_named = (
            question.formula
            and question.id.isidentifier()
            and fold(question.id) not in map(fold, given)
        )
        name = question.id if can_be_named else ""
        before = [*given, *earlier]
        after = [*before, name] if name else before
        with self._placed(at):
            question.check()
        with self._placed(at, "text"):
            text = Wording(question.text, given, exact)
        with self._placed(at, "answer"):
            answer = read(question.as_formula(question.formula, before) or '""', before)
        mistakes = []
        for number, mistake in enumerate(question.mistakes):
            with self._placed(at, "mistakes", number, "answer"):
                formula = read(question.as_formula(mistake.answer, before), before)
            with self._placed(at, "mistakes", number, "feedback"):
                mistakes.append((formula, Wording(mistake.feedback, after, exact)))
        with self._placed(at, "solution"):
            solution = Wording(question.solution, after, exact)
        formulas = [answer, *(formula for formula, _ in mistakes)]
        direct = {earlier[n] for formula in formulas for n in names_in(formula) if n in earlier}
        uses = direct.union(*(self.asked[position].uses for position in direct))
        share = follow_through if question.follow_through is None else question.follow_through
        return Asked(question, name, text, answer, mistakes, solution, uses, share)

    @contextmanager
    def in_text(self, at: int | None) -> Iterator[None]:
        """Say that an error is in a question's text, or with None in the instructions."""
        if at is None:
            with within("instructions"), place("instructions"):
                yield
        else:
            with self._placed(at, "text"):
                yield

    @contextmanager
    def _placed(self, at: int, *keys: str | int) -> Iterator[None]:
        """Say that an error is in this setting of a question."""
        where = f"question {self.questions[at].id}"
        if "mistakes" in keys:
            where += ", a mistake"
        elif "solution" in keys:
            where += ", its solution"
        with within("questions", at, *keys), place(where):
            yield
