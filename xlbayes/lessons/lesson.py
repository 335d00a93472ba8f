"""What a lesson is made of, and how it becomes a book."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from xlbayes.catalog import Domain
from xlbayes.formula.pseudorandom import SEEDS
from xlbayes.lessons.problems import answers_page, problems_page
from xlbayes.questions import Question
from xlbayes.workbook import style
from xlbayes.workbook.cell import Field
from xlbayes.workbook.dashboard import Dashboard
from xlbayes.workbook.missing import warn_if_missing
from xlbayes.workbook.page import Book, Formulas, Page

START, PROBLEMS, ANSWERS = "Start", "Problems", "Answers"

_NEEDS = {
    "native": "Every result is an ordinary formula: select a cell to see how it is worked out.",
    "lambda": "The functions are stored in this workbook, and need Excel 365 or 2024. Use them in "
    "any cell; copy a sheet into another workbook, and they go with it.",
    "addin": "The results call the xlbayes functions, which must be installed for them to work.",
}

_SLIDERS = (
    "Drag the slider beside a yellow cell, or type an exact value. Typing turns that slider off, "
    "and a line under the title says how to turn it on again. Sliders need Excel on a desktop, "
    "with editing enabled, or LibreOffice."
)

#: The input of every sheet that has luck in it.
SEED = Field("seed", 1, "The seed (for new luck)", Domain(0, SEEDS, whole=True), slider=(1, 100, 1))


@dataclass(frozen=True)
class Sheet:
    """One sheet of a lesson."""

    name: str
    about: str  # on the Start sheet
    make: Callable[[Formulas], Page]  # a new page, which the caller may change
    _pages: dict[tuple[Formulas, bool], Page] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def page(self, formulas: Formulas = "native", *, sliders: bool = False) -> Page:
        """The page that every book shares, since a layout never depends on the inputs."""
        if (formulas, sliders) not in self._pages:
            warn_if_missing(page := self.make(formulas), formulas)
            if sliders:
                page.add_sliders()
            self._pages[formulas, sliders] = page
        return self._pages[formulas, sliders]


def sheet(
    name: str, about: str, lead: str, equation: str = ""
) -> Callable[[Callable[[Dashboard], None]], Sheet]:
    """Declare a live sheet. `lead` stands under its title and says what to try, and its main
    `equation`, in ordinary notation, beside the title."""

    def declare(draw: Callable[[Dashboard], None]) -> Sheet:
        def make(_: Formulas) -> Page:
            draw(board := Dashboard(name, lead, equation))
            return board

        return Sheet(name, about, make)

    return declare


@dataclass(frozen=True)
class Lesson:
    """A subject's sheets and exercises."""

    name: str
    title: str
    intro: str
    source: str
    sheets: Sequence[Sheet]
    exercises: Sequence[Question] = ()

    @property
    def sheet_names(self) -> list[str]:
        return [START, *(each.name for each in self._after_start)]

    @cached_property
    def _after_start(self) -> list[Sheet]:
        exercises = self.exercises
        closing = [
            Sheet(
                PROBLEMS,
                "Exercises. The numeric ones check your answer.",
                lambda _: problems_page(exercises),
            ),
            Sheet(ANSWERS, "Worked answers to the exercises.", lambda _: answers_page(exercises)),
        ]
        return [*self.sheets, *(closing if exercises else [])]

    def book(
        self,
        title: str,
        names: Sequence[str],
        formulas: Formulas,
        *extra: Sheet,
        sliders: bool = False,
    ) -> Book:
        """The named sheets, in the order given."""
        known = self._known(extra)
        pages = [
            self.start(title, names, formulas, *extra, sliders=sliders)
            if name == START
            else known[name].page(formulas, sliders=sliders)
            for name in names
        ]
        return Book(title, pages, formulas)

    def _known(self, extra: Sequence[Sheet]) -> dict[str, Sheet]:
        return {each.name: each for each in (*self._after_start, *extra)}

    def start(
        self,
        title: str,
        names: Sequence[str],
        formulas: Formulas = "native",
        *extra: Sheet,
        sliders: bool = False,
    ) -> Page:
        """The Start sheet of a book of the named sheets."""
        known = self._known(extra)
        page = Page(START, title, [190, 720])
        page.paragraph(self.intro)
        page.paragraph("Sheets", style.HEADING)
        for each in (known[name] for name in names if name != START):
            page.line((each.name, style.LINK), (each.about, style.PROSE))[0].link = each.name
        page.paragraph("How to use it", style.HEADING)
        page.paragraph(
            "Type in the yellow cells, and the results and charts follow. Each sheet has its own "
            f"inputs, and any workings are to the right of its charts. {_NEEDS[formulas]}"
        )
        if sliders:
            page.paragraph(_SLIDERS)
        page.paragraph(self.source, style.NOTE)
        return page


def inputs_of(book: Book) -> dict[str, list[Field]]:
    """Each input's name, with its field on every sheet that has it."""
    found: dict[str, list[Field]] = {}
    for page in book.pages:
        for name, each in page.inputs.items():
            found.setdefault(name, []).append(each)
    return found
