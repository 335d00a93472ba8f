"""The lessons, and the scenarios and assignments that ship with them."""

from functools import cache
from pathlib import Path

from xlbayes.generator.template import Template
from xlbayes.lessons import LESSONS

_PACKAGE = Path(__file__).parent.parent
#: A wheel has the templates inside the package, and a checkout beside it.
_PLACES = _PACKAGE / "templates", _PACKAGE.parent / "templates"


@cache
def _shipped() -> dict[str, Template]:
    paths = sorted(next(filter(Path.is_dir, _PLACES)).glob("*.toml"))
    return {path.stem: Template.load(path) for path in paths}


def assignments() -> dict[str, Template]:
    """The shipped templates that ask questions, by name."""
    return {name: each for name, each in _shipped().items() if each.questions}


@cache
def scenarios() -> dict[str, Template]:
    """Each lesson's own template, and then those that set its inputs, by name."""
    own = {name: Template.load(name) for name in LESSONS}
    return own | {
        name: each for name, each in _shipped().items() if each.inputs and not each.questions
    }
