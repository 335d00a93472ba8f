"""Who is let in, starting twice, and quitting."""

import mimetypes
import subprocess
from concurrent.futures import ThreadPoolExecutor, wait
from http.client import HTTPConnection
from threading import Event
from urllib.parse import quote, urlsplit

import pytest
from werkzeug.test import Client

from tests.app.conftest import command, in_a_thread, running
from xlbayes.app.folder import keep, new_folder, plain_name
from xlbayes.app.server import create_app


def ask(app, path="", method="GET", token=None, **headers):
    address = urlsplit(app.address)
    connection = HTTPConnection(address.netloc, timeout=60)
    connection.request(method, (address.path if token is None else token) + path, headers=headers)
    response = connection.getresponse()
    return response.status, response.read()


def test_only_its_own_address_is_served(app):
    address = urlsplit(app.address)
    assert (address.hostname, len(address.path) > 30) == ("127.0.0.1", True)
    assert ask(app)[0] == ask(app, Origin=f"http://{address.netloc}")[0] == 200
    refused = [
        ask(app, token="/"),
        ask(app, "static/app.css", token="/"),
        ask(app, token=address.path[:-2] + "/"),
        ask(app, token="/%C3%A9/"),
        ask(app, Host=f"example.org:{address.port}"),
        ask(app, "quit", "POST", Origin="http://example.org"),
        ask(app, "quit", "POST", Origin="null"),
    ]
    assert {status for status, _ in refused} == {403}


@pytest.mark.parametrize(
    "path", ["../secret.txt", "%2e%2e/secret.txt", "..%5Csecret.txt", "{}", "a%00"]
)
def test_only_its_own_folder_is_read(app, path):
    (secret := app.folder.parent / "secret.txt").write_text("not for the app")
    status, body = ask(app, "files/" + path.format(quote(secret.as_posix())))
    assert status != 200
    assert status < 500
    assert b"not for the app" not in body


def test_types_do_not_come_from_the_system(tmp_path, monkeypatch):
    """Windows' registry often calls a script plain text, which no browser would run."""
    mimetypes.init()
    types = {"app.js": "text/javascript", "vendor/htmx.min.js": "text/javascript"}
    types |= {"app.css": "text/css", "icon.svg": "image/svg+xml"}
    client = Client(create_app(tmp_path, "token", "localhost", print))
    for name, expected in types.items():
        monkeypatch.setitem(mimetypes.types_map, name[name.rindex(".") :], "text/plain")
        assert mimetypes.guess_type(name)[0] == "text/plain"
        with client.get(f"/token/static/{name}") as response:
            assert (response.status_code, response.mimetype) == (200, expected)


def test_an_upload_past_the_limit_is_refused_unread(app):
    assert ask(app, "analyse/", "POST", **{"Content-Length": str(3 * 10**9)})[0] == 413


@pytest.mark.parametrize("is_broken", [False, True])
def test_only_the_first_page_is_served_while_the_library_loads(tmp_path, monkeypatch, is_broken):
    """A page that imported it at the same time would fail."""

    def warm_up():
        ends.wait(60)
        if is_broken:
            raise ImportError("One part is missing")

    ends = Event()
    monkeypatch.setattr("xlbayes.app.server.warm_up", warm_up)
    loading = in_a_thread(tmp_path)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(ask, loading, "analyse/")
        assert ask(loading)[0] == ask(loading, "static/app.css")[0] == 200
        assert not wait([waiting], timeout=0.3).done
        ends.set()
        assert waiting.result()[0] == 200


def test_a_second_start_finds_the_first_and_quit_ends_it(tmp_path):
    with running(tmp_path) as first:
        assert subprocess.run(**command(tmp_path), timeout=60).stdout.strip() == first.address
        assert ask(first, "quit")[0] == 405
        assert b"has stopped" in ask(first, "quit", "POST")[1]
        assert first.process.wait(30) == 0
    with running(tmp_path) as killed:
        assert killed.address != first.address
    with running(tmp_path) as third:
        assert ask(third)[0] == 200


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("Résumé 1.csv", "Résumé 1.csv"),
        ("..\\..\\a.csv", "a.csv"),
        ("", "Untitled"),
        ("v1.2 set", "v1.2 set"),
    ],
)
def test_names_of_files(given, kept):
    assert plain_name(given) == kept


def test_a_kept_file_replaces_no_other(tmp_path):
    names = [keep(tmp_path, "a.csv", data).name for data in (b"1", b"2", b"1")]
    assert names == ["a.csv", "a (2).csv", "a.csv"]
    assert all(keep(tmp_path, name, b"").parent == tmp_path for name in ("..", "CON.txt", "a:b"))


def test_a_folder_is_named_as_nearly_as_may_be(tmp_path):
    names = [new_folder(tmp_path, name).name for name in ("Set 3: d′", "Set 3/d′.", "..")]
    assert names == ["Set 3 d′", "Set 3 d′ (2)", "Untitled"]
