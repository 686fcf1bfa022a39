"""Problems with finitely many points."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pacnotes._checks import Array, Seed, between, generator, integer, number, refuse, store
from pacnotes._counting.cells import Cells
from pacnotes._counting.multinomial import Urns
from pacnotes._labels import encode
from pacnotes.problems.base import MAX_SAMPLE, ExactProblem


@dataclass(frozen=True, eq=False)
class FiniteProblem(ExactProblem):
    """Any distribution on the points 0, 1, ..., n - 1, with any number of labels.

    `joint[x, y]` is the probability of the example (x, y).

    >>> pn.FiniteProblem([[0.3, 0.1, 0.1], [0.0, 0.1, 0.4]]).bayes_risk
    0.3
    """

    joint: Array
    _urn = cached_property(lambda problem: Urns(problem.joint.cumsum()[None]))

    def __post_init__(self) -> None:
        joint = between("joint", self.joint, 0, 1, "[]")
        if joint.ndim != 2 or joint.shape[1] < 2:
            raise refuse("joint", "have shape (points, labels), with 2+ labels", joint.shape)
        if abs(joint.sum() - 1) > 1e-9:
            raise refuse("joint", "sum to 1", joint.sum())
        store(self, joint=joint)

    def __repr__(self) -> str:
        return "FiniteProblem({} points, {} labels)".format(*self.joint.shape)

    @classmethod
    def from_target(cls, target: Array, noise: float = 0.0, n_labels: int = 2) -> "FiniteProblem":
        """X is uniform; y is `target[x]` or, with probability `noise`, any other label at random.

        >>> pn.FiniteProblem.from_target([0, 1, 2, 1], noise=0.2, n_labels=3).bayes_risk
        0.2
        """
        n_labels = integer("n_labels", n_labels, 2, 10_000)
        noise = number("noise", noise, 0, 1 - 1 / n_labels, "[]")
        codes = encode("target", target, n_labels)[0]
        if codes.ndim != 1 or not codes.size:
            raise refuse("target", "be a non-empty list of labels", target)
        integer("points × labels", len(codes) * n_labels, 1, 20_000_000)
        clean = codes[:, None] == np.arange(n_labels)
        return cls(np.where(clean, 1 - noise, noise / (n_labels - 1)) / len(codes))

    def sample(self, m: int, rng: Seed = None) -> tuple[Array, Array]:
        m, rng = integer("m", m, 1, MAX_SAMPLE), generator(rng)
        pairs, n_labels = self._urn.draw(m, rng)[0].astype(int), self.joint.shape[1]
        return (X := pairs // n_labels), pairs - n_labels * X

    @cached_property
    def _cells(self) -> Cells:
        return Cells(np.arange(len(self.joint)), self.joint / self.joint.sum())


@dataclass(frozen=True)
class NoisyConjunction(ExactProblem):
    """X is n independent bits, each 1 with probability p; y is a conjunction, then flipped.

    `target` has one entry for each bit: 1 or 0 demands that value, and None ignores the bit.

    >>> pn.NoisyConjunction([1, None, 0]).risk(lambda X: X[:, 0])
    0.25
    """

    target: Sequence[int | None]
    noise: float = 0.0
    p: float = 0.5

    def __post_init__(self) -> None:
        if np.ndim(np.array(self.target, dtype=object)) != 1:
            raise refuse("target", "be a list such as [1, None, 0]", self.target)
        target = tuple(None if v is None else integer("target", v, 0, 1) for v in self.target)
        if not 1 <= len(target) <= 20:
            raise refuse("target", "have from 1 to 20 bits", len(target))
        store(self, target=target, p=number("p", self.p, 0, 1, "[]"))
        store(self, noise=number("noise", self.noise, 0, 0.5, "[]"))

    def _clean(self, X: Array) -> Array:
        """The labels before any is flipped."""
        bits = [bit for bit, value in enumerate(self.target) if value is not None]
        return (X[:, bits] == np.array(self.target)[bits].astype(bool)).all(axis=1)

    def sample(self, m: int, rng: Seed = None) -> tuple[Array, Array]:
        n, rng = len(self.target), generator(rng)
        X = rng.random((integer("m", m, 1, MAX_SAMPLE // n), n)) < self.p
        return X.astype(int), (self._clean(X) != (rng.random(len(X)) < self.noise)).astype(int)

    @cached_property
    def _cells(self) -> Cells:
        n = len(self.target)
        X = np.indices((2,) * n).reshape(n, -1).T
        ones = np.arange(n + 1)
        mass = (self.p**ones * (1 - self.p) ** (n - ones))[X.sum(axis=1)]
        p_one = np.where(self._clean(X), 1 - self.noise, self.noise)
        return Cells(X, np.stack([1 - p_one, p_one], axis=1) * mass[:, None])
