"""Analyse data."""

import json
from base64 import b64encode
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flask import Blueprint, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from xlbayes.app import tasks, words
from xlbayes.app.folder import ANALYSES, inside, keep, new_folder, plain_name
from xlbayes.app.pages.home import folder
from xlbayes.app.study import AnalysisCall, StudyFolder
from xlbayes.errors import AmbiguityError, InputError, Reading
from xlbayes.progress import Progress

if TYPE_CHECKING:
    from xlbayes.analysis.reading.preview import Preview

pages = Blueprint("analyse", __name__, url_prefix="/analyse")

MOST_ROWS, MOST_FIGURES = 50, 6  # on the page


@pages.get("/")
def index() -> ResponseReturnValue:
    """A place to drop files, and the earlier studies."""
    found = [path.parent for path in (folder() / ANALYSES).glob("*/data")]
    found.sort(key=lambda path: path.stat().st_mtime, reverse=True)
    return render_template("analyse_start.html", studies=map(StudyFolder, found))


@pages.post("/")
def start() -> ResponseReturnValue:
    """A new study, named after its first file."""
    first = next((each.filename for each in request.files.getlist("files") if each.filename), None)
    if not first:
        raise InputError("No file was chosen. Drop one in, or choose it.")
    return _added(StudyFolder(new_folder(folder() / ANALYSES, Path(plain_name(first)).stem)))


@pages.post("/<name>/files")
def change_files(name: str) -> ResponseReturnValue:
    """Add files, set one aside, or say what a file with an earlier one's name is."""
    study = _study(name)
    for path in study.paths:
        if path.name == request.form.get("remove"):
            study.remove(path)
    if "waiting" in request.form:
        study.admit(replace=request.form["waiting"] == "replace")
    return _added(study)


@pages.post("/<name>/reading")
def read_as(name: str) -> ResponseReturnValue:
    """Choose the sheet or the encoding."""
    study = _study(name)
    study.read_as(request.form)
    return _to("form", study, analysis=request.args.get("analysis"))


@pages.get("/<name>/")
def form(name: str) -> ResponseReturnValue:
    """The table as it was read, and an analysis's form."""
    study = _study(name)
    return _form(study, request.args.get("analysis", study.choices.analysis))


@pages.post("/<name>/")
def choose(name: str) -> ResponseReturnValue:
    """Keep what the form says, and go on to the results."""
    from xlbayes.app.controls import keywords

    study, call = _study(name), AnalysisCall(request.args["analysis"], {})
    study.choose(
        AnalysisCall.of(call.analysis, {**keywords(call, request.form), **study.choices.reading})
    )
    return _to("results", study)


@pages.post("/<name>/answer")
def answer(name: str) -> ResponseReturnValue:
    """Add one reading of the data to the choices."""
    from xlbayes.analyze import with_reading

    study, call = _study(name), _shown_call()
    reading = Reading("", json.loads(request.form["reading"]))
    study.choose(AnalysisCall.of(call.analysis, with_reading(call.keywords, reading)))
    return _to("results", study)


@pages.get("/<name>/results")
def results(name: str) -> ResponseReturnValue:
    """The results of the choices that were kept."""
    study = _study(name)
    if study.waiting or not study.choices.analysis:
        return _to("form", study)
    return _results(study, study.choices.call(study.choices.analysis))


@pages.post("/<name>/results")
def make(name: str) -> ResponseReturnValue:
    """The same, once the report or the figures are in the study's folder."""
    return _results(_study(name), _shown_call(), request.form["make"])


@pages.get("/<name>/table")
def table(name: str) -> ResponseReturnValue:
    """One whole table, as CSV."""
    call, wanted = _shown_call(), request.args["table"]
    content = BytesIO(_study(name).result(call).csv(wanted))
    return send_file(content, as_attachment=True, download_name=f"{call.analysis} {wanted}.csv")


def _study(name: str) -> StudyFolder:
    path = inside(folder() / ANALYSES, name)
    return StudyFolder(path) if (path / "data").is_dir() else abort(404)


def _shown_call() -> AnalysisCall:
    """The call behind the page that was clicked on. Another tab may have changed the choices."""
    return AnalysisCall.of(*json.loads(request.values["call"]))


def _to(page: str, study: StudyFolder, **query: Any) -> ResponseReturnValue:
    return redirect(url_for(f"analyse.{page}", name=study.name, **query), 303)


def _added(study: StudyFolder) -> ResponseReturnValue:
    for each in request.files.getlist("files"):
        if each.filename:
            study.add(each.filename, each.read())
    return _to("form", study, analysis=request.args.get("analysis"))


def _analyses() -> dict[str, tuple[str, str]]:
    """Each one's title and summary."""
    from xlbayes import analyze

    return {
        name: (each.title or words.label(name), each.about()[0])
        for name, each in analyze.ANALYSES.items()
    }


def _form(
    study: StudyFolder, analysis: str, error: InputError | None = None
) -> ResponseReturnValue:
    from xlbayes.analysis.reading.preview import is_unicode
    from xlbayes.app import controls
    from xlbayes.tables.text import USUAL_ENCODINGS

    call = study.choices.call(analysis) if analysis else None

    def page(preview: "Preview | None", error: InputError | None) -> str:
        question = error if preview and call and isinstance(error, AmbiguityError) else None
        return render_template(
            "analyse_form.html",
            study=study,
            preview=preview,
            sheets=study.sheets(),
            encodings={} if preview and is_unicode(preview.encoding) else USUAL_ENCODINGS,
            analyses=_analyses(),
            call=call,
            controls=controls.controls(call) if call else [],
            columns=controls.columns(preview, len(study.paths)) if preview else {},
            question=question,
            problem=words.said(error, study.data) if error and not question else None,
            said=lambda text: words.said(text, study.data),
        )

    return tasks.run(
        "Reading the data",
        study.preview,
        lambda preview: page(preview, error),
        lambda unread: page(None, unread),
    )


def _results(study: StudyFolder, call: AnalysisCall, wanted: str = "") -> ResponseReturnValue:
    from xlbayes.analysis.options import calls

    def work(progress: Progress) -> dict[str, Any]:
        result = study.result(call, progress)
        shown: dict[str, Any] = {"tables": result.excerpts(MOST_ROWS), "methods": result.methods}
        try:  # the tables stand even where there are too many rows for a report
            figures = study.remembered("figures", call, lambda: result.svgs(MOST_FIGURES))
            shown["figures"] = [(each, b64encode(each.svg.encode()).decode()) for each in figures]
            if wanted == "report":
                shown["made"] = kept("report.xlsx", result.xlsx())
            elif wanted == "figures":
                shown["made"] = kept("figures.zip", result.zipped_figures(progress))
        except InputError as error:
            shown["problem"] = error
        return shown

    def kept(name: str, content: bytes) -> Path:
        return keep(study.folder / "results", f"{call.analysis} {name}", content)

    def page(shown: dict[str, Any]) -> str:
        return render_template(
            "analyse_results.html",
            study=study,
            call=call,
            title=_analyses()[call.analysis][0],
            most_figures=MOST_FIGURES,
            command=calls.command(call.analysis, call.declared, study.paths, call.keywords),
            python=calls.python(call.analysis, study.paths, call.keywords),
            **shown,
        )

    title = f"Making the {wanted}" if wanted else "Analysing the data"
    return tasks.run(title, work, page, lambda error: _form(study, call.analysis, error))
