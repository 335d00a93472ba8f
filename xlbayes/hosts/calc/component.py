"""Runs inside LibreOffice, on its own and possibly older Python: the standard library only.

It passes each call to a worker in the environment where xlbayes is installed.
"""

from __future__ import annotations

import json
import os
import re
import struct
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from threading import Lock, Thread
from typing import Any

import unohelper

SETTINGS = json.loads(Path(__file__).with_name("settings.json").read_text(encoding="utf-8"))
SERVICE = "org.xlbayes.Functions"

# Calc reads the low bits of a quiet NaN as an error code.
ERRORS = {
    text: struct.unpack("<d", struct.pack("<Q", 0x7FF8 << 48 | code))[0]
    for text, code in SETTINGS["errors"].items()
}

# Calc rounds the arrays that it hands over as text, and nested calls are arrays, to that limit.
LIMITED = (
    'xlbayes needs all digits: untick "Limit decimals for general number format" in Options > '
    "LibreOffice Calc > Calculate, then press Ctrl+Shift+F9."
)
_UNLIMITED = -1
NO_PYTHON = "The xlbayes functions give #VALUE!, because their Python does not run."

_PAUSE = 3  # seconds without a call, which show that a recalculation is over


class Numbers:
    """Reads back the numbers that Calc hands over as text. Any other text stays as it is."""

    _WRITTEN = re.compile(r"-?(?:0|[1-9][0-9]*)(?:([.,\u066b])[0-9]*[1-9])?(?:E[+-][0-9]+)?")

    def __init__(self, services: Any) -> None:
        self._services = services
        self._point, self._asked = "", False

    def read(self, rows: tuple[tuple[str, ...], ...]) -> list[list[float | str]]:
        self._asked = False
        return [[self._value(text) for text in row] for row in rows]

    def _value(self, text: str) -> float | str:
        written = self._WRITTEN.fullmatch(text)
        if not written:
            return text
        point = written[1]
        if not point:
            return float(text)
        if point != self._point and not self._asked:  # the locale can change while Calc runs
            self._point, self._asked = self._decimal_separator(), True
        return float(text.replace(point, ".")) if point == self._point else text

    def _decimal_separator(self) -> str:
        new = self._services.createInstance
        formatter = new("com.sun.star.util.NumberFormatter")
        formatter.attachNumberFormatsSupplier(new("com.sun.star.util.NumberFormatsSupplier"))
        return str(formatter.getInputString(0, 0.5)[1])


class Worker:
    """It ends when its input does, so it cannot outlive Calc, however Calc ends.

    A call that passes the time limit is stopped. The rest of that recalculation then fails at
    once, or each of its cells could take as long.
    """

    def __init__(self) -> None:
        self._process: Any = None
        self._lock = Lock()
        self._seconds = 0  # counted, since a clock may run on while the computer sleeps
        self._began: int | None = None  # set while a call is under way
        self._refusing_until = 0.0
        self._complaints: Any = None  # the worker's error stream
        self._explained = False

    def call(self, name: str, args: list[Any], say: Callable[[str], None]) -> Any:
        """The result. The first time that Python gives none, `say` is told why."""
        request = json.dumps([name, args]).encode() + b"\n"
        with self._lock:
            if time.monotonic() < self._refusing_until:
                return self._refuse("#VALUE!")
            for _ in range(2):
                try:
                    self._began = self._seconds
                    self._process = self._process or self._start()
                    self._process.stdin.write(request)
                    self._process.stdin.flush()
                    return json.loads(self._process.stdout.readline())
                except (OSError, ValueError) as error:
                    why = self._stop() or str(error)
                    if self._is_late():
                        return self._refuse("#NULL!")  # which no function gives
                finally:
                    self._began = None
            if not self._explained:
                self._explained = True
                say(f"{NO_PYTHON}\n\n{why}\n\n{SETTINGS['mend']}")
        return [["#VALUE!"]]

    def _refuse(self, error: str) -> list[list[str]]:
        self._refusing_until = time.monotonic() + _PAUSE
        return [[error]]

    def _watch(self, process: subprocess.Popen[bytes]) -> None:
        """Windows has no timeout for a pipe, but killing the worker ends any wait for it."""
        while process.poll() is None:
            self._seconds += 1
            if self._is_late():
                process.kill()
            time.sleep(1)

    def _is_late(self) -> bool:
        began, limit = self._began, int(SETTINGS["time_limit"])
        return began is not None and self._seconds - began > limit

    def _start(self) -> subprocess.Popen[bytes]:
        inherited = tuple(SETTINGS["inherited"])
        self._complaints = TemporaryFile()  # noqa: SIM115
        process = subprocess.Popen(
            SETTINGS["command"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._complaints,
            env={
                name: value for name, value in os.environ.items() if not name.startswith(inherited)
            },
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        Thread(target=self._watch, args=[process], daemon=True).start()
        return process

    def _stop(self) -> str:
        """Gives the worker's last complaint, or nothing if it never started."""
        process, self._process = self._process, None
        if not process:
            return ""
        process.kill()
        with suppress(OSError):
            process.communicate()
        with self._complaints as complaints:
            complaints.seek(0)
            said: str = complaints.read().decode(errors="replace")
        return said.strip().rpartition("\n")[2] or "It ended without saying why."


WORKER = Worker()


def _method(numbers: Numbers, say: Callable[[str], None], name: str, as_text: list[int]) -> Any:
    def method(_: object, document: Any, *given: Any) -> Any:
        if as_text and document.getPropertyValue("StandardDecimals") != _UNLIMITED:
            return ((LIMITED,),)
        args = list(given)
        for index in as_text:
            args[index] = numbers.read(args[index])
        return tuple(
            tuple(ERRORS.get(value, value) for value in row) for row in WORKER.call(name, args, say)
        )

    return method


def create(context: Any) -> object:
    # The interface does not exist yet while the extension is being installed.
    from com.sun.star.lang import Locale, XLocalizable, XServiceName
    from org.xlbayes import XFunctions

    def say(message: str) -> None:
        """No dialog may open during a calculation, so the menu shows it afterwards."""
        new = context.ServiceManager.createInstance
        new("com.sun.star.awt.AsyncCallback").addCallback(new("org.xlbayes.Menu"), message)

    numbers = Numbers(context.ServiceManager)
    members = {key: _method(numbers, say, **each) for key, each in SETTINGS["functions"].items()}
    members["getServiceName"] = lambda _: SERVICE
    members["getLocale"] = lambda _: Locale("en", "US", "")
    members["setLocale"] = lambda _, locale: None
    return type("Functions", (unohelper.Base, XFunctions, XServiceName, XLocalizable), members)()


g_ImplementationHelper = unohelper.ImplementationHelper()
g_ImplementationHelper.addImplementation(create, SERVICE, ("com.sun.star.sheet.AddIn", SERVICE))
