"""`simulate` with the other rules and classes, beside NumPy that also draws only counts."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import pacnotes as pn
from benchmarks import baselines
from benchmarks.baselines import NOISE, Array
from benchmarks.races import PROBLEM, Race, grid_of, same_means, simulated

TRIALS = 10_000


def random_rules(m: int) -> Iterator[Race]:
    grid, rng = grid_of(99), np.random.default_rng(1)
    H, risks = pn.Thresholds(grid), NOISE + (1 - 2 * NOISE) * abs(grid - 0.5)

    def gibbs(errors: Array) -> Array:
        ladder = np.exp(errors.min(axis=1, keepdims=True) - errors).cumsum(axis=1)
        return (ladder > rng.random((len(errors), 1)) * ladder[:, -1:]).argmax(axis=1)

    def search(errors: Array) -> Array:
        drawn = rng.integers(99, size=(len(errors), 10))
        return drawn[np.arange(len(drawn)), np.take_along_axis(errors, drawn, 1).argmin(axis=1)]

    def plain(rule: Callable[[Array], Array]) -> Array:
        samples = baselines.batches(m, TRIALS, lambda X: X > 0.5)
        return risks[np.concatenate([rule(baselines.errors_by_binning(*s, grid)) for s in samples])]

    for learner, rule in [(pn.Gibbs(H, 1), gibbs), (pn.RandomSearch(H, 10), search)]:
        yield Race(
            f"`{type(learner).__name__}`, 99 thresholds, m = {m:,}, {TRIALS:,} trials; NumPy",
            partial(simulated, PROBLEM, [learner], m, TRIALS),
            [partial(plain, rule)],
            same_means,
        )


def finite(name: str, problem: Any, H: Any, table: Array, joint: Array, m: int) -> Race:
    costs = (table.T[:, None] != np.arange(2)[:, None]).astype("f4").reshape(joint.size, -1)
    risks, rng = joint.ravel() @ costs, np.random.default_rng(1)

    def plain() -> Array:
        lots = (rng.multinomial(m, joint.ravel(), 500) for _ in range(TRIALS // 500))
        return risks[np.concatenate([(lot.astype("f4") @ costs).argmin(axis=1) for lot in lots])]

    return Race(
        f"ERM, {name}, m = {m:,}, {TRIALS:,} trials; NumPy's multinomial",
        partial(simulated, problem, [pn.ERM(H)], m, TRIALS),
        [plain],
        partial(same_means, span=1),
        threads=True,
    )


def races(x: int) -> Iterator[Race]:
    """Every race, with m multiplied by x."""
    yield from random_rules(200 * x)
    cube, H = np.indices((2,) * 6).reshape(6, -1).T, pn.Conjunctions(6)
    table = np.array([H.predict(i, cube) for i in range(H.size)])
    joint = np.where(np.equal.outer(cube[:, :2].all(axis=1), [0, 1]), 1 - NOISE, NOISE) / 64
    problem = pn.NoisyConjunction([1, 1] + [None] * 4, NOISE)
    yield finite("730 conjunctions", problem, H, table, joint, 200 * x)
    rng = np.random.default_rng(0)
    table, joint = rng.integers(2, size=(1000, 50)), rng.dirichlet(np.ones(100)).reshape(-1, 2)
    listed = pn.FiniteProblem(joint), pn.PredictionTable(table)
    yield finite("a table of 1,000", *listed, table, joint, 200 * x)
