"""Slow work shows how far it has got, however its page was asked for."""

import threading

import pytest
from flask import render_template_string, request
from playwright.sync_api import expect
from werkzeug.serving import make_server

from tests.app.conftest import audit
from xlbayes.app import server, tasks

PAGE = """{% extends "base.html" %}{% import "parts.html" as parts with context %}
{% block title %}Slow{% endblock %}{% block body %}
<form {{ parts.live() }}>{{ parts.field("n", "Steps", n) }}{{ parts.field("m", "Note") }}</form>
<p id="outcome">Took {{ n }}</p>{% endblock %}"""


@pytest.fixture
def slow(tmp_path, monkeypatch):
    """The address of a page whose work stops half way until it is let go."""
    go = threading.Event()

    def view():
        steps = int(request.args["n"])

        def work(progress):
            progress(steps // 2, steps)
            go.wait(60)

        return tasks.run("Counting", work, lambda _: render_template_string(PAGE, n=steps), str)

    class WithSlowPage(server.Flask):
        def __init__(self, name):
            super().__init__(name)
            self.add_url_rule("/slow", view_func=view)

    monkeypatch.setattr(server, "Flask", WithSlowPage)
    serving = make_server("127.0.0.1", 0, None, threaded=True)
    serving.app = server.create_app(tmp_path, "t", f"127.0.0.1:{serving.port}", print)
    threading.Thread(target=serving.serve_forever).start()
    yield f"http://127.0.0.1:{serving.port}/t/slow", go
    go.set()
    serving.shutdown()


def test_progress_keeps_the_address_and_what_is_typed_meanwhile(browser, slow):
    address, go = slow
    with browser.new_page() as tab:
        tab.goto(f"{address}?n=10")
        expect(tab.get_by_text("Counting: 5 of 10")).to_be_visible()
        audit(tab)
        go.set()
        expect(tab.locator("#outcome")).to_have_text("Took 10")
        expect(tab).to_have_url(f"{address}?n=10")
        go.clear()
        tab.get_by_label("Steps").fill("4000")
        tab.keyboard.press("Tab")
        tab.keyboard.type("half a wor")
        expect(tab.get_by_text("Counting: 2,000 of 4,000")).to_be_visible()
        go.set()
        expect(tab.locator("#outcome")).to_have_text("Took 4000")
        expect(tab.get_by_label("Note")).to_have_value("half a wor")
        expect(tab.get_by_label("Note")).to_be_focused()
        expect(tab.locator("#busy")).to_be_hidden()
        tab.go_back()
        expect(tab.locator("#outcome")).to_have_text("Took 10")
