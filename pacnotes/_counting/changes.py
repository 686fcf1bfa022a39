"""Where a reader's function on [0, 1] changes its label, found by calling it a few times."""

from functools import cache

import numpy as np

from pacnotes._checks import Array
from pacnotes._labels import Hypothesis, predictions


@cache
def grid(k: int, hug: bool = False) -> Array:
    """The multiples of 2^-k in [0, 1]. With `hug`, also a point just inside each end."""
    points = np.union1d(np.linspace(0, 1, 2**k + 1), [2**-39, 1 - 2**-39] * hug)
    points.flags.writeable = False
    return points


def grid_with(k: int, probes: Array | None) -> Array:
    """A grid, these points, and those halfway between them: where learners tend to cut."""
    if probes is None:
        return grid(k)
    x = np.array(probes, float).ravel()
    x.sort()
    if len(x) and not 0 <= x[0] <= x[-1] <= 1:
        x = x[(x >= 0) & (x <= 1)]
    x = x.repeat(2)
    merged = np.concatenate([grid(k), (x[1:] + x[:-1]) / 2])
    merged.sort(kind="stable")  # which is quick on two sorted runs
    return merged


def changes(h: Hypothesis, probes: Array) -> tuple[Array, int]:
    """The points where a binary function changes its label, within 2^-50, and its first label.

    It is evaluated on the sorted `probes`, and each change between neighbours is narrowed down.
    So a stretch of one label is found if it holds a probe, and a change at a probe takes one step.
    """
    labels = predictions(h, probes)
    first = int(labels[0])
    for _ in range(12):
        [at] = (labels[1:] != labels[:-1]).nonzero()
        if (n := len(at)) > 100_000:
            raise ValueError("a hypothesis must not be random, or change label over 100,000 times")
        at = at.item() if n == 1 else at[:, None]  # NumPy is much quicker with a plain number
        left, right = probes[at], probes[at + 1]
        width = right - left
        if (width if n == 1 else width.max(initial=0)) <= 2**-50:
            break
        finer = left + width * grid(10 if n < 4 else 7 if n < 32 else 4, True)
        finer[..., -1:] = right
        labels = predictions(h, probes := finer.ravel())
    return left.ravel(), first
