"""Problems in which X is uniform on [0, 1]."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pacnotes._checks import Array, Seed, generator, integer, number, store
from pacnotes._counting.cells import Intervals
from pacnotes._counting.data import locate
from pacnotes._counting.tallies import tally_of
from pacnotes.classes.base import HypothesisClass
from pacnotes.problems.base import MAX_SAMPLE, ExactProblem


class LineProblem(ExactProblem):
    """The label starts at 0, switches at each jump, and is flipped with probability `noise`."""

    noise: float

    @property
    @abstractmethod
    def jumps(self) -> Array:
        """The points where the clean label switches, in increasing order."""

    def _clean(self, X: Array) -> Array:
        return locate(self.jumps, X) & 1

    def sample(self, m: int, rng: Seed = None) -> tuple[Array, Array]:
        m, rng = integer("m", m, 1, MAX_SAMPLE), generator(rng)
        X = rng.random(m)
        return X, (self._clean(X) != (rng.random(m) < self.noise)).astype(int)

    def cells(self, classes: Sequence[HypothesisClass] = ()) -> Intervals:
        coarse = self._cells.check(classes)
        return self._cut([tally_of(H).edges for H in classes], coarse) if classes else coarse

    @cached_property
    def _cells(self) -> Intervals:
        return self._cut([])

    def _cut(self, cuts: list[Array], coarse: Intervals | None = None) -> Intervals:
        edges = np.unique(np.concatenate([[0, 1], self.jumps, *cuts]).clip(0, 1))
        clean = self._clean(edges[1:])  # each stretch holds its right end
        return Intervals(edges, np.where(clean, 1 - self.noise, self.noise), coarse)


@dataclass(frozen=True)
class NoisyThreshold(LineProblem):
    """X is uniform on [0, 1]; y is 1 if x > target, then flipped with probability `noise`.

    The threshold t has risk noise + (1 - 2 noise) |t - target|.

    >>> pn.NoisyThreshold(target=0.5, noise=0.25).risk(lambda x: x > 0.7)
    0.35
    """

    target: float = 0.5
    noise: float = 0.0

    def __post_init__(self) -> None:
        store(self, target=number("target", self.target, 0, 1, "[]"))
        store(self, noise=number("noise", self.noise, 0, 0.5, "[]"))

    @property
    def jumps(self) -> Array:
        return np.array([self.target])


@dataclass(frozen=True)
class Stripes(LineProblem):
    """X is uniform on [0, 1]; y alternates 0, 1, 0, ... on equal stripes, then is flipped.

    If `snap` is given, the stripes' edges move to the nearest multiple of 1/snap.

    >>> pn.Stripes(3, noise=0.1, snap=4).jumps.tolist()
    [0.25, 0.75]
    """

    stripes: int
    noise: float = 0.0
    snap: int | None = None

    def __post_init__(self) -> None:
        store(self, stripes=integer("stripes", self.stripes, 1, 10**5))
        store(self, noise=number("noise", self.noise, 0, 0.5, "[]"))
        if self.snap is not None:
            store(self, snap=integer("snap", self.snap, self.stripes))

    @property
    def jumps(self) -> Array:
        edges = np.arange(1, self.stripes) / self.stripes
        return edges if self.snap is None else np.round(edges * self.snap) / self.snap
