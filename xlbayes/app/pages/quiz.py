"""Make a quiz for Moodle."""

from typing import TYPE_CHECKING, Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

import xlbayes
from xlbayes.app import tasks, uploads, words
from xlbayes.app.folder import QUIZZES, free_path, inside, keep, latest_first
from xlbayes.app.pages.home import folder, link
from xlbayes.errors import InputError, option
from xlbayes.progress import Progress

if TYPE_CHECKING:
    from xlbayes.quizzes.quiz import Quiz

pages = Blueprint("quiz", __name__, url_prefix="/quiz")


@pages.get("/")
def index() -> ResponseReturnValue:
    """The form, and the earlier quizzes."""
    return _page(versions="30")


@pages.post("/")
def make() -> ResponseReturnValue:
    """The quiz, and what to do with it in Moodle. The assignment stays for another try."""
    home, versions = folder() / QUIZZES, request.form.get("versions", "").strip()
    dropped = [keep(home, *each).name for each in uploads.sent("assignment")]
    name = dropped[0] if dropped else request.form.get("kept")
    if not name:
        return _page(versions=versions, errors={"assignment": "Choose the assignment."})
    if not versions.isdecimal():
        return _page(versions=versions, kept=name, errors={"versions": "Type a whole number."})
    assignment = inside(home, name)

    def work(progress: Progress) -> "Quiz":
        output = free_path(home, f"{assignment.stem} quiz", ".xml")
        return xlbayes.quiz(assignment, output, versions=int(versions), progress=progress)

    def failed(error: InputError) -> str:
        field = "versions" if option("versions") in str(error) else "assignment"
        return _page(versions=versions, kept=name, errors={field: words.said(error, home)})

    return tasks.run(
        "Making the quiz", work, lambda made: _page(versions=versions, kept=name, made=made), failed
    )


def _page(**shown: Any) -> str:
    made = latest_first((folder() / QUIZZES).rglob("*.xml"))
    earlier = [(path, link(path), None) for path in made]
    return render_template("quiz.html", earlier=earlier, **shown)
