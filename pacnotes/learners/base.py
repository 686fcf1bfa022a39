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

    The `candidates` are a class, or a list of results of `part.erm(H)`. `error` holds every
    candidate's error rate. Give a `penalty` if the winner's error plus its penalty bounds its risk.
    """

    candidates: Any
    winner: Any
    error: Array
    penalty: Any = None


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
    """A rule that maps a sample to a hypothesis. A subclass needs a class `H`, and `choose`.

    A rule that uses several classes has a list of them, `models`, in place of `H`.
    """

    H: HypothesisClass

    @property
    def classes(self) -> Sequence[HypothesisClass]:
        """The classes that the hypothesis may come from."""
        classes = [self.H] if hasattr(self, "H") else getattr(self, "models", [])
        for H in classes or [None]:
            if not isinstance(H, HypothesisClass):
                raise refuse("H", "be a hypothesis class (wrap a list in pn.Functions)", H)
        return classes

    def split(self, m: int) -> list[int]:
        """The sizes of the parts that a sample of m points is split into, at random."""
        return [m]

    def choose(self, parts: Sequence[Sample], rng: np.random.Generator) -> Choice:
        """The rule itself. Arrays have a row for each sample, and a column for each candidate."""
        raise NotImplementedError(f"{type(self).__name__} must define choose(parts, rng)")

    def fit(self, X: ArrayLike, y: ArrayLike, rng: Seed = None) -> Fit:
        """Learn from one data set. `rng` is a seed or a Generator, for the rules that need one."""
        data, coding = examples(classes := self.classes, X, y)
        sizes, rng = part_sizes(self, len(data.labels)), generator(rng)
        [(_, h)], found = outcome(self.choose(deal(data, sizes, classes, rng), rng))
        if "risk_bound" in found and hasattr(self, "delta"):
            failure_chance(self.delta)
        told = {name: values.item() for name, values in found.items()}
        error, bound, k = told["empirical_risk"], told.get("risk_bound"), told.get("choice")
        return Fit(h.tally.H, h.tally.index(h.chosen[0, 0]), error, bound, coding, k)


def is_rule(learner: object) -> bool:
    """Whether `choose` is all there is to a learner, so that it can run on a batch."""
    return isinstance(learner, Learner) and type(learner).fit is Learner.fit


def outcome(choice: Choice) -> tuple[list[Any], dict[str, Array]]:
    """A rule's winning hypotheses, and what `Runs` records of them."""
    if not isinstance(choice, Choice):
        raise refuse("choose", "return a pn.Choice", choice)
    shape, K = np.shape(choice.error), len(choice.candidates)
    if shape[1:] != (K,):
        raise refuse("error", f"have shape (samples, {K}), a column for each candidate", shape)
    if K > 1 and np.shape(choice.winner) != shape[:1]:
        raise refuse("winner", "have an entry for each sample (use axis=-1)", choice.winner)
    rows = np.arange(shape[0])
    winner = np.asarray(choice.winner) if K > 1 else np.zeros(len(rows), int)
    won = winners(choice.candidates, winner)
    found = {"empirical_risk": choice.error[rows, winner]}
    if choice.penalty is not None:
        penalty = np.broadcast_to(choice.penalty, shape)[rows, winner]
        found["risk_bound"] = capped(found["empirical_risk"], penalty)
    if isinstance(choice.candidates, list | tuple):
        found["choice"] = winner
    elif (h := won[0][1]).tally.listed:
        found["choice"] = h.chosen[:, 0]
    return won, found


def part_sizes(learner: Learner, m: int) -> list[int]:
    """The learner's `split`, checked."""
    sizes = list(learner.split(m))
    if sum(sizes) != m or any(size < 1 or size % 1 for size in sizes):
        rule = f"be positive whole numbers that sum to {m}"
        raise refuse(f"{type(learner).__name__}.split({m})", rule, sizes)
    return list(map(int, sizes))


def split_sizes(m: int, train_ratio: float) -> list[int]:
    """The training size, floor(train_ratio * m) with the product taken exactly, and the rest."""
    train = math.floor(Fraction(train_ratio).limit_denominator(10**12) * m)
    if not 0 < train < m:
        raise refuse("train_ratio", f"leave a point on each side of m = {m}", train_ratio)
    return [train, m - train]
