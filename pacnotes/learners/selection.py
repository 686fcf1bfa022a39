"""Model selection: learners that run ERM in each of K classes and then choose among the classes.

Ties go to the first class, so list the classes from simple to complex.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pacnotes._checks import refuse
from pacnotes._counting.samples import Sample
from pacnotes.bounds import one_sided_radius
from pacnotes.classes.base import HypothesisClass
from pacnotes.learners._parameters import Checked
from pacnotes.learners.base import Choice, split_sizes


@dataclass(frozen=True)
class Selector(Checked):
    """A learner over a list of classes, such as `[Histograms(2**k) for k in range(9)]`."""

    models: Sequence[HypothesisClass]


@dataclass(frozen=True)
class HoldOut(Selector):
    """Train one candidate in each class; return the one with the fewest validation errors.

    The bound is its validation error plus sqrt((ln K + ln(1/δ))/(2 m_val)). With `refit=True`
    the winning class is trained again on the whole sample, and there is no bound.

    >>> X, y = pn.Stripes(4).sample(200, rng=0)
    >>> pn.HoldOut([pn.Histograms(2**k) for k in range(9)]).fit(X, y, rng=0).H
    Histograms(bins=4)
    """

    train_ratio: float = 0.7
    delta: float = 0.1
    refit: bool = False

    def split(self, m: int) -> list[int]:
        return split_sizes(m, self.train_ratio)

    def choose(self, parts: Sequence[Sample], rng: np.random.Generator) -> Choice:
        train, val = parts
        candidates = [train.erm(H) for H in self.models]
        error = val.empirical_risk(candidates)
        penalty = one_sided_radius(len(candidates), val.size, self.delta)
        winner = error.argmin(axis=-1)
        if self.refit:  # no bound: val has now been trained on
            return Choice([(train + val).erm(H) for H in self.models], winner, error)
        return Choice(candidates, winner, error, penalty)


@dataclass(frozen=True)
class SRM(Selector):
    """Structural risk minimisation: the lowest training error plus penalty, with no split.

    Class k's penalty is sqrt((ln|H_k| + ln(K/δ))/(2m)). The winning score is the bound.

    >>> X, y = pn.Stripes(4).sample(200, rng=0)
    >>> round(pn.SRM([pn.Histograms(2**k) for k in range(9)]).fit(X, y).risk_bound, 3)
    0.135
    """

    delta: float = 0.1

    def choose(self, parts: Sequence[Sample], rng: np.random.Generator) -> Choice:
        [sample], K = parts, len(self.models)
        candidates = [sample.erm(H) for H in self.models]
        error = sample.empirical_risk(candidates)
        penalty = one_sided_radius([H.size for H in self.models], sample.size, self.delta / K)
        return Choice(candidates, (error + penalty).argmin(axis=-1), error, penalty)


@dataclass(frozen=True)
class CrossValidation(Selector):
    """Hold out each fold in turn; refit the class with the fewest held-out errors in all.

    The folds' sizes differ by at most one. There is no bound.

    >>> X, y = pn.Stripes(4).sample(200, rng=0)
    >>> pn.CrossValidation([pn.Histograms(2**k) for k in range(9)]).fit(X, y, rng=0).H
    Histograms(bins=4)
    """

    folds: int = 5

    def split(self, m: int) -> list[int]:
        if m < self.folds:
            raise refuse("folds", f"be at most the sample size m = {m}", self.folds)
        return [(m + fold) // self.folds for fold in range(self.folds)]

    def choose(self, parts: Sequence[Sample], rng: np.random.Generator) -> Choice:
        sample = Sample.join(parts)
        errors = sum(fold.errors([(sample - fold).erm(H) for H in self.models]) for fold in parts)
        error = np.divide(errors, sample.size)
        return Choice([sample.erm(H) for H in self.models], error.argmin(axis=-1), error)
