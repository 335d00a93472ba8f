"""A preview draws a chart again exactly when its values have changed."""

from dataclasses import replace

from xlbayes.generator.draft import Draft


def test_only_the_charts_that_an_input_reaches_are_drawn_again():
    draft = Draft.of("hot-stove")
    before = draft.view("Hot Stove").figures
    after = replace(draft, typed={"learning_rate": "0.5"}).view("Hot Stove").figures
    pairs = list(zip(before, after, strict=True))
    assert [old.title for old, new in pairs if old.svg != new.svg] == ["Recency learner's beliefs"]
    assert sum(old.svg is new.svg for old, new in pairs) == 4
