"""Upper limits on the mean of a loss in [0, 1], which adapt to its variance."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pacnotes._checks import between, failure_chance, whole
from pacnotes.bounds._arguments import ln_size, plain, unit
from pacnotes.bounds._tails import invert_kl


def empirical_bernstein_radius(
    variance: ArrayLike, n_hypotheses: ArrayLike, m: ArrayLike, delta: ArrayLike
) -> Any:
    """No mean loss exceeds its average by more than sqrt(2VL/m) + 7L/(3(m - 1)).

    The losses lie in [0, 1], V is their sample variance (with `ddof=1`), and L = ln(2|H|/δ).
    This is Maurer and Pontil's empirical Bernstein inequality.

    >>> round(pn.bounds.empirical_bernstein_radius(0.0009, 1, m=1000, delta=0.05), 4)
    0.0112
    """
    variance, m = between("variance", variance, 0, 1, "[]"), whole("m", m, 2).astype(float)
    ln = ln_size(n_hypotheses) + np.log(2 / unit("delta", delta))
    return plain(np.sqrt(2 * variance * ln / m) + 7 * ln / (3 * (m - 1)))


def loss_upper_bound(
    mean: ArrayLike,
    variance: ArrayLike,
    m: ArrayLike,
    delta: ArrayLike,
    n_hypotheses: ArrayLike = 1,
) -> Any:
    """The largest plausible mean of a loss in [0, 1], given its sample mean and variance.

    It is the smaller of two limits, each at δ/2: the empirical Bernstein limit, which wins when
    the losses vary little, and the kl limit, which wins when they are near 0 and 1 or m is small.

    >>> round(pn.bounds.loss_upper_bound(0.1, variance=0.0009, m=1000, delta=0.05), 4)
    0.113
    """
    mean, half = between("mean", mean, 0, 1, "[]"), failure_chance(delta) / 2
    bernstein = mean + empirical_bernstein_radius(variance, n_hypotheses, m, half)
    budget = (ln_size(n_hypotheses) - np.log(half)) / np.asarray(m, float)
    return plain(invert_kl(mean, budget, ceiling=bernstein))
