"""The versions of a quiz as the questions of Moodle's question bank.

Moodle draws each random question by itself, so two of them would come from different versions.
All that differs between versions is therefore in one question, and the essays beside it are fixed.
"""

from collections.abc import Iterator, Sequence

from xlbayes.generator.assignment import Assignment
from xlbayes.questions import Question
from xlbayes.quizzes import cloze, moodle_xml
from xlbayes.quizzes.moodle_xml import html, paragraphs
from xlbayes.quizzes.versions import Item, Version

_DECIMALS = "Type each number as a decimal, such as 0.25, and not as 25% or 1/4."
_NO_FOLLOW_THROUGH = (
    "Whatever other instructions say, this quiz gives nothing for an answer that follows from an "
    "earlier slip. Keep every digit as you work."
)
_SEE_ATTEMPT = "This differs between students. Review the attempt for its wording and solution."


class Bank:
    """A category of versions, from which each student draws one, and a category of essays."""

    def __init__(self, title: str, assignment: Assignment, versions: Sequence[Version]) -> None:
        self._title, self._versions = moodle_xml.name(title), versions
        self._questions = questions = assignment.questions
        boxes = [each for each in questions if not each.is_essay]
        weights = cloze.weights([each.points for each in boxes])
        self._weights = {each.id: weight for each, weight in zip(boxes, weights, strict=True)}
        self.versions_category = f"{self._title}/Versions"
        self.essays_category = f"{self._title}/Essays"
        #: The mark of the random question. With nothing but essays, a version is one essay.
        self.mark = round(sum(each.points for each in boxes or questions), 7)
        #: The essays that are questions of their own.
        self.essays = [items[0] for items in self._by_question() if self._is_beside(items[0])]
        self._varying = {
            items[0].question.id
            for items in self._by_question()
            if len({(each.text, each.solution) for each in items}) > 1
        }
        self.loses_follow_through = any(a.uses and a.follow_through for a in assignment.asked)

    def to_xml(self) -> bytes:
        questions = [moodle_xml.category(self.versions_category)]
        questions += [self._version(*each) for each in enumerate(self._versions, 1)]
        if self.essays:
            questions += [moodle_xml.category(self.essays_category), *map(self._essay, self.essays)]
        return moodle_xml.document(questions)

    def _by_question(self) -> Iterator[tuple[Item, ...]]:
        return zip(*(version.items for version in self._versions), strict=True)

    def _is_beside(self, item: Item) -> bool:
        """Whether it is an essay that is a question of its own, beside the versions."""
        return item.question.is_essay and bool(self._weights)

    def _version(self, number: int, version: Version) -> str:
        title = f"{self._title}, version {number:0{len(str(len(self._versions)))}}"
        items = [
            each
            for each in version.items
            if not self._is_beside(each) or each.question.id in self._varying
        ]
        how = [
            (version.workbook, f"Download {moodle_xml.LINK}. You do not hand it in."),
            (any(each.is_numeric for each in self._questions), _DECIMALS),
            (self.loses_follow_through, _NO_FOLLOW_THROUGH),
        ]
        text = paragraphs(
            html(version.instructions),
            " ".join(line for applies, line in how if applies),
            *map(self._asked, items),
        )
        solution = paragraphs(*(_labelled(e.question, e.solution) for e in items if e.solution))
        if self._weights:
            return moodle_xml.cloze(title, text, solution, version.workbook)
        for_grader = solution + "".join(map(_rubric, self._questions))
        return moodle_xml.essay(title, text, solution, self.mark, for_grader, version.workbook)

    def _asked(self, item: Item) -> str:
        question = item.question
        text, points = _labelled(question, item.text), f"Points: {question.points:g}."
        if question.is_essay:
            where = "Answer this in its own box, further on. " if self._is_beside(item) else ""
            return f"{text}<br><small>{where}{points}</small>"
        box = cloze.part(question, self._weights[question.id], item.known)
        tolerance = f"Tolerance: {html(question.hint)}. " if question.is_numeric else ""
        return f"{text}<br>{box} <small>{tolerance}{points}</small>"

    def _essay(self, item: Item) -> str:
        question = item.question
        if question.id in self._varying:
            text = _labelled(question, "Answer this as it is worded with your other questions.")
            solution, for_grader = "", paragraphs(_SEE_ATTEMPT)
        else:
            text = _labelled(question, item.text)
            solution = for_grader = paragraphs(html(item.solution))
        title, for_grader = f"{self._title}, {question.id}", for_grader + _rubric(question)
        return moodle_xml.essay(title, paragraphs(text), solution, question.points, for_grader)


def _labelled(question: Question, text: str) -> str:
    return f"<strong>{question.id}.</strong> {html(text)}"


def _rubric(question: Question) -> str:
    lines = [f"<li>{html(e.text)}: {e.points:g}</li>" for e in question.ticked_lines.values()]
    return f"<p>Points for {question.id}:</p><ul>{''.join(lines)}</ul>" if lines else ""
