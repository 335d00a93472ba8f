"""Bayesian updating, signal detection and learning from experience.

The jobs are `build`, `template`, `batch`, `quiz`, `grade`, `pool` and those in `analyze`. The
cell function `SDT_HIT` is `sdt_hit` here, and so on for all of them.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from xlbayes.errors import AmbiguityError as AmbiguityError
from xlbayes.errors import InputError as InputError

__version__ = "0.4.0"

if TYPE_CHECKING:
    from xlbayes import analyze as analyze
    from xlbayes.classroom.handout.batch import Batch as Batch
    from xlbayes.classroom.handout.batch import batch as batch
    from xlbayes.classroom.marking.grades import Grades as Grades
    from xlbayes.classroom.marking.grades import grade as grade
    from xlbayes.classroom.marking.results import Status as Status
    from xlbayes.generator.build import build as build
    from xlbayes.generator.starter import template as template
    from xlbayes.generator.template import Template as Template
    from xlbayes.pooling.pool import pool as pool
    from xlbayes.pooling.result import Pool as Pool
    from xlbayes.quizzes.quiz import Quiz as Quiz
    from xlbayes.quizzes.quiz import quiz as quiz
    from xlbayes.signatures import *  # noqa: F403
else:
    # Everything loads on first use, so that the command line starts without numpy, and the
    # functions work where only numpy and scipy exist.
    _JOBS = {
        "build": "generator.build",
        "template": "generator.starter",
        "Template": "generator.template",
        "batch": "classroom.handout.batch",
        "Batch": "classroom.handout.batch",
        "quiz": "quizzes.quiz",
        "Quiz": "quizzes.quiz",
        "grade": "classroom.marking.grades",
        "Grades": "classroom.marking.grades",
        "pool": "pooling.pool",
        "Pool": "pooling.result",
        "Status": "classroom.marking.results",
    }

    def __getattr__(name: str) -> object:
        if name == "analyze":
            return import_module("xlbayes.analyze")
        if name in _JOBS:
            return getattr(import_module(f"xlbayes.{_JOBS[name]}"), name)
        if not find_spec(f"xlbayes.{name}"):  # `from xlbayes import files` asks here first
            engine = import_module("xlbayes.engine")
            functions = {key: getattr(engine, key) for key in map(str.lower, engine.CATALOGUE)}
            globals().update(functions, __all__=["AmbiguityError", "InputError", *functions])
        if name not in globals():
            raise AttributeError(f"module 'xlbayes' has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), *_JOBS, "analyze"]
