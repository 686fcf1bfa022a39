"""Whole experiments and certificates, each paired with baselines that do the same work."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

import pacnotes as pn
from benchmarks import baselines
from benchmarks.baselines import Array

PROBLEM = pn.NoisyThreshold(0.5, baselines.NOISE)
NINE = np.arange(1, 10) / 10
DOUBLING = [50 * 2**k for k in range(6)]


@dataclass(frozen=True)
class Race:
    name: str
    ours: Callable[[], Any]
    rivals: list[Callable[[], Any]]
    agree: Callable[[Any, Any], bool]
    share: float = 1  #: how much of the work a slow baseline does; its time is divided by this
    threads: bool = False  #: whether a side may use several, so that the wall clock must judge
    one_pass: bool = False  #: whether the baseline only reads or writes its data once or twice


def same_means(ours: Array, theirs: Array, span: float = 0.5) -> bool:
    """Whether the limits on every mean risk overlap."""
    a, b = pn.average(ours, span), pn.average(theirs, span)
    return bool(np.all((a.low <= b.high) & (b.low <= a.high)))


def simulated(problem: Any, learners: list[Any], m: Any, trials: int) -> Array:
    named = {str(i): learner for i, learner in enumerate(learners)}
    return np.array(list(pn.simulate(problem, named, m, trials, 0, progress=False).risk.values()))


def erm_and_split(grid: Array, sizes: list[int], trials: int) -> Array:
    H = pn.Thresholds(grid)
    return simulated(PROBLEM, [pn.ERM(H), pn.SplitPAC(H)], sizes, trials)


def grid_of(n: int) -> Array:
    return np.arange(1, n + 1) / (n + 1)


def thresholds(n: int, sizes: list[int], trials: int) -> Race:
    grid, ways = grid_of(n), [baselines.errors_by_binning]
    ways += [baselines.errors_by_comparing] if n < 100 else []
    m = f"{sizes[0]:,}" + (f" to {sizes[-1]:,}" if len(sizes) > 1 else "")
    return Race(
        f"ERM and Split-PAC, {n:,} thresholds, m = {m}, {trials:,} trials; NumPy",
        partial(erm_and_split, grid, sizes, trials),
        [partial(baselines.thresholds, way, grid, sizes, trials) for way in ways],
        same_means,
    )


def loop(sizes: list[int]) -> Race:
    return Race(
        f"ERM and Split-PAC, 9 thresholds, m = {sizes[0]} to {sizes[-1]:,}; Python loop",
        partial(erm_and_split, NINE, sizes, 20_000),
        [partial(baselines.thresholds_in_a_loop, NINE, sizes, 200)],
        same_means,
        share=200 / 20_000,
    )


def one_fit(n: int, m: int) -> Race:
    grid, (X, y) = grid_of(n), PROBLEM.sample(m, rng=0)

    def agree(fit: pn.Fit, tree: Any) -> bool:
        """The tree minimises impurity, so ERM need only match it on the grid's nearest point."""
        nearest = grid[abs(grid - tree.tree_.threshold[0]).argmin()]
        errors = np.mean(fit.predict(X) != y)
        return bool(fit.empirical_risk == errors <= np.mean((X > nearest) != y))

    return Race(
        f"One fit, {n:,} thresholds, {m:,} points; depth-1 tree",
        lambda: pn.ERM(pn.Thresholds(grid)).fit(X, y),
        [lambda: DecisionTreeClassifier(max_depth=1).fit(X[:, None], y)],
        agree,
    )


def exact_law(m: int) -> Race:
    H = pn.Thresholds(NINE)
    return Race(
        f"Exact law, m = {m:,}; `simulate` with 100,000 trials",
        lambda: pn.exact.erm_law(PROBLEM, H, m),
        [lambda: pn.simulate(PROBLEM, {"": pn.ERM(H)}, m, 100_000, 0, progress=False).choice[""]],
        lambda law, picks: pn.frequency(picks == np.arange(9)[:, None]).covers(law),
    )


def selection(m: int) -> Race:
    models = [pn.Histograms(2**k) for k in range(9)]
    learners = [pn.HoldOut(models), pn.SRM(models), pn.CrossValidation(models)]
    return Race(
        f"Hold-out, SRM and cross-validation, up to 256 bins, m = {m:,}, 10,000 trials; NumPy",
        partial(simulated, pn.Stripes(64, baselines.NOISE), learners, m, 10_000),
        [partial(baselines.histograms, 64, m, 10_000)],
        same_means,
    )


def certify(K: int, m: int) -> Race:
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=m)
    predictions = np.array([y ^ (rng.random(m) < rate) for rate in rng.uniform(0.1, 0.3, K)])
    return Race(
        f"`certify`, {K:,} candidates, {m:,} points; SciPy loop",
        lambda: pn.certify(predictions, y, 0.05).risk_bound,
        [partial(baselines.certify, predictions, y, 0.05)],
        np.allclose,
        threads=True,
        one_pass=m >= 10**5,  # below that, the loop's time goes into SciPy
    )


def bounds(n: int) -> Race:
    errors = np.random.default_rng(0).integers(n, size=n)
    return Race(
        f"Binomial bounds, {n:,} values; SciPy loop",
        lambda: pn.bounds.risk_upper_bound(errors, n, 0.05),
        [partial(baselines.upper_bounds, errors[:5000], n, 0.05)],
        lambda ours, theirs: np.allclose(ours[:5000], theirs),
        share=5000 / n,
    )


def races(x: int) -> Iterator[Race]:
    """Every race, with its leading size multiplied by x."""
    yield thresholds(9, [x * m for m in DOUBLING], 20_000 // x)
    yield loop([x * m for m in DOUBLING])
    yield thresholds(9, [10_000 * x], 20_000 // x)
    yield thresholds(500 * x - 1, [120], 20_000)
    yield one_fit(1000, 10**5 * x)
    yield exact_law(1600 * x)
    yield selection(1000 * x)
    yield certify(100 * x, 10_000)
    yield certify(100, 100_000 * x)
    yield bounds(10**4 * x)
