"""The fast routes of the package's classes, which count the same errors as `predict` would."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pacnotes._checks import Array
from pacnotes._counting.data import Counts, Data, locate
from pacnotes._counting.tallies import Tally
from pacnotes._labels import Hypothesis


class FunctionTally(Tally):
    """Calls the functions themselves, so that their points and labels are checked only once."""

    def hypotheses(self) -> Sequence[Hypothesis]:
        return self.H.functions


class ThresholdTally(Tally):
    vectorised, fineness = True, 10

    def __init__(self, H: Any) -> None:
        self.edges, self.order = H.thresholds, slice(None)
        if not (self.edges[1:] > self.edges[:-1]).all():
            self.edges, self.order = np.unique(self.edges, return_inverse=True)  # type: ignore[assignment]
        self.cuts = self.edges
        super().__init__(H, len(self.edges) + 1)

    def totals(self, data: Data) -> Array:
        return data.errors_of_cuts(self.edges)[self.order]


class HistogramTally(Tally):
    """The totals are each bin's ones less its zeros, and last the number of ones in all.

    A hypothesis is the row of its labels on the bins.
    """

    vectorised, listed, fineness = True, False, 13

    def __init__(self, H: Any) -> None:
        super().__init__(H, H.bins)
        self.edges = np.arange(1, H.bins) / H.bins
        self.cuts: Array = np.r_[-1e-9, np.nextafter(self.edges, 0), 1]  # bins hold their left ends
        self.place = self._place if H.bins.bit_count() == 1 else None

    def _place(self, points: Array) -> Array:
        return np.add(bins := self.bin_of(points), 1, out=bins)

    def bin_of(self, points: Array) -> Array:
        if self.place:  # the product with a power of 2 is exact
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
        packed = range(self.size)[index].to_bytes(self.H.bins // 8 + 1, "little")
        return np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little").astype(int)


class ConjunctionTally(Tally):
    vectorised, places = True, 2 ** np.arange(32)[::-1]

    def totals(self, data: Data) -> Array:
        # Saying 1 at a point costs its zeros and saves its ones. Ignoring a bit joins two points.
        n = self.H.n_bits
        zeros, ones = data.by_cell(data.points.reshape(-1, n) @ self.places[-n:], 2**n)
        errors = np.zeros((3**n + 1, ones.shape[1]), ones.dtype)
        cost, demanded = errors[:-1].reshape(*[3] * n, -1), [slice(2)] * n
        cost[*demanded] = (zeros - ones).reshape(*[2] * n, -1)
        for bit in reversed(range(n)):
            by_digit = cost[*demanded[:bit]].swapaxes(0, bit)
            np.add(by_digit[0], by_digit[1], out=by_digit[2])
        return np.add(errors, ones.sum(axis=0, dtype=ones.dtype), out=errors)


class TableTally(Tally):
    vectorised = True

    def totals(self, data: Data) -> Array:
        counts = data.by_cell(data.points.ravel().astype(int), self.n_cells)
        seen = np.flatnonzero(counts.any(axis=(0, 2)))
        at = seen if 3 * len(seen) < self.n_cells else slice(None)  # a copy must pay for itself
        data, step = Counts(seen, counts[:, at]), max(1, 2**21 // self.n_cells)
        starts = range(0, self.size, step)
        return np.concatenate([data.errors(self.H.table[i : i + step, at]) for i in starts])
