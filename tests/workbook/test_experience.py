"""What the experience sheets show, against values worked out apart from them."""

from fractions import Fraction
from functools import cache
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import stats

from tests.headless import books
from tests.headless.cells import Sheet
from tests.headless.engines import in_formualizer
from tests.support import named
from xlbayes import learn_simulate
from xlbayes.generator.template import Template
from xlbayes.generator.variants import Generator
from xlbayes.workbook.compiled import CompiledWorkbook
from xlbayes.workbook.values import CellValues

STOVE, GAMBLER = "Hot Stove", "Be the Gambler"
GAME = "ABAAB" * 8 + "B" * 20


@cache
def made(name):
    book = Generator(Template(lesson="experience", sheets=[name])).book
    return book, CompiledWorkbook(book)


def stored(name, **inputs):
    return made(name)[1].fill(inputs)


def sheet(name, **inputs):
    return Sheet(stored(name, **inputs), name)


def shown(page, *names):
    return [named(page, name).value for name in names]


def columns(page, header):
    """The numbers under each header of that name in the workings."""
    found = [cells[3:] for cells in page.columns if cells[2] == header]
    return [[value for value in cells if isinstance(value, int | float)] for cells in found]


def over_seeds(name, result, **inputs):
    (page,) = made(name)[0].pages
    evaluate = CellValues([inputs | {"seed": seed} for seed in range(2000)])
    return {cell.name: evaluate(cell) for cell in page.cells}[result].astype(float).ravel()


def answers(letters):
    return {f"choice_{n}": letter for n, letter in enumerate(letters, 1)}


def payoffs(page):
    """What stands beside each answer."""
    return [named(page, f"choice_{n}").offset(0, 3).value for n in range(1, 61)]


def check_learners(page, risky, safe):
    """Replay both learners in exact arithmetic, on the page's luck."""
    luck = [*columns(page, "Gamble would win"), *columns(page, "Gambles at a tie")]
    assert list(map(len, luck)) == [60, 60]
    for learner, prior in [("bayes", 1), ("hot_stove", 0)]:
        wins = gambles = 0
        for done, (win, coin) in enumerate(np.array(luck, int).T.tolist()):
            if not prior and done < 2:
                gamble = not gambles if done else coin
            else:
                sure = done - gambles
                lead = risky * Fraction(wins + prior, gambles + 2 * prior)
                lead -= safe * Fraction(sure + prior, sure + 2 * prior)
                gamble = lead > 0 if lead else coin
            wins, gambles = wins + (gamble and win), gambles + gamble
        earned = wins * risky + (60 - gambles) * safe
        assert shown(page, f"{learner}_gambles", f"{learner}_earned") == [gambles, earned]


def test_learning_from_a_uniform_prior():
    page = sheet("Learning", wins=1, losses=0, regions=2)
    found = shown(page, "posterior_mean", "credible_low", "gamble_better", "complete_ignorance")
    assert found == pytest.approx([2 / 3, 0.025**0.5, 1 - 0.75**2, 4.5])
    assert columns(page, "Probability × regions")[0] == pytest.approx([0.5, 0.5, 1.5, 1.5])


@pytest.mark.parametrize(("a", "b"), [(0.5, 0.5), (2, 7.5)])
def test_learning_from_another_prior(a, b):
    page = sheet("Learning", wins=2, losses=0, prior_a=a, prior_b=b, regions=2, level=0.8)
    belief = stats.beta(2 + a, b)
    found = shown(page, "credible_low", "credible_high", "gamble_better", "incomplete_ignorance")
    assert found == pytest.approx([*belief.interval(0.8), belief.sf(0.75), 4 * belief.mean()])
    heights = belief.pdf([0.25, 0.25, 0.75, 0.75])
    assert columns(page, "Probability × regions")[0] == pytest.approx(heights / heights.mean())
    x, _, prior_x, *_ = columns(page, "Chance")
    y, prior_y, *_ = columns(page, "Density")
    assert y + prior_y == pytest.approx([*belief.pdf(x), *stats.beta.pdf(prior_x, a, b)])


