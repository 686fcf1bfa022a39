"""Single calls, each beside the plain NumPy, SciPy or pandas way to do the same."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import stats

import pacnotes as pn
from benchmarks.baselines import NOISE, Array
from benchmarks.races import PROBLEM, Race, grid_of

MODELS = [pn.Histograms(2**k) for k in range(9)]
STRIPES = pn.Stripes(8, NOISE)


def sampling(name: str, problem: Any, plain: Callable[[Any, int], Any], m: int) -> Race:
    return Race(
        f"`{name}.sample`, {m:,} points; NumPy",
        lambda: problem.sample(m, 0),
        [lambda: plain(np.random.default_rng(1), m)],
        lambda ours, theirs: stats.ttest_ind(ours[1], 1 * theirs[1]).pvalue > 1e-6,
        one_pass=name != "FiniteProblem",
    )


def samples(x: int) -> Iterator[Race]:
    def line(rng: Any, m: int, clean: Callable[[Array], Array]) -> Any:
        return (X := rng.random(m)), clean(X) ^ (rng.random(m) < NOISE)

    def bits(rng: Any, m: int) -> Any:
        X = rng.integers(2, size=(m, 20))
        return X, X[:, :2].all(axis=1) ^ (rng.random(m) < NOISE)

    def finite(rng: Any, m: int) -> Any:
        return np.divmod(rng.choice(joint.size, m, p=joint.ravel()), 2)

    joint = np.random.default_rng(0).dirichlet(np.ones(200)).reshape(-1, 2)
    threshold = partial(line, clean=lambda X: X > 0.5)
    yield sampling("NoisyThreshold", PROBLEM, threshold, 100 * x)
    yield sampling("NoisyThreshold", PROBLEM, threshold, 10**5 * x)
    stripes = partial(line, clean=lambda X: (8 * X).astype(int) & 1)
    yield sampling("Stripes", STRIPES, stripes, 10**5 * x)
    conjunction = pn.NoisyConjunction([1, 1] + [None] * 18, NOISE)
    yield sampling("NoisyConjunction", conjunction, bits, 10**4 * x)
    yield sampling("FiniteProblem", pn.FiniteProblem(joint), finite, 10**5 * x)


def threshold_errors(grid: Array, X: Array, y: Array) -> Array:
    steps = np.bincount(grid.searchsorted(X), 2.0 * y - 1, len(grid) + 1)
    return len(y) - y.sum() + steps[:-1].cumsum()


def sorted_errors(grid: Array, X: Array, y: Array) -> Array:
    zeros, ones = np.sort(X[y == 0]), np.sort(X[y == 1])
    return len(zeros) - zeros.searchsorted(grid, "right") + ones.searchsorted(grid, "right")


def erm_fit(n: int, m: int) -> Race:
    grid, (X, y) = grid_of(n), PROBLEM.sample(m, 0)
    learner = pn.ERM(pn.Thresholds(grid))
    return Race(
        f"`ERM.fit`, {n:,} thresholds, {m:,} points; NumPy",
        lambda: learner.fit(X, y).index,
        [lambda: threshold_errors(grid, X, y).argmin(), lambda: sorted_errors(grid, X, y).argmin()],
        np.equal,
    )


def selection_fits(m: int) -> Iterator[Race]:
    X, y = STRIPES.sample(m, 0)

    def plain(rule: str, ends: Array) -> int:
        slots = 2 * (X * 256).astype(int) + y
        if len(ends):
            np.random.default_rng(0).shuffle(slots)
        parts = np.array([np.bincount(s, minlength=512) for s in np.split(slots, ends)])
        scores = []
        for bins in 2 ** np.arange(9):
            test = parts.reshape(len(parts), bins, -1, 2).sum(axis=2)
            train = test if rule == "SRM" else test.sum(axis=0) - test
            errors = np.where(train[..., 1] > train[..., 0], test[..., 0], test[..., 1]).sum(axis=1)
            penalty = np.sqrt((bins * np.log(2) + np.log(90)) / (2 * m)) if rule == "SRM" else 0
            scores.append((errors[-1] if rule == "HoldOut" else errors.sum()) / m + penalty)
        return int(np.argmin(scores))

    for learner in (pn.SRM(MODELS), pn.HoldOut(MODELS), pn.CrossValidation(MODELS)):
        name = type(learner).__name__
        yield Race(
            f"`{name}.fit`, nine histograms, {m:,} points; NumPy",
            partial(learner.fit, X, y, 0),
            [partial(plain, name, np.cumsum(learner.split(m))[:-1])],
            lambda fit, k: fit.H is MODELS[k],
            one_pass=name == "SRM",
        )


def empirical_risks(x: int) -> Iterator[Race]:
    rng, m = np.random.default_rng(0), 1000 * x
    X, y = PROBLEM.sample(m, rng)
    grid, table, numbers = grid_of(99), rng.integers(2, size=(1000, 50)), rng.integers(50, size=m)
    functions = [partial(np.less, t) for t in grid]
    bits, digits = rng.integers(2, size=(m, 6)), np.indices((3,) * 6).reshape(6, -1).T

    def by_table(table: Array, cells: Array) -> Array:
        return (y.sum() + table @ np.bincount(cells, 1.0 - 2 * y, table.shape[1])) / m

    cube = np.indices((2,) * 6).reshape(6, -1).T
    truth = np.r_[(digits[:, None] != 1 - cube).all(axis=2), np.zeros((1, 64))]
    cases: list[tuple[str, Any, Array, Callable[[], Any]]] = [
        ("99 thresholds", pn.Thresholds(grid), X, lambda: sorted_errors(grid, X, y) / m),
        (
            "99 functions",
            pn.Functions(functions),
            X,
            lambda: [np.count_nonzero(h(X) != y) / m for h in functions],
        ),
        ("a table of 1,000", pn.PredictionTable(table), numbers, lambda: by_table(table, numbers)),
        (
            "730 conjunctions",
            pn.Conjunctions(6),
            bits,
            lambda: by_table(truth, bits @ 2 ** np.arange(6)[::-1]),
        ),
    ]
    for name, H, points, plain in cases:
        title = f"`empirical_risk`, {name}, {m:,} points; NumPy"
        yield Race(title, partial(H.empirical_risk, points, y), [plain], np.allclose, one_pass=True)


def prediction(m: int) -> Race:
    X, y = STRIPES.sample(m, 0)
    fit = pn.ERM(MODELS[-1]).fit(X, y)
    labels = fit.predict((np.arange(256) + 0.5) / 256)
    return Race(
        f"`Fit.predict`, 256 bins, {m:,} points; NumPy",
        lambda: fit.predict(X),
        [lambda: labels[(X * 256).astype(int)]],
        np.array_equal,
        one_pass=True,
    )


def rule_fits(m: int) -> Iterator[Race]:
    grid, (X, y) = grid_of(99), PROBLEM.sample(m, 0)
    H = pn.Thresholds(grid)

    def split_pac(rng: Any) -> Any:
        held = rng.permutation(m)[m // 2 :]
        return sorted_errors(grid, X[held], y[held]).argmin()

    def gibbs(rng: Any) -> Any:
        return (sorted_errors(grid, X, y) - rng.gumbel(size=99)).argmin()

    def search(rng: Any) -> Any:
        return min(rng.integers(99, size=300), key=sorted_errors(grid, X, y).__getitem__)

    for learner, plain in [
        (pn.SplitPAC(H), split_pac),
        (pn.Gibbs(H, 1), gibbs),
        (pn.RandomSearch(H, 300), search),
    ]:
        yield Race(
            f"`{type(learner).__name__}.fit`, 99 thresholds, {m:,} points; NumPy",
            partial(learner.fit, X, y, 0),
            [partial(plain, np.random.default_rng(1))],
            lambda fit, index: abs(fit.index - index) <= 5,
        )


def class_risks(x: int) -> Iterator[Race]:
    rng, grid = np.random.default_rng(0), grid_of(10_000 * x)
    thresholds, table = pn.Thresholds(grid), rng.integers(2, size=(1000 * x, 100))
    finite = pn.FiniteProblem(rng.dirichlet(np.ones(200)).reshape(-1, 2))
    zeros, ones = finite.joint.T
    yield Race(
        f"`risk` of {len(grid):,} thresholds; their closed form",
        lambda: PROBLEM.risk(thresholds),
        [lambda: NOISE + (1 - 2 * NOISE) * abs(grid - 0.5)],
        np.allclose,
        one_pass=True,
    )
    yield Race(
        f"`best_risk` in a table of {len(table):,}; NumPy",
        partial(finite.best_risk, pn.PredictionTable(table)),
        [lambda: ones.sum() + (table @ (zeros - ones)).min()],
        np.allclose,
        one_pass=True,
    )
    X, bits = rng.random(10**5 * x), rng.integers(2, size=(10**4 * x, 10))
    yield Race(
        f"`Thresholds.predict`, {len(X):,} points; NumPy",
        lambda: thresholds.predict(7, X),
        [lambda: (X > grid[7]).astype(int)],
        np.array_equal,
        one_pass=True,
    )
    yield Race(
        f"`Conjunctions.predict`, {len(bits):,} points; NumPy",
        partial(pn.Conjunctions(10).predict, int("1202222221", 3), bits),
        [lambda: (bits[:, [0, 2, 9]] == [1, 0, 1]).all(axis=1).astype(int)],
        np.array_equal,
        one_pass=True,
    )


def enumeration(m: int) -> Race:
    problem, table = (
        pn.FiniteProblem(np.array([[0.3, 0.2], [0.2, 0.3]])),
        np.array([[0, 0], [0, 1], [1, 1]]),
    )
    losses = (table[:, :, None] != np.arange(2)).reshape(3, 4)

    def plain() -> Array:
        free = np.indices((m + 1,) * 3).reshape(3, -1).T
        free = free[free.sum(axis=1) <= m]
        counts = np.c_[free, m - free.sum(axis=1)]
        chances = stats.multinomial.pmf(counts, m, problem.joint.ravel())
        return np.bincount((counts @ losses.T).argmin(axis=1), chances)

    return Race(
        f"Exact law of a table, m = {m}; enumeration with SciPy",
        lambda: pn.exact.erm_law(problem, pn.PredictionTable(table), m),
        [plain],
        np.allclose,
    )


def races(x: int) -> Iterator[Race]:
    """Every race, with its leading size multiplied by x."""
    yield from samples(x)
    yield erm_fit(9, 100 * x)
    yield erm_fit(1000, 10**5 * x)
    yield erm_fit(10**4 * x, 1000)
    yield from selection_fits(10**5 * x)
    yield from empirical_risks(x)
    yield prediction(10**5 * x)
    yield from rule_fits(10**5 * x)
    yield from class_risks(x)
    yield enumeration(15 * x)
