"""An answer is what a spreadsheet gives. The expected values are those of exact decimals."""

import pytest

from xlbayes.questions.language import Scope, read


def value(text):
    return Scope().each(read(text))[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("INT(0.29 * 100)", 29), ("INT(0.2899999999 * 100)", 28), ("INT(-0.07 * 100)", -7),
        ("0.3 - 0.1 - 0.2", 0), ("SIGN(0.1 + 0.2 + -0.3)", 0), ("SIGN(1.0000000000001 - 1)", 1),
        ("0.1 + 0.2 - 0.3 > 0", 0), ("1E15 + 1 > 1E15", 1), ("1E15 + 1 - 1E15", 1),
        ("MOD(0.3, 0.1)", 0), ("MOD(-7, 2)", 1), ("MOD(7, -2)", -1), ("IFERROR(MOD(1, 0), 9)", 9),
        ("ROUND(0.285 * 100, 0)", 29), ("ROUNDUP(8.06 - 8, 2)", 0.06), ("ROUND(1E300, 20)", 1e300),
        ("ROUNDDOWN(0.57 * 100, 0)", 57), ("SUM(0.01, 4.1, -4.11)", 0), ("STDEV(0.1, 0.1, 0.1)", 0),
        ("CHOOSE(0.3 / 0.1, 1, 2, 3)", 3), ("INDEX({1, 2, 3}, 0.3 / 0.1)", 3),
        ("FACT(0.3 / 0.1)", 6), ("COMBIN(5, 0.3 / 0.1) + COMBIN(0.3 / 0.1, 3)", 11),
        ('COUNTIF({0, 1}, ">" & 0.3 - 0.1 - 0.2)', 1), ('"" & 0.3 - 0.1 - 0.2', "0"),
        ('"" & 1 / 3', "0.333333333333333"), ('"" & 0.29 * 100', "29"), ('"" & 1E-5', "0.00001"),
        ("INDEX(SDT_SUMMARY(40, 10, 10, 40), 2, 7)", 0),
        ('INDEX(SDT_SUMMARY(40, 10, 10, 40, "none"), 2, 7)', 0),
    ],
)  # fmt: skip
def test_binary_error_does_not_show(text, expected):
    assert value(text) == expected


def test_rates_that_add_up_to_1_are_unbiased():
    rates = {"h": [n / 100 for n in range(1, 100)], "f": [n / 100 for n in range(99, 0, -1)]}
    assert set(Scope(99, rates).each(read("SDT_CRITERION(h, f)", rates))) == {0}


def test_a_small_result_is_not_taken_for_0():
    assert value("SDT_FA(0, 10)") == pytest.approx(7.619853024160527e-24, rel=1e-9, abs=0)