def test_population():
    found = shown(sheet("Population", trials=10), "unlucky", "other_never_won", "other_unlucky")
    assert found == pytest.approx([386 / 1024, 0.9**10, 0.9**10])


def test_as_many_wins_as_expected_is_not_unlucky():
    page = sheet("Population", trials=100, chance=0.07)  # whose product, as floats, is above 7
    assert shown(page, "unlucky") == pytest.approx([stats.binom.cdf(6, 100, 0.07)])


@settings(max_examples=6, deadline=None, derandomize=True)
@given(st.integers(1, 40), st.floats(0, 1), st.integers(0, 9), st.integers(0, 10**6))
@example(2, 0.5, 1, 3)
@example(3, 1, 3, 1)
@example(4, 0.8, 3, 5)
def test_the_hot_stove_against_a_plain_replay(risky, chance, safe, seed):
    page = sheet(STOVE, risky_payoff=risky, chance=chance, safe_payoff=safe, seed=seed)
    check_learners(page, risky, safe)


@pytest.mark.parametrize("rate", [0.05, 0.4, 1])
def test_the_recency_learner_against_a_plain_replay(rate):
    page = sheet(STOVE, learning_rate=rate)
    values, seen, gambles = [1.5, 2], [], 0
    for win in columns(page, "Gamble would win")[0]:
        seen.append(values[1])
        gamble = values[1] > values[0]
        values[gamble] = (1 - rate) * values[gamble] + rate * (4 * win if gamble else 3)
        gambles += gamble
    assert columns(page, "Gamble seems worth")[2] == pytest.approx(seen)
    assert shown(page, "recency_gambles") == [gambles]


def test_by_default_the_hot_stove_learner_gives_up_and_the_beliefs_show_why():
    page = sheet(STOVE)
    assert shown(page, "bayes_gambles", "hot_stove_gambles") == [60, 2]
    assert named(page, "bayes_earned").value > named(page, "hot_stove_earned").value + 15
    gamble, sure = columns(page, "Gamble seems worth"), columns(page, "Other seems worth")
    assert sure[:2] == [[1.5] * 60, [3] * 58]
    assert min(gamble[0]) > 1.5
    assert gamble[1][-1] == 2


@pytest.mark.parametrize("rule", ["bayes", "hot-stove", "recency"])
def test_over_many_seeds_the_sheet_plays_as_the_engine_does(rule):
    gambles = over_seeds(STOVE, f"{rule.replace('-', '_')}_gambles")
    expected = learn_simulate(rule, 4, 0.8, 3, 60, 50_000).sum()
    assert gambles.mean() == pytest.approx(expected, abs=3 * stats.sem(gambles))


@pytest.mark.parametrize("letters", ["", "B" * 59, "B" * 30 + " " + "A" * 29, "BBx" + "A" * 57])
def test_until_a_is_tried_no_stored_value_depends_on_the_luck(letters):
    def parts(seed):
        data = stored(GAMBLER, seed=seed, **answers(letters))
        with ZipFile(BytesIO(data)) as file:
            charts = [file.read(name) for name in file.namelist() if "/charts/" in name]
        return [value for value in books.stored(data).items() if value[1] != seed], charts

    first, *others = map(parts, [101, 202, 303, 404])
    assert len(first[1]) == 2
    assert all(other == first for other in others)


def test_games_that_paid_the_same_so_far_look_the_same_in_every_cell():
    (page,) = made(GAMBLER)[0].pages
    letters = answers("ABA" + "B" * 55 + "A")
    evaluate = CellValues([letters | {"seed": seed} for seed in range(200)])
    cells = [evaluate(cell) for cell in page.cells if cell.name != "seed"]
    varying = np.hstack([values for values in cells if len(values) > 1])
    assert len({str(row) for row in varying.tolist()}) == 2**3  # three tries, each won or lost


