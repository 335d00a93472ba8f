"""Readers who judge the same cases."""

import numpy as np
import polars as pl
import pytest
from scipy import stats

import xlbayes as xb
from tests.support import shared, shared_rows
from xlbayes.analysis.results.curves_plot import mean_curve
from xlbayes.analysis.roc.compute import curve
from xlbayes.engine.readers import Pooled


def tables(frame, **options):
    return analysis(frame, **options).tables


def analysis(frame, **options):
    usual = {"score": "rating", "participant": "reader", "by": "treatment"}
    return xb.analyze.roc(frame, label="truth", positive="1", **usual | options)


def study(treatments=2, readers=4, lesions=1):
    """Ratings of 24 cases. With two lesions, some cases have one of each class."""
    rng, shape = np.random.default_rng(1), (readers, treatments, 24, lesions)
    reader, treatment, case, lesion = np.indices(shape).reshape(4, -1)
    truth = (case + 5 * lesion) % 24 < 10
    noise = rng.normal(size=shape[1:]) + rng.normal(0, 0.6, shape)
    rating = (noise.ravel() + 1.2 * truth).round()
    return pl.DataFrame(
        {"reader": reader, "treatment": treatment, "case": case, "truth": 1 * truth}
    ).with_columns(rating=rating)


def by_definition(frame):
    """Each reading's area from every pair, and their covariances by leaving out each case."""
    readings = frame.sort("treatment", "reader").partition_by("treatment", "reader")

    def area(own, without):
        case, truth, x = own.select("case", "truth", "rating").to_numpy().T
        ill, well = (x[(truth == each) & (case != without)] for each in (1, 0))
        return (np.sign(ill[:, None] - well).mean() + 1) / 2

    areas = np.array([[area(own, case) for case in range(-1, 24)] for own in readings])
    shifts = areas[:, 1:] - areas[:, :1]
    return areas[:, 0].reshape(2, -1), shifts @ shifts.T * 23 / 24


def between_readers(block):
    return block[~np.eye(len(block), dtype=bool)].mean()


@pytest.mark.parametrize(("lesions", "share"), [(1, 1), (1, 0.8), (2, 0.9)])
def test_against_the_definition(lesions, share):
    frame = study(lesions=lesions).sample(fraction=share, seed=1)
    areas, cov = by_definition(frame)
    gaps = areas[0] - areas[1]
    spread = gaps.var(ddof=1) / 4
    covariance = between_readers(cov[:4, :4] + cov[4:, 4:] - 2 * cov[:4, 4:])
    assert covariance > 0
    t, df = gaps.mean() / (spread + covariance) ** 0.5, 3 * (1 + covariance / spread) ** 2
    (row,) = tables(frame)["comparisons"].select("t", "df", "p").rows()
    assert row == pytest.approx((t, df, 2 * stats.t.sf(abs(t), df)))


