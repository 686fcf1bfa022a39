"""Run learners on many fresh samples, and keep every trial's results."""

import os
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from pacnotes._checks import Array, Seed, column, generator, integer, refuse, whole
from pacnotes.experiments import records
from pacnotes.experiments._trials import Trials
from pacnotes.experiments.runs import Runs
from pacnotes.learners.base import RESULTS, Learner
from pacnotes.problems.base import Problem

MAX_RESULTS = 50_000_000  #: learners × sample sizes × trials
PATIENCE = 2.0  #: seconds before a progress bar appears

AnyLearner: TypeAlias = Learner | Callable[..., Any]


def simulate(
    problem: Problem,
    learners: Mapping[str, AnyLearner],
    m: ArrayLike,
    trials: int = 1000,
    rng: Seed = None,
    progress: bool = True,
) -> Runs:
    """Run each learner on `trials` fresh samples of each size in `m`.

    Within a trial all learners see the same sample. Your own learner is a function `f(X, y)`, or
    `f(X, y, rng)` if it is random, that returns a hypothesis: a function from an array of points
    to their labels, or anything with a `predict` method. It is called once for each trial.
    A run that takes over two seconds shows a progress bar, unless `progress` is false.

    >>> learners = {"ERM": pn.ERM(pn.Thresholds([0.2, 0.5])), "0.7": lambda X, y: lambda x: x > 0.7}
    >>> runs = pn.simulate(pn.NoisyThreshold(0.5, 0.25), learners, m=10_000, trials=3, rng=0)
    >>> runs.risk["ERM"].tolist(), runs.risk["0.7"].tolist()
    ([[0.25, 0.25, 0.25]], [[0.35, 0.35, 0.35]])
    """
    from tqdm import tqdm  # here, since importing it is a good part of the package's start-up

    sizes = column("m", np.atleast_1d(whole("m", m, 1, 10**12))).astype(np.int64)
    trials = integer("trials", trials)
    _check(problem, learners, sizes, trials)
    seed, experiment = _seed(rng), Trials(problem, learners, sizes.tolist())

    # Once glibc has seen a block this large freed, it keeps freed memory for reuse. Otherwise it
    # returns each batch's memory to the system, and getting it back can triple the time.
    np.empty(30_000_000, np.uint8)

    blank = partial(np.empty, (len(sizes), trials))
    results: dict[str, dict[str, Array]] = {field: defaultdict(blank) for field in RESULTS}
    quiet = not progress or "PACNOTES_BUILD" in os.environ  # the book's pages must stay the same
    with tqdm(total=len(sizes) * trials, unit=" trials", delay=PATIENCE, disable=quiet) as bar:
        for row, size in enumerate(sizes.tolist()):
            for columns, found in experiment.run(row, size, trials, seed, bar.update):
                for name in learners:
                    for field, values in found[name].items():
                        results[field][name][row, columns] = values
    return Runs(sizes, trials, seed, records.describe_setup(problem, learners), **_known(results))


def rerun(
    runs: Runs, learners: Mapping[str, AnyLearner] | None = None, problem: Problem | None = None
) -> Runs:
    """Run a recorded experiment again, to the same numbers under the same recorded versions.

    A record holds no code, so pass again a problem of your own, and by its name any learner that
    uses your own functions or classes.

    >>> runs = pn.simulate(pn.NoisyThreshold(0.5, 0.25), {"ERM": pn.ERM(pn.Histograms(2))}, m=20)
    >>> bool((pn.rerun(runs).risk["ERM"] == runs.risk["ERM"]).all())
    True
    """
    if not isinstance(runs, Runs):
        raise refuse("runs", "be a result of simulate, or of load(path)", runs)
    problem, rebuilt = records.rebuild_setup(runs.setup, learners or {}, problem)
    return simulate(problem, rebuilt, runs.m, runs.trials, runs.seed)


def _known(results: dict[str, dict[str, Array]]) -> dict[str, dict[str, Array]]:
    """Drop what a learner did not always report. A bound that it gave only at times is else 1."""
    for bound in results["risk_bound"].values():
        if not (missing := np.isnan(bound)).all():
            bound[missing] = 1
    for field, table in results.items():
        for name in list(table):
            if np.isnan(table[name]).any():
                del table[name]
            elif field == "choice":
                table[name] = table[name].astype(np.int32)
    return {field: dict(table) for field, table in results.items()}


def _seed(rng: Seed) -> int:
    """A seed that can be written down. One that we draw fits a spreadsheet's 15 digits."""
    if isinstance(rng, int | np.integer) and rng >= 0:
        return int(rng)
    return int(generator(rng).integers(10**15))


def _check(problem: Problem, learners: Mapping[str, AnyLearner], m: Array, trials: int) -> None:
    if not isinstance(problem, Problem):
        raise refuse("problem", "be a pn.Problem, such as NoisyThreshold(...)", problem)
    if not isinstance(learners, Mapping) or not learners:
        raise refuse("learners", "be a non-empty mapping from names to learners", learners)
    if not len(m):
        raise refuse("m", "not be empty", m)
    for name, rule in learners.items():
        if not isinstance(name, str):
            raise refuse("each learner's name", "be a string", name)
        if isinstance(rule, type) or not (isinstance(rule, Learner) or callable(rule)):
            raise refuse(f"learners[{name!r}]", "be like ERM(H), or a function of (X, y)", rule)
    if (total := len(learners) * len(m) * trials) > MAX_RESULTS:
        raise refuse("learners × len(m) × trials", f"be at most {MAX_RESULTS:,}", total)
