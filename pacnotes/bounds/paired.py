"""Two models on the same points. Only the points where exactly one of them errs tell them apart."""

from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from pacnotes._checks import Array, failure_chance, refuse, whole
from pacnotes.bounds._arguments import count, ln_size, plain, points
from pacnotes.bounds._tails import invert_tail, ln_tail


def paired_p_value(only_first: ArrayLike, only_second: ArrayLike) -> Any:
    """The exact two-sided p-value of equal risks, from the points where only one model errs.

    If the risks are equal, a fair coin decides which model errs at each of those points. This is
    McNemar's exact test.

    >>> round(pn.bounds.paired_p_value(14, 2), 6)
    0.004181
    """
    a = whole("only_first", only_first, 0).astype(float)
    b = whole("only_second", only_second, 0).astype(float)
    tail = scipy.special.betainc(np.maximum(a, b), np.minimum(a, b) + 1, 0.5)
    return plain(np.where(np.abs(a - b) <= 1, 1, 2 * tail))


def paired_interval(
    only_first: ArrayLike,
    only_second: ArrayLike,
    m: ArrayLike,
    delta: ArrayLike,
    n_hypotheses: ArrayLike = 2,
) -> tuple[Any, Any]:
    """Limits `(low, high)` on R(first) - R(second), for all pairs of `n_hypotheses` models at once.

    The difference is θ(2q - 1), where θ is the chance that exactly one model errs, and q the
    chance that it is then the first. With d = δ/(number of pairs), θ gets binomial limits at d/8
    on each side, and q at d/4. That leaves enough of d to cut the interval off at 0 whenever the
    p-value is at most d. So `low >= 0` exactly when the test finds the first model worse.

    Validity at every m has a price: below, the interval is 1.7 times as wide as the normal
    approximation, which has no guarantee.

    >>> np.round(pn.bounds.paired_interval(14, 2, m=719, delta=0.05), 4)
    array([0.0017, 0.0391])
    """
    m = points(m)
    a, b = count("only_first", only_first, m), count("only_second", only_second, m)
    n = count("only_first + only_second", a + b, m)
    ln_d = ln_pair_level(delta, n_hypotheses)
    least, most = 1 - invert_tail(m - n, m, ln_d - np.log(8)), invert_tail(n, m, ln_d - np.log(8))

    # Say that the difference is negative. θ is missed with probability d/4. Given n, `high` fails
    # with probability d/4, and the two ways for `low` to fail are nested, so they cost only d/2.
    def highest(k: Array) -> Array:
        lead = 2 * invert_tail(k, n, ln_d - np.log(4)) - 1
        limit = lead * np.where(lead > 0, most, least)
        return np.where(beats(k, n, ln_d), np.minimum(limit, 0), limit)

    return plain(0 - highest(b)), plain(highest(a))


def ln_pair_level(delta: ArrayLike, n_hypotheses: ArrayLike) -> Array:
    """ln d, where d is each pair's share of δ."""
    ln_models = ln_size(n_hypotheses)
    if (ln_models == 0).any():
        raise refuse("n_hypotheses", "be at least 2 in a comparison", 1)
    ln_pairs = 2 * ln_models + np.log1p(-np.exp(-ln_models)) - np.log(2)
    return np.log(failure_chance(delta)) - ln_pairs


def beats(k: Array, n: Array, ln_d: Array) -> Array:
    """Whether the model that errs at k of n telling points is the better, with a p-value ≤ d."""
    level = ln_d - np.log(2)
    return (k < n) & (ln_tail(k, n, 0.5, level) <= level)
