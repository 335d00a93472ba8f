import inspect
from decimal import Decimal

import numpy as np
import pytest

import xlbayes as xb


def test_one_result_is_a_float_and_arrays_broadcast():
    assert type(xb.sdt_cut(1, 0)) is float
    assert xb.sdt_cut([[2], [4]], np.array([0, 1])).tolist() == [[1, 2], [2, 3]]
    assert xb.sdt_cut(criterion=Decimal(1), dprime=np.int8(2)) == 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: xb.bayes_post(20, 0.5), "prior is 20, but must be a number from 0 to 1"),
        (lambda: xb.bayes_post([0.1, -1], 0.5), "prior is -1 at position 1, but"),
        (lambda: xb.bayes_post([[0.1, 0], [2, 1]], 0.5), r"prior is 2 at position \(1, 0\), but"),
        (lambda: xb.sdt_hit(np.array(["2020"], "M8[ns]"), 0), "dprime is '2020-01-01"),
        (
            lambda: xb.sdt_rate([[1], [3]], [4, 2]),
            r"yes=3, total=2. is undefined at position .1, 1.",
        ),
        (lambda: xb.sdt_hit("1", 0), "dprime is '1', but must be a number"),
        (lambda: xb.sdt_hit([1, True], 0), "dprime is True"),
        (lambda: xb.sdt_hit(None, 0), "dprime is nan"),
        (lambda: xb.sdt_hit(10**400, 0), "dprime is inf"),
        (lambda: xb.sdt_hit(1, 0, 0), "sigma is 0, but must be a number above 0"),
        (lambda: xb.sdt_hit([1, 2], [1, 2, 3]), "shapes do not fit"),
        (lambda: xb.sdt_rate(1, 2, "halve"), "Did you mean 'half'"),
        (
            lambda: xb.sdt_rate([1, 3], 2),
            r"SDT_RATE\(yes=3, total=2\) is undefined at position 1: yes",
        ),
        (lambda: xb.sdt_power(1, 5, 0.05, 1.5), "tails is 1.5, but must be 1 or 2"),
    ],
)
def test_an_error_names_the_argument_the_value_and_the_rule(call, message):
    with pytest.raises(xb.InputError, match=message):
        call()


def test_editors_see_the_signature_and_help():
    assert list(inspect.signature(xb.sdt_hit).parameters) == ["dprime", "criterion", "sigma"]
    assert "Standard deviation of the signal" in xb.sdt_hit.__doc__
    assert "sdt_hit" in dir(xb)
    assert not hasattr(xb, "sdt_hat")
