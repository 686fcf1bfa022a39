"""A reader's own functions, learners, classes and problems, beside the loops that they replace."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

import pacnotes as pn
from benchmarks.baselines import NOISE, Array
from benchmarks.races import PROBLEM, Race, grid_of, same_means, simulated

COARSE, FINE = np.linspace(0, 1, 2**12 + 1), np.linspace(0, 1, 2**16 + 1)


def on_a_grid(points: Array) -> Callable[[Any], float]:
    """A function's risk, as exact as the grid is fine."""
    clean = points > 0.5
    return lambda h: NOISE + (1 - 2 * NOISE) * np.count_nonzero(h(points) != clean) / len(points)


def by_bisection(points: Array) -> Callable[[Any], float]:
    """A function's risk to 14 places: each change of label on the grid is found by bisection."""

    def risk(h: Any) -> float:
        labels, width = h(points), points[1]
        [at] = (labels[1:] != labels[:-1]).nonzero()
        cuts, before = points[at], labels[at]
        while len(at) and (width := width / 2) >= 2**-50:
            cuts += width * (h(cuts + width) == before)
        gains = np.diff(abs(np.concatenate([[0], cuts, [1]]) - 0.5))
        return 0.5 + (1 - 2 * NOISE) * (gains[labels[0] + 0 :: 2].sum() - gains.sum() / 2)

    return risk


WAYS = [("a grid and bisection", by_bisection), ("a grid alone, less exact", on_a_grid)]


def function_risks(n: int) -> Iterator[Race]:
    functions = [partial(np.less, t) for t in grid_of(n)]
    for name, way in WAYS:
        yield Race(
            f"`risk` of {n:,} functions; {name}",
            lambda: PROBLEM.risk(functions),
            [partial(lambda risk: list(map(risk, functions)), way(FINE))],
            partial(np.allclose, rtol=0, atol=1e-4 if way is on_a_grid else 1e-13),
        )


def best_cut(X: Array, y: Array) -> Any:
    order = X.argsort()
    k = (2 * y[order] - 1).cumsum().argmin()
    cut = X[order[k : k + 2]].mean()
    return lambda x: x > cut


def small_tree(X: Array, y: Array) -> Any:
    tree = DecisionTreeClassifier(max_depth=2).fit(X[:, None], y)
    return lambda x: tree.predict(x[:, None])


def learners(name: str, learner: Any, m: int, trials: int) -> Iterator[Race]:
    def plain(risk: Callable[[Any], float]) -> Array:
        rng, risks = np.random.default_rng(1), []
        for _ in range(trials):
            X = rng.random(m)
            risks.append(risk(learner(X, (X > 0.5) ^ (rng.random(m) < NOISE))))
        return np.array(risks)

    for rival, way in WAYS:
        yield Race(
            f"`simulate`, a reader's {name}, m = {m:,}, {trials} trials; {rival}",
            partial(simulated, PROBLEM, [learner], m, trials),
            [partial(plain, way(COARSE))],
            same_means,
        )


@dataclass
class Discs(pn.HypothesisClass):
    size: int

    def predict(self, index: int, X: Array) -> Array:
        return np.hypot(*X.T) < (index + 1) / self.size


class Darts(pn.Problem):
    points = (np.indices((50, 50)).reshape(2, -1).T + 0.5) / 50
    labels = np.hypot(*points.T) < 0.6

    def sample(self, m: int, rng: Any) -> tuple[Array, Array]:
        return (X := rng.random((m, 2))), np.hypot(*X.T) < 0.6

    def risk(self, h: Any) -> Any:
        return np.mean(h(self.points) != self.labels)


def extension(m: int, trials: int) -> Race:
    problem, H = Darts(), Discs(20)

    def plain() -> Array:
        rng, risks = np.random.default_rng(1), []
        for _ in range(trials):
            X, y = problem.sample(m, rng)
            best = np.argmin([np.count_nonzero(H.predict(i, X) != y) for i in range(H.size)])
            risks.append(problem.risk(partial(H.predict, int(best))))
        return np.array(risks)

    return Race(
        f"`simulate`, a reader's class and problem, m = {m:,}; a loop over the same methods",
        partial(simulated, problem, [pn.ERM(H)], m, trials),
        [plain],
        same_means,
        one_pass=True,
    )


def share(learner: Any, m: int, trials: int) -> tuple[float, float]:
    """The share of `simulate`'s time that a learner and its hypotheses take; the rest, a trial."""
    spent = []

    def timed(call: Any, *arguments: Any) -> Any:
        start = time.perf_counter()
        result = call(*arguments)
        spent.append(time.perf_counter() - start)
        return partial(timed, result) if callable(result) else result

    timed(simulated, PROBLEM, [partial(timed, learner)], m, trials)
    total = spent.pop()
    return sum(spent) / total, (total - sum(spent)) / trials


def races(x: int) -> Iterator[Race]:
    """Every race, with its leading size multiplied by x."""
    yield from function_risks(100 * x)
    yield from learners("best cut", best_cut, 100 * x, 500)
    yield from learners("tree", small_tree, 100 * x, 50)
    yield extension(100 * x, 200)
