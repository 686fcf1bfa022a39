"""Pick the best of several trained models on held-out data, and bound its true risk."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from pacnotes._checks import Array, numbers, one_of, refuse
from pacnotes.bounds import anytime_upper_bound, loss_upper_bound, risk_upper_bound
from pacnotes.evaluation._columns import Column
from pacnotes.evaluation._reading import HeldOut, one_delta, read
from pacnotes.evaluation.result import Result, percent, rounded


@dataclass(frozen=True, eq=False, repr=False)
class Certificate(Result):
    """What held-out points guarantee about the best candidate."""

    metric: str  #: as given to `certify`, or "loss"
    positive: Any  #: the label that recall or precision speaks of
    anytime: bool
    _limit: Callable[..., Array]  # of some rows at δ: the upper one, unless `lower=True`

    @property
    def risk_bound(self) -> float:
        """The upper limit on the winner's true value of `empirical_risk`."""
        return float(self._limit(self.index, self.delta))

    @property
    def interval(self) -> tuple[float, float]:
        """Two-sided limits on what `risk_bound` bounds, with δ/2 for each side."""
        low, high = self._limits(self.index)
        return float(low), float(high)

    def _limits(self, rows: Any) -> tuple[Array, Array]:
        return self._limit(rows, self.delta / 2, lower=True), self._limit(rows, self.delta / 2)

    @property
    def _words(self) -> str:
        words = {"error": "error rate", "loss": "mean loss"}
        return words.get(self.metric, self.metric.replace("_", " "))

    def _text(self, risk: float, how: Any = math.ceil) -> str:
        """A risk in the terms of the metric. By default it is rounded to the safe side."""
        if self.metric == "loss":
            return rounded(risk, how, 4)
        if self.metric == "error":
            return percent(risk, how)
        return percent(1 - risk, lambda value: -how(-value))

    def _claim(self) -> str:
        winner, limit = self._winner(), self._text(self.risk_bound)
        if self.metric == "error":
            return f"{winner} errs on at most {limit} of new points"
        if self.metric == "loss":
            return f"{winner} has a mean loss of at most {limit} on new points"
        scope = "" if self.positive is None else f" for the label “{self.positive}”"
        scope += " over the labels in y" if self.metric == "balanced_accuracy" else ""
        return f"the {self._words} of {winner}{scope} is at least {limit} on new points"

    def _columns(self, rows: Array) -> dict[str, Any]:
        seen = {self._words: [self._text(risk, round) for risk in self.empirical_risks[rows]]}
        limits = map(self._text, self._limit(rows, self.delta))
        if self.metric == "error":
            return {"errors": self.errors[rows], **seen, "risk at most": limits}
        if self.metric == "loss":
            return {**seen, "at most": limits}
        return {**seen, "at least": limits, "errors in all": self.errors[rows]}

    def _intervals(self, rows: Array) -> tuple[str, Array, Array, Array]:
        risks, (low, high) = self.empirical_risks[rows], self._limits(rows)
        if self.metric in ("error", "loss"):
            return self._words, risks, low, high
        return self._words, 1 - risks, 1 - high, 1 - low

    def _facts(self) -> tuple[list[str], dict[str, Any]]:
        bounds = self._limit(slice(None), self.delta)
        return ["risk_bound", "interval", "metric", "positive", "anytime"], {"risk_bound": bounds}


def certify(
    predictions: Any,
    y: Any,
    delta: float = 0.05,
    *,
    metric: str = "error",
    positive: Any = 1,
    anytime: bool = False,
) -> Certificate:
    """Choose among K trained models, and bound the winner's risk by binomial inversion at δ/K.

    `predictions` holds each model's labels for the held-out points: a (K, m) array, a mapping
    from names to rows, or a data frame with a column for each model. Labels may be of any kind.
    Include every model that was tried on these points, since the bound pays for the choice.

    >>> y = np.array(["cat", "dog", "dog", "dog"] * 50)
    >>> models = {"lazy": ["dog"] * 200, "keen": ["cat"] * 80 + list(y[80:])}
    >>> best = pn.certify(models, y)
    >>> best.name, best.empirical_risk, round(best.risk_bound, 4)
    ('lazy', 0.25, 0.316)

    With `metric` "accuracy", "recall", "precision" (both of the label `positive`) or
    "balanced_accuracy", the winner is the best by that metric, and the risk is 1 minus the metric.
    Recall counts only the points that are positive, and precision those that the candidate calls
    positive (ties go to the one that calls more). Balanced accuracy averages a bound on the recall
    of each of the C labels in y, at δ/(KC).

    >>> best = pn.certify(models, y, metric="recall", positive="cat")
    >>> best.name, round(1 - best.risk_bound, 4)
    ('keen', 0.9289)

    The number of points must be fixed in advance. With `anytime=True` the bound is wider, and
    holds at every call as more points arrive, for the same candidates. For balanced accuracy, it
    covers the calls in which y holds the same set of labels, since δ is shared among them.
    """
    delta = one_delta(delta)
    one_of("metric", metric, "error", "accuracy", "recall", "precision", "balanced_accuracy")
    data = HeldOut(predictions, y)
    positive = positive if metric in ("recall", "precision") else None
    errors, missed, sizes = _count(data, metric, positive)
    if not sizes.any():
        raise ValueError(f"no candidate ever predicts {positive!r}, so none has a precision")
    with np.errstate(invalid="ignore"):
        risks = (missed / sizes).mean(axis=1)
    ranking = np.lexsort((errors, -sizes[:, 0], risks))
    bound = anytime_upper_bound if anytime else risk_upper_bound
    limit = partial(_count_limit, bound, missed, sizes)
    shared = data.names, errors, risks, ranking, data.m, delta
    return Certificate(*shared, metric, positive, bool(anytime), limit)


