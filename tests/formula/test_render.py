import operator

import formualizer
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlbayes as xb
from xlbayes.formula.expr import Ref, lift
from xlbayes.formula.render import Renderer

A, B = Ref(), Ref()


def text(expr, **options):
    return Renderer(lambda e: {A.key: "A1", B.key: "B1"}.get(e.key), **options)(expr)


def test_a_call_is_written_out_or_by_name():
    assert text(xb.sdt_hit(A, B)) == "NORMSDIST(A1/2-B1)"
    assert text(xb.sdt_hit(A, 0, B), by_name=True) == "SDT_HIT(A1,0,B1)"
    assert text(xb.sdt_power(A, B, tails=1), by_name=True) == "SDT_POWER(A1,B1,,1)"


def test_a_formula_cannot_branch_or_iterate():
    with pytest.raises(TypeError, match="cannot branch"):
        bool(A > 0)
    with pytest.raises(TypeError, match="not a closed form"):
        xb.eu_risk_criterion(A, 0.5, 1, 0, 0, 1)


def _combine(children):
    binary = st.sampled_from([operator.add, operator.sub, operator.mul, operator.truediv])
    unary = st.sampled_from([operator.neg, lambda x: x**2, lambda x: x**-1])
    return st.one_of(
        st.builds(lambda op, a, b: (op(a[0], b[0]), op(a[1], b[1])), binary, children, children),
        st.builds(lambda op, a: (op(a[0]), op(a[1])), unary, children),
    )


_LEAVES = [(A, 1.7), (B, -0.6), (lift(-2.5), -2.5), (lift(1), 1.0), (lift(3e-7), 3e-7)]


@np.errstate(all="ignore")
@given(st.recursive(st.sampled_from([(e, np.float64(v)) for e, v in _LEAVES]), _combine))
def test_brackets_keep_the_meaning(pair):
    expr, expected = pair
    workbook = formualizer.Workbook()
    workbook.add_sheet("S")
    workbook.set_value("S", 1, 1, 1.7)
    workbook.set_value("S", 1, 2, -0.6)
    workbook.set_formula("S", 2, 1, "=" + text(expr))
    found = workbook.evaluate_cell("S", 2, 1)
    if not (isinstance(found, dict) and found["kind"] in ("Div", "Num")):
        assert found == pytest.approx(expected)
