"""An assignment as one workbook, or the reason that it cannot be one."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xlbayes.chunks import chunks
from xlbayes.errors import InputError, brief, fold, option
from xlbayes.formula.expr import IF, Apply, Expr, Num, Op, lift
from xlbayes.formula.sheet import first_of
from xlbayes.generator import data
from xlbayes.generator.one_file import text
from xlbayes.generator.one_file.leaks import check_answers
from xlbayes.generator.one_file.limits import within_limits
from xlbayes.generator.one_file.randomness import MAX_ID, SheetRandomness, is_typable, plain_id
from xlbayes.generator.one_file.shown import DATA_CHECK
from xlbayes.generator.one_file.workings import Recalculated, WorkingsSheet, data_check
from xlbayes.generator.student import Student
from xlbayes.generator.template import Template
from xlbayes.generator.variants import Generator, Variant, VariantRequest, fingerprint_of
from xlbayes.questions import sheet
from xlbayes.questions.language import ROW, Name, names_in
from xlbayes.questions.wording import Wording
from xlbayes.settings import within
from xlbayes.workbook import style
from xlbayes.workbook.cell import Cell, Field, Value, Whole

_WAITING = "This appears when you have typed your student ID."


class OneFile(Generator):
    """Its variants are for the key. The workbook that is handed out is that of `blank`."""

    randomness: SheetRandomness

    def __init__(self, template: Template) -> None:
        super().__init__(template, SheetRandomness(template.seed))
        #: The cells of the texts that have formulas, by their fields' names.
        self._texts: dict[str, Cell] = {}
        #: Cells whose values students are not meant to read, each with its name.
        self._unshown: list[tuple[str, Cell]] = []
        with self.template.placed():
            self._check_settings()
            self._lay_out()
            check_answers(self.assignment, self.randomness, self._drawn, self._unshown)

    @property
    def blank(self) -> Variant:
        """The variant with no id typed. Its fingerprint is the set's, and can never change."""
        template, needed = self.template, self._needed
        asked = sorted((q.id, q.text, *q.field("").choices) for q in template.questions)
        inputs = {name: each.value(0) for name, each in self.draws.items() if name in self.inputs}
        variables = {name: rule for name, rule in template.variables.items() if name in needed}
        table = [template.data.rows, template.data.columns] if template.data else []
        recipe = [
            self.randomness.salts(4, "set"),
            asked,
            template.instructions,
            inputs,
            variables,
            table,
        ]
        digest = hashlib.sha256(json.dumps(recipe, sort_keys=True, default=float).encode())
        return Variant(Student(""), inputs, fingerprint_of("Y", digest.digest()), ())

    def variants(self, requests: Sequence[VariantRequest]) -> list[Variant]:
        """Each is checked against what the formulas show for that id."""
        _check_ids(requests)
        fingerprint, step = self.blank.fingerprint, self.assignment.definitions.at_once
        variants = super().variants([each._replace(settings={}) for each in requests])
        for group in chunks(variants, step):
            self._check_texts(group)
        return [replace(each, fingerprint=fingerprint) for each in variants]

    @property
    def _needed(self) -> set[str]:
        """The names on which anything that is shown depends. No others are in the file."""
        definitions = self.assignment.definitions
        needed = {*definitions.visible, *(n for f in self.assignment.shown for n in names_in(f))}
        for name, formula in reversed(definitions.formulas.items()):
            if name in needed:
                needed.update(names_in(formula))
        return needed

    def _check_settings(self) -> None:
        definitions = self.assignment.definitions
        if not self.template.questions:
            raise InputError(f"It has no questions, which {option('one_file', True)} needs.")
        for name in (n for n, each in self.draws.items() if n in self.inputs and each.count > 1):
            with within("inputs", name):
                raise InputError(
                    f"The input {name} is drawn, but one file opens the same for everyone. "
                    "Give it one value, or make it a variable and show it in a question."
                )
        for name in self._needed.intersection(definitions.columns).difference(definitions.visible):
            with within("data", "hide"):
                raise InputError(
                    f"The column {name} is hidden, but one file would need its formula to make "
                    "the data. Show the column, or give each student a file."
                )

    def _lay_out(self) -> None:
        pages = {page.name: page for page in self.book.pages}
        own = (page for name, page in pages.items() if name in (sheet.SHEET, data.SHEET))
        cells = {
            cell.content.name: cell
            for page in own
            for cell in page.cells
            if isinstance(cell.content, Field)
        }
        typed, notice = cells[sheet.STUDENT_ID], cells[sheet.STUDENT_NAME]
        typed.name, typed.span = "student_id", (1, 1)
        typed.style = replace(style.INPUT, align="left", number="@")
        asking = pages[sheet.SHEET]  # The notice takes the row of the student's name.
        asking.cells = [cell for cell in asking.cells if cell.row != notice.row or cell is notice]
        self._workings = workings = WorkingsSheet(self.randomness, typed)
        self.book.pages.append(workings.page)
        columns = {n: cells[data.field(n)] for n in self.assignment.definitions.visible}
        self._define(columns, pages[data.SHEET].cells[0] if columns else None)

        if self.template.instructions:
            with self.assignment.in_text(None):
                self._put_text(sheet.INSTRUCTIONS, cells, self.assignment.instructions)
        for at, asked in enumerate(self.assignment.asked):
            with self.assignment.in_text(at):
                self._put_text(sheet.text_field(asked.question), cells, asked.text)
        ready = "Check your ID before you start: your numbers depend on it."
        if columns:
            ready = text.joined([DATA_CHECK, data_check(list(map(Whole, columns.values())))])
        notice.style = replace(style.LABEL, colour=style.GREY)
        says = first_of(
            (workings.is_ready, ready),
            (workings.size == 0, "Type your student ID in the yellow cell above."),
            otherwise=f"An ID has at most {MAX_ID} letters a to z, digits and plain signs.",
        )
        with within("data", "columns"):
            _put_formula(notice, says)

    def _define(self, columns: dict[str, Cell], header: Cell | None) -> None:
        """Give a formula to each variable and data column that the file needs."""
        definitions, workings, needed = self.assignment.definitions, self._workings, self._needed
        row = lift(1) if header is None else _row_under(header, definitions.rows)
        workings.names[ROW] = row
        shown = {formula.key for formula in self.assignment.shown}
        for name in (n for n in (*definitions.given, *definitions.formulas) if n in needed):
            with definitions.placed(name):
                if name in columns:
                    formula = workings.translated(definitions.formulas[name], row)
                    workings.names[name] = _put_formula(
                        columns[name], IF(workings.is_ready, formula, "")
                    )
                    continue
                if name in definitions.given:
                    rule = self.template.variables[name]
                    in_steps = isinstance(rule, dict) and "step" in map(fold, rule)
                    formula = workings.drawn(name, self.draws[name], in_steps)
                else:
                    formula = workings.translated(definitions.formulas[name])
                workings.names[name] = cell = workings.hold(name, formula)
                if name not in definitions.given or Name(name).key not in shown:
                    self._unshown.append((name, cell))

    def _put_text(self, field: str, cells: dict[str, Cell], wording: Wording) -> None:
        """Make a text's cell show the numbers of whoever typed their id."""
        workings = self._workings
        pieces: list[Num] = []
        for piece in wording.pieces:
            if isinstance(piece, str):
                pieces.append(piece)
                continue
            value = workings.translated(piece.formula)
            if not isinstance(value, Cell):
                value = workings.hold(f"For {field}", value)
                self._unshown.append((f"a number in {field}", value))
            if not piece.format:
                self._unshown = [each for each in self._unshown if each[1] is not value]
            written = text.written(value, piece.format, 12 if piece.is_exact else 6)
            pieces.append(workings.hold(f"Shown in {field}", written))
        if wording.formulas:
            formula = IF(workings.is_ready, text.joined(pieces), _WAITING)
            self._texts[field] = _put_formula(cells[field], formula)
        else:
            cells[field].content = Field(field, "".join(pieces))

    def _drawn(self, student: str) -> dict[str, Value]:
        return self._values(VariantRequest(Student(student), {}, ""))

    def _check_texts(self, variants: Sequence[Variant]) -> None:
        values = Recalculated([{sheet.STUDENT_ID: each.student.id} for each in variants])
        for field, cell in self._texts.items():
            for variant, found in zip(variants, values(cell).flat, strict=True):
                if not text.reads_as(str(found), wanted := str(variant.content[field])):
                    with self.template.placed():
                        raise InputError(
                            f"For {variant.student.id}, plain formulas cannot show {field} as "
                            f"{brief(wanted)}. Give its numbers a format, such as {{x:0.00}}."
                        )


def _row_under(header: Cell, rows: int) -> Num:
    """Counted from the header, so that a row inserted above it changes nothing."""
    own = Apply(Op("ROW", lambda: np.arange(2.0, rows + 2)[None]), [])
    return own - Op("ROW", lambda _: np.ones((1, 1)), takes_text=True)(header)


def _put_formula(cell: Cell, formula: Expr) -> Cell:
    """Put a formula in place of a field."""
    cell.content, cell.is_stored, cell.accepts = within_limits(formula), False, None
    return cell


def _check_ids(requests: Sequence[VariantRequest]) -> None:
    seen: dict[str, str] = {}
    for student, _, where in requests:
        if not is_typable(student.id):
            raise InputError(
                f"{where}: one file needs ids of at most {MAX_ID} letters a to z, digits and "
                "plain signs, since spreadsheets disagree about other characters. "
                f"Name another column with {option('id')}."
            )
        if (twin := seen.setdefault(plain_id(student.id), student.id)) != student.id:
            raise InputError(
                f"{where}: one file cannot tell this id from {twin}, since it ignores leading "
                "zeros. Change one."
            )
