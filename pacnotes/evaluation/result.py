"""What every answer about held-out data can do: show itself, and go into a report."""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pacnotes._checks import Array, integer
from pacnotes.display.tables import Table


@dataclass(frozen=True, eq=False, repr=False)
class Result(ABC):
    """What `Certificate` and `Comparison` share. It displays as its `table()`."""

    names: tuple[Hashable, ...]  #: the mapping's keys, the columns' names, or 0, 1, 2, ...
    errors: Any  #: each candidate's number of wrong labels; None for losses
    empirical_risks: Array  #: each one's error rate, 1 minus its metric, or its mean loss
    ranking: Array  #: the candidates' positions, best first
    m: int
    delta: float

    @property
    def index(self) -> int:
        """The winner's position. Ties go to the fewest errors, and then to the first."""
        return int(self.ranking[0])

    @property
    def name(self) -> Hashable:
        """The winner's name."""
        return self.names[self.index]

    @property
    def empirical_risk(self) -> float:
        """The winner's entry in `empirical_risks`."""
        return float(self.empirical_risks[self.index])

    @property
    def statement(self) -> str:
        """The guarantee and its assumptions, in words."""
        anytime = getattr(self, "anytime", False)
        number = "however often you looked" if anytime else "a number fixed in advance"
        text = (
            f"With {100 * (1 - self.delta):.12g}% confidence, {self._claim()}, provided that the "
            f"{self.m:,} held-out points ({number}) are independent draws from the same source "
            "and played no part in making the candidates."
        )
        if self.errors is not None and not self.errors.all():
            name = self.names[self.errors.argmin()]
            text += f" “{name}” equals y everywhere: check that it is not a copy of the labels."
        return text

    def table(self, top: int = 5) -> Table:
        """The `top` candidates, best first. Their limits all hold at once, and round outwards."""
        best = self._top(top)
        columns = {"candidate": [str(self.names[k]) for k in best], **self._columns(best)}
        return Table(list(columns), list(zip(*columns.values(), strict=True)), self.statement)

    def to_markdown(self, top: int = 5) -> str:
        """The table and the statement, as Markdown."""
        return self.table(top)._repr_markdown_()

    _repr_markdown_ = to_markdown

    def to_dict(self) -> dict[str, Any]:
        """The answer and every candidate's numbers, in types that `json.dumps` takes."""
        summary, each = self._facts()
        each = {"name": self.names, "empirical_risk": self.empirical_risks, **each}
        each |= {} if self.errors is None else {"errors": self.errors}
        shared = ["name", "index", "empirical_risk", "m", "delta", "statement"]
        return {key: _plain(getattr(self, key)) for key in shared + summary} | {
            "candidates": [
                dict(zip(each, map(_plain, values), strict=True))
                for values in zip(*each.values(), strict=True)
            ]
        }

    def plot(self, ax: Any = None, top: int = 10) -> Any:
        """Draw the two-sided intervals of the `top` candidates, and return the axes."""
        from pacnotes import plots

        ax, best = ax or plots.pyplot_axes(), self._top(top)
        title, value, low, high = self._intervals(best)
        places = np.arange(len(best))
        ax.hlines(places, low, high, color=plots.BLUE)
        ax.plot(value, places, "o", color=plots.BLUE)
        ax.set_yticks(places, [str(self.names[k]) for k in best], parse_math=False)
        ax.set_ylim(len(best) - 0.5, -0.5)
        ax.set_xlabel(f"{title},\nwith joint {100 * (1 - self.delta):.12g}% intervals")
        ax.grid(axis="x", alpha=0.3)
        return ax

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()

    def _top(self, top: int) -> Array:
        return self.ranking[: integer("top", top)]

    def _winner(self) -> str:
        K = len(self.names)
        if K > 1:
            return f"“{self.name}” (the best of {K:,})"
        return "the model" if self.name == 0 else f"“{self.name}”"

    @abstractmethod
    def _claim(self) -> str: ...

    @abstractmethod
    def _columns(self, rows: Array) -> dict[str, Any]: ...

    @abstractmethod
    def _intervals(self, rows: Array) -> tuple[str, Array, Array, Array]:
        """What is estimated, the estimates, and their limits."""

    @abstractmethod
    def _facts(self) -> tuple[list[str], dict[str, Any]]:
        """More for `to_dict`: names of attributes, and columns with a value for each candidate."""


def rounded(value: float, how: Any = math.ceil, decimals: int = 2) -> str:
    """A limit as text, rounded in the safe direction, and to two significant digits at least."""
    if value:
        decimals = max(decimals, 1 - math.floor(math.log10(abs(value))))
    return f"{how(value * 10**decimals) / 10**decimals:,.{decimals}f}"


def percent(value: float, how: Any = math.ceil) -> str:
    return "none" if math.isnan(value) else rounded(100 * value, how) + "%"


def _plain(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, tuple):
        return [_plain(part) for part in value]
    if isinstance(value, float) and math.isnan(value):
        return None
    return value if isinstance(value, str | int | float | None) else str(value)
