"""Learners that choose from one class H, which may also be given as a list of functions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pacnotes._counting.samples import Members, Sample
from pacnotes.bounds import one_sided_radius
from pacnotes.classes.base import HypothesisClass
from pacnotes.learners._parameters import Checked
from pacnotes.learners.base import Choice, split_sizes


@dataclass(frozen=True)
class ERM(Checked):
    """Empirical risk minimisation: the hypothesis with the fewest errors on the whole sample.

    Ties go to the first, or to a random one with `ties="random"`.

    >>> fit = pn.ERM(pn.Thresholds([0.2, 0.5, 0.8])).fit([0.1, 0.4, 0.6, 0.9], [-1, -1, 1, 1])
    >>> fit.index, fit.empirical_risk, fit.predict([0.3, 0.7]).tolist()
    (1, 0.0, [-1, 1])
    """

    H: HypothesisClass
    ties: str = "first"

    def choose(self, parts: Sequence[Sample], rng: np.random.Generator) -> Choice:
        [sample] = parts
        h = sample.erm(self.H, rng if self.ties == "random" else None)
        return Choice(h, 0, sample.empirical_risk(h))


@dataclass(frozen=True)
class SplitPAC(Checked):
    """Split the sample, and return the lowest score: validation error plus a penalty.

    The penalty is sqrt((ln K + ln(1/δ))/(2 m_val)) for K hypotheses in the running: all of H, or
    the `top_k` with the fewest training errors. Ties go to the first (with `top_k`, to the better
    in training). With probability 1 - δ the winner's score is at least its risk.

    >>> X, y = pn.NoisyThreshold(0.5).sample(200, rng=0)
    >>> fit = pn.SplitPAC(pn.Thresholds([0.1, 0.5, 0.9])).fit(X, y, rng=0)
    >>> fit.index, fit.empirical_risk, round(fit.risk_bound, 3)
    (1, 0.0, 0.13)
    """

    H: HypothesisClass
    train_ratio: float = 0.5
    delta: float = 0.1
    top_k: int | None = None

    def split(self, m: int) -> list[int]:
        return split_sizes(m, self.train_ratio)

    def shortlist(self, train: Sample) -> HypothesisClass | Members:
        return self.H if self.top_k is None else train.best(self.H, self.top_k)

    def choose(self, parts: Sequence[Sample], rng: np.random.Generator) -> Choice:
        train, val = parts
        candidates = self.shortlist(train)  # all of H, unless top_k is set
        error = val.empirical_risk(candidates)
        penalty = one_sided_radius(len(candidates), val.size, self.delta)
        winner = (error + penalty).argmin(axis=-1)
        return Choice(candidates, winner, error, penalty)


@dataclass(frozen=True)
class RandomSearch(Checked):
    """ERM among `n_candidates` hypotheses drawn uniformly from H, with replacement.

    The draw ignores the sample, so the bound pays for ln(n_candidates) and not for ln|H|.
    Ties go to the first drawn.

    >>> fit = pn.RandomSearch(pn.Thresholds([0.5]), 2).fit([0.1, 0.9] * 50, [0, 1] * 50, rng=0)
    >>> round(fit.risk_bound, 3)
    0.122
    """

    H: HypothesisClass
    n_candidates: int
    delta: float = 0.1

    def choose(self, parts: Sequence[Sample], rng: np.random.Generator) -> Choice:
        [sample] = parts
        candidates = sample.draw(self.H, self.n_candidates, rng)
        error = sample.empirical_risk(candidates)
        penalty = one_sided_radius(len(candidates), sample.size, self.delta)
        return Choice(candidates, error.argmin(axis=-1), error, penalty)


@dataclass(frozen=True)
class Gibbs(Checked):
    """Draw a hypothesis with probability proportional to exp(-beta * its number of errors).

    >>> pn.Gibbs(pn.Thresholds([0.0, 0.5]), beta=50).fit([0.1, 0.9], [0, 1], rng=0).index
    1
    """

    H: HypothesisClass
    beta: float

    def choose(self, parts: Sequence[Sample], rng: np.random.Generator) -> Choice:
        [sample] = parts
        errors = sample.errors(self.H)
        behind = errors - errors.min(axis=-1, keepdims=True)
        ladder = np.exp(-self.beta * behind).cumsum(axis=-1)
        height = rng.random((len(errors), 1)) * ladder[:, -1:]
        return Choice(self.H, (ladder > height).argmax(axis=-1), errors / sample.size)
