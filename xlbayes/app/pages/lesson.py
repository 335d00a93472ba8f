"""Make a lesson."""

from pathlib import Path

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from xlbayes.app import tasks
from xlbayes.app.folder import LESSONS, keep
from xlbayes.app.pages.home import folder
from xlbayes.errors import InputError
from xlbayes.progress import Progress

pages = Blueprint("lesson", __name__, url_prefix="/lesson")


@pages.get("/")
def choose() -> ResponseReturnValue:
    """The lessons, each with its scenarios."""
    from xlbayes.generator.scenarios import scenarios
    from xlbayes.lessons import LESSONS

    return render_template("lesson_choose.html", lessons=LESSONS, scenarios=scenarios())


@pages.route("/<name>", methods=["GET", "POST"])
def make(name: str) -> ResponseReturnValue:
    """A form of the lesson's sheets and inputs, and then its workbook."""
    from xlbayes.generator.build import workbook
    from xlbayes.generator.scenarios import outline, scenarios

    template, form, home = scenarios().get(name) or abort(404), request.form, folder()

    def page(made: Path | None = None, problem: InputError | None = None) -> str:
        return render_template(
            "lesson.html", name=name, outline=outline(name), form=form, made=made, problem=problem
        )

    def work(_: Progress) -> Path:
        chosen = template.changed(
            title=form.get("title"),
            sheets=form.getlist("sheets"),
            sliders="sliders" in form,
            inputs={},
        )
        data = workbook(chosen, outline(name).inputs_for(chosen.sheets or [], typed))
        return keep(home / LESSONS, f"{name}.xlsx", data)

    if request.method == "GET":
        return page()
    typed = {
        key.removeprefix("input "): text for key, text in form.items() if key.startswith("input ")
    }
    return tasks.run("Making the workbook", work, page, lambda error: page(problem=error))
