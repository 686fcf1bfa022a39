"""Simulated numbers with limits, so that a claim about them can be asserted under any seed."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from pacnotes._checks import Array, between, number, numbers, refuse, whole
from pacnotes.bounds import empirical_bernstein_radius, risk_upper_bound

FALSE_ALARM = 1e-6  #: the chance that one pair of limits misses the true value


@dataclass(frozen=True)
class Estimate:
    """A simulated `value`, its standard `error`, and limits `low` and `high` on the true value."""

    value: Any
    error: Any
    low: Any
    high: Any

    def covers(self, truth: ArrayLike) -> bool:
        """Whether the simulation agrees with `truth` (in every entry, for arrays)."""
        truth = np.asarray(truth)
        return bool(np.all((self.low - 1e-12 <= truth) & (truth <= self.high + 1e-12)))

    def __format__(self, spec: str) -> str:
        """`f"{estimate:.3f}"` gives the value ± one standard error, for each entry."""
        pairs = zip(np.ravel(self.value), np.ravel(self.error), strict=True)
        return ", ".join(f"{v:{spec}} ± {e:{spec}}" for v, e in pairs) if spec else repr(self)

    def __getitem__(self, index: Any) -> "Estimate":
        return Estimate(self.value[index], self.error[index], self.low[index], self.high[index])


def frequency(events: ArrayLike, false_alarm: float = FALSE_ALARM) -> Estimate:
    """How often an event happened, over independent trials along the last axis.

    The limits are exact binomial ones, and miss with probability at most `false_alarm`.

    >>> heads = pn.frequency([True] * 480 + [False] * 520)
    >>> f"{heads:.3f}", heads.covers(0.5), heads.covers(0.6)
    ('0.480 ± 0.016', True, False)
    """
    events = _trials("events", whole("events", events, 0, 1))
    n, count = events.shape[-1], events.sum(axis=-1)
    each_side = number("false_alarm", false_alarm, 0, 1) / 2
    low = 1 - risk_upper_bound(n - count, n, each_side)
    value = count / n
    error = np.sqrt(value * (1 - value) / n)
    return Estimate(value, error, low, risk_upper_bound(count, n, each_side))


def average(values: ArrayLike, span: float = 1.0, false_alarm: float = FALSE_ALARM) -> Estimate:
    """The mean of independent trials along the last axis.

    `span` is the length of an interval that is known in advance to hold every possible value.
    The limits come from the empirical Bernstein inequality, so they need no normal approximation
    and miss with probability at most `false_alarm`, however skewed the values are.

    >>> pn.average(np.linspace(0, 1, 10_001)).covers(0.5)
    True
    """
    values = _trials("values", numbers("values", values).astype(float, copy=False))
    between("the spread of the values", np.ptp(values, axis=-1), 0, span + 1e-9, "[]")
    n, each_side = values.shape[-1], number("false_alarm", false_alarm, 0, 1) / 2
    value = values.sum(axis=-1) / n
    variance = np.vecdot(deviations := values - value[..., None], deviations) / (n - 1)
    scaled = np.minimum(variance / (span or 1) ** 2, 1)
    radius = span * empirical_bernstein_radius(scaled, 1, n, each_side)
    return Estimate(value, np.sqrt(variance / n), value - radius, value + radius)


def betting_limits(values: Array, false_alarm: float) -> tuple[float, float]:
    """Limits on the true mean of independent values in [0, 1]. Each fails with `false_alarm`.

    If the mean is μ, staking a share c of one's wealth on each value/μ is a fair bet. So by
    Markov's inequality, wealth spread over several c seldom grows by 1/false_alarm. The lower
    limit is the μ at which it does, and the upper one comes from betting on 1 - value.
    """
    seen, counts = np.unique(values, return_counts=True)
    k = np.arange(14)
    stakes, ln_shares = 0.999 * 0.5 ** k[:, None], np.log(false_alarm / (k + 1) / (k + 2))

    def lower(x: Array, top: float) -> float:
        def surprise(mean: float) -> float:
            return np.logaddexp.reduce(ln_shares + np.log1p(stakes * (x / mean - 1)) @ counts)

        return scipy.optimize.brentq(surprise, 1e-12, top) if surprise(1e-12) > 0 else 0.0

    average = seen @ counts / len(values)  # where no bet gains
    return lower(seen, average), 1 - lower(1 - seen, 1 - average)


def _trials(name: str, values: Array) -> Array:
    if values.ndim == 0 or values.shape[-1] < 2:
        raise refuse(name, "hold at least two trials along the last axis", values.shape)
    return values
