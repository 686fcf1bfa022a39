"""The binomial tail and its Chernoff exponent, computed and inverted safely at any size."""

from typing import Any

import numpy as np
import scipy

from pacnotes._checks import Array
from pacnotes.bounds._arguments import capped

LN_TINY = -400  #: below this, a probability is too near to underflow to be handled as itself


def kl(q: Array, p: Array) -> Array:
    special = scipy.special
    return special.rel_entr(q, p) + (special.xlog1py(1 - q, -q) - special.xlog1py(1 - q, -p))


def invert_kl(q: Array, budget: Array, ceiling: Any = 1) -> Array:
    """The largest p with kl(q, p) ≤ budget, rounded up, or the `ceiling` if that is lower.

    kl is convex in -ln(1 - p). So Newton's steps in that variable, begun above p, never pass it.
    """
    with np.errstate(all="ignore"):  # a NaN arises only where p is 1 or q, and fmin drops it
        spare = (1 - q) * np.exp((scipy.special.xlogy(q, q) - budget) / (1 - q))  # as q ln p ≤ 0
        pinsker = capped(q, np.sqrt(budget / 2))
        p = np.fmin(np.minimum(pinsker, ceiling), 1 + 2**-52 - spare)
        for _ in range(60):
            excess = kl(q, p) - budget - 2e-15 * (p + budget)  # less what rounding may add to kl
            step = (1 - p) * np.expm1(excess * p / (p - q))
            p = np.fmin(p, np.nextafter(p - step, 1))
            if not np.any(step > 1e-8 * (p - q) + 2e-16 * p):
                break
    return p


def ln_tail(k: Any, m: Any, p: Any, level: Any = -np.inf) -> Array:
    """ln P[Binomial(m, p) ≤ k], for k < m. A value that is plainly below `level` may be rough."""
    with np.errstate(all="ignore"):
        special, a, b = scipy.special, k + 1, m - k
        # The first is ten times as slow. The second rounds 1 - p, which costs up to m / 10^16.
        large = np.count_nonzero(m > 1e6)
        ln = np.log(special.betaincc(a, b, p) if large else special.betainc(b, a, 1 - p))
        far = (ln < LN_TINY) & (p < 1) & (level < LN_TINY)
        return np.where(far, _ln_far_tail(k, m, p), ln) if far.any() else ln


def invert_tail(k: Array, m: Array, ln_level: Array) -> Array:
    """The p with ln P[Binomial(m, p) ≤ k] = ln_level, or 1 if k = m. The level is below 1/2."""
    k, m, ln_level = np.broadcast_arrays(k, m, ln_level)
    # SciPy's inverse is only a guess: version 1.17 is far out at k = 999, for one.
    level = np.exp(np.maximum(ln_level, LN_TINY))
    p = np.where(k < m, scipy.special.betainccinv(k + 1, m - k, level), 1)
    wrong = (k < m) & ~(np.abs(ln_tail(k, m, p) - ln_level) < 1e-8)
    if wrong.any():
        k, m, ln_level = k[wrong], m[wrong], ln_level[wrong]
        low, high = k / m, capped(k / m, np.sqrt(-ln_level / (2 * m)))
        for _ in range(60):
            middle = (low + high) / 2
            above = ln_tail(k, m, middle) <= ln_level
            low, high = np.where(above, low, middle), np.where(above, middle, high)
        p[wrong] = high
    return p


def _ln_far_tail(k: Array, m: Array, p: Array) -> Array:
    """For k far below mp, the tail is its last term over a continued fraction."""
    a, odds, fraction = m - k, (1 - p) / p, np.ones_like(p)
    for j in range(5, -1, -1):
        even = odds * (j + 1) * (m + j + 1) / ((a + 2 * j + 1) * (a + 2 * j + 2))
        odd = odds * (a + j) * np.maximum(k - j, 0) / ((a + 2 * j) * (a + 2 * j + 1))
        fraction = 1 - odd / (1 + even / fraction)
    ln_choices = -scipy.special.betaln(a + 1, k + 1) - np.log1p(m)
    return ln_choices + k * np.log(p) + a * np.log1p(-p) - np.log(fraction)
