"""Starting the app, or finding the one that already serves this folder."""

import hashlib
import os
import secrets
import socket
import threading
import time
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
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
        lock.release()


def _analysis_of(data: Path, folder: Path) -> str:
    content = files.read(data, MAX_UPLOAD)
    study = new_folder(folder / ANALYSES, data.stem)
    keep(study / "data", data.name, content)
    return f"analyse/{quote(study.name)}/"


def _running(record: Path) -> str:
    """The address of the app that holds the lock, once it has replaced that of an earlier one."""
    for _ in range(20 * _PATIENCE):
        with suppress(OSError, ValueError, HTTPException):
            port, token = record.read_text(encoding="ascii").split()
            with closing(HTTPConnection(HOST, int(port), _PATIENCE)) as connection:
                connection.request("HEAD", f"/{token}/")
                if connection.getresponse().status == 200:
                    return _address(int(port), token)
        time.sleep(0.05)
    raise InputError("xlbayes is already running, but does not answer. Stop it, and try again.")


def _listener(record: Path) -> socket.socket:
    """On the last start's port if that is free, so that an old tab can be told how to go on."""
    with suppress(OSError, ValueError):
        port, _ = record.read_text(encoding="ascii").split()
        return socket.create_server((HOST, int(port)))
    return socket.create_server((HOST, 0))


def _address(port: int, token: str) -> str:
    return f"http://{HOST}:{port}/{token}/"


def _serve(folder: Path, record: Path, announce: Callable[[str], None]) -> None:
    from waitress.server import create_server

    from xlbayes.app.server import create_app, warm_up

    listener, token = _listener(record), secrets.token_urlsafe(24)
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
