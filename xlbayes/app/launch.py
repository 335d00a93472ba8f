"""Starting the app, or finding the one that already serves this folder."""

import hashlib
import os
import secrets
import socket
import threading
import time
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import platformdirs
from filelock import FileLock, Timeout

from xlbayes import files
from xlbayes.app.folder import ANALYSES, MAX_UPLOAD, keep, new_folder, usual_folder
from xlbayes.errors import InputError

HOST = "127.0.0.1"
_PATIENCE = 10  # seconds, for another start to say where it is


def run(
    folder: Path | None = None,
    data: Path | None = None,
    *,
    browser: bool = True,
    say: Callable[[str], object] = print,
) -> None:
    """Serve until Quit is pressed. `data` is a file to analyse, which is copied into the folder."""
    folder = (folder or usual_folder()).resolve()
    records = platformdirs.user_state_path("xlbayes", appauthor=False)
    with files.writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        records.mkdir(mode=0o700, parents=True, exist_ok=True)
    record = records / f"app-{hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]}.txt"
    page = _analysis_of(data, folder) if data else ""

    def announce(address: str) -> None:
        say(address + page)
        if browser:  # in a thread, since a browser in the terminal would never return
            threading.Thread(target=webbrowser.open, args=[address + page]).start()

    lock = FileLock(record.with_suffix(".lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        announce(_running(record))
        return
    try:
        _serve(folder, record, announce)
    finally:
        with suppress(OSError):  # Windows refuses while another start is reading it
            record.unlink()
        lock.release()


def _analysis_of(data: Path, folder: Path) -> str:
    content = files.read(data, MAX_UPLOAD)
    study = new_folder(folder / ANALYSES, data.stem)
    keep(study / "data", data.name, content)
    return f"analyse/{quote(study.name)}/"


def _running(record: Path) -> str:
    """The address of the app that holds the lock. One that was killed may have left its own."""
    for _ in range(20 * _PATIENCE):
        with suppress(OSError, ValueError):
            port, token = record.read_text(encoding="ascii").split()
            socket.create_connection((HOST, int(port)), 1).close()
            return _address(int(port), token)
        time.sleep(0.05)
    raise InputError("xlbayes is already running, but does not answer. Stop it, and try again.")


def _address(port: int, token: str) -> str:
    return f"http://{HOST}:{port}/{token}/"


def _serve(folder: Path, record: Path, announce: Callable[[str], None]) -> None:
    from waitress.server import create_server

    from xlbayes.app.server import create_app, warm_up

    listener, token = socket.create_server((HOST, 0)), secrets.token_urlsafe(24)
    port, quitting = listener.getsockname()[1], threading.Event()
    app = create_app(folder, token, f"{HOST}:{port}", quitting.set)
    server = create_server(app, sockets=[listener], threads=8, max_request_body_size=2 * MAX_UPLOAD)
    threading.Thread(target=server.run, daemon=True).start()
    with files.replacing(record) as draft:
        draft.touch(0o600)
        draft.write_text(f"{port} {token}", encoding="ascii")
    announce(_address(port, token))
    threading.Thread(target=warm_up, daemon=True).start()
    while not quitting.wait(0.5):  # on Windows, Ctrl+C does not end a longer wait
        pass
    time.sleep(0.3)  # for the last page to be sent
