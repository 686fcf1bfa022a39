"""Examples as points or as counts. Both forms answer the same three questions about errors.

Every answer has a last axis with one entry for each sample in a batch.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pacnotes._checks import Array

PIECE = 2**15  #: points that are placed at a time, so that they stay in the processor's cache
SPARSE = 8  #: with this many cuts to a point, it pays to visit the points and not the cuts

Placer = Callable[[Array], Array]  #: says how many of some cuts are below each point


@dataclass
class Points:
    """One sample, as its points and their labels 0, 1, ..."""

    points: Array
    labels: Array
    n_labels: int

    def errors(self, predictions: Iterable[Array]) -> Array:
        """The errors of each row of predictions."""
        return np.array([[np.count_nonzero(row != self.labels)] for row in predictions])

    def by_cell(self, cells: Array, n_cells: int) -> Array:
        """`counts[label, cell]`, given the cell of each point."""
        counts = np.bincount(cells * self.n_labels + self.labels, minlength=n_cells * self.n_labels)
        return counts.astype(np.int32).reshape(n_cells, -1).T[..., None]

    def errors_of_cuts(self, cuts: Array) -> Array:
        """The errors of saying 1 exactly where x > cut, for each of the sorted cuts."""
        x = self.points.ravel()
        if len(cuts) > SPARSE * len(x):
            return _sparse_sweep(2 * cuts.searchsorted(x)[None] + self.labels, len(cuts))
        if len(x) >= max(4000, 25 * len(cuts)):  # enough to pay for a table
            return self.between(cuts).sweep[1:-1]
        every, ones = x.astype(float), x.compress(self.labels == 1).astype(float, copy=False)
        every.sort()  # as 64-bit floats, since NumPy can sort infinities of 16 bits wrongly
        ones.sort()
        errors = 2 * ones.searchsorted(cuts, "right") - every.searchsorted(cuts, "right")
        return errors[:, None] + (len(every) - len(ones))

    def between(self, cuts: Array, place: Placer | None = None) -> "Counts":
        """Binary labels, counted in each stretch into which these sorted cuts divide the line."""
        counts, x = np.zeros(2 * len(cuts) + 2, int), self.points.ravel()
        place = place or _by_table(cuts, len(x))
        for start in range(0, len(x), PIECE):
            cells = place(x[start : start + PIECE])
            cells += cells
            cells += self.labels[start : start + PIECE]
            np.add.at(counts, cells, 1)
        return Counts(np.concatenate([cuts, [np.inf]]), counts.reshape(-1, 2).T[..., None])


@dataclass
class Counts:
    """A batch of samples, as `counts[label, point, sample]` on distinct points in order."""

    points: Array
    counts: Array

    def errors(self, predictions: Iterable[Array]) -> Array:
        # Saying 0 errs on all the other labels. Saying y instead costs the zeros, and saves the ys.
        table = predictions if isinstance(predictions, np.ndarray) else np.array(list(predictions))
        counts = self.counts.astype(np.result_type(self.counts, np.float32)).mT  # exact either way
        wrong = counts[1:].sum(axis=(0, 2))[:, None]
        for y in range(1, len(counts)):
            wrong = wrong + (counts[0] - counts[y]) @ (table == y).astype(counts.dtype).T
        return wrong.astype(self.counts.dtype, copy=False).T

    def by_cell(self, cells: Array, n_cells: int) -> Array:
        counts = np.zeros((len(self.counts), n_cells, self.counts.shape[2]), self.counts.dtype)
        counts[:, cells] = self.counts
        return counts

    def errors_of_cuts(self, cuts: Array) -> Array:
        return self.sweep[self.points.ravel().searchsorted(cuts, "right")]

    @cached_property
    def sweep(self) -> Array:
        """A cut left of all points errs on the zeros. Passing a point adds its ones less zeros."""
        zeros, ones = self.counts
        errors = np.empty((len(zeros) + 1, zeros.shape[1]), zeros.dtype)
        zeros.sum(axis=0, out=errors[0], dtype=zeros.dtype)
        np.subtract(ones, zeros, out=errors[1:])
        return running_sums(errors)


class Draws(Counts):
    """The same, for samples that miss most points: each example's place in `counts[..., 0]`."""

    def __init__(self, points: Array, slots: Array, n_labels: int, dtype: type) -> None:
        self.points, self.slots, self.n_labels, self.dtype = points, slots, n_labels, dtype

    @cached_property
    def counts(self) -> Array:  # type: ignore[override]
        counts: Array = np.zeros(
            (self.n_labels * len(self.points), self.slots.shape[1]), self.dtype
        )
        np.add.at(counts, (self.slots, np.arange(counts.shape[1])), counts.dtype.type(1))
        return counts.reshape(self.n_labels, len(self.points), -1)

    def errors_of_cuts(self, cuts: Array) -> Array:
        places = 2 * cuts.searchsorted(self.points.ravel()).astype(np.int32)
        keys = np.concatenate([places, places + 1]).take(self.slots.T)
        return _sparse_sweep(keys, len(cuts), self.dtype)


def _sparse_sweep(keys: Array, n_cuts: int, dtype: type = int) -> Array:
    """Errors change only at an example. Its key is twice the cuts below it, plus its label."""
    keys.sort()
    ones = keys & 1
    zeros = keys.shape[1] - ones.sum(axis=1, keepdims=True)
    errors: Array = np.concatenate([zeros, 2 * ones - 1], axis=1).cumsum(axis=1, dtype=dtype)
    runs = np.concatenate([below := keys >> 1, np.full_like(zeros, n_cuts)], axis=1)
    runs[:, 1:] -= below
    return errors.repeat(runs.ravel()).reshape(len(keys), n_cuts).T


def running_sums(values: Array) -> Array:
    """`values.cumsum(axis=0)` in place. NumPy does one column at a time; this does all at once."""
    if values.shape[1] < 16:
        return np.cumsum(values, axis=0, out=values)
    block = math.isqrt(len(values))
    for j in range(1, block):
        values[j::block] += values[j - 1 : -1 : block]
    for start in range(block, len(values), block):
        values[start : start + block] += values[start - 1]
    return values


def locate(cuts: Array, points: Array) -> Array:
    """How many of the sorted cuts are below each point."""
    if len(cuts) == 1:
        return (points > cuts[0]).view(np.int8)
    if len(points) < max(4000, len(cuts)):
        return cuts.searchsorted(points)
    pieces = np.split(points, range(PIECE, len(points), PIECE))
    return np.concatenate([*map(_by_table(cuts, len(points)), pieces)])


def _by_table(cuts: Array, n_points: int) -> Placer:
    """`locate` for many points. A table answers, except in the narrow slices that hold a cut."""
    low, high = cuts.min(initial=0).clip(-1e100), cuts.max(initial=1).clip(max=1e100)
    n_slices = min(256 * len(cuts), 2**21, n_points)

    def slice_of(x: Array) -> Array:
        x = x.clip(low, high, dtype=float)
        x -= low
        x *= n_slices / (high - low)
        return x.astype(np.intp)

    taken = np.bincount(slice_of(cuts), minlength=n_slices + 1)
    table = np.where(taken, -1, taken.cumsum())

    def place(x: Array) -> Array:
        cells = table.take(slice_of(x), mode="clip")
        [unsure] = (cells < 0).nonzero()
        cells[unsure] = cuts.searchsorted(x[unsure])
        return cells

    return place


Data = Points | Counts
