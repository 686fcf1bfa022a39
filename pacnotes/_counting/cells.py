"""A distribution cut into cells: exact risks from its probabilities, and samples from counts."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from pacnotes._checks import Array
from pacnotes._counting.changes import changes, grid_with
from pacnotes._counting.data import SPARSE, Counts, Draws
from pacnotes._counting.multinomial import Multinomial
from pacnotes._counting.tallies import tally_of
from pacnotes._labels import Hypothesis, predictions


def tidy(risk: ArrayLike) -> Array:
    """Drop rounding noise, so that risks which are equal in theory compare equal."""
    return abs(np.rint(np.multiply(risk, 1e14)) / 1e14)


class Cells(Counts):
    """Single points in order, with `joint[cell, label]` the probability of each pair.

    Errors are linear in the counts, so with probabilities for counts they are exact risks.
    """

    def __init__(self, points: Array, joint: Array) -> None:
        self.points, self.joint, self.counts = points, joint, joint.T[..., None]
        points.flags.writeable = False  # readers' functions are handed these

    def check(self, classes: Sequence[Any]) -> Self:
        """Raise unless these classes can classify the cells' points."""
        for H in classes:
            if H.n_labels != len(self.counts):
                raise ValueError(f"{H!r} has {H.n_labels} labels, the problem {len(self.counts)}")
            try:
                H.as_points(self.points)
            except ValueError as error:
                raise ValueError(f"{H!r} cannot classify the problem's points: {error}") from error
        return self

    def draw(self, urn: Multinomial, size: int, n: int, m: int, rng: np.random.Generator) -> Counts:
        """n samples of `size` points, in the narrowest integers that hold counts of m points."""
        dtype, (n_cells, n_labels) = np.int16 if m < 2**15 else np.int64, self.joint.shape
        if n_cells > SPARSE * size:
            return Draws(self.points, np.concatenate([*urn.slots(size, n, rng)]), n_labels, dtype)
        return Counts(self.points, urn.draw(size, n, dtype, rng).reshape(n_labels, n_cells, n))

    def scatter(
        self, stretches: Sequence[Counts], rng: np.random.Generator
    ) -> Iterator[tuple[Array, Array]]:
        """Samples `X, y` whose consecutive stretches have exactly these counts."""
        slots, n_labels = np.arange(self.joint.size), len(self.counts)
        for trial in zip(*(stretch.counts.T for stretch in stretches), strict=True):
            order = np.concatenate([rng.permutation(slots.repeat(n.ravel())) for n in trial])
            yield self.place(cells := order // n_labels, rng), order - n_labels * cells

    def place(self, cells: Array, rng: np.random.Generator) -> Array:
        """A random point from each of these cells."""
        return self.points[cells]

    def risk(self, h: Hypothesis, probes: Array | None = None, H: Any = None) -> float:
        """The risk of one function, which may be a member of a class H."""
        points = self.points if H is None else H.as_points(self.points)
        said = predictions(h, points, len(self.counts))
        return 1 - self.joint.ravel()[np.arange(0, self.joint.size, len(self.counts)) + said].sum()


class Intervals(Cells):
    """Intervals of [0, 1] with two labels. X is uniform within each; `points` are the middles.

    A cut's risk is linear between the problem's own edges, those of the `coarse` intervals. Adding
    up many fine ones would give it too, but with more rounding than `tidy` drops.
    """

    def __init__(self, edges: Array, p_one: Array, coarse: "Intervals | None") -> None:
        self.widths = np.diff(edges)
        joint = np.stack([1 - p_one, p_one], axis=1) * self.widths[:, None]
        super().__init__(edges[:-1] + self.widths / 2, joint)
        self.knots: tuple[Array, Array] = coarse.knots if coarse else (edges, self.sweep.ravel())

    def place(self, cells: Array, rng: np.random.Generator) -> Array:
        return self.points[cells] + self.widths[cells] * (rng.random(len(cells)) - 0.5)

    def errors_of_cuts(self, cuts: Array) -> Array:
        return np.interp(cuts, *self.knots)[:, None]

    def risk(self, h: Hypothesis, probes: Array | None = None, H: Any = None) -> float:
        # A switch to 1 pays for saying 1 from there on; the next switch takes that back.
        switches, first = changes(h, grid_with(12 if H is None else tally_of(H).fineness, probes))
        costs = self.errors_of_cuts(switches).ravel().tolist()
        costs += [self.knots[1][-1]] * (1 - len(costs) % 2)  # the risk of always saying 0
        risk = math.fsum(costs[::2]) - math.fsum(costs[1::2])
        return 1 - risk if first else risk
