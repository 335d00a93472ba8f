"""Analyse data. A page's address holds its choices."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from xlbayes import analyze
from xlbayes.analysis.options import calls
from xlbayes.analysis.options.answers import answers_to
from xlbayes.app import controls, shelf, tasks, uploads, words
from xlbayes.app.choices import READING, Choices
from xlbayes.app.folder import ANALYSES, inside, latest_first, new_folder
from xlbayes.app.pages.home import attachment, folder
from xlbayes.app.study import StudyFolder
from xlbayes.codes import code
from xlbayes.errors import SPELLING, AmbiguityError, InputError, count
from xlbayes.progress import Progress

if TYPE_CHECKING:
    from xlbayes.analysis.reading.preview import Preview

pages = Blueprint("analyse", __name__, url_prefix="/analyse")
pages.add_app_template_filter(code)

MOST_ROWS = 50  # of a table on the page
_DRAWING = "default-src 'none'; style-src 'unsafe-inline'"  # what an SVG file may do


@pages.before_request
def _in_the_pages_words() -> None:
    SPELLING.set(controls.spelled)


@pages.app_template_filter()
def visible(label: str) -> str:
    """A code, in words if it is blank."""
    from xlbayes.tables.columns import shown

    return shown(label)


@pages.app_template_filter()
def size(path: Path) -> str:
    """A file's size to the byte, so that files of one name can be told apart."""
    return count(path.stat().st_size, "byte")


@pages.get("/")
def index(**problems: Any) -> ResponseReturnValue:
    """A place to drop files, and the earlier studies."""
    found = latest_first(path.parent for path in (folder() / ANALYSES).glob("*/data"))
    titles, studies = controls.titles(), []
    for study in map(StudyFolder, found):
        about = filter(None, [titles.get(study.saved.analysis), count(len(study.paths), "file")])
        studies.append((study.folder, url_for(".opened", name=study.name), " · ".join(about)))
    return render_template("analyse_start.html", studies=studies, **problems)


@pages.post("/")
def start() -> ResponseReturnValue:
    """A new study, named by the words that all its files' names share, or else after the first."""
    if not (sent := uploads.sent("files")):
        return index(errors={"files": "No file was chosen. Drop one in, or choose it."})
    stems = [Path(each.name).stem for each in sent]
    shared = [w for w in re.findall(r"[^\W\d_]{3,}", stems[0]) if all(w in s for s in stems)]
    title = " ".join(shared) if shared and len(stems) > 1 else stems[0]
    study = StudyFolder(new_folder(folder() / ANALYSES, title))
    study.add(sent)
    return _to("opened", study)


@pages.get("/<name>/files")
def files(name: str) -> ResponseReturnValue:
    """The study's files, and the question about any that are waiting."""
    return render_template("analyse_files.html", study=_study(name))


@pages.post("/<name>/files")
def change_files(name: str) -> ResponseReturnValue:
    """Add files, remove one, or say what those with an earlier one's name are."""
    study, form = _study(name), request.form
    by_name = {path.name: path for path in study.paths}
    if removed := by_name.get(form.get("remove", "")):
        return _to("files", study, deleted=shelf.delete(folder(), removed).ticket)
    for path in study.waiting:
        if path.relative_to(study.folder).as_posix() not in form.getlist("waiting"):
            continue
        if "discard" in form:
            shelf.delete(folder(), path)
        elif "replace" in form:
            earlier = by_name.get(form["replace"]) or next(iter(study.namesakes(path.name)), None)
            study.admit(folder(), path, earlier)
        else:
            study.admit(folder(), path)
    study.add(uploads.sent("files"))
    return _to("opened", study)


@pages.get("/<name>/")
def opened(name: str) -> ResponseReturnValue:
    """Go on to the analysis as it was left, or else to the suggestions for it."""
    study, query = _study(name), request.args
    if study.waiting:
        return _to("files", study)
    analysis = query.get("analysis", study.saved.analysis)
    reading = {key: value for key in READING if (value := query.get(key))}
    reading = reading if query else study.saved.reading
    left = None if "afresh" in query else study.choices(analysis)
    if left and not (left.is_draft and left.reading != reading):
        entries = {key: values for key, values in left.entries.items() if key not in READING}
        entries |= {key: [value] for key, value in reading.items()}
        return redirect(_address("page", study, replace(left, entries=entries)), 303)

    def suggested(progress: Progress) -> Choices:
        study.preview(reading, progress)
        return study.suggested(analysis, reading)

    return tasks.run(
        "Reading the data",
        suggested,
        lambda choices: redirect(_address("page", study, choices), 303),
        lambda error: _unread(study, reading, error),
    )


@pages.get("/<name>/analysis")
def page(name: str) -> ResponseReturnValue:
    """The choices, beside the data until they are confirmed, and then beside their result."""
    study = _study(name)
    if study.waiting or "analysis" not in request.args:
        return _to("opened", study)
    choices, more = Choices.sent(request.args), request.args.get("more", "").split()
    return tasks.run(
        "Reading the data" if choices.is_draft else "Analysing the data",
        lambda progress: _worked_out(study, choices, progress),
        lambda shown: _page(study, more, **shown),
        lambda error: _unread(study, choices.reading, error),
    )


