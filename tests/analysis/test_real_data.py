"""The commands on published data, read as it is, against R and Python peers."""

import pytest

from tests.support import shared, shared_rows

TRIALS = {
    "confcontr": ("confcontr.csv", "--stimulus isold --signal 1 --response sayold --by subno"),
    "kantner": ("kantner.csv", "--stimulus Stimulus --signal 1 --response Response --by Subj_idx"),
    "psychopy_vp1": (
        "psychopy_export.csv",
        "--stimulus direction --signal right --response dots_keyboard_response.keys --yes j "
        "--by cue --require main_blocks_loop.thisN",
    ),
}
COUNTS = {
    "hits": "hits",
    "misses": "misses",
    "false_alarms": "fas",
    "correct_rejections": "crs",
    "missing": "missing",
}
PEERS = {
    "loglinear": (
        "yesno.csv",
        COUNTS
        | {
            "dprime": "sdtalt_loglin_d",
            "criterion": "sdtalt_loglin_c",
            "beta": "sdtalt_loglin_beta",
            "aprime": "sdtalt_loglin_A",
            "bppd": "pallier_loglin_BppD",
        },
    ),
    "half": (
        "yesno_half_n_metadpy.csv",
        {"hit_rate": "hit_rate", "fa_rate": "fa_rate", "dprime": "dprime", "criterion": "c"},
    ),
}
FIT = {
    "mu": "mu",
    "sigma": "derived_sigma",
    "mu_se": "se_mu",
    "da": "derived_da",
    "auc": "derived_Az",
    "loglik": "loglik",
}


def assert_close(row, peer, columns, tolerance):
    assert [float(row[ours]) for ours in columns] == pytest.approx(
        [float(peer[theirs]) for theirs in columns.values()], abs=tolerance
    )


@pytest.mark.parametrize("correction", PEERS)
@pytest.mark.parametrize("name", TRIALS)
def test_trials(analyze, name, correction):
    (file, options), (reference, columns) = TRIALS[name], PEERS[correction]
    peers = {
        r["id"]: r
        for r in shared_rows(f"reference/{reference}")
        if r["dataset"] == name and r["id"] != "all"
    }
    rows = analyze("trials", shared(f"data/{file}"), f"{options} --correction {correction}")
    assert len(rows) == len(peers)
    for row in rows:
        assert_close(row, peers[next(iter(row.values()))], columns, 1e-9)


@pytest.mark.parametrize(
    "scale", ["--rating Raw_Response", "--response Response --confidence Confidence"]
)
def test_ratings(analyze, scale):
    peers = {row["set"]: row for row in shared_rows("reference/binormal_clm.csv")}
    options = f"--stimulus Stimulus --signal 1 {scale}"
    rows = analyze("ratings", shared("data/kantner.csv"), f"{options} --by Subj_idx")
    assert len(rows) == 51
    for row in rows:
        assert_close(row, peers[f"kantner_{row['Subj_idx']}"], FIT, 1e-4)
    (pooled,) = analyze("ratings", shared("data/kantner.csv"), options)
    assert not pooled["mu_se"]  # one person's trials are not independent
    estimates = {ours: theirs for ours, theirs in FIT.items() if ours != "mu_se"}
    assert_close(pooled, peers["kantner_pooled"], estimates, 1e-4)


@pytest.mark.parametrize("rating", ["", "--rating rating"])
def test_counts(analyze, rating):
    (row,) = analyze(
        "ratings", shared("data/hanley_mcneil_1982.csv"), f"--counts normal abnormal {rating}"
    )
    assert_close(row, shared_rows("reference/binormal_clm.csv")[1], FIT, 1e-4)


def test_roc(analyze):
    rows = analyze(
        "roc",
        shared("data/asah.csv"),
        "--score s100b --score ndka --score wfns --label outcome --positive Poor",
    )
    for row, peer in zip(rows, shared_rows("reference/roc_auc.csv")[:3], strict=True):
        assert_close(row, peer, {"auc": "auc", "positives": "n_pos"}, 1e-9)
        assert float(row["auc_se"]) ** 2 == pytest.approx(float(peer["delong_var"]))


def test_practice_rows_and_timeouts_are_filtered_unasked(analyze):
    file, options = TRIALS["psychopy_vp1"]
    options = options.replace("--by cue", "--where dots_keyboard_response.rt>0.2")
    (row,) = analyze("trials", shared(f"data/{file}"), options)
    assert [int(row[name]) for name in COUNTS] == [52, 25, 23, 53, 0]


def test_a_real_observer_just_under_chance_is_ordinary(analyze):
    file, options = TRIALS["kantner"]
    rows = analyze("trials", shared(f"data/{file}"), options)
    assert min(float(row["dprime"]) for row in rows) < 0
    assert "below chance" not in analyze.said.stdout + str(rows)
