"""Labels as callers write them, as we count them (0, 1, ...), and as their functions give them."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from pacnotes._checks import Array, column, numbers, refuse, whole

Hypothesis: TypeAlias = Callable[[Array], ArrayLike]


def encode(name: str, labels: ArrayLike, n_labels: int = 2) -> tuple[Array, Array]:
    """Return `(codes, coding)`, where `coding[codes]` holds the caller's labels.

    >>> from pacnotes._labels import encode
    >>> encode("y", [1, -1, 1])
    (array([1, 0, 1], dtype=int8), array([-1,  1]))
    """
    y = numbers(name, labels)
    if n_labels > 2:
        return whole(name, y, 0, n_labels - 1).astype(np.intp, copy=False), np.arange(n_labels)
    positive = y == 1
    others = y.size - np.count_nonzero(positive)
    for negative in (0, -1):
        if np.count_nonzero(y == negative) == others:
            return positive.view(np.int8), np.array([negative, 1], dtype=y.dtype)
    rule = "be coded 0/1, -1/+1 or False/True for a binary class"
    raise refuse(name, rule, y[~positive & (y != (-1 if y.min() < 0 else 0))][0])


def decode(codes: Array, coding: Array) -> Array:
    """The caller's labels again. Every coding but -1/+1 differs from the codes only in type."""
    return coding.take(codes) if coding[0] else codes.astype(coding.dtype, copy=False)


def as_function(h: Any) -> Hypothesis:
    """A function of the points, from one or from anything with a `predict` method."""
    if getattr(h, "n_features_in_", None) == 1:  # an estimator that was fitted to one column
        return lambda X: h.predict(np.reshape(X, (-1, 1)))
    if not callable(predict := getattr(h, "predict", h)):
        raise refuse("a hypothesis", "be a function or have a predict method", h)
    return predict


def predictions(h: Hypothesis, points: Array, n_labels: int = 2) -> Array:
    """Call a reader's function on an array of points, and check that it returns their labels."""
    try:
        output = np.asarray(h(points))
    except (TypeError, ValueError) as error:
        error.add_note(
            "A hypothesis takes an array of points, leaves it unchanged, and returns one label "
            "for each. Wrap one that takes a single point in np.vectorize."
        )
        raise
    if output.dtype == bool and output.shape == points.shape[:1]:
        return output.view(np.int8)
    name = f"the output of {getattr(h, '__name__', 'a hypothesis')}"
    output = np.full(len(points), output) if output.ndim == 0 else column(name, output)
    if len(output) != len(points):
        raise refuse(name, f"have one label for each of {len(points)} points", len(output))
    return encode(name, output, n_labels)[0]
