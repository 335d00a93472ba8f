"""A lesson as someone is setting it up in a form: what they typed, its faults, and its preview."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from xlbayes import numerals
from xlbayes.catalog import Domain
from xlbayes.charts.images import Figure
from xlbayes.errors import InputError, listing
from xlbayes.generator import build
from xlbayes.generator.scenarios import scenarios
from xlbayes.generator.template import Template
from xlbayes.lessons import LESSONS
from xlbayes.lessons.lesson import START, Lesson
from xlbayes.lessons.preview import Preview, Section, grid
from xlbayes.workbook.cell import Field, Value
from xlbayes.workbook.page import Page

TITLE, SHEETS = "title", "sheets"  # the names of their faults


class Fault(NamedTuple):
    """What is wrong with a box, in words that can stand beside it."""

    message: str
    #: If it is a question, each answer in words, with the text that gives it.
    answers: Mapping[str, str] = {}


class Box(NamedTuple):
    """An input as a form shows it."""

    field: Field
    label: str
    text: str


class View(NamedTuple):
    """One sheet. While an input of it has a fault, it has no figures and no sections."""

    name: str
    lead: str
    is_live: bool
    is_game: bool
    boxes: list[Box]
    columns: list[str]
    rows: list[list[Box]]  # of its table of inputs
    faults: dict[str, Fault]  # by the input's name, or by the sheet's if no one input is at fault
    figures: list[Figure]
    sections: list[Section]


@dataclass(frozen=True)
class Draft:
    """An input that was `typed` holds on every sheet. Any other keeps each sheet's own value."""

    template: Template
    title: str
    sheets: Sequence[str]
    sliders: bool
    typed: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, scenario: str) -> "Draft":
        """One of the `scenarios`, unchanged."""
        template = scenarios()[scenario]
        lesson = LESSONS[template.lesson]
        sheets = template.sheets or lesson.sheet_names
        return cls(template, template.title or lesson.title, sheets, template.sliders)

    @property
    def lesson(self) -> Lesson:
        return LESSONS[self.template.lesson]

    def filled_in(self, sheet: str, boxes: Mapping[str, str], changed: Collection[str]) -> "Draft":
        """With the boxes that were `changed` before, and those that differ from this sheet's."""
        own = {name: self._default_text(each) for name, each in self._page(sheet).inputs.items()}
        typed = {n: text for n, text in boxes.items() if n in changed or text != own.get(n, text)}
        return replace(self, typed=typed)

    @cached_property
    def faults(self) -> dict[str, dict[str, Fault]]:
        """What stands in the way of the workbook, by sheet. Those of no sheet are under ""."""
        found: dict[str, dict[str, Fault]] = {"": {}}
        if not self.title.strip():
            found[""][TITLE] = Fault("Give the lesson a title.")
        if not self.sheets:
            found[""][SHEETS] = Fault("Tick at least one sheet.")
        if self.typed:
            found |= {sheet: self._read(sheet)[1] for sheet in self.sheets}
        return {sheet: each for sheet, each in found.items() if each}

    def view(self, sheet: str) -> View:
        """Only this sheet is worked out and drawn."""
        page, (values, faults) = self._page(sheet), self._read(sheet)
        preview = Preview(page, values)

        def box(each: Field, label: str) -> Box:
            return Box(each, label, self._text(each))

        return View(
            sheet,
            preview.lead,
            preview.is_live,
            preview.is_game,
            [box(page.inputs[name], label) for name, label in preview.labels.items()],
            preview.columns,
            [[box(each, each.label) for each in row] for row in _grid(page)],
            faults,
            [] if faults else list(preview.figures()),
            [] if faults else preview.sections,
        )

    def cover(self) -> Figure | None:
        """The first chart of the lesson."""
        sheet = self.lesson.sheets[0].name
        return next(Preview(self._page(sheet), self._read(sheet)[0]).figures(), None)

    def workbook(self) -> bytes:
        """The file, which is refused while there are `faults`."""
        for sheet, faults in self.faults.items():
            raise InputError(f"{sheet or 'The lesson'}: {next(iter(faults.values())).message}")
        inputs = {n: value for sheet in self.sheets for n, value in self._read(sheet)[0].items()}
        chosen = self.template.changed(
            title=self.title.strip(), sheets=list(self.sheets), sliders=self.sliders, inputs=inputs
        )
        return build.workbook(chosen)

    def _page(self, sheet: str) -> Page:
        if sheet == START:
            return self.lesson.start(self.title, self.sheets, sliders=self.sliders)
        return self.lesson.book("", [sheet], "native").pages[0]

    def _default_text(self, each: Field) -> str:
        value = self.template.inputs.get(each.name, each.default)
        return value if isinstance(value, str) else numerals.beyond_doubt(value)

    def _text(self, each: Field) -> str:
        return self.typed.get(each.name, self._default_text(each))

    def _read(self, sheet: str) -> tuple[dict[str, Value], dict[str, Fault]]:
        """The values that are set on a sheet, and its faults."""
        page = self._page(sheet)
        read = {
            name: _value(each, self._text(each).strip())
            for name, each in page.inputs.items()
            if name in self.typed or name in self.template.inputs
        }
        values = {name: each for name, each in read.items() if not isinstance(each, Fault)}
        faults = {name: each for name, each in read.items() if isinstance(each, Fault)}
        faults |= self._gaps(_grid(page))
        if not faults and (alert := Preview(page, values).alert):
            faults[sheet] = Fault(alert)
        return values, faults

    def _gaps(self, rows: list[list[Field]]) -> Iterator[tuple[str, Fault]]:
        """A table needs a row, and a row that is begun needs all its numbers."""
        begun = [row for row in rows if any(self._text(each).strip() for each in row)]
        if rows and not begun:
            yield rows[0][0].name, Fault("Fill in at least one row, or untick this sheet.")
        for each in (each for row in begun for each in row):
            if each.domain and not self._text(each).strip():
                yield each.name, Fault(f"Type {each.allowed}, or empty the whole row.")


def _grid(page: Page) -> list[list[Field]]:
    return [[page.inputs[str(cell.name)] for cell in row] for row in grid(page)]


def _value(each: Field, text: str) -> Value | Fault:
    if not text:
        wanted = each.allowed if each.domain else "a name"
        return "" if each.optional else Fault(f"This is empty. Type {wanted}.")
    if each.choices and text not in each.choices:
        return Fault(f"Choose one of {listing(each.choices)}.")
    return _number(text, each.domain) if each.domain else text


def _number(text: str, domain: Domain) -> float | Fault:
    """1.645 may be a decimal or over a thousand. That is asked unless the domain settles it."""
    meant = numerals.readings(text)
    if max(-domain.low, domain.high) < 1000:
        meant = meant[:1]
    elif domain.whole:
        meant = [each for each in meant if each.is_integer()]
    if len(meant) > 1 and any(map(domain.holds, meant)):
        answers = {
            f"{each:,.15g}".replace(",", " ").replace("-", "−"): numerals.beyond_doubt(each)
            for each in reversed(meant)
        }
        return Fault(f"{text} can be read in two ways. Which do you mean?", answers)
    if meant and domain.holds(meant[0]):
        return meant[0]
    is_percentage = meant and domain.high <= 1 < meant[0] <= 100 and "%" not in text
    return Fault(
        f"Type {domain}." + (f" For {text} in 100, type {text}%." if is_percentage else "")
    )
