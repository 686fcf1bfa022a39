"""What every problem has, and what the book's own problems have besides."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any, TypeGuard

import numpy as np

from pacnotes._checks import Array, Seed, offers
from pacnotes._counting.cells import Cells, tidy
from pacnotes._counting.samples import Sample
from pacnotes._counting.tallies import tally_of
from pacnotes._labels import Hypothesis, as_function, decode, encode
from pacnotes.classes.base import HypothesisClass
from pacnotes.classes.finite import as_class
from pacnotes.learners.base import Fit

MAX_SAMPLE = 10**8  #: numbers in the X of one sample


class Problem(ABC):
    """A distribution over examples (x, y). A subclass needs `sample` and `risk`."""

    @abstractmethod
    def sample(self, m: int, rng: Any) -> tuple[Array, Array]:
        """`X, y`: m independent examples, drawn with the NumPy Generator `rng`."""

    @abstractmethod
    def risk(self, h: Hypothesis) -> Any:
        """The chance that h errs on a fresh example. h maps points to labels, coded as y is."""

    def best_risk(self, H: HypothesisClass) -> float:
        """The smallest risk in H."""
        tally = tally_of(H := as_class(H), listed=True)
        coding = label_coding(self, H.n_labels)

        def labels(index: int, X: Any) -> Array:
            return decode(tally.labels(index, X), coding)

        return float(min(self.risk(partial(labels, index)) for index in range(H.size)))


def label_coding(problem: Problem, n_labels: int) -> Array:
    """How a problem writes its labels. A sample in which all are 1 does not show 0/1 from -1/+1."""
    rng = np.random.default_rng(0)
    for k in range(17):
        codes, coding = encode("y", problem.sample(2**k, rng)[1], n_labels)
        if (codes != 1).any():
            break
    return coding


def has_cells(problem: object, *meanings: str) -> TypeGuard["ExactProblem"]:
    """Whether a problem's cells still describe these methods, which a subclass may redefine."""
    return isinstance(problem, ExactProblem) and offers(problem, "_cells", *meanings)


class ExactProblem(Problem):
    """A problem that can be cut into cells of known probability, so that its risks are exact."""

    @abstractmethod
    def sample(self, m: int, rng: Seed = None) -> tuple[Array, Array]:
        """`X, y`: m independent examples. `rng` is a seed or a NumPy Generator."""

    @property
    @abstractmethod
    def _cells(self) -> Cells:
        """Cells on which P(y | x) is constant."""

    def cells(self, classes: Sequence[HypothesisClass] = ()) -> Cells:
        """Cells on which every hypothesis of `classes`, checked, is constant too."""
        return self._cells.check(classes)

    def risk(self, H: Any, probes: Array | None = None) -> Any:
        """The exact risk of each hypothesis in a class, or of one function or fitted model.

        On [0, 1] a function's changes of label are located numerically. A stretch of one label
        is missed only if it holds none of the points in `probes`, and is shorter than 2^-12
        (2^-16 for a function in a class).
        """
        if not isinstance(H, HypothesisClass | list | tuple):
            home = H.H if isinstance(H, Fit) else None
            return float(tidy(self._cells.risk(as_function(H), probes, home)))
        tally, cells = tally_of(H := as_class(H), listed=True), self._cells.check([H])
        if tally.vectorised:
            return tidy(tally.totals(cells)[:, 0])
        return tidy([cells.risk(h, probes, H) for h in tally.hypotheses()])

    def best_risk(self, H: HypothesisClass) -> float:
        """The smallest risk in H, also for a class too large to list."""
        if not has_cells(self, "risk"):
            return super().best_risk(H)
        if (tally := tally_of(H := as_class(H))).listed:
            return float(self.risk(H).min())
        truth = Sample.of(1, self._cells.check([H]), [tally])
        return tidy(truth.errors(truth.erm(H))).item()

    @property
    def bayes_risk(self) -> float:
        """The smallest risk of any function at all."""
        return float(tidy(1 - self._cells.joint.max(axis=1).sum()))
