"""What the pages of a class share."""

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import FileStorage

from xlbayes.app import words
from xlbayes.app.folder import CLASSES, inside
from xlbayes.app.pages.classes.sets import RECORD, ClassSet
from xlbayes.app.pages.home import folder
from xlbayes.errors import SPELLING, OtherSetError, Setting

pages = Blueprint("classes", __name__, url_prefix="/classes")

_CONTROLS = {
    "id": "“Column of ids”",
    "column": "“Grade column”",
    "into": "“The platform's export”",
    "encoding": "“Encoding”",
    "moodle": "“A file each, through Moodle”",
    "one_file": "“One file for the class”",
    "force": "a tick at “Replace what was handed out”",
    "unscaled": "a tick at “Points, not scaled”",
    "replace_grades": "a tick at “Replace grades already there”",
}


def _spelled(name: str, value: Setting) -> str:
    if name == "maximum":
        return f"{value} under “Out of”" if value else "“Out of”"
    return _CONTROLS.get(name) or words.spelled(name, value)


@pages.before_request
def _name_the_controls() -> None:
    SPELLING.set(_spelled)


@pages.app_template_filter()
def within(message: object, group: ClassSet) -> str:
    """A message as it reads in a set, whose folders the teacher does not choose."""
    if isinstance(message, OtherSetError):
        message = message.worded("Begin another set")
    text = words.said(words.said(message, group.given), group.inbox)
    return words.said(text, group.path)


@pages.app_template_filter()
def figure(value: object) -> object:
    """A number to six digits, and anything else as it is."""
    return f"{value:.6g}" if isinstance(value, float) and abs(value) < 1e5 else value


def opened(name: str) -> ClassSet:
    """The set of this name."""
    path = inside(folder() / CLASSES, name)
    return ClassSet(path) if (path / RECORD).is_file() else abort(404)


def dropped(control: str) -> list[FileStorage]:
    """The files that were chosen there."""
    return [each for each in request.files.getlist(control) if each.filename]


def go(page: str, group: ClassSet, **arguments: str) -> ResponseReturnValue:
    """On to one of a set's pages."""
    return redirect(url_for(f"classes.{page}", name=group.name, **arguments), 303)  # type: ignore[arg-type]
