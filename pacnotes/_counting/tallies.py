"""A tally turns data into a class's *totals*: numbers that add up when samples are joined.

For a listed class the totals are the errors of its hypotheses. The plain `Tally` finds them with
`predict`. A class may offer a faster one as its `tally`.
"""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from pacnotes._checks import Array, offers, refuse
from pacnotes._counting.changes import changes, grid
from pacnotes._counting.data import Data, Placer
from pacnotes._labels import Hypothesis, predictions


class Tally:
    """Errors, counted one hypothesis at a time."""

    vectorised = False  #: whether all the hypotheses are handled at once
    listed = True  #: whether the totals hold the errors of every hypothesis
    cuts: Array | None = None  #: if known, no label changes within any (cuts[i], cuts[i + 1]]
    place: Placer | None = None  #: a quicker way than a table to place points among the cuts
    fineness = 16  #: on [0, 1], a grid of 2^fineness steps shows every stretch of one label

    def __init__(self, H: Any, n_cells: int | None = None) -> None:
        self.H, self.size = H, int(H.size)
        self.n_cells = n_cells or self.size  #: how many numbers the class looks at in a sample

    def hypotheses(self) -> Sequence[Hypothesis]:
        return [partial(self.H.predict, index) for index in range(self.size)]

    @cached_property
    def edges(self) -> Array:
        """The points of [0, 1] where some hypothesis changes its label."""
        return np.concatenate([changes(h, grid(self.fineness))[0] for h in self.hypotheses()])

    def labels(self, index: int, X: Any) -> Array:
        """One hypothesis's labels. A reader's class is handed checked points, and is checked."""
        h = partial(self.H.predict, index)
        return h(X) if self.vectorised else predictions(h, self.H.as_points(X), self.H.n_labels)

    def totals(self, data: Data) -> Array:
        points, hypotheses = self.H.as_points(data.points), self.hypotheses()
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


def tally_of(H: Any, listed: bool = False) -> Tally:
    """The class's own tally, if it has one that will do, or else the plain one."""
    own = H.tally if offers(H, "tally", "predict", "size") else None
    if isinstance(own, Tally) and (own.listed or not listed):
        return own
    if not isinstance(size := getattr(H, "size", None), int | np.integer) or size < 1:
        raise refuse(f"{type(H).__name__}.size", "be its number of hypotheses", size)
    if size > 10**6:
        raise refuse("H", "be a class whose hypotheses can be listed (a million at most)", H)
    return Tally(H)