@pages.get("/<name>/figure")
def figure(name: str) -> ResponseReturnValue:
    """The main figure of the result that was kept, if it has one."""
    study, choices = _study(name), Choices.sent(request.args)
    try:
        result = _result(study, choices)
        figures = study.remembered("figure", result, lambda: result.svgs(1))
    except InputError:  # The files have changed, or the figure cannot be drawn.
        figures = []
    if not figures:
        return Response(status=204)
    headers = {"Content-Security-Policy": _DRAWING}
    return Response(figures[0].svg, mimetype="image/svg+xml", headers=headers)


@pages.get("/<name>/download/<what>")
def download(name: str, what: str) -> ResponseReturnValue:
    """The report, the figures, or one whole table. Each is made only now."""
    study, choices = _study(name), Choices.sent(request.args)
    result = _result(study, choices)
    makers: dict[str, Callable[[], bytes]] = {
        "report.xlsx": result.xlsx,
        "figures.zip": result.zipped_figures,
        "all-figures.zip": lambda: result.zipped_figures(each_person=True),
    }
    content = makers[what]() if what in makers else result.csv(what.removesuffix(".csv"))
    return attachment(f"{study.name} {choices.analysis} {what}", content)


def _study(name: str) -> StudyFolder:
    path = inside(folder() / ANALYSES, name)
    return StudyFolder(path) if (path / "data").is_dir() else abort(404)


def _to(endpoint: str, study: StudyFolder, **query: Any) -> ResponseReturnValue:
    return redirect(url_for(f"analyse.{endpoint}", name=study.name, **query), 303)


def _address(endpoint: str, study: StudyFolder, choices: Choices, **parts: Any) -> str:
    return f"{url_for(f'analyse.{endpoint}', name=study.name, **parts)}?{choices.query}"


def _result(study: StudyFolder, choices: Choices) -> analyze.Result:
    if study.waiting or not (result := study.outcome(choices).result):
        raise InputError("The study's files have changed. Reload the page to go on.")
    return result


def _worked_out(study: StudyFolder, choices: Choices, progress: Progress) -> dict[str, Any]:
    """Do the slow work that `_page` needs, and save the choices."""
    if choices.is_draft:
        preview = study.preview(choices.reading, progress)
        suggested = study.suggested(choices.analysis, choices.reading)
        if choices != suggested:
            study.save(choices)
        return {"choices": choices, "preview": preview, "suggested": suggested}
    result, error, answers = study.outcome(choices, progress)
    keywords = reduce(analyze.with_reading, (each.reading for each in answers), choices.keywords)
    preview = study.preview({name: keywords[name] for name in READING if name in keywords})
    shown: dict[str, Any] = {"preview": preview, "error": error, "answers": answers}
    if result:  # An answer whose question did not come up is forgotten.
        choices = replace(choices, answers=[each.key for each in answers])
        names = [Path(path.name) for path in study.paths]
        shown |= {
            "headline": result.headline,
            "alt": _alt(result),
            "has_own_figures": result.has_own_figures,
            "tables": result.excerpts(MOST_ROWS),
            "methods": result.methods,
            "command": calls.command(choices.analysis, choices.declared, names, keywords),
            "python": calls.python(choices.analysis, names, keywords),
        }
    study.save(choices)
    return shown | {"choices": choices}


def _alt(result: analyze.Result) -> str:
    try:
        return result.alt
    except InputError:  # The tables are shown even if the figure cannot be drawn.
        return ""


def _page(
    study: StudyFolder,
    more: list[str],
    choices: Choices,
    preview: "Preview",
    suggested: Choices | None = None,
    error: InputError | None = None,
    **shown: Any,
) -> str:
    question = error if isinstance(error, AmbiguityError) else None
    message = words.said(error, study.data) if error and not question else ""
    fault = controls.at_fault(message, choices)
    wanted = controls.named(message, choices)
    fields = controls.controls(choices, suggested, {fault or "", *wanted}, more)

    def address(endpoint: str, keys: list[str] = choices.answers, **parts: Any) -> str:
        return _address(endpoint, study, replace(choices, answers=keys), **parts)

    return render_template(
        "analyse_study.html",
        **_reading(study, choices.reading, preview),
        choices=choices,
        controls=fields,
        signs=controls.SIGNS,
        columns=controls.columns(preview, len(study.paths)),
        roles=controls.roles(fields, preview.head.columns),
        question=question,
        offered=answers_to(question),
        message=message,
        errors={fault: message} if fault else {},
        address=address,
        edition=hash((study.state, choices.query)),
        **shown,
    )


def _unread(study: StudyFolder, reading: dict[str, str], error: InputError) -> str:
    problem = words.said(error, study.data)
    return render_template("analyse_files.html", **_reading(study, reading), problem=problem)


def _reading(
    study: StudyFolder, reading: dict[str, str], preview: "Preview | None" = None
) -> dict[str, Any]:
    """What a page needs to offer another sheet or encoding."""
    from xlbayes.analysis.reading.preview import is_unicode
    from xlbayes.tables.text import USUAL_ENCODINGS

    sheets = study.sheets()
    is_settled = is_unicode(preview.encoding) if preview else sheets or not study.paths
    return {
        "study": study,
        "preview": preview,
        "reading": reading,
        "sheets": sheets,
        "encodings": {} if is_settled and "encoding" not in reading else USUAL_ENCODINGS,
        "titles": controls.titles(),
        "said": lambda text: words.said(text, study.data),
    }
