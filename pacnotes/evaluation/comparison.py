"""Is one model better than another? Compare them point by point."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pacnotes._checks import Array, refuse
from pacnotes.bounds import paired_interval, paired_p_value
from pacnotes.bounds.paired import beats, ln_pair_level
from pacnotes.evaluation._reading import HeldOut, one_delta
from pacnotes.evaluation.result import Result, percent, rounded


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Result):
    """How much worse than the winner each candidate is."""

    worse: tuple[Hashable, ...]  #: the candidates whose risk is certainly above the winner's
    p_value: float | None  #: for two models, the exact two-sided p-value of equal risks
    low: float | None  #: for two models, the lower limit on R(first) - R(second)
    high: float | None  #: and the upper limit
    _alone: Array  # for each candidate, the points where it errs and the winner not, and conversely

    @cached_property
    def gaps(self) -> Array:
        """A row `(low, high)` for each candidate: limits on its risk minus the winner's."""
        theirs, winners = self._alone
        gaps = np.transpose(paired_interval(theirs, winners, self.m, self.delta, len(self.names)))
        gaps[self.index] = 0
        return gaps

    def _claim(self) -> str:
        if self.p_value is None:
            if not self.worse:
                return f"the gaps to {self._winner()} are as shown, and any of them may be zero"
            named = [f"“{name}”" for name in self.worse[:3]]
            named += [f"{len(self.worse) - 3:,} more"] * (len(self.worse) > 3)
            return f"{self._winner()} has a lower risk than {' and '.join(named)}"
        other, gap = self.names[1 - self.index], gap_text(self.gaps[1 - self.index])
        test = f"p = {self.p_value:.4g}" if self.p_value > 1e-300 else "p < 1e-300"
        verdict = "is worse" if self.worse else "may be no worse"
        return (
            f"the risk of “{other}” minus that of “{self.name}” is {gap} "
            f"percentage points, so “{other}” {verdict} ({test})"
        )

    def _columns(self, rows: Array) -> dict[str, Any]:
        verdicts = ["worse" if self.names[k] in self.worse else "open" for k in rows[1:]]
        return {
            "error rate": [percent(risk, round) for risk in self.empirical_risks[rows]],
            "extra risk (%)": ["", *map(gap_text, self.gaps[rows[1:]])],
            "verdict": ["winner", *verdicts],
        }

    def _intervals(self, rows: Array) -> tuple[str, Array, Array, Array]:
        observed = self.empirical_risks[rows] - self.empirical_risk
        return "risk minus the winner's", observed, self.gaps[rows, 0], self.gaps[rows, 1]

    def _facts(self) -> tuple[list[str], dict[str, Any]]:
        return ["worse", "p_value", "low", "high"], {"gap": map(tuple, self.gaps)}


def compare(predictions: Any, y: Any, delta: float = 0.05) -> Comparison:
    """Which of K trained models are certainly worse than the one with the fewest errors?

    It takes what `certify` takes, and applies `paired_interval` to all K(K - 1)/2 pairs at once,
    since any of them might have held the winner. Models mostly err on the same hard points, so
    this settles many a case in which their own intervals overlap.

    >>> y = np.arange(719) % 2
    >>> a, b = y.copy(), y.copy()
    >>> a[:24], b[14:26] = 1 - y[:24], 1 - y[14:26]  # only A errs 14 times, and only B twice
    >>> result = pn.compare({"A": a, "B": b}, y)
    >>> result.worse, round(result.p_value, 6), round(result.low, 4), round(result.high, 4)
    (('A',), 0.004181, 0.0017, 0.0391)
    """
    delta, data = one_delta(delta), HeldOut(predictions, y)
    K = len(data.names)
    if K < 2:
        raise refuse("predictions", "hold two or more candidates (for one, use certify)", K)
    errors, wrong = data.each(lambda _, mask: np.packbits(mask))
    ranking = np.argsort(errors, kind="stable")
    both = np.bitwise_count(wrong & wrong[ranking[0]]).sum(axis=1, dtype=np.int64)
    alone = np.array([errors - both, errors.min() - both])
    beaten = beats(alone[1], alone.sum(axis=0), ln_pair_level(delta, K))
    worse = tuple(data.names[k] for k in ranking[beaten[ranking]])
    p_value = low = high = None
    if K == 2:
        a, b = errors - both.min()
        p_value, (low, high) = paired_p_value(a, b), paired_interval(a, b, data.m, delta)
    shared = data.names, errors, errors / data.m, ranking, data.m, delta
    return Comparison(*shared, worse, p_value, low, high, alone)


def gap_text(ends: Any) -> str:
    """Limits on a difference of risks, in percentage points."""
    return f"{rounded(100 * ends[0], math.floor)} to {rounded(100 * ends[1])}"
