"""The parameters of the package's learners. Each name has one meaning, and one check."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pacnotes._checks import integer, number, one_of, refuse, store
from pacnotes.classes.base import HypothesisClass
from pacnotes.classes.finite import as_class
from pacnotes.learners.base import Learner


def _models(name: str, given: Any) -> tuple[HypothesisClass, ...]:
    if not isinstance(given, list | tuple) or not given:
        raise refuse(name, "be a non-empty list of hypothesis classes", given)
    models = tuple(map(as_class, given))
    if len({H.n_labels for H in models}) > 1:
        raise refuse(name, "all have the same number of labels", models)
    return models


CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "H": lambda name, H: as_class(H),
    "models": _models,
    "ties": lambda name, ties: one_of(name, ties, "first", "random"),
    "train_ratio": lambda name, ratio: number(name, ratio, 0, 1),
    "delta": lambda name, delta: number(name, delta, 0, 1),
    "beta": lambda name, beta: number(name, beta, 0, np.inf, "[)"),
    "top_k": lambda name, k: None if k is None else integer(name, k),
    "n_candidates": lambda name, n: integer(name, n, 1, 10_000),
    "folds": lambda name, folds: integer(name, folds, 2, 10_000),
    "refit": lambda name, refit: bool(refit),
}


class Checked(Learner):
    """A learner that is a frozen dataclass, with its fields checked by name."""

    def __post_init__(self) -> None:
        store(self, **{k: CHECKS[k](k, value) for k, value in vars(self).items() if k in CHECKS})
