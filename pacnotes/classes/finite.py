"""Classes on bit strings and on numbered points, and classes of plain functions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from pacnotes._checks import Array, column, integer, numbers, refuse, store, whole
from pacnotes._counting.tallies import tally_of
from pacnotes._labels import Hypothesis, encode, predictions
from pacnotes.classes._tallies import ConjunctionTally, FunctionTally, TableTally
from pacnotes.classes.base import HypothesisClass


@dataclass(frozen=True, eq=False)
class Conjunctions(HypothesisClass):
    """The 3^n conjunctions of literals over n bits, and last the one that is never true.

    Written in base 3, a hypothesis's number has a digit for each bit of x, from the left:
    0 or 1 demands that value, and 2 ignores the bit.

    >>> H = pn.Conjunctions(3)
    >>> H.size, H.describe(int("120", 3)), H.predict(int("120", 3), [[1, 1, 0]]).tolist()
    (28, 'x1 ∧ ¬x3', [1])
    """

    n_bits: int
    tally = cached_property(lambda H: ConjunctionTally(H, 2**H.n_bits))

    def __post_init__(self) -> None:
        store(self, n_bits=integer("n_bits", self.n_bits, 1, 14))

    @property
    def size(self) -> int:
        return 3**self.n_bits + 1

    def as_points(self, X: ArrayLike) -> Array:
        bits = whole("X", X, 0, 1)
        if bits.ndim != 2 or bits.shape[1] != self.n_bits:
            raise refuse("X", f"have shape (m, {self.n_bits})", bits.shape)
        return bits.astype(int, copy=False)

    def _literals(self, index: int) -> list[tuple[int, int]]:
        if range(self.size)[index] == self.size - 1:
            return [(0, 1), (0, 0)]
        digits = np.unravel_index(index % self.size, (3,) * self.n_bits)
        return [(bit, int(value)) for bit, value in enumerate(digits) if value != 2]

    def describe(self, index: int) -> str:
        """Hypothesis number `index` as a formula."""
        words = [f"{'' if value else '¬'}x{bit + 1}" for bit, value in self._literals(index)]
        return " ∧ ".join(words) or "true"

    def predict(self, index: int, X: ArrayLike) -> Array:
        points = self.as_points(X)
        bits, values = np.array(self._literals(index), dtype=int).reshape(-1, 2).T
        return (points[:, bits] == values).all(axis=1).astype(int)


@dataclass(frozen=True, eq=False)
class PredictionTable(HypothesisClass):
    """A class on the points 0, 1, ..., n - 1, where hypothesis i gives x the label `table[i, x]`.

    Labels run from 0 to `n_labels` - 1; by default, to the largest in the table.

    >>> H = pn.PredictionTable([[0, 1, 2], [2, 2, 0]])
    >>> H.n_labels, H.predict(1, [0, 2]).tolist()
    (3, [2, 0])
    """

    table: Array
    n_labels: int = 0
    tally = cached_property(lambda H: TableTally(H, H.table.shape[1]))

    def __post_init__(self) -> None:
        table = numbers("table", self.table)
        if table.ndim != 2 or not table.size:
            raise refuse("table", "have shape (hypotheses, points) and not be empty", table.shape)
        largest = int(np.clip(float(table.max()), 1, 9999))
        n_labels = integer("n_labels", self.n_labels or largest + 1, 2, 10_000)
        store(self, table=encode("table", table, n_labels)[0], n_labels=n_labels)

    def __repr__(self) -> str:
        return "PredictionTable({} hypotheses on {} points)".format(*self.table.shape)

    @property
    def size(self) -> int:
        return len(self.table)

    def as_points(self, X: ArrayLike) -> Array:
        points = whole("X", X, 0, self.table.shape[1] - 1)
        return column("X", np.atleast_1d(points)).astype(int, copy=False)

    def predict(self, index: int, X: ArrayLike) -> Array:
        return self.table[index].astype(int)[self.as_points(X)]


@dataclass(frozen=True, eq=False)
class Functions(HypothesisClass):
    """A class of plain functions, each from an array of points to their labels.

    >>> pn.Functions([lambda x: x > 0.5, lambda x: x < 0.5]).predict(1, [0.2, 0.9]).tolist()
    [1, 0]
    """

    functions: Sequence[Hypothesis]
    n_labels: int = 2
    tally = cached_property(FunctionTally)

    def __post_init__(self) -> None:
        functions = () if callable(self.functions) else tuple(self.functions)
        if not functions or not all(map(callable, functions)):
            raise refuse("functions", "be a non-empty list of functions", self.functions)
        store(self, functions=functions, n_labels=integer("n_labels", self.n_labels, 2, 10_000))

    def __repr__(self) -> str:
        return f"Functions({self.size})"

    @property
    def size(self) -> int:
        return len(self.functions)

    def as_points(self, X: ArrayLike) -> Array:
        points = super().as_points(X)
        return points[:, 0] if points.shape[1:] == (1,) else points

    def predict(self, index: int, X: ArrayLike) -> Array:
        return predictions(self.functions[index], self.as_points(X), self.n_labels).astype(int)


def as_class(H: HypothesisClass | Sequence[Hypothesis]) -> HypothesisClass:
    """A hypothesis class, from one or from a list of functions."""
    if isinstance(H, list | tuple) and H and all(map(callable, H)):
        return Functions(H)
    if not isinstance(H, HypothesisClass):
        rule = "be a hypothesis class such as Thresholds(...), or a list of functions"
        raise refuse("H", rule, H)
    tally_of(H)  # which checks its size
    return H
