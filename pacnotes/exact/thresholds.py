"""The distribution of ERM's choice among thresholds, computed with no sampling.

Moving a threshold across a cell changes its error count by (ones - zeros) in that cell. If the
sample size is Poisson, these steps are independent, so "threshold k wins" is the product of an
event on its left and one on its right. Each is found by a Lindley recursion. A Fourier sum over
the sample size then picks out the samples of exactly m points.
"""

import math

import numpy as np
import scipy

from pacnotes._checks import Array
from pacnotes._counting.cells import Cells
from pacnotes.classes.line import Thresholds

MAX_WORK = 2 * 10**9  #: Fourier coefficients that one call may compute: a few minutes


def threshold_law(cells: Cells, H: Thresholds, m: int) -> Array:
    """P(ERM picks each threshold) on m points from the cells."""
    edges, index = np.unique(H.thresholds, return_index=True)  # a repeated threshold never wins
    rates = np.zeros((len(edges) + 1, 2))  # the expected (zeros, ones) between each two
    np.add.at(rates, edges.searchsorted(cells.points.ravel()), m * cells.joint)

    # Weighting a sample of n points by z^n, and averaging z^-m over the roots of unity, leaves
    # n = m alone. The two outer cells affect no comparison, but their factor rules out most roots.
    n_roots = _reach(m) // 2 * 2 + 1
    angle = 2 * np.pi * np.arange(n_roots // 2 + 1) / n_roots
    shift = np.expm1(1j * angle)
    weight = np.where(angle > 0, 2, 1) * np.exp(-1j * m * angle)  # 2: a root and its conjugate
    chance_of_m = (weight * np.exp(m * shift)).sum().real
    weight *= np.exp((rates[0].sum() + rates[-1].sum()) * shift)
    z, weight = 1 + shift[abs(weight) > 1e-17], weight[abs(weight) > 1e-17]

    steps = len(index) if len(set(np.diff(index) > 0)) < 2 else len(index) ** 2 // 2
    if (work := 4 * steps * len(z) * _reach(m)) > MAX_WORK:
        raise ValueError(
            f"the exact law of {H!r} at m = {m:,} takes {work:.0e} steps, over the limit of "
            f"{MAX_WORK:.0e}; sort the thresholds, use fewer, or call simulate"
        )
    law, step = np.zeros(H.size), max(1, 10**6 // _reach(m))
    for start in range(0, len(z), step):  # z = 1 leads each lot, since it shows what is likely
        lot = np.r_[1, z[max(start, 1) : start + step]]
        left = _beats_earlier(rates[1:-1], index, lot)
        right = _beats_earlier(rates[-2:0:-1, ::-1], index[::-1], lot)[::-1]
        law[index] += ((left * right)[:, min(start, 1) :] @ weight[start : start + step]).real
    return (law / chance_of_m).clip(0, 1)


def _beats_earlier(rates: Array, index: Array, z: Array) -> Array:
    """For each threshold in a row, the z-weighted chance that it beats all those before it.

    The state is the law of the deficit: how far the error count must still fall to beat every
    threshold so far. One that would win a tie must be beaten by a whole error.
    """
    chances = np.ones((len(index), len(z)), complex)
    passed = np.empty(0, bool)
    low, law = 0, np.zeros((len(z), 0), complex)
    for k in range(1, len(index)):
        wins_tie = index[:k] < index[k]
        start = k - 1 if np.array_equal(wins_tie[:-1], passed) else 0
        for j in range(start, k):
            if j == 0:
                low, law = int(wins_tie[0]), np.ones((len(z), 1), complex)
            low, law = _cross(*_floor(low, law, int(wins_tie[j])), rates[j], z)
        passed = wins_tie
        chances[k] = law[:, : max(0, 1 - low)].sum(axis=1)
    return chances


def _cross(low: int, law: Array, rates: Array, z: Array) -> tuple[int, Array]:
    """Add one cell's (ones - zeros) to a deficit whose values start at `low`."""
    zeros, ones = rates
    reach = _reach(zeros + ones)
    least = round(ones - zeros) - reach
    size = scipy.fft.next_fast_len(law.shape[1] + 2 * reach)
    angle = -2 * np.pi * np.fft.fftfreq(size)
    turn = np.exp(1j * angle)
    exponent = np.outer(z, ones * turn + zeros / turn) - (zeros + ones + 1j * least * angle)
    law = scipy.fft.ifft(scipy.fft.fft(law, size) * np.exp(exponent))
    likely = np.flatnonzero(law[0].real > 2e-16 * max(1, math.sqrt(zeros + ones) / 50))
    return low + least + int(likely[0]), law[:, likely[0] : likely[-1] + 1]


def _floor(low: int, law: Array, floor: int) -> tuple[int, Array]:
    """The law of max(deficit, floor)."""
    if low >= floor:
        return low, law
    cut = floor - low + 1
    return floor, np.column_stack([law[:, :cut].sum(axis=1), law[:, cut:]])


def _reach(mean: float) -> int:
    """How far from its mean a Poisson count can be, up to a negligible chance."""
    return math.ceil(8.5 * math.sqrt(mean)) + 14
