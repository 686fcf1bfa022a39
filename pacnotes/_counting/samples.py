"""What a learner's rule sees: a batch of samples, which it asks about errors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np

from pacnotes._checks import Array, refuse
from pacnotes._counting.data import PIECE, SPARSE, Counts, Data, Points
from pacnotes._counting.tallies import Tally, tally_of

MAX_TOTALS = 50_000_000  #: the errors, over all its parts and classes, that a batch may hold


@dataclass
class Members:
    """Some hypotheses of a class for each sample: `chosen[sample, k]`."""

    tally: Tally
    chosen: Array

    def __len__(self) -> int:
        return self.chosen.shape[1]


@dataclass
class Sample:
    """`size` examples. Answers have a row for each sample in the batch."""

    size: int
    _count: Callable[[Tally], Array]
    _points: Points | None = None  #: the examples, if this is one sample and they are at hand
    _known: dict[int, Array] = field(default_factory=dict)

    @staticmethod
    def of(size: int, data: Data, tallies: Sequence[Tally]) -> "Sample":
        """Data about these classes. As counts, it would give wrong errors for any other."""
        declared = {id(tally.H): tally for tally in tallies}

        def count(tally: Tally) -> Array:
            if id(tally.H) not in declared:
                rule = "use only its class `H` or, in place of that, a list of classes `models`"
                raise refuse("a rule", rule, tally.H)
            return tally.totals(data)

        return Sample(size, count, data if isinstance(data, Points) else None)

    def totals(self, tally: Tally) -> Array:
        if (key := id(tally.H)) not in self._known:  # a reader's class need not be hashable
            self._known[key] = self._count(tally)
        return self._known[key]

    def _errors(self, candidates: Any) -> Array:
        if isinstance(candidates, list | tuple):
            return np.concatenate([self._errors(h) for h in candidates], axis=1)
        if not isinstance(candidates, Members):
            return self.totals(_listed(candidates)).T
        tally, chosen, one = candidates.tally, candidates.chosen, self._points
        if one and tally.listed and id(tally.H) not in self._known:
            each = self.size + 5000 if tally.vectorised else 1  # in errors that a tally could count
            if len(candidates) * each < tally.size:
                return one.errors(tally.labels(index, one.points) for index in chosen[0].tolist()).T
        return tally.errors(chosen, self.totals(tally))

    def errors(self, candidates: Any) -> Array:
        """How many errors each candidate makes, as floats along the last axis.

        `candidates` is a class, a result of `erm` or `best`, or a list of results of `erm`.
        """
        return self._errors(candidates).astype(float, order="C")

    def empirical_risk(self, candidates: Any) -> Array:
        """The same errors, as a share of the examples."""
        errors = self.errors(candidates)
        return np.divide(errors, self.size, out=errors)

    def erm(self, H: Any, rng: np.random.Generator | None = None) -> Members:
        """The member of H with the fewest errors: the first, or given `rng` a random one."""
        tally = tally_of(H)
        return Members(tally, tally.best(self.totals(tally), rng))

    def best(self, H: Any, k: int) -> Members:
        """The k members of H with the fewest errors, best first."""
        n = (tally := _listed(H)).size
        ranks = np.multiply(self.totals(tally).T, n, dtype=int, order="C") + np.arange(n)
        ranks.partition(min(k, n) - 1)
        return Members(tally, np.sort(ranks[:, :k]) % n)

    def draw(self, H: Any, k: int, rng: np.random.Generator) -> Members:
        """k members of H drawn uniformly, with replacement, whatever the examples are."""
        n = 1 if self._points else len(self._errors(H))
        return Members(_listed(H), rng.integers(H.size, size=(n, k)))

    @staticmethod
    def join(parts: Sequence["Sample"]) -> "Sample":
        """All the examples of these parts together."""
        size = sum(part.size for part in parts)
        return Sample(size, lambda t: reduce(np.add, [part.totals(t) for part in parts]))

    def __add__(self, other: "Sample") -> "Sample":
        return Sample.join([self, other])

    def __sub__(self, other: "Sample") -> "Sample":
        return Sample(self.size - other.size, lambda t: self.totals(t) - other.totals(t))


def _listed(H: Any) -> Tally:
    if not (tally := tally_of(H)).listed:
        rule = "be a class whose hypotheses can be listed (if they are few, pass H.hypotheses())"
        raise refuse("H", rule, H)
    return tally


def n_totals(tallies: Sequence[Tally], parts: int) -> int:
    """How many totals a sample in so many parts holds. Too many are refused."""
    total = parts * sum(tally.size if tally.listed else tally.n_cells for tally in tallies)
    if total > MAX_TOTALS:
        raise refuse("parts × hypotheses", f"be at most {MAX_TOTALS:,}", total)
    return total


def deal(
    points: Points, sizes: Sequence[int], classes: Sequence[Any], rng: np.random.Generator
) -> list[Sample]:
    """One sample, dealt at random into parts. A large one on the line is dealt as counts."""
    n_totals(tallies := [tally_of(H) for H in classes], len(sizes))
    cuts: list[Any] = [tally.cuts for tally in tallies]
    data: Data = points
    m = sum(sizes)
    if m >= PIECE and all(c is not None and SPARSE * len(sizes) * len(c) <= m for c in cuts):
        every = np.unique(np.concatenate(cuts))
        finest = tallies[np.argmax([len(c) for c in cuts])]
        data = points.between(every, finest.place if len(every) == max(map(len, cuts)) else None)
    if len(sizes) == 1:
        return [Sample.of(m, data, tallies)]
    if isinstance(data, Points):
        rows = np.split(rng.permutation(len(data.labels)), np.cumsum(sizes)[:-1])
        shares = [Points(data.points[r], data.labels[r], data.n_labels) for r in rows]
        return [Sample.of(len(share.labels), share, tallies) for share in shares]
    parts, left = [], data.counts
    for size in sizes:
        dealt = rng.multivariate_hypergeometric(left.ravel(), size).reshape(left.shape)
        parts.append(Sample.of(size, Counts(data.points, dealt), tallies))
        left = left - dealt
    return parts


def winners(candidates: Any, winner: Array) -> list[tuple[Array | slice, Members]]:
    """For each class that won in some samples: those samples, and its winner in each."""
    if isinstance(candidates, list | tuple):
        wins = [(winner == k, candidates[k]) for k in np.bincount(winner).nonzero()[0]]
        return [(won, Members(h.tally, h.chosen[won])) for won, h in wins]
    if isinstance(candidates, Members):
        chosen = candidates.chosen[np.arange(len(winner)), winner]
        return [(slice(None), Members(candidates.tally, chosen[:, None]))]
    return [(slice(None), Members(tally_of(candidates), winner[:, None]))]
