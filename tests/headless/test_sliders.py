"""Sliders, moved in real LibreOffice and checked in the file."""

import re
from statistics import NormalDist
from zipfile import ZipFile

import pytest
from lxml import etree

import xlbayes
from tests.headless import books
from tests.headless.audit import audit
from tests.support import load, named
from xlbayes.generator.template import Template
from xlbayes.generator.variants import Generator

each_lesson = pytest.mark.parametrize("lesson", ["sdt", "bayes", "experience"])


def test_dragging_and_typing(tmp_path, in_calc):
    template = Template(lesson="sdt", sheets=["Start", "Hypothesis Testing", "ROC"], sliders=True)
    path = xlbayes.build(template, tmp_path / "s.xlsx", inputs={"dprime": 1.23456})
    low, _, step = Generator(template).inputs["dprime"][0].slider
    home = round((1.23456 - low) / step)
    actions = [
        (None, None), (0, home + 7), (0, home), ("dprime", "2.0001"), (0, 3),
        ("dprime", "=dprime_slider"),
    ]  # fmt: skip
    seen = in_calc("drag", path.as_uri(), "ROC", actions, ["dprime", "hit_rate"])
    expected = [1.23456, low + (home + 7) * step, 1.23456, 2.0001, 2.0001, low + 3 * step]
    assert [row[0] for row in seen] == pytest.approx(expected, abs=1e-12)
    assert [row[1] for row in seen] == pytest.approx([NormalDist().cdf(d / 2) for d in expected])
    assert ["slider is off" in row[2] for row in seen] == [False] * 3 + [True] * 2 + [False]


def test_the_range_widens_to_a_value_beyond_it(tmp_path, in_calc):
    template = Template(lesson="sdt", sheets=["Ideal Observer"], sliders=True)
    path = xlbayes.build(template, tmp_path / "s.xlsx", inputs={"payoff_miss": -3000})
    (page,) = Generator(template).book.pages
    at = next(
        i for i, bar in enumerate(page.scroll_bars) if bar.label == page.inputs["payoff_miss"].label
    )
    position = page.scroll_bars[at].position
    home = load(path)[page.name].cell(position.row, position.column).value
    moves = [(at, home + 1), (at, home - 1)]
    (up, _), (down, _) = in_calc("drag", path.as_uri(), page.name, moves, ["payoff_miss"])
    assert -4000 < down < -3000 < up < -2000


@each_lesson
def test_sliders_change_no_value(lesson, tmp_path):
    plain = xlbayes.build(lesson, tmp_path / "plain.xlsx")
    path = xlbayes.build(lesson, tmp_path / "sliders.xlsx", sliders=True)
    audit(path)
    old, new = books.stored(plain.read_bytes()), books.stored(path.read_bytes())
    assert not books.differences(old, new, [cell for cell in old if cell[0] != "Start"], 0)


@each_lesson
def test_each_numeric_input_has_a_slider_in_free_room(lesson, tmp_path):
    template = Template(lesson=lesson, sliders=True)
    path = xlbayes.build(template, tmp_path / "s.xlsx")
    values, ids = load(path), []
    for number, page in enumerate(Generator(template).book.pages, 1):
        numeric = [name for name, field in page.inputs.items() if field.domain]
        assert len(page.scroll_bars) == len(numeric), page.name
        if not numeric:
            continue
        drawing = etree.fromstring(ZipFile(path).read(f"xl/drawings/vmlDrawing{number}.vml"))
        for shape, bar, name in zip(
            drawing.iter("{*}shape"), page.scroll_bars, numeric, strict=True
        ):
            sheet, address = shape.findtext(".//{*}FmlaLink").split("!")
            position = values[sheet.strip("'")][address.replace("$", "")].value
            assert shape.findtext(".//{*}Val") == str(position)
            assert 0 <= position <= int(shape.findtext(".//{*}Max")) <= 30_000
            assert bar.steps <= 1000, f"{name} is too fine to drag"
            assert named(values[page.name], name).row == bar.box.row
            covered = range(bar.box.column, bar.box.column + bar.box.columns)
            assert not [c for c in page.cells if c.row == bar.box.row and c.column in covered], name
            ids.append(int(re.sub(r".*s", "", shape.get("id"))))
    assert len(set(ids)) == len(ids) > 5
