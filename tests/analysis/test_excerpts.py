"""What a window shows of the data and of a result."""

from tests.support import ROOT
from xlbayes import analyze
from xlbayes.analysis.reading.preview import pooled


def test_codes_are_added_up_over_files_whatever_their_spelling(tmp_path):
    texts = ["key,n\nYes,1\nno,2\n", "", "KEY;n\nyes;1,0\nyes;3\n"]
    paths = [tmp_path / f"{at}.csv" for at in range(3)]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    found = pooled(paths, None, None)
    assert found.rows == 4
    assert found.codes == {"key": {"no": 1, "Yes": 3}, "n": {"1": 2, "2": 1, "3": 1}}
    assert "1.csv is empty" in found.notes[-1]


def test_only_the_first_rows_and_figures_are_given():
    path = ROOT / "docs" / "samples" / "simulated-memory.csv"
    result = analyze.ratings(
        path, stimulus="stimulus", signal="old", rating="rating", by="condition"
    )
    top = result.excerpts(1)["results"]
    assert (top.header[0], [row[0] for row in top.rows], top.total) == ("condition", ["easy"], 2)
    figures = result.svgs()
    assert len(figures) > 1
    assert result.svgs(1) == figures[:1]
