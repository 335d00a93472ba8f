"""Figures are the group's, and each person's only on request."""

from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest
from click.testing import CliRunner

from tests.analysis.test_answer import FORECAST, RATED, SCORED, SURE, YES_NO, study
from xlbayes import analyze
from xlbayes.charts import images
from xlbayes.cli import xlbayes


@pytest.fixture
def undrawn(monkeypatch):
    monkeypatch.setattr(images, "render", lambda plot, *kinds, **_: [b""] * len(kinds))


@pytest.mark.parametrize(
    ("analysis", "keywords", "each"),
    [
        ("trials", YES_NO, 0),
        ("ratings", RATED, 2),
        ("confidence", SURE, 1),
        ("roc", SCORED, 1),
        ("forecasts", FORECAST, 2),
    ],
)
def test_each_person_is_drawn_only_on_request(analysis, keywords, each, undrawn):
    result = getattr(analyze, analysis)(study(3, 1), **keywords, participant="who")
    group, every = ({f.title for f in result.svgs(each_person=on)} for on in (False, True))
    assert group == {title for title in every if "who " not in title} != set()
    assert (len(every - group), result.has_own_figures) == (3 * each, each > 0)


@pytest.mark.parametrize(("people", "keywords"), [(3, {}), (1, {"participant": "who"})])
def test_conditions_and_a_single_person_keep_their_figures(people, keywords, undrawn):
    result = analyze.ratings(study(people), **RATED, by="load", **keywords)
    assert sum(each.title.startswith("ROC curve: ") for each in result.svgs()) == 2


def test_ratings_have_a_thin_curve_for_each_person_under_their_mean():
    data = study(60, 1)
    plots = images.plots(analyze.ratings(data, **RATED, participant="who")._book())
    _, *thin, mean = next(each for each in plots if each.full_title == "Mean ROC curves").traces
    ratings = data["k"].to_numpy().reshape(60, -1, 2)
    shares = (ratings[..., None] >= np.arange(7)).mean(axis=1)
    assert np.array([[each.x, each.y] for each in thin]) == pytest.approx(shares)
    area = -np.trapezoid(shares[:, 1], shares[:, 0]).mean()
    assert np.trapezoid(mean.y, mean.x) == pytest.approx(area, abs=1e-4)
    assert mean.name == f"Mean (AUC {area:.2f})"


def test_the_command_draws_each_person_on_request(tmp_path, undrawn):
    study(3, 1).write_csv(data := tmp_path / "data.csv")
    options = "--label s --positive 1 --score x --participant who"
    call = ["analyze", "roc", str(data), *options.split()]
    for folder, more, own in [("group", [], 0), ("all", ["--each-person"], 6)]:
        ran = CliRunner().invoke(xlbayes, [*call, "--figures", str(tmp_path / folder), *more])
        assert (ran.exit_code, len(list((tmp_path / folder).glob("*who*")))) == (0, own)
    assert "--figures" in str(CliRunner().invoke(xlbayes, [*call, "--each-person"]).exception)


def test_the_archive_has_each_person_only_on_request(undrawn):
    result = analyze.roc(study(3, 1), **SCORED, participant="who")
    group, every = (
        set(ZipFile(BytesIO(result.zipped_figures(each_person=on))).namelist())
        for on in (False, True)
    )
    assert every - group == {f"roc-curves-who-{at}.{end}" for at in "012" for end in ("svg", "png")}
