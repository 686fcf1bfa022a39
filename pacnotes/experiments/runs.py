"""The result of a simulation: its numbers, their summaries and their plot."""

from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np

from pacnotes._checks import Array, number, one_of, refuse
from pacnotes.display.tables import Table
from pacnotes.experiments import storage
from pacnotes.experiments.estimates import Estimate, betting_limits

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Runs:
    """Every trial of an experiment. Each result maps a learner's name to a (len(m), trials) array.

    >>> learners = {"ERM": pn.ERM(pn.Thresholds([0.2, 0.5]))}
    >>> pn.simulate(pn.NoisyThreshold(0.5, 0.25), learners, m=10**9, trials=10, rng=0).summary()
    learner           m  mean  median  s.d.  s.e.
        ERM  1000000000  0.25    0.25     0     0
    Risk over 10 trials.
    """

    m: Array
    trials: int
    seed: int
    setup: dict[str, Any]  #: the problem, the learners and the versions, as plain data
    risk: dict[str, Array]  #: exact risks
    empirical_risk: dict[str, Array]  #: as in `Fit`; for learners that return one
    risk_bound: dict[str, Array]  #: for the learners that give one
    choice: dict[str, Array]  #: the index in a listed class or, in model selection, of the class

    def summary(self, baseline: float = 0.0) -> Table:
        """Mean, median, standard deviation and standard error of the risk, less `baseline`."""
        rows = []
        for name, risk in self.risk.items():
            for m, values in zip(self.m.tolist(), risk - baseline, strict=True):
                spread = self._spread(values)
                middle = [values.mean(), np.median(values)]
                rows.append([name, m, *map(float, [*middle, spread, spread / self.trials**0.5])])
        what = f"Risk above {baseline:g}" if baseline else "Risk"
        header = ["learner", "m", "mean", "median", "s.d.", "s.e."]
        return Table(header, rows, f"{what} over {self.trials:,} trials.")

    def difference(self, first: str, second: str, confidence: float = 0.95) -> Estimate:
        """The mean of risk[first] - risk[second] at each m, with its standard error and limits.

        The limits hold with probability `confidence` at any number of trials, also when the two
        seldom differ. They allow for rare gaps as large as 1, so they are wider than Student's.
        """
        one_of("first", first, *self.risk)
        one_of("second", second, *self.risk)
        each_side = (1 - number("confidence", confidence, 0, 1)) / 2
        if self.trials < 2:
            raise refuse("trials", "be at least 2 for an interval", self.trials)
        gaps = self.risk[first] - self.risk[second]
        low, high = 2 * np.transpose([betting_limits((1 + row) / 2, each_side) for row in gaps]) - 1
        return Estimate(gaps.mean(axis=1), self._spread(gaps) / self.trials**0.5, low, high)

    def plot(self, ax: "Axes | None" = None, baseline: float = 0.0) -> "Axes":
        """Each learner's mean risk, less `baseline`, against m, with bars of 2 standard errors."""
        from pacnotes import plots

        ax = ax or plots.pyplot_axes()
        order = np.argsort(self.m)
        lines = []
        for (name, risk), look in zip(self.risk.items(), plots.looks(self.risk), strict=True):
            mean, bar = risk.mean(axis=1) - baseline, 2 * self._spread(risk) / self.trials**0.5
            lines.append(ax.errorbar(self.m[order], mean[order], bar[order], label=name, **look))
        ax.set(xscale="log", xlabel="sample size $m$")
        ax.set_ylabel("mean excess risk" if baseline else "mean risk")
        if len(self.m) <= 7:
            ax.set_xticks(self.m, [f"{m:g}" for m in self.m])
            ax.set_xticks([], minor=True)
        # Names go in afterwards, since Matplotlib 3.9 drops those that start with an underscore.
        legend = ax.legend(lines, [""] * len(lines))
        for text, name in zip(legend.get_texts(), self.risk, strict=True):
            text.set(text=name, parse_math=False)
        return ax

    def save(self, path: str | PathLike[str]) -> None:
        """Write a `.json` record that `load` reads back, or a tidy `.csv` with a row per result.

        The file is replaced only once the new one is complete.
        """
        storage.save(vars(self), path)

    def _spread(self, values: Array) -> Array:
        if self.trials == 1:
            return np.full(values.shape[:-1], np.nan)
        return (values - values[..., :1]).std(axis=-1, ddof=1)

    def __repr__(self) -> str:
        return repr(self.summary())

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()


def load(path: str | PathLike[str]) -> Runs:
    """Read a record that `Runs.save` wrote as JSON. Nothing in the file is executed."""
    return Runs(**storage.load(path))
