"""What every learner shares, and what it returns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pacnotes._checks import Array, Seed, failure_chance, generator, refuse
from pacnotes._counting.samples import Sample, deal, winners
from pacnotes._counting.tallies import tally_of
from pacnotes._labels import decode
from pacnotes.bounds._arguments import capped
from pacnotes.classes.base import HypothesisClass, examples

RESULTS = ("risk", "empirical_risk", "risk_bound", "choice")  #: what is kept of a trial


@dataclass(frozen=True)
class Choice:
    """A rule's answer: candidate number `winner`, in each sample.

    `error` holds every candidate's error rate. Give a `penalty` if the winner's error plus its
    penalty bounds its risk.
    """

    candidates: Any
    winner: Any
    error: Array
    penalty: Any = None

    def unpack(self) -> tuple[list[Any], dict[str, Array]]:
        """The winning hypotheses, and what `Runs` records of them."""
        n, K = self.error.shape
        if K > 1 and np.shape(self.winner) != (n,):
            raise refuse("winner", "have an entry for each sample (use axis=-1)", self.winner)
        winner = np.full(n, self.winner)
        won = winners(self.candidates, winner)
        found = {"empirical_risk": self.error[np.arange(n), winner]}
        if self.penalty is not None:
            penalty = np.broadcast_to(self.penalty, (n, K))[np.arange(n), winner]
            found["risk_bound"] = capped(found["empirical_risk"], penalty)
        if isinstance(self.candidates, list | tuple):
            found["choice"] = winner
        elif (h := won[0][1]).tally.listed:
            found["choice"] = h.chosen[:, 0]
        return won, found


@dataclass(frozen=True)
class Fit:
    """A learned hypothesis: number `index` of the class `H`."""

    H: HypothesisClass
    index: int
    empirical_risk: float  #: its error rate on the points that it was chosen on
    risk_bound: float | None  #: holds with probability 1 - delta; None if the rule gives none
    coding: Array = field(repr=False, compare=False)
    choice: int | None = field(default=None, repr=False, compare=False)

    def predict(self, X: ArrayLike) -> Array:
        """Labels for X, coded as the training labels were."""
        return decode(tally_of(self.H).labels(self.index, X), self.coding)


class Learner:
    """A rule that maps a sample to a hypothesis. A subclass needs a class `H`, and `choose`."""

    H: HypothesisClass

    @property
    def classes(self) -> Sequence[HypothesisClass]:
        """The classes that the hypothesis may come from."""
        if not isinstance(self.H, HypothesisClass):
            raise refuse("H", "be a hypothesis class (wrap a list in pn.Functions)", self.H)
        return [self.H]

    def split(self, m: int) -> list[int]:
        """The sizes of the parts that a sample of m points is split into, at random."""
        return [m]

    def choose(self, parts: Sequence[Sample], rng: np.random.Generator) -> Choice:
        """The rule itself. Arrays have a row for each sample, and a column for each candidate."""
        raise NotImplementedError(f"{type(self).__name__} must define choose(parts, rng)")

    def fit(self, X: ArrayLike, y: ArrayLike, rng: Seed = None) -> Fit:
        """Learn from one data set. `rng` is a seed or a Generator, for the rules that need one."""
        data, coding = examples(self.classes, X, y)
        sizes, rng = part_sizes(self, len(data.labels)), generator(rng)
        choice = self.choose(deal(data, sizes, self.classes, rng), rng)
        if choice.penalty is not None and hasattr(self, "delta"):
            failure_chance(self.delta)
        [(_, h)], found = choice.unpack()
        told: list[Any] = [found[name].item() if name in found else None for name in RESULTS[1:]]
        error, bound, k = told
        return Fit(h.tally.H, h.tally.index(h.chosen[0, 0]), error, bound, coding, k)


def part_sizes(learner: Learner, m: int) -> list[int]:
    """The learner's `split`, checked."""
    sizes = list(learner.split(m))
    if sum(sizes) != m or min(sizes) < 1:
        raise refuse(f"{type(learner).__name__}.split({m})", f"be positive and sum to {m}", sizes)
    return sizes


def split_sizes(m: int, train_ratio: float) -> list[int]:
    """The training size, floor(train_ratio * m) with the product taken exactly, and the rest."""
    train = math.floor(Fraction(train_ratio).limit_denominator(10**12) * m)
    if not 0 < train < m:
        raise refuse("train_ratio", f"leave a point on each side of m = {m}", train_ratio)
    return [train, m - train]
