"""How many held-out points to label."""

import math
from bisect import bisect_left
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pacnotes._checks import between, failure_chance, refuse
from pacnotes.bounds._arguments import ln_size, plain, unit
from pacnotes.bounds._tails import ln_tail


def holdout_size(
    margin: ArrayLike,
    expected_error: ArrayLike,
    delta: ArrayLike,
    n_hypotheses: ArrayLike = 1,
    assurance: ArrayLike = 0.9,
) -> Any:
    """How many points bring `risk_upper_bound` within `margin` of the observed error rate.

    For a model whose risk is `expected_error`, that happens with probability at least `assurance`,
    at this size and at every larger one. A wrong guess at the risk can only cost you the margin:
    the bound stays valid. Margins so fine that Hoeffding's inequality would ask for over 10¹³
    points are refused.

    >>> pn.bounds.holdout_size(0.01, expected_error=[0.05, 0.02], delta=0.05)
    array([1739,  990])
    """
    margin, assurance = unit("margin", margin), unit("assurance", assurance)
    risk = between("expected_error", expected_error, 0, 1, "[]")
    ln_level = np.log(failure_chance(delta)) - ln_size(n_hypotheses)
    return plain(np.vectorize(_size, otypes=[np.int64])(margin, risk, ln_level, assurance))


def _size(margin: float, risk: float, ln_level: float, assurance: float) -> int:
    if -ln_level > 2e13 * margin**2:
        raise refuse("margin", "be wide enough to need at most 10**13 points by Hoeffding", margin)
    too_wide = cache(partial(_too_wide, margin=margin, ln_level=ln_level))

    def last_failure(low: int, high: int) -> int:
        """The last size in this range that falls short, or 0. The chance is a sawtooth in m."""
        if not (wide := too_wide(low)):
            return 0
        # So few errors, or so few right answers, stay within the margin at any larger size too.
        chance = _cdf(wide.start - 1, high, risk) + _cdf(low - wide.stop, high, 1 - risk)
        if chance >= assurance:
            return 0
        if low == high:
            return low
        middle = (low + high) // 2
        return last_failure(middle + 1, high) or last_failure(low, middle)

    return last_failure(1, math.ceil(-ln_level / (2 * margin**2))) + 1


def _too_wide(m: int, margin: float, ln_level: float) -> range:
    """The counts of errors whose upper limit is more than `margin` above their rate."""

    def excess(k: int) -> float:
        p = k / m + margin
        return float(ln_tail(k, m, p)) - ln_level if p < 1 else -math.inf

    low, high = 0, m - 1
    while excess(peak := (low + high) // 2) <= 0 and low < high:  # it rises and then falls
        third = (high - low) // 3
        if excess(low + third) < excess(high - third):
            low += third + 1
        else:
            high -= third + 1
    start = bisect_left(range(m), True, 0, peak, key=lambda k: excess(k) > 0)
    return range(start, bisect_left(range(m), True, peak, m, key=lambda k: excess(k) <= 0))


def _cdf(k: int, m: int, p: float) -> float:
    return math.exp(ln_tail(k, m, p)) if k >= 0 else 0.0