def certify_losses(
    losses: Any, loss_range: tuple[float, float] = (0, 1), delta: float = 0.05
) -> Certificate:
    """Choose the model with the least mean loss, and bound that mean by `loss_upper_bound` at δ/K.

    `losses` holds each model's loss at each held-out point, in any form that `certify` takes.
    `loss_range` must hold every loss that *could* occur, so fix it before you see the data. If
    your loss has no ceiling, clip it: the certificate then speaks of the clipped loss.

    >>> losses = np.linspace(0, 2, 1000)
    >>> best = pn.certify_losses({"ridge": losses, "mean": 2 * losses}, loss_range=(0, 10))
    >>> best.name, round(best.empirical_risk, 2), round(best.risk_bound, 2)
    ('ridge', 1.0, 1.18)
    """
    delta, ends = one_delta(delta), numbers("loss_range", loss_range).astype(float)
    if ends.shape != (2,) or not 0 < ends[1] - ends[0] < math.inf:
        raise refuse("loss_range", "be two finite numbers, (least, greatest)", loss_range)
    names, rows = read("losses", losses)
    m = rows[0].size
    if m < 2:
        raise refuse("losses", "hold the loss at each of two or more points", m)
    low, high = ends.tolist()
    sums, squares = np.transpose([_sums(row, low, high) for row in rows])
    variances = np.maximum(squares - sums**2 / m, 0) / (m - 1)
    scaled = np.minimum(sums / m / (high - low), 1), variances / (high - low) ** 2
    limit = partial(_loss_limit, scaled, m, (low, high))
    shared = names, None, low + sums / m, np.argsort(sums, kind="stable"), m, delta
    return Certificate(*shared, "loss", None, False, limit)


def _count(data: HeldOut, metric: str, positive: Any) -> tuple[Array, Array, Array]:
    """Each candidate's errors, then its errors and points in each group that the metric uses."""
    if metric == "balanced_accuracy":
        if (C := len(data.labels)) < 2:
            raise refuse("y", "hold two or more labels for a balanced accuracy", data.labels)
        classes = data.y.codes(data.labels)
        errors, missed = data.each(lambda _, w: np.bincount(classes.compress(w), minlength=C))
        return errors, missed, np.broadcast_to(np.bincount(classes), missed.shape)
    if metric in ("error", "accuracy"):
        errors, sizes = data.each(lambda *_: data.m)
        return errors, errors[:, None], sizes[:, None]
    if not any(np.isscalar(positive) and positive == label for label in data.labels):
        shown = ", ".join(sorted(map(repr, data.labels))[:10])
        raise refuse("positive", f"be a label that occurs in y ({shown})", positive)
    positives = data.y.equals(positive)

    def count(row: Column, wrong: Array) -> tuple[Any, Any]:
        group = positives if metric == "recall" else row.equals(positive)
        return np.count_nonzero(wrong & group), np.count_nonzero(group)

    errors, counts = data.each(count)
    return errors, counts[:, :1], counts[:, 1:]


def _count_limit(
    bound: Any, missed: Array, sizes: Array, rows: Any, delta: float, lower: bool = False
) -> Array:
    """Given which points fall in a group, its errors are binomial. An empty group says nothing."""
    k, n = missed[rows], sizes[rows]
    each = bound(n - k if lower else k, np.maximum(n, 1), delta, sizes.size)
    upper = np.where(n > 0, each, 1).mean(axis=-1)
    return 1 - upper if lower else upper


def _sums(row: Column, low: float, high: float) -> tuple[float, float]:
    """Of the losses and of their squares, measured from `low` lest the variance cancel away."""
    values = numbers(row.what, row.array, look_for_nan=False).astype(float, copy=False)
    # Read as unsigned integers, floats from 0 up keep their order, and all others come above them.
    if low or values.view(np.uint64).max() > np.float64(high).view(np.uint64):
        for extreme in values.min(), values.max():
            if not low <= numbers(row.what, extreme) <= high:
                raise refuse(row.what, f"lie within loss_range={low, high}", extreme)
    values = values - low if low else values
    return np.einsum("i->", values), values @ values


def _loss_limit(
    scaled: Any, m: int, ends: Any, rows: Any, delta: float, lower: bool = False
) -> Array:
    """A lower limit is an upper one with the range turned round."""
    (means, variances), (start, stop) = scaled, ends[::-1] if lower else ends
    mean = 1 - means[rows] if lower else means[rows]
    return start + (stop - start) * loss_upper_bound(mean, variances[rows], m, delta, len(means))
