"""Classes on the real line."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from pacnotes._checks import Array, between, column, integer, numbers, refuse, store
from pacnotes.classes._tallies import HistogramTally, ThresholdTally
from pacnotes.classes.base import HypothesisClass


@dataclass(frozen=True, eq=False)
class Thresholds(HypothesisClass):
    """h_t(x) = 1 if x > t, for each t in `thresholds`, numbered in the order given.

    >>> pn.Thresholds([0.5, 0.2]).predict(1, [0.1, 0.2, 0.3]).tolist()
    [0, 0, 1]
    """

    thresholds: Array
    tally = cached_property(ThresholdTally)

    def __post_init__(self) -> None:
        given = between("thresholds", self.thresholds, -np.inf, np.inf)
        store(self, thresholds=column("thresholds", np.atleast_1d(given)))
        if not self.size:
            raise refuse("thresholds", "not be empty", given)

    def __repr__(self) -> str:
        return (
            f"Thresholds({self.size} from {self.thresholds.min():g} to {self.thresholds.max():g})"
        )

    @property
    def size(self) -> int:
        return len(self.thresholds)

    @staticmethod
    def as_points(X: ArrayLike) -> Array:
        return column("X", np.atleast_1d(numbers("X", X)))

    def predict(self, index: int, X: ArrayLike) -> Array:
        return (self.as_points(X) > self.thresholds[index]).astype(int)


@dataclass(frozen=True, eq=False)
class Histograms(HypothesisClass):
    """All 2^bins ways to label equal bins of [0, 1]. ERM takes a vote in each bin.

    Bit j of a hypothesis's number is its label on bin j, the interval [j/bins, (j+1)/bins).

    >>> H = pn.Histograms(4)
    >>> H.size, H.predict(0b0011, [0.1, 0.3, 0.6, 1.0]).tolist()
    (16, [1, 1, 0, 0])
    """

    bins: int
    tally = cached_property(HistogramTally)

    def __post_init__(self) -> None:
        store(self, bins=integer("bins", self.bins, 1, 8192))

    @property
    def size(self) -> int:
        return 2**self.bins

    @staticmethod
    def as_points(X: ArrayLike) -> Array:
        return column("X", np.atleast_1d(between("X", X, 0, 1, "[]")))

    def predict(self, index: int, X: ArrayLike) -> Array:
        return self.tally.row(index).take(self.tally.bin_of(self.as_points(X)))
