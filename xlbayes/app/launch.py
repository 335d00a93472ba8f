"""Starting the app, or finding the one that already serves this folder."""

import hashlib
import os
import secrets
import socket
import sys
import threading
import time
import traceback
import webbrowser
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import quote
from wsgiref.types import StartResponse, WSGIEnvironment

import platformdirs
from filelock import FileLock, Timeout

from xlbayes import files, notice
from xlbayes.app.folder import ANALYSES, MAX_UPLOAD, keep, new_folder, usual_folder
from xlbayes.errors import InputError

HOST = "127.0.0.1"
_PATIENCE = 10  # seconds, for another start to say where it is
_BROWSER_PATIENCE = 30  # seconds, for a browser to ask for a page
_NO_BROWSER = (
    "xlbayes is running, but no browser has opened it. Choose a default browser in your "
    "computer's settings and open xlbayes again, or go to this address in any browser:"
)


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
    _make(folder)
    _make(records, 0o700)
    record = records / f"app-{hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]}.txt"
    page = _analysis_of(data, folder) if data else ""
    is_unseen = browser and not (sys.stdout and sys.stdout.isatty())  # nobody reads what it prints

    def announce(address: str) -> None:
        say(address + page)
        if browser:
            _visits(record).unlink(missing_ok=True)
            # In a thread, since a browser in the terminal would never return.
            threading.Thread(target=webbrowser.open, args=[address + page]).start()

    def watch(address: str) -> None:
        if is_unseen and not _is_visited(record):
            notice.show(f"{_NO_BROWSER}\n\n{address}{page}")

    lock = FileLock(record.with_suffix(".lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        announce(address := _running(record))
        watch(address)
        return
    try:
        with _serving(folder, record, loaded := threading.Event()) as address:
            announce(address)
            threading.Thread(target=watch, args=[address], daemon=True).start()
            _warm_up(loaded, is_unseen)  # here, since Python can crash if it ends mid-import
    finally:
        lock.release()


def _make(folder: Path, mode: int = 0o777) -> None:
    """Make a folder. The usual advice, to choose another, is no use after a click on a shortcut."""
    with files.writing(folder):
        try:
            folder.mkdir(mode, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"Cannot make the folder {folder}: {error.strerror}. Check that its disk is "
                "connected and has room, and that no file is in its way. If your privacy or "
                "antivirus settings protect that place, allow xlbayes (or Python) there."
            ) from None


def _visits(record: Path) -> Path:
    """A file that the app makes when it is asked for a page. A second start can see it too."""
    return record.with_suffix(".visited")


def _is_visited(record: Path) -> bool:
    """Wait for a browser. `webbrowser` cannot tell: it reports success once a helper starts."""
    for _ in range(10 * _BROWSER_PATIENCE):
        if _visits(record).exists():
            return True
        time.sleep(0.1)
    return False


def _analysis_of(data: Path, folder: Path) -> str:
    """Copy a file into a new study, and give the path of that study's page."""
    content = files.read(data, MAX_UPLOAD)
    study = new_folder(folder / ANALYSES, data.stem)
    keep(study / "data", data.name, content)
    return f"analyse/{quote(study.name)}/"


def _running(record: Path) -> str:
    """The address of the app that is running. Its record may hold an earlier one for a moment."""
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
    """Listen on the last start's port if that is free, so that an old tab is told how to go on."""
    with suppress(OSError, ValueError):
        port, _ = record.read_text(encoding="ascii").split()
        return socket.create_server((HOST, int(port)))
    return socket.create_server((HOST, 0))


def _address(port: int, token: str) -> str:
    return f"http://{HOST}:{port}/{token}/"


def _warm_up(loaded: threading.Event, is_unseen: bool) -> None:
    """Load the library, and report a broken part. The first page needs too little to find one."""
    from xlbayes.app.server import warm_up

    try:
        warm_up()
    except Exception:
        loaded.set()  # The other parts may work, and the notice waits to be closed.
        traceback.print_exc()
        if is_unseen:
            why = notice.reason(traceback.format_exc())
            notice.show(f"Part of xlbayes could not be loaded.\n\n{why}")
    loaded.set()


@contextmanager
def _serving(folder: Path, record: Path, loaded: threading.Event) -> Iterator[str]:
    """Start the server and give its address. On leaving the block, wait for Quit."""
    from waitress.server import create_server

    from xlbayes.app.server import create_app

    listener, token = _listener(record), secrets.token_urlsafe(24)
    port, quitting = listener.getsockname()[1], threading.Event()
    app = create_app(folder, token, f"{HOST}:{port}", quitting.set, loaded)

    def noting_visits(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        if environ["REQUEST_METHOD"] == "GET":
            with suppress(OSError):
                _visits(record).touch()
        return app(environ, start)

    server = create_server(
        noting_visits, sockets=[listener], threads=8, max_request_body_size=2 * MAX_UPLOAD
    )
    threading.Thread(target=server.run, daemon=True).start()
    with files.replacing(record) as draft:
        draft.touch(0o600)
        draft.write_text(f"{port} {token}", encoding="ascii")
    yield _address(port, token)
    while not quitting.wait(0.5):  # on Windows, Ctrl+C does not end a longer wait
        pass
    time.sleep(0.3)  # for the last page to be sent
