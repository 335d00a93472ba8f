"""Make a quiz for Moodle."""

from pathlib import Path
from typing import TYPE_CHECKING

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

import xlbayes
from xlbayes.app import tasks, words
from xlbayes.app.folder import keep, new_folder
from xlbayes.app.pages.home import folder
from xlbayes.errors import InputError
from xlbayes.progress import Progress

if TYPE_CHECKING:
    from xlbayes.quizzes.quiz import Quiz

pages = Blueprint("quiz", __name__, url_prefix="/quiz")

_QUIZZES = "Quizzes"


@pages.get("/")
def index() -> ResponseReturnValue:
    """The form."""
    return render_template("quiz.html")


@pages.post("/")
def make() -> ResponseReturnValue:
    """The quiz, in a folder of its own with the assignment, and what to do with it in Moodle."""
    given, versions = request.files.get("assignment"), request.form.get("versions", type=int)
    if not (given and given.filename) or versions is None:
        raise InputError("Choose the assignment, and type a whole number of versions.")
    home = new_folder(folder() / _QUIZZES, Path(given.filename).stem)
    assignment = keep(home, given.filename, given.stream)

    def work(progress: Progress) -> "Quiz":
        output = home / f"{assignment.stem} quiz.xml"
        return xlbayes.quiz(assignment, output, versions=versions, progress=progress)

    return tasks.run(
        "Making the quiz",
        work,
        lambda made: render_template("quiz.html", versions=versions, made=made),
        lambda error: render_template(
            "quiz.html", versions=versions, problem=words.said(error, home)
        ),
    )