def test_no_learner_moves_before_the_end():
    page = sheet(GAMBLER, **answers(GAME[:59]))
    for header in ("Gamble seems worth", "Other seems worth", "Wins so far", "Gamble paid"):
        assert columns(page, header) == [[], [], []]
    assert list(map(len, columns(page, "Gambles"))) == [59, 0, 0]
    assert set(shown(page, "bayes_earned", "hot_stove_gambles", "true_chance")) == {"at the end"}


def test_autocomplete_has_nothing_to_add_to_a_typed_choice():
    page = sheet(GAMBLER)
    used = {named(page, name).column for name in answers(GAME)}
    texts = [str(value).upper() for (_, column), value in page.cells.items() if column in used]
    assert texts
    assert not [text for text in texts if text.startswith(("A", "B"))]


def test_play_stops_at_the_first_choice_that_is_missing():
    page = sheet(GAMBLER, **answers(["B", " b ", 7, "A"]))
    assert payoffs(page)[:2] == [3, 3]
    assert not any(payoffs(page)[2:])
    assert shown(page, "choices_made", "payoff_so_far", "progress") == [
        2,
        6,
        "You have made 2 of 60 choices. The last paid 3. Type A or B beside number 3.",
    ]


@pytest.mark.parametrize(("risky", "seed", "better"), [(4, 61, "A"), (4, 5, "B"), (32, 6, "A")])
def test_a_finished_game(risky, seed, better):
    page = sheet(GAMBLER, risky_payoff=risky, seed=seed, **answers(GAME))
    (luck,) = columns(page, "Gamble would win")
    paid = [risky * win if letter == "A" else 3 for letter, win in zip(GAME, luck, strict=True)]
    assert payoffs(page) == paid
    assert shown(page, "your_gambles", "your_earned", "payoff_so_far") == [24, *[sum(paid)] * 2]
    belief = stats.beta(paid.count(risky) + 1, paid.count(0) + 1)
    found = shown(page, "posterior_mean", "credible_low", "credible_high")
    assert found == pytest.approx([belief.mean(), *belief.interval(0.95)])
    assert columns(page, "Gamble seems worth")[0][-1] == pytest.approx(risky * belief.mean())
    assert (named(page, "true_chance").value * risky > 3) == (better == "A")
    assert named(page, "progress").value.endswith(f"{better} was better.")
    check_learners(page, risky, 3)


def test_either_option_may_be_better_and_a_wins_at_its_true_chance():
    always = answers("A" * 60)
    chance, wins = (over_seeds(GAMBLER, name, **always) for name in ("true_chance", "wins"))
    assert (chance > 0.75).mean() == pytest.approx(0.5, abs=0.05)
    surprise = (wins - 60 * chance) / np.sqrt(60 * chance * (1 - chance))
    assert [surprise.mean(), surprise.std()] == pytest.approx([0, 1], abs=0.07)


def test_the_hot_stove_sheet_does_not_give_the_gamblers_luck_away():
    game = sheet(GAMBLER, seed=5, **answers(GAME))
    stove = sheet(STOVE, seed=5, chance=named(game, "true_chance").value)
    luck = [columns(page, "Gamble would win")[0] for page in (game, stove)]
    assert abs(np.corrcoef(luck)[0, 1]) < 0.3


@pytest.mark.parametrize(
    ("name", "inputs"),
    [
        ("Learning", {"prior_a": 0.5, "prior_b": 0.5, "wins": 0}),
        ("Population", {"chance": 1, "trials": 7}),
        (STOVE, {"seed": 10**6, "risky_payoff": 6, "chance": 0.5}),
        (GAMBLER, answers(["A", "b", " a", 3, "A"])),
        (GAMBLER, answers(GAME) | {"seed": 987_654, "risky_payoff": 32}),
        (GAMBLER, answers(GAME) | {"seed": ""}),
    ],
)
def test_an_independent_engine_agrees(name, inputs):
    data = stored(name)
    cells = books.formula_cells(data)
    found = in_formualizer(data, cells, books.typed(made(name)[0], inputs))
    assert not books.differences(found, books.stored(stored(name, **inputs)), cells)
