"""ERM's law for any small class, by going through every sample.

Two examples on which the same hypotheses err are of one *kind*. A sample matters only through
how many it has of each kind, and those numbers are multinomial.
"""

import math

import numpy as np
import scipy

from pacnotes._checks import Array, integer
from pacnotes._counting.cells import Cells
from pacnotes._counting.tallies import tally_of
from pacnotes._labels import predictions
from pacnotes.classes.base import HypothesisClass

MAX_HELD = 10**8  #: samples × (hypotheses + 20), which is about their size in words of 4 bytes


def enumerated_law(cells: Cells, H: HypothesisClass, m: int) -> Array:
    """P(ERM picks each hypothesis) on m points from the cells."""
    integer("hypotheses × cells × labels", len(H) * cells.joint.size, 1, MAX_HELD)
    points, hypotheses = H.as_points(cells.points), tally_of(H, listed=True).hypotheses()
    table = np.array([predictions(h, points, H.n_labels) for h in hypotheses]).T
    cell, label = cells.joint.nonzero()
    losses = table[cell] != label[:, None]
    losses[losses.all(axis=1)] = False  # an example on which all err decides nothing
    kinds, kind = np.unique(losses, axis=0, return_inverse=True)
    chances = np.bincount(kind.ravel(), cells.joint[cell, label])

    held = math.comb(m + len(kinds) - 1, min(m, len(kinds) - 1, 30)) * (len(H) + 20)
    if held > MAX_HELD or held * len(kinds) / m > 20 * MAX_HELD:
        raise ValueError(
            f"the exact law of {H!r} at m = {m:,} needs every sample from {len(kinds)} kinds of "
            "example, which is over the limit; use a smaller m or class, or call simulate"
        )
    # Each row is a sample so far: its errors, its chance, and the points still to be placed.
    errors, chance, left = np.zeros((1, H.size), np.int32), np.ones(1), np.array([m])
    for loss, p, rest in zip(kinds[:-1], chances, chances[::-1].cumsum()[::-1], strict=False):
        row, k = _splits(left)
        least = left.min()
        n, j = _splits(np.arange(least, left.max() + 1))  # many rows have as many points left
        binomial = scipy.stats.binom.pmf(j, least + n, p / rest)
        chance = chance[row] * binomial[(j == 0).nonzero()[0][left - least][row] + k]
        errors, left = errors[row] + k.astype(np.int32)[:, None] * loss, left[row] - k
    errors += left.astype(np.int32)[:, None] * kinds[-1]
    return np.bincount(errors.argmin(axis=1), chance, H.size)


def _splits(totals: Array) -> tuple[Array, Array]:
    """Every pair of a position and a number from 0 to the total there."""
    row = np.arange(len(totals)).repeat(totals + 1)
    return row, np.arange(len(row)) - ((totals + 1).cumsum() - totals - 1)[row]
