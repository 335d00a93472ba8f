from collections import Counter

import pytest

from xlbayes import InputError
from xlbayes.generator.draws import draw
from xlbayes.generator.randomness import Randomness
from xlbayes.questions.language import Scope, StudentError, read


def value(text):
    return Scope(1, {"d": [3.0], "way": ["none"]}).each(read(text, ["d", "way"]))[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("=1+2*D", 7), ("-2^2", 4), ("2^3^2", 64), ("2^-1", 0.5), ("1-d-1", -3), ("12/d/2", 2),
        ("50%*(d+1)", 2), ("sqrt(d^2+16)", 5), ("1e-1+.4", 0.5), ("sdt_cut(d; −1)", 0.5),
        ('SDT_RATE(d, 4, "none")', 0.75), ("SDT_RATE(d, 4, way)", 0.75),
        ("BAYES_THRESHOLD(0.8,,0.5)", 0.2), ("+".join("1" * 900), 900),
    ],
)  # fmt: skip
def test_as_in_a_cell(text, expected):
    assert value(text) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("__import__('os')", "no function '__import__'"), ("d.real", "has '.'"),
        ("dd", "Did you mean 'd'"),
        ("SDT_HTI(1,0)", "Did you mean 'SDT_HIT'"), ("SDT_HIT(1)", "takes 2 to 3"),
        ("1/0", "undefined"),
        ("9^9^9^9", "undefined"), ("(1", "ends where"), ("", "ends where"), ("d**2", "has '\\*'"),
        ("BAYES_FREQ(9,0.1,0.5)", "several values"), ("way+1", "one number"), ("1 2", "has '2'"),
        ("(" * 100 + "1" + ")" * 100, "64 deep"), ("(" * 10_000, "longer than"),
    ],
)  # fmt: skip
def test_refused(text, words):
    with pytest.raises(InputError, match=words):
        value(text)


@pytest.mark.parametrize("text", ["SDT_DPRIME(h, 0.5)", "SDT_DPRIME(SDT_RATE(h*2, 2, way), 0.5)"])
def test_a_class_at_once_and_the_student_for_whom_it_fails(text):
    def answers(*rates):
        scope = Scope(len(rates), {"h": rates, "way": ["none"] * len(rates)})
        return scope.each(read(text, ["h", "way"]))

    assert answers(0.5, 0.975) == pytest.approx([0, 1.959964])
    with pytest.raises(StudentError, match="hit_rate") as failure:
        answers(0.5, 0.6, 1.0, 0.7)
    assert failure.value.student == 2


def test_steps_are_exact_and_evenly_drawn():
    steps = draw("d", {"from": 0.1, "to": 0.7, "step": 0.1}, float)
    seen = Counter(
        steps.value(Randomness("seed").index(str(student), "d", steps.count))
        for student in range(7000)
    )
    assert sorted(seen) == [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7]
    assert all(880 < times < 1120 for times in seen.values())
