"""Make a lesson. All that was chosen is in the page's address."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from flask import Blueprint, Response, abort, render_template, request
from flask.typing import ResponseReturnValue

from xlbayes.app import tasks
from xlbayes.app.folder import LESSONS, keep, latest_first, tidy_name
from xlbayes.app.pages.home import folder
from xlbayes.progress import Progress

if TYPE_CHECKING:
    from xlbayes.generator.draft import Draft

pages = Blueprint("lesson", __name__, url_prefix="/lesson")

_INPUT = "input."  # begins the name of an input's box


@pages.get("/")
def choose() -> ResponseReturnValue:
    """The lessons, each with its scenarios, and the workbooks that were made."""
    from xlbayes import lessons
    from xlbayes.generator.scenarios import scenarios
    from xlbayes.workbook.titles import title_of

    books = filter(Path.is_file, (folder() / LESSONS).glob("[!~.]*.xlsx"))
    titles = {path: title_of(path) for path in latest_first(books)}
    uses = Counter(titles.values())

    def listed(path: Path, title: str) -> str:
        """The title, unless the file was renamed. Older files are named after their scenario."""
        stem = re.sub(r" \(\d+\)$", "", path.stem)
        if not title or stem not in (tidy_name(title), *scenarios()):
            return path.stem
        return title + path.stem.removeprefix(stem) if uses[title] > 1 else title

    made = {path: listed(path, title) for path, title in titles.items()}
    return render_template(
        "lesson_choose.html", lessons=lessons.LESSONS, scenarios=scenarios(), made=made
    )


@pages.get("/<name>/cover.svg")
def cover(name: str) -> ResponseReturnValue:
    """The picture by which a lesson is chosen."""
    return Response(_cover(name), mimetype="image/svg+xml")


@pages.get("/<name>")
def make(name: str) -> ResponseReturnValue:
    """One sheet's inputs, beside its charts and results."""
    draft = _chosen(name)
    view = draft.view(_sheet(draft, "view"))
    errors = {key: fault.message for key, fault in (draft.faults.get("", {}) | view.faults).items()}
    return render_template("lesson.html", name=name, draft=draft, view=view, errors=errors)


@pages.post("/<name>")
def download(name: str) -> ResponseReturnValue:
    """Make and keep the workbook for what the boxes hold, and answer with the line that says so."""
    draft, home = _chosen(name), folder()

    def work(_: Progress) -> Path:
        return keep(home / LESSONS, f"{tidy_name(draft.title)}.xlsx", draft.workbook())

    def line(**outcome: object) -> str:
        return render_template("lesson_status.html", draft=draft, **outcome)

    if draft.faults:
        return line()
    return tasks.run("Making the workbook", work, lambda p: line(made=p), lambda e: line(problem=e))


@cache
def _cover(name: str) -> str:
    return (_scenario(name).cover() or abort(404)).svg


def _scenario(name: str) -> "Draft":
    from xlbayes.generator.draft import Draft
    from xlbayes.generator.scenarios import scenarios

    return Draft.of(name) if name in scenarios() else abort(404)


def _chosen(name: str) -> "Draft":
    draft, sent = _scenario(name), request.values
    if "title" not in sent:
        return draft
    sheets = [each for each in draft.lesson.sheet_names if each in sent.getlist("sheets")]
    draft = replace(draft, title=sent["title"], sheets=sheets, sliders="sliders" in sent)
    boxes = {key.removeprefix(_INPUT): sent[key] for key in sent if key.startswith(_INPUT)}
    return draft.filled_in(_sheet(draft, "from"), boxes, sent.getlist("changed"))


def _sheet(draft: "Draft", key: str) -> str:
    named = request.values.get(key, "")
    return named if named in draft.lesson.sheet_names else draft.lesson.sheets[0].name
