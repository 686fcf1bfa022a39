"""Trials at one sample size, by two routes that are equal in law.

The plain route draws points, calls a learner on them, and asks the problem for the risk. The fast
route needs a problem with `cells` and a learner with `choose`. It draws only how many points fall
in each cell, for thousands of samples at once.
"""

import dataclasses
import inspect
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from functools import cache, partial
from itertools import accumulate, pairwise, repeat
from typing import Any

import numpy as np

from pacnotes._checks import Array, number, numbers, refuse
from pacnotes._counting.cells import tidy
from pacnotes._counting.multinomial import Multinomial
from pacnotes._counting.samples import MAX_TOTALS, Sample, n_totals
from pacnotes._counting.tallies import tally_of
from pacnotes._labels import as_function
from pacnotes.learners.base import RESULTS, Fit, Learner, is_rule, outcome, part_sizes
from pacnotes.problems.base import MAX_SAMPLE, Problem, has_cells, label_coding

MAX_TRIAL = 20_000_000  #: numbers that one trial holds: its counts, errors or raw points
BATCH = 4_000_000  #: numbers that a batch of trials holds

Found = dict[str, dict[str, Array]]  #: results by learner, then by kind


class Trials:
    """A problem and its learners, checked against the limits at each of `sizes`."""

    def __init__(self, problem: Any, learners: Mapping[str, Any], sizes: list[int]) -> None:
        self.problem, self.learners = problem, learners
        exact = has_cells(problem, "sample", "risk")
        self.rules = {name: rule for name, rule in learners.items() if exact and is_rule(rule)}
        classes = [H for rule in self.rules.values() for H in rule.classes]
        self.tallies = [tally_of(H) for H in classes]
        # Points are independent, so cutting a sample at fixed places is as good as at random.
        cuts = {m: [np.cumsum(part_sizes(r, m)) for r in self.rules.values()] for m in sizes}
        self.ends = {m: np.unique(np.concatenate([[m], *cuts[m]])) for m in sizes}
        for m in sizes:  # before any cell is built
            self.batch_size(m, max([0, *(t.H.n_labels * t.n_cells for t in self.tallies)]))
        self.cells = problem.cells(classes) if exact else None
        n_slots = self.cells.joint.size if self.cells else 0
        self.steps = {m: self.batch_size(m, n_slots) for m in sizes}
        limit = min(MAX_TRIAL, MAX_SAMPLE // (self.cells.points[0].size if self.cells else 1))
        if len(self.rules) < len(learners) and max(sizes) > limit:
            raise refuse("m", f"be at most {limit:,} when points must be drawn", max(sizes))

    def batch_size(self, m: int, n_slots: int) -> int:
        """Trials to run at a time. Seeds depend on it, so a change alters what `rerun` gives."""
        tallies, parts = self.tallies, len(self.ends[m])
        width = max([1, n_slots, *(tally.n_cells for tally in tallies)]) * parts
        width += sum(tally.size for tally in tallies if tally.listed)
        width += sum(getattr(rule, "n_candidates", 0) for rule in self.rules.values())
        if width > MAX_TRIAL:
            raise refuse("cells × labels × parts + hypotheses", f"be at most {MAX_TRIAL:,}", width)
        most = MAX_TOTALS // max(1, n_totals(tallies, parts))
        return max(1, min(BATCH // width, most, 10_000))

    def run(
        self, row: int, m: int, trials: int, seed: int, advance: Callable[[int], object]
    ) -> Iterator[tuple[slice, Found]]:
        """The results of each batch, and the trials that they belong to."""
        cells, lengths = self.cells, np.diff(self.ends[m], prepend=0).tolist()
        if cells:
            urn, truth = Multinomial(cells.joint.T.ravel()), Sample.of(1, cells, self.tallies)

        def batch(start: int, n: int) -> Found:  # a function, so that its arrays are freed
            # Stream 0 draws the counts, 1 the points, and each learner has one more.
            root = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(row, start)))
            counting, placing, *rest = root.spawn(2 + len(self.learners))
            rngs = dict(zip(self.learners, rest, strict=True))
            if not cells:
                samples = (self.problem.sample(m, placing) for _ in range(n))
                return self._by_points(m, samples, rngs, advance)
            data = [cells.draw(urn, size, n, m, counting) for size in lengths]
            parts = list(map(Sample.of, lengths, data, repeat(self.tallies)))
            found = self._by_counts(m, parts, truth, rngs)
            if len(found) < len(self.learners):
                return found | self._by_points(m, cells.scatter(data, placing), rngs, advance)
            advance(n)
            return found

        for start in range(0, trials, self.steps[m]):
            n = min(self.steps[m], trials - start)
            yield slice(start, start + n), batch(start, n)

    def _by_counts(
        self, m: int, stretches: Sequence[Sample], truth: Sample, rngs: Mapping[str, Any]
    ) -> Found:
        @cache
        def between(*cuts: int) -> Sample:
            return Sample.join(stretches[slice(*np.searchsorted(self.ends[m], cuts, "right"))])

        found = {}
        for name, rule in self.rules.items():
            parts = [between(*cuts) for cuts in pairwise(accumulate([0, *rule.split(m)]))]
            winners, results = outcome(rule.choose(parts, rngs[name]))
            risk = np.empty(len(results["empirical_risk"]))
            for won, h in winners:
                risk[won] = truth.errors(h)[:, 0]
            found[name] = {"risk": tidy(risk), **results}
        return found

    def _by_points(
        self,
        m: int,
        samples: Iterator[tuple[Array, Array]],
        rngs: Mapping[str, Any],
        advance: Callable[[int], object],
    ) -> Found:
        calls = {n: _caller(f, rngs[n]) for n, f in self.learners.items() if n not in self.rules}
        risk_of, rows = _judge(self.problem, m), defaultdict(list)
        for X, y in samples:
            if not len(X) == len(y) == m:
                raise refuse(f"sample({m}, rng)", f"return X, y of length {m}", (len(X), len(y)))
            for name, call in calls.items():
                h = call(copy(X), copy(y))
                told = [getattr(h, field) if isinstance(h, Fit) else None for field in RESULTS[1:]]
                rows[name].append((risk_of(h, X, y), *told))
            advance(1)
        return {
            name: dict(zip(RESULTS, np.array(rows[name], float).T, strict=True)) for name in calls
        }


def _caller(learner: Any, rng: np.random.Generator) -> Callable[[Array, Array], Any]:
    """A learner as a function of X and y alone."""
    fit = learner.fit if isinstance(learner, Learner) else learner
    return partial(fit, rng=rng) if "rng" in inspect.signature(fit).parameters else fit


def _judge(problem: Problem, m: int) -> Callable[[Any, Array, Array], float]:
    """The risk of a hypothesis that was learned from X and y."""
    if has_cells(problem, "risk"):
        return lambda h, X, y: problem.risk(h, probes=X)
    coding = cache(partial(label_coding, problem))

    def risk(h: Any, X: Array, y: Array) -> float:
        if isinstance(h, Fit) and np.count_nonzero(np.equal(y, 1)) == m:
            h = dataclasses.replace(h, coding=coding(h.H.n_labels))
        found = numbers("risk(h)", problem.risk(as_function(h)))
        return number("risk(h)", found.round(14), 0, 1, "[]")

    return risk
