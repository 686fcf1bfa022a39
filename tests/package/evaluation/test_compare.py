import numpy as np
import pytest
from statsmodels.stats.contingency_tables import mcnemar

import pacnotes as pn

Y = np.arange(719) % 2


def errs_at(start, stop):
    return Y ^ ((start <= np.arange(719)) & (np.arange(719) < stop))


def test_two_models_in_either_order():
    a, b = errs_at(0, 24), errs_at(14, 26)
    ab, ba = pn.compare({"A": a, "B": b}, Y), pn.compare({"B": b, "A": a}, Y)
    assert ab.p_value == ba.p_value == pytest.approx(mcnemar([[693, 2], [14, 10]]).pvalue)
    assert 0 < ab.low < 12 / 719 < ab.high < 0.04
    assert (ba.low, ba.high) == (-ab.high, -ab.low)
    assert ab.worse == ba.worse == ("A",) and "so “A” is worse" in ab.statement


def test_twins_are_not_told_apart_nor_called_equal():
    result = pn.compare([errs_at(0, 9), errs_at(0, 9)], Y)
    assert (result.p_value, result.worse) == (1, ())
    assert result.low < 0 < result.high and "may be no worse" in result.statement


def test_many_models_pay_for_every_pair():
    # Beside the winner, 7 and 8 lone errors have p = 1/64 and 1/128; each of 6 pairs has 1/120.
    models = {"7": errs_at(0, 12), "best": errs_at(0, 5), "8": errs_at(0, 13), "far": 1 - Y}
    result = pn.compare(models, Y)
    assert (result.name, result.worse, result.p_value) == ("best", ("8", "far"), None)
    assert result.table()["verdict"] == ["winner", "open", "worse", "worse"]


@pytest.mark.parametrize("delta", [0.25, 0.125, 0.05, 2**-10, 1e-200])
def test_worse_means_a_gap_that_starts_at_zero_or_above(delta):
    for a, b in [*np.ndindex(14, 4), (660, 0), (670, 0), (700, 9)]:
        result = pn.compare([errs_at(0, a + 1), errs_at(a, a + b + 1)], Y, delta)
        loser = 1 - result.index
        assert (result.worse == (loser,)) == (result.gaps[loser, 0] >= 0)
        assert [result.low, result.high] == (result.gaps[0] - result.gaps[1, ::-1]).tolist()


def test_equally_good_models_are_rarely_called_worse():
    rng, y = np.random.default_rng(0), Y[:200]
    called = [bool(pn.compare(y ^ (rng.random((6, 200)) < 0.3), y, 0.3).worse) for _ in range(600)]
    assert any(called) and pn.frequency(called).high < 0.3
