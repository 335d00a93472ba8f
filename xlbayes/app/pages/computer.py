"""The add-ins on this computer: how they stand, and installing, mending and removing them."""

import threading
from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from xlbayes.app import tasks
from xlbayes.app.pages.home import attachment
from xlbayes.errors import InputError, option
from xlbayes.hosts import installation
from xlbayes.progress import Progress

pages = Blueprint("computer", __name__, url_prefix="/computer")

_ACTIONS = {"install": installation.install, "uninstall": installation.uninstall}
_changing = threading.Lock()  # so that a double click does not run two installations at once


@pages.get("/")
def index() -> ResponseReturnValue:
    """What is installed, and what is broken."""
    return tasks.run("Looking at this computer", lambda _: _diagnosed(), _page, _failed)


@pages.post("/<any(excel, calc):host>/<any(install, uninstall):action>")
def change(host: str, action: str) -> ResponseReturnValue:
    """Install or remove an add-in, and show how things stand afterwards."""
    force, address = "force" in request.form, request.script_root + request.path

    def work(_: Progress) -> dict[str, Any]:
        with _changing:
            try:
                outcome: dict[str, Any] = {"done": _ACTIONS[action](host, force=force)}
            except InputError as error:
                can_force = option("force", True) in str(error)
                outcome = {"problem": error, "to_force": address if can_force else None}
            return outcome | _diagnosed()

    return tasks.run(f"{action.capitalize()}ing", work, _page, _failed)


@pages.get("/check.xlsx")
def workbook() -> ResponseReturnValue:
    """The workbook that checks the add-in."""
    from xlbayes.hosts import check

    return attachment("xlbayes check.xlsx", check.workbook())


def _diagnosed() -> dict[str, Any]:
    diagnosis = installation.diagnose()
    hosts = zip(installation.HOSTS, diagnosis.statuses.items(), strict=True)
    return {"hosts": list(hosts), "versions": diagnosis.versions}


def _page(shown: dict[str, Any]) -> str:
    return render_template("computer.html", **shown)


def _failed(error: InputError) -> str:
    return render_template("problem.html", problem=error)
