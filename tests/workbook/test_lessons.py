"""What the Bayes and experience sheets show, against values worked out apart from them."""

from fractions import Fraction

import pytest

from tests.headless import books
from tests.support import load, named


def sheet(lesson, name, **inputs):
    return load(books.made(lesson, "native")[1].fill(inputs))[name]


def shown(page, *names):
    return [named(page, name).value for name in names]


def column(page, header):
    """The numbers under each header of that name in the workings."""
    found = [cells[3:] for cells in page.iter_cols(values_only=True) if cells[2] == header]
    return [[value for value in cells if isinstance(value, int | float)] for cells in found]


def test_the_tree_and_the_icons_count_the_same_cases():
    page = sheet(
        "bayes",
        "Bayes",
        event="defect",
        evidence="alarm",
        prior=0.12,
        p_if_true=11 / 12,
        p_if_false=3 / 88,
    )
    counts = shown(page, "true_positives", "false_negatives", "false_positives", "true_negatives")
    assert counts == pytest.approx([110, 10, 30, 850])
    assert [len(column(page, f"Group {n}")[0]) for n in (1, 2, 3, 4)] == [110, 10, 30, 850]
    assert shown(page, "posterior", "posterior_negative") == pytest.approx([11 / 14, 1 / 86])
    assert named(page, "posterior").offset(0, -1).value == "P(defect | alarm)"


def test_impossible_evidence_is_said_in_words():
    assert shown(sheet("bayes", "Bayes", p_if_true=0, p_if_false=0), "posterior") == [
        "cannot occur"
    ]


def test_the_shortcuts_and_their_warning():
    page = sheet("bayes", "Shortcuts")
    found = shown(
        page, "pros", "cons", "pros_cons", "average_loss", "pros_cons_loss", "pros_cons_gamble_loss"
    )
    assert found == pytest.approx([0.9, 0.85, 18 / 35, 5 / 9, 0, 7 / 9 - 0.6])
    assert not named(page, "warning").value
    assert "Avoid" in named(sheet("bayes", "Shortcuts", prior=0.1, utility=0.1), "warning").value


def test_evidence_comes_back_from_near_certainty_and_skips_empty_rows():
    inputs = {"p_if_true_10": "", "p_if_false_10": ""}
    for n in range(1, 10):
        inputs |= {
            f"p_if_true_{n}": 0.9,
            f"p_if_false_{n}": 1e-4,
            f"p_if_true_{n + 10}": 1e-4,
            f"p_if_false_{n + 10}": 0.9,
        }
    page = sheet("bayes", "Evidence", **inputs)
    assert shown(page, "posterior_9", "posterior") == pytest.approx([1, 0.2])
    assert not any(shown(page, "posterior_10", "posterior_20"))
    assert "needs both" in sheet("bayes", "Evidence", p_if_true_4=0.5)["B3"].value


def test_learning():
    page = sheet("experience", "Learning", wins=1, losses=0, regions=2)
    found = shown(page, "posterior_mean", "credible_low", "gamble_better", "complete_ignorance")
    assert found == pytest.approx([2 / 3, 0.025**0.5, 1 - 0.75**2, 4.5])
    assert column(page, "Probability × regions")[0] == pytest.approx([0.5, 0.5, 1.5, 1.5])


def test_population():
    page = sheet("experience", "Population", trials=10)
    assert shown(page, "unlucky", "other_never_won", "other_unlucky") == pytest.approx(
        [386 / 1024, 0.9**10, 0.9**10]
    )


@pytest.mark.parametrize(
    ("risky", "chance", "safe"), [(4, 0.8, 3), (32, 0.1, 3), (2, 0.5, 1), (3, 1, 3)]
)
def test_the_hot_stove_against_a_plain_replay(risky, chance, safe):
    page = sheet("experience", "Hot Stove", risky_payoff=risky, chance=chance, safe_payoff=safe)
    luck = list(
        zip(
            *column(page, "Wins if below the chance"),
            *column(page, "Gambles at a tie"),
            strict=True,
        )
    )
    for learner, prior in [("bayes", 1), ("hot_stove", 0)]:
        wins = gambles = 0
        for done, (draw, coin) in enumerate(luck):
            if not prior and done < 2:
                gamble = coin != done
            else:
                sure = done - gambles
                lead = risky * Fraction(wins + prior, gambles + 2 * prior) - safe * Fraction(
                    sure + prior, sure + 2 * prior
                )
                gamble = lead > 0 if lead else coin
            wins, gambles = wins + (gamble and draw < chance), gambles + gamble
        assert shown(page, f"{learner}_gambles", f"{learner}_earned") == [
            gambles,
            wins * risky + (60 - gambles) * safe,
        ]
