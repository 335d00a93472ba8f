"""What the pages of a class share."""

from flask import Blueprint, abort, redirect, url_for
from flask.typing import ResponseReturnValue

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
def said_in(message: object, class_set: ClassSet) -> str:
    """A message without the set's own folders, which the teacher did not choose."""
    if isinstance(message, OtherSetError):
        message = message.worded("Begin another set")
    text = words.said(words.said(message, class_set.given), class_set.inbox)
    return words.said(text, class_set.path)


@pages.app_template_filter()
def figure(value: object, digits: int = 6) -> object:
    """A number to so many digits, or a large one whole. Anything else stays as it is."""
    if not isinstance(value, float):
        return value
    return f"{value:.{digits if abs(value) < 1e5 else 15}g}"


def opened(name: str) -> ClassSet:
    """The set of this name."""
    path = inside(folder() / CLASSES, name)
    return ClassSet(path) if (path / RECORD).is_file() else abort(404)


def redirect_to(page: str, class_set: ClassSet, **arguments: str) -> ResponseReturnValue:
    """Redirect to one of a set's pages."""
    return redirect(url_for(f"classes.{page}", name=class_set.name, **arguments), 303)  # type: ignore[arg-type]
