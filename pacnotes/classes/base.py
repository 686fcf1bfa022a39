"""What every hypothesis class has."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pacnotes._checks import Array, column, numbers, refuse
from pacnotes._counting.data import Points
from pacnotes._counting.tallies import tally_of
from pacnotes._labels import Hypothesis, encode
from pacnotes._rows import check_order


class HypothesisClass(ABC):
    """A finite class, numbered from 0 to `size` - 1. A subclass needs `size` and `predict`.

    With more than two labels, set `n_labels`. The package's own classes also have a `tally`,
    which counts the same errors faster.
    """

    size: Any  #: the number of hypotheses
    n_labels: int = 2

    @abstractmethod
    def predict(self, index: int, X: Any) -> Array:
        """The labels (0, 1, ...) that hypothesis number `index` gives to the points X."""

    def empirical_risk(self, X: ArrayLike, y: ArrayLike) -> Array:
        """Every hypothesis's error rate on one sample.

        >>> pn.Thresholds([0.0, 0.5, 0.8]).empirical_risk([0.1, 0.4, 0.6, 0.9], [0, 0, 1, 1])
        array([0.5 , 0.  , 0.25])
        """
        data, _ = examples([self], X, y)
        return tally_of(self, listed=True).totals(data)[:, 0] / len(data.labels)

    def hypotheses(self) -> Sequence[Hypothesis]:
        """The hypotheses, as functions of X."""
        return list(tally_of(self, listed=True).hypotheses())

    def as_points(self, X: ArrayLike) -> Array:
        """The caller's inputs, checked, with one point in each row."""
        points = np.atleast_1d(np.asanyarray(X))
        text = points.size and isinstance(points.flat[0], str)
        return points if text else numbers("X", points)

    def __len__(self) -> int:
        return self.size

    def __bool__(self) -> bool:  # or Python would ask `len`, which stops at 2^63
        return True


def examples(classes: Sequence[HypothesisClass], X: Any, y: Any) -> tuple[Points, Array]:
    """A caller's sample, checked for these classes, and the coding of its labels."""
    check_order({"X": X, "y": y})
    forms = [check(X) for check in {H.as_points: None for H in classes}]
    points = max(forms, key=attrgetter("ndim"))  # a column stays one if any class keeps it
    labels, coding = encode("y", y, classes[0].n_labels)
    if len(points) != len(labels := column("y", labels)):
        raise refuse("X and y", "have the same length", (len(points), len(labels)))
    if not len(labels):
        raise refuse("X and y", "not be empty", [])
    return Points(points, labels, classes[0].n_labels), coding
