"""The teacher's decisions: on one student's page, or a question at a time."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from flask import render_template, request
from flask.typing import ResponseReturnValue

from xlbayes.app import tasks
from xlbayes.app.folder import plain_name
from xlbayes.app.pages.classes import current
from xlbayes.app.pages.classes.common import opened, pages, redirect_to, said_in
from xlbayes.app.pages.classes.overview import with_overview
from xlbayes.app.pages.classes.sets import ClassSet
from xlbayes.app.pages.home import attachment
from xlbayes.errors import InputError
from xlbayes.progress import Progress, unwatched

if TYPE_CHECKING:
    from xlbayes.classroom.marking.outcome import Item
    from xlbayes.classroom.marking.overview import Overview


@pages.get("/<name>/student")
def student(name: str) -> ResponseReturnValue:
    """One student's entries, marks, decisions and feedback."""
    class_set, who = opened(name), request.args["id"]
    return with_overview(class_set, lambda found: _student_page(class_set, found, who))


@pages.post("/<name>/student")
def decide_for_student(name: str) -> ResponseReturnValue:
    """Store or undo one decision, and come back to it."""
    class_set, who = opened(name), request.args["id"]
    return _store(
        class_set,
        lambda found: found.paper(who).items,
        lambda _, item: redirect_to("student", class_set, id=who, _anchor=item.place),
        lambda found, **shown: _student_page(class_set, found, who, **shown),
    )


def _student_page(class_set: ClassSet, found: "Overview", who: str, **shown: object) -> str:
    paper = found.paper(who)
    return render_template(
        "class_student.html", class_set=class_set, overview=found, paper=paper, **shown
    )


@pages.get("/<name>/student/file")
def handed_in(name: str) -> ResponseReturnValue:
    """A file as its student sent it."""
    from xlbayes.classroom.marking.submissions import content_of

    where = request.args["where"]
    return attachment(plain_name(where), content_of(opened(name).inbox, where))


@pages.get("/<name>/student/feedback")
def own_feedback(name: str) -> ResponseReturnValue:
    """One student's feedback, made now so that it has the latest decisions."""
    found = current.overview(opened(name), unwatched)
    paper = found.paper(request.args["id"])
    return attachment(
        plain_name(f"{paper.standing.student.id}-feedback.xlsx"), found.feedback(paper)
    )


@pages.get("/<name>/decide")
def decide(name: str) -> ResponseReturnValue:
    """One item to decide. The address names it, so that Back and reload never show another."""
    class_set, topic, place = opened(name), request.args.get("topic", ""), request.args.get("at")

    def show(found: "Overview") -> ResponseReturnValue:
        if (pile := found.piles.get(topic)) and pile.at(place).place != place:
            return redirect_to("decide", class_set, topic=topic, at=pile.at(place).place)
        return _pile_page(class_set, found, topic, place)

    return with_overview(class_set, show)


@pages.post("/<name>/decide")
def decide_in_turn(name: str) -> ResponseReturnValue:
    """Store one decision, and go on or back. An item that was undone stays in view."""
    class_set, is_back, is_undone = opened(name), "back" in request.form, "undo" in request.form
    topic, place = request.args.get("topic", ""), request.args.get("at")

    def onward(before: "Overview", item: "Item") -> ResponseReturnValue:
        pile = before.piles[topic]
        following = item if is_undone else pile.before(item) if is_back else pile.after(item)
        if following:
            return redirect_to("decide", class_set, topic=topic, at=following.place)
        return redirect_to("overview", class_set, _anchor="next")

    return _store(
        class_set,
        lambda found: found.piles[topic].items if topic in found.piles else [],
        onward,
        lambda found, **shown: _pile_page(class_set, found, topic, place, **shown),
    )


def _pile_page(
    class_set: ClassSet, found: "Overview", topic: str, place: str | None, **shown: object
) -> ResponseReturnValue:
    if not (pile := found.piles.get(topic)):
        return redirect_to("overview", class_set)
    return render_template(
        "class_decide.html",
        class_set=class_set,
        overview=found,
        pile=pile,
        item=pile.at(place),
        **shown,
    )


def _store(
    class_set: ClassSet,
    items: Callable[["Overview"], list["Item"]],
    onward: Callable[["Overview", "Item"], ResponseReturnValue],
    again: Callable[..., ResponseReturnValue],
) -> ResponseReturnValue:
    """Store the form's decision if its item is still as it was shown, or show the page `again`."""
    form, is_undone = request.form, "undo" in request.form
    comment = form.get("comment", "").replace("\r\n", "\n").strip()
    typed = form.get("points", "").strip(), "".join(form.getlist("tick")), comment

    def work(progress: Progress) -> tuple["Overview", "Item"]:
        with current.lock:
            found = current.overview(class_set, progress)
            if not (item := next((i for i in items(found) if i.handle == form["handle"]), None)):
                raise InputError("This has changed since it was shown. Look at it again.")
            found.settle(item, *(("", "", "") if is_undone else typed), store=class_set.decisions)
            return found, item

    def refused(error: InputError) -> ResponseReturnValue:
        message = said_in(error, class_set)
        if error.setting:
            errors = {error.setting[0]: message}
            return with_overview(class_set, lambda found: again(found, form=form, errors=errors))
        problem = f"Nothing was saved. {message}"
        if any(typed):
            problem += f"\nYou gave: {'; '.join(filter(None, typed))}"
        return with_overview(class_set, lambda found: again(found, problem=problem), problem)

    return tasks.run("Storing the decision", work, lambda done: onward(*done), refused)
