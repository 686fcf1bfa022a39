"""Multinomial counts for thousands of trials at once: exact, and faster than NumPy's own."""

import math
from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np
import scipy

from pacnotes._checks import Array


class Urns:
    """Fixed distributions on 0, 1, 2, ..., one for each row of `cdf`, drawn from by table.

    A few random bits choose a narrow slice of [0, 1], and a table gives the outcome there. Only
    a slice that straddles two outcomes needs more random bits and a search.
    """

    def __init__(self, cdf: Array) -> None:
        self.n_slices = min(2**16, 2 ** math.ceil(math.log2(128 * cdf.shape[1])))
        cdf = np.maximum.accumulate(cdf, axis=1)  # in spite of rounding
        self.marks = cdf / cdf[:, -1:] * self.n_slices
        widths = np.diff(np.floor(self.marks).astype(int), prepend=0)
        outcomes = np.indices(cdf.shape, dtype=np.min_scalar_type(-2 * cdf.shape[1]))[1]
        self.table = outcomes.repeat(widths.ravel()).reshape(len(cdf), -1)
        rows, columns = np.nonzero(self.marks % 1)
        self.table[rows, self.marks[rows, columns].astype(int)] = -1

    def draw(self, n: int, rng: np.random.Generator) -> Array:
        """n independent outcomes from each distribution."""
        drawn = np.empty((len(self.table), n), self.table.dtype)
        bits = rng.integers(2**64, size=drawn.size // 4 + 1, dtype=np.uint64).view(np.uint16)
        slices = bits[: drawn.size].reshape(drawn.shape) & (self.n_slices - 1)
        for table, marks, at, outcomes in zip(self.table, self.marks, slices, drawn, strict=True):
            table.take(at, out=outcomes, mode="clip")
            [unsure] = (outcomes < 0).nonzero()
            outcomes[unsure] = marks[:-1].searchsorted(
                at[unsure] + rng.random(len(unsure)), "right"
            )
        return drawn


class Multinomial:
    """Counts of points that fall into slots with the given chances."""

    def __init__(self, chances: Array) -> None:
        self.chances = chances
        self.slot = Urns(chances.cumsum()[None])
        self.poisson = lru_cache(8)(partial(_poisson_urns, chances))

    def draw(self, size: int, trials: int, dtype: type, rng: np.random.Generator) -> Array:
        """The counts of `size` points, with a row for each slot and a column for each trial."""
        n_slots = len(self.chances)
        if size <= 2 * n_slots:
            counts: Array = np.zeros((n_slots, trials), np.min_scalar_type(size))  # stays in cache
            self._drop(counts, np.arange(trials), size, rng)
        elif size <= 20_000 and trials >= max(1000, 4 * size * self.chances.max()):
            counts = self._nearly(size, trials, rng).astype(dtype, order="C")
            missing = size - counts.sum(axis=0, dtype=dtype)
            self._drop(counts, np.arange(trials).repeat(missing), 1, rng)
        else:
            possible = self.chances > 0  # or the last slot would get what rounding leaves over
            counts = np.zeros((n_slots, trials), dtype)
            counts[possible] = rng.multinomial(size, self.chances[possible], trials).T
        return counts.astype(dtype, copy=False)

    def slots(self, times: int, trials: int, rng: np.random.Generator) -> Iterator[Array]:
        """The slots of `times` random points in each trial, in pieces that stay in the cache."""
        step = max(1, 60_000 // max(1, trials))
        for done in range(0, times, step):
            n = min(step, times - done)
            yield self.slot.draw(n * trials, rng).reshape(n, -1)

    def _drop(self, counts: Array, trials: Array, times: int, rng: np.random.Generator) -> None:
        """Add `times` random points to each of these trials."""
        for slots in self.slots(times, len(trials), rng):
            places = slots.astype(np.intp)
            places *= counts.shape[1]
            places += trials
            np.add.at(counts.ravel(), places.ravel(), counts.dtype.type(1))

    def _nearly(self, size: int, trials: int, rng: np.random.Generator) -> Array:
        """Multinomial counts of a random number of points, a little under `size`.

        Independent Poisson counts are multinomial given their total. So those whose total is at
        most `size` can be kept, and completed one point at a time.
        """
        counts = self.poisson(size).draw(int(1.75 * trials), rng)
        [kept] = (counts.sum(axis=0, dtype=np.int32) <= size).nonzero()
        if len(kept) < trials:
            return self._nearly(size, trials, rng)
        return counts.take(kept[:trials], axis=1)


def _poisson_urns(chances: Array, size: int) -> Urns:
    """Poisson counts whose total is at most `size` about three times in five."""
    rates = (size - 0.3 * math.sqrt(size)) * chances[:, None]
    most = math.ceil(rates.max() + 9 * math.sqrt(rates.max()) + 20)  # any more has chance < 1e-18
    return Urns(scipy.special.pdtr(np.arange(most), rates))