def test_treatments_with_different_readers():
    frame = study(readers=8).filter(pl.col("reader") % 2 == pl.col("treatment"))
    areas, cov = by_definition(frame)
    covariance = between_readers(cov[:4, :4] + cov[4:, 4:]) - 2 * cov[:4, 4:].mean()
    error = (areas.var(axis=1, ddof=1).sum() / 4 + covariance) ** 0.5
    expected = [(areas[0] - areas[1]).mean() / error]
    assert tables(frame)["comparisons"]["t"].to_list() == pytest.approx(expected)
    renumbered = frame.with_columns(pl.col("reader") // 2)
    found = tables(renumbered, by=[], between="treatment")["comparisons"]
    assert found["t"].to_list() == pytest.approx(expected)
    three = study(3, 6).filter(pl.col("reader") % 3 == pl.col("treatment"))
    assert "There is no ANOVA" in analysis(three).methods


def test_columns_of_scores_the_cell_function_and_counts_agree():
    frame = study()
    figures = ["difference", "low", "high", "t", "df", "p"]
    expected = pytest.approx(tables(frame)["comparisons"].select(figures).row(0))
    wide = frame.pivot("treatment", values="rating").rename({"0": "a", "1": "b"})
    found = tables(wide, score=["a", "b"], by=[])["condition_comparisons"]
    assert found.select(figures).row(0) == expected
    assert xb.roc_readers(*wide.select("a", "b", "truth", "reader", "case")) == expected
    counted = tables(frame.with_columns(n=3), count="n", cluster="case")
    assert counted["comparisons"].select(figures).row(0) == expected


def test_an_interaction_is_the_comparison_of_differences():
    frame = study(4).with_columns(a=pl.col("treatment") // 2, b=pl.col("treatment") % 2)
    crossed = tables(frame, by=["a", "b"])["anova"]
    assert crossed["effect"].to_list() == ["a", "b", "a:b"]
    swapped = frame.with_columns(b=(pl.col("a") + pl.col("b")) % 2)
    assert crossed["F"][2] == pytest.approx(tables(swapped, by=["a", "b"])["anova"]["F"][1])


def test_unknown_cases_withhold_the_intervals():
    found = analysis(study(3).with_columns(pl.col("case").replace(3, None)))
    assert "across participants are left out, because some rows have no case" in found.methods
    assert found.tables["summary"]["low"].fill_nan(None).is_null().all()
    assert found.tables["comparisons"]["p"].fill_nan(None).is_null().all()
    assert "anova" not in found.tables


@pytest.mark.parametrize("name", ["franken", "ruschin", "kundel", "kundel_treatments_2_3"])
def test_against_mrmcaov_0_3_0(name):
    frame = pl.read_csv(shared(f"data/{name.partition('_')[0]}.csv"))
    found = tables(frame.filter(pl.col("treatment") > ("_" in name)), cluster="case")

    def check(table, columns, file, theirs):
        rows = shared_rows(f"reference/mrmc_{file}.csv")
        rows = [r for r in rows if (r["study"], r["covariance"]) == (name, "jackknife")]
        expected = np.array([[row[key] for key in theirs] for row in rows], float)
        assert found[table].select(columns).to_numpy() == pytest.approx(expected, rel=1e-7)

    bounds = ["lower_95", "upper_95"]
    check("summary", ["mean", "low", "high"], "means", ["mean_auc", *bounds])
    if name != "kundel":  # There MRMCaov pools the errors of treatments with different cases.
        check("comparisons", ["df", "p", "low", "high"], "differences", ["df_hillis", "p", *bounds])
    if name in ("ruschin", "kundel"):
        check("anova", ["F", "df1", "df2", "p"], "tests", ["F", "df1", "df2_hillis", "p"])


def test_the_mean_curve_has_the_mean_area():
    labels = np.array([0.0, 0, 1, 1])
    x, y = mean_curve([curve(labels, np.array(each)) for each in ([1.0, 3, 2, 4], [1.0, 2, 2, 4])])
    assert np.trapezoid(y, x) == pytest.approx((3 / 4 + 7 / 8) / 2)


def test_treatments_with_different_cases_get_a_corrected_anova():
    apart, ill = pl.col("treatment") == 0, pl.col("truth")
    frame = study(3).with_columns(case=pl.col("case") + 24 * apart)
    (row,) = tables(frame.with_columns(pl.col("rating") + 4 * apart * ill))["anova"].to_dicts()
    assert 0.5 < row["epsilon"] < 1
    corrected = stats.f.sf(row["F"], 2 * row["epsilon"], row["df2"] * row["epsilon"])
    assert row["p"] == pytest.approx(corrected)


def test_hilliss_error_from_mrmcaov_0_3_0s_components_for_ruschin():
    spread, covariance = 2 * 0.001800620164 / 8, 2 * (0.0005420453691 - 0.0004541437794)
    found = Pooled(None, spread, 14, covariance, None).error
    assert found == pytest.approx((0.02501915706, 27.07038884))


@pytest.mark.parametrize("cluster", [pl.lit(1), pl.col("case").clip(9)])
def test_a_class_within_one_cluster_withholds_the_intervals(cluster):
    frame = study(3).with_columns(clinic=cluster).drop("case")
    found = analysis(frame, cluster="clinic")
    assert "Where one clinic holds all of a class" in found.methods
    for table, column in [("summary", "low"), ("comparisons", "p"), ("anova", "p")]:
        assert found.tables[table][column].fill_nan(None).is_null().all()
    assert "holds all of a class" not in analysis(study(3)).methods


def test_groups_of_readers_do_not_multiply_the_clusters():
    found = analysis(study(lesions=2), by=[], between="treatment", cluster="case")
    assert "these 24 clusters" in found.methods


@pytest.mark.parametrize(
    ("analyse", "options"),
    [
        (xb.analyze.roc, {"score": "x", "label": "truth", "positive": 1}),
        (xb.analyze.forecasts, {"forecast": "x", "outcome": "truth", "event": 1}),
    ],
)
def test_namesakes_in_two_groups_share_no_cluster(analyse, options):
    frame = study().with_columns(x=(pl.col("rating") + 5) / 12).drop("case")
    renamed = frame.with_columns(pl.col("reader") + 10 * pl.col("treatment"))
    design = {"participant": "reader", "between": "treatment", "cluster": "reader"}
    found, expected = (analyse(each, **options, **design) for each in (frame, renamed))
    assert found.methods == expected.methods
    assert found.tables["summary"].equals(expected.tables["summary"])
    assert set(found.tables["comparisons"]["test"]) == {"Welch"}
