"""A tally turns data into a class's *totals*: numbers that add up when samples are joined.

For a listed class the totals are the errors of its hypotheses. The plain `Tally` finds them with
`predict`. A class may offer a faster one as its `tally`.
"""

from functools import cached_property, partial
from typing import Any

import numpy as np

from pacnotes._checks import Array, offers, refuse
from pacnotes._counting.changes import changes, grid
from pacnotes._counting.data import Counts, Data, locate
from pacnotes._labels import predictions


class Tally:
    """Errors, counted one hypothesis at a time."""

    vectorised = False  #: whether all the hypotheses are handled at once
    listed = True  #: whether the totals hold the errors of every hypothesis
    cuts: Array | None = None  #: if known, no label changes within any (cuts[i], cuts[i + 1]]
    fineness = 16  #: on [0, 1], a grid of 2^fineness steps shows every stretch of one label

    def __init__(self, H: Any, n_cells: int | None = None) -> None:
        self.H = H
        self.n_cells: int = n_cells or H.size  #: how many numbers the class looks at in a sample

    @cached_property
    def edges(self) -> Array:
        """The points of [0, 1] where some hypothesis changes its label."""
        return np.concatenate([changes(h, grid(self.fineness))[0] for h in self.H.hypotheses()])

    def labels(self, index: int, X: Any) -> Array:
        """One hypothesis's labels. A reader's class is handed checked points, and is checked."""
        h = partial(self.H.predict, index)
        return h(X) if self.vectorised else predictions(h, self.H.as_points(X), self.H.n_labels)

    def totals(self, data: Data) -> Array:
        points, hypotheses = self.H.as_points(data.points), self.H.hypotheses()
        step = max(1, 2**21 // len(points))
        return np.concatenate(
            [
                data.errors(
                    predictions(h, points, self.H.n_labels) for h in hypotheses[i : i + step]
                )
                for i in range(0, len(hypotheses), step)
            ]
        )

    def best(self, totals: Array, rng: np.random.Generator | None) -> Array:
        """ERM's hypothesis for each sample, in a column. Ties go to the first, or at random."""
        errors = totals.T if rng is None else totals.T + rng.random(totals.T.shape) / 2
        return errors.argmin(axis=1, keepdims=True)

    def errors(self, chosen: Array, totals: Array) -> Array:
        """The errors of each sample's own hypotheses."""
        return totals[chosen, np.arange(totals.shape[1])[:, None]]

    def index(self, h: Any) -> int:
        """The number of one hypothesis from `best`."""
        return int(h)


class ThresholdTally(Tally):
    vectorised, fineness = True, 10

    def __init__(self, H: Any) -> None:
        self.H, self.edges, self.order = H, H.thresholds, slice(None)
        if not (self.edges[1:] > self.edges[:-1]).all():
            self.edges, self.order = np.unique(self.edges, return_inverse=True)  # type: ignore[assignment]
        self.cuts, self.n_cells = self.edges, len(self.edges) + 1

    def totals(self, data: Data) -> Array:
        return data.errors_of_cuts(self.edges)[self.order]


class HistogramTally(Tally):
    """The totals are each bin's ones less its zeros, and last the number of ones in all.

    A hypothesis is the row of its labels on the bins.
    """

    vectorised, listed, fineness = True, False, 13

    def __init__(self, H: Any) -> None:
        self.H, self.n_cells, self.edges = H, H.bins, np.arange(1, H.bins) / H.bins
        self.cuts: Array = np.r_[-1e-9, np.nextafter(self.edges, 0), 1]  # bins hold their left ends

    def bin_of(self, points: Array) -> Array:
        if self.H.bins.bit_count() == 1:  # the product is exact
            found = (points * self.H.bins).astype(int)
            return np.minimum(found, self.H.bins - 1, out=found)
        return locate(self.cuts[1:-1], points)

    def totals(self, data: Data) -> Array:
        errors = data.errors_of_cuts(self.cuts)
        np.subtract(errors[1:], errors[:-1], out=errors[:-1])
        return errors

    def best(self, totals: Array, rng: np.random.Generator | None) -> Array:
        leads = totals[:-1].T[:, None]  # each bin votes; a tied or empty one says 0
        return leads > 0 if rng is None else leads + (rng.random(leads.shape) < 0.5) > 0

    def errors(self, chosen: Array, totals: Array) -> Array:
        labels = chosen[:, 0].T.view(np.int8).astype(totals.dtype)
        saved = np.einsum("j...,j...", labels, totals[:-1])
        return (totals[-1] - saved)[:, None]

    def index(self, h: Array) -> int:
        return int.from_bytes(np.packbits(h, bitorder="little").tobytes(), "little")

    def row(self, index: int) -> Array:
        packed = (int(index) % self.H.size).to_bytes(self.H.bins // 8 + 1, "little")
        return np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little").astype(int)


class ConjunctionTally(Tally):
    vectorised = True

    def totals(self, data: Data) -> Array:
        # Saying 1 at a point costs its zeros and saves its ones. Ignoring a bit joins two points.
        n = self.H.n_bits
        zeros, ones = data.by_cell(
            data.points.reshape(-1, n) @ (1 << np.arange(n - 1, -1, -1)), 2**n
        )
        cost = zeros - ones
        for bit in reversed(range(n)):
            cost = cost.reshape(2**bit, 2, -1)
            cost = np.concatenate([cost, cost[:, :1] + cost[:, 1:]], axis=1)
        never = ones.sum(axis=0, keepdims=True, dtype=cost.dtype)
        return np.concatenate([never + cost.reshape(3**n, -1), never])


class TableTally(Tally):
    vectorised = True

    def totals(self, data: Data) -> Array:
        counts = data.by_cell(data.points.ravel().astype(int), self.n_cells)
        seen = np.flatnonzero(counts.any(axis=(0, 2)))
        at = seen if 3 * len(seen) < self.n_cells else slice(None)  # a copy must pay for itself
        data, step = Counts(seen, counts[:, at]), max(1, 2**21 // self.n_cells)
        starts = range(0, self.H.size, step)
        return np.concatenate([data.errors(self.H.table[i : i + step, at]) for i in starts])


def tally_of(H: Any, listed: bool = False) -> Tally:
    """The class's own tally, if it has one that will do, or else the plain one."""
    own = H.tally if offers(H, "tally", "predict", "size") else None
    if isinstance(own, Tally) and (own.listed or not listed):
        return own
    if H.size > 10**6:
        raise refuse("H", "be a class whose hypotheses can be listed (a million at most)", H)
    return Tally(H)
