"""Races for the calls that judge a user's own models, beside plain pandas, NumPy and SciPy."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from scipy import optimize, special, stats

import pacnotes as pn
from benchmarks.baselines import Array
from benchmarks.races import Race

DELTA = 0.05
WORDS = np.array(["bird", "cat", "dog"])


def held_out(K: int, m: int) -> tuple[Array, Array]:
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=m)
    return np.array([(y + (rng.random(m) < rate)) % 3 for rate in rng.uniform(0.1, 0.3, K)]), y


def limit(errors: Any, m: Any, level: float) -> Any:
    return stats.beta.isf(level, errors + 1, m - errors)


def frames(K: int, m: int) -> Iterator[Race]:
    """The rival counts with the library's own operations, checks nothing and inverts one tail."""
    rows, y = held_out(K, m)
    names = [f"model {k}" for k in range(K)]
    numbers = pd.DataFrame(dict(zip([*names, "y"], [*rows, y], strict=True)))
    categories = numbers.apply(lambda codes: pd.Categorical.from_codes(codes, WORDS))
    text = categories.astype("str")

    def race(kind: str, frame: Any, count: Callable[[Any, Any], int]) -> Race:
        models, truth = (
            frame.select(names) if kind.startswith("Arrow") else frame[names],
            frame["y"],
        )
        return Race(
            f"`certify`, {K:,} columns of {m:,}, {kind}; the library's comparison",
            lambda: pn.certify(models, truth).risk_bound,
            [lambda: limit(min(count(models[name], truth) for name in names), m, DELTA / K)],
            np.allclose,
            threads=True,
            one_pass=True,
        )

    for kind, frame in [
        ("pandas integers", numbers),
        ("pandas categories", categories),
        ("pandas text", text),
        ("pandas objects", text.astype(object)),
        ("Polars integers", pl.from_pandas(numbers)),
        ("Polars text", pl.from_pandas(text)),
    ]:
        yield race(kind, frame, lambda said, y: (said != y).sum())
    arrow = pa.Table.from_pandas(text)
    yield race("Arrow text", arrow, lambda said, y: pc.sum(pc.not_equal(said, y)).as_py())


def questions(K: int, m: int) -> Iterator[Race]:
    rows, y = held_out(K, m)
    losses = np.random.default_rng(0).beta(10, 90, (K, m))

    def recall() -> float:
        positive = y == 1
        missed = min(np.count_nonzero((row != 1) & positive) for row in rows)
        return limit(missed, positive.sum(), DELTA / K)

    def balanced() -> float:
        sizes = np.bincount(y)
        missed = np.array([np.bincount(y[row != y], minlength=3) for row in rows])
        return limit(missed[(missed / sizes).sum(1).argmin()], sizes, DELTA / K / 3).mean()

    def worse() -> int:
        wrong = rows != y
        best = wrong[wrong.sum(axis=1).argmin()]
        alone = [(np.count_nonzero(w & ~best), np.count_nonzero(best & ~w)) for w in wrong]
        a, b = np.transpose(alone)
        return (stats.binom.cdf(b, a + b, 0.5) <= DELTA / (K * (K - 1))).sum()

    def bernstein() -> float:
        means, ln = losses.mean(axis=1), np.log(4 * K / DELTA)
        variance = losses[means.argmin()].var(ddof=1)
        return means.min() + np.sqrt(2 * variance * ln / m) + 7 * ln / (3 * (m - 1))

    races: list[tuple[str, Callable[[], Any], Callable[[], Any]]] = [
        ("Recall", lambda: pn.certify(rows, y, metric="recall").risk_bound, recall),
        (
            "Balanced accuracy",
            lambda: pn.certify(rows, y, metric="balanced_accuracy").risk_bound,
            balanced,
        ),
        ("`compare`", lambda: len(pn.compare(rows, y).worse), worse),
        ("`certify_losses`", lambda: pn.certify_losses(losses).risk_bound, bernstein),
    ]
    for name, ours, theirs in races:
        yield Race(
            f"{name}, {K:,} candidates, {m:,} points; NumPy",
            ours,
            [theirs],
            np.allclose,
            threads=True,
            one_pass=theirs in (recall, bernstein),
        )


def formulas(n: int) -> Iterator[Race]:
    """`uniform_radius` stands for all the closed forms, which share their checks."""
    bounds, m = pn.bounds, np.arange(100, 100 + n)
    a, b, ln = m // 10, m // 20, math.log(2 / DELTA)
    sizes, few = m[: n // 10].tolist(), slice(0, None, n // 200)

    def kl_limit(q: float, budget: float) -> float:
        def excess(p: float) -> float:
            return q * math.log(q / p) + (1 - q) * math.log((1 - q) / (1 - p)) - budget

        return optimize.brentq(excess, q, 1 - 1e-12)

    def loss_limits() -> Array:
        q, size = (a / m)[few], m[few]
        bernstein = q + np.sqrt(0.02 * (ln + math.log(2)) / size)
        bernstein += 7 * (ln + math.log(2)) / (3 * (size - 1))
        return np.minimum(bernstein, list(map(kl_limit, q, ln / size)))

    def paired() -> Array:
        n = a + b
        rates = 1 - limit(m - n, m, DELTA / 8), limit(n, m, DELTA / 8)
        ends = []
        for k in b, a:
            lead = 2 * limit(k, n, DELTA / 4) - 1
            end = lead * np.where(lead > 0, rates[1], rates[0])
            ends.append(np.where(stats.binom.cdf(k, n, 0.5) <= DELTA / 2, np.minimum(end, 0), end))
        return np.array([-ends[0], ends[1]])

    yield Race(
        f"`uniform_radius`, {len(sizes):,} single calls; `math`",
        lambda: [bounds.uniform_radius(1000, m, DELTA) for m in sizes],
        [lambda: [math.sqrt(math.log(2 * 1000 / DELTA) / (2 * m)) for m in sizes]],
        np.allclose,
    )
    yield Race(
        f"`uniform_radius`, {n:,} values; NumPy",
        lambda: bounds.uniform_radius(1000, m, DELTA),
        [lambda: np.sqrt(np.log(2 * 1000 / DELTA) / (2 * m))],
        np.allclose,
        one_pass=True,
    )
    yield Race(
        f"Binomial bounds, {len(sizes):,} single calls; SciPy",
        lambda: [bounds.risk_upper_bound(m // 20, m, DELTA) for m in sizes],
        [lambda: [limit(m // 20, m, DELTA) for m in sizes]],
        np.allclose,
    )
    yield Race(
        f"kl bounds, {n:,} values; SciPy's root finder",
        lambda: bounds.risk_upper_bound(a, m, DELTA / 2, method="kl")[few],
        [lambda: list(map(kl_limit, (a / m)[few], ln / m[few]))],
        np.allclose,
        share=200 / n,
    )
    yield Race(
        f"`loss_upper_bound`, {n:,} values; SciPy's root finder",
        lambda: bounds.loss_upper_bound(a / m, 0.01, m, DELTA)[few],
        [loss_limits],
        np.allclose,
        share=200 / n,
    )
    yield Race(
        f"`paired_interval`, {n:,} values; SciPy",
        lambda: bounds.paired_interval(a, b, m, DELTA),
        [paired],
        np.allclose,
    )
    yield Race(
        f"`paired_p_value`, {n:,} values; SciPy",
        lambda: bounds.paired_p_value(a, b),
        [lambda: np.minimum(2 * stats.binom.cdf(b, a + b, 0.5), 1)],
        lambda ours, theirs: np.allclose(ours, theirs, atol=1e-200),
    )


def planning(margin: float) -> Race:
    def scan() -> int:
        """Every size up to Hoeffding's, at the count of errors that is passed one time in ten."""
        m = np.arange(10, pn.bounds.uniform_sample_size(1, margin, 2 * DELTA))
        k = stats.binom.ppf(0.9, m, 0.05)
        return m[stats.binom.cdf(k, m, k / m + margin) > DELTA].max() + 1

    return Race(
        f"`holdout_size`, margin {margin:g}; SciPy scan",
        lambda: pn.bounds.holdout_size(margin, 0.05, DELTA),
        [scan],
        lambda ours, theirs: ours == theirs,
    )


def anytime(n: int) -> Race:
    m = np.arange(10, 10 + n)
    errors, few = m // 10, slice(0, None, n // 200)

    def root(k: int, m: int) -> float:
        level = special.betaln(k + 0.5, m - k + 0.5) + np.log(DELTA / np.pi)
        return optimize.brentq(
            lambda p: k * np.log(p) + (m - k) * np.log1p(-p) - level, k / m, 1 - 1e-12
        )

    return Race(
        f"Anytime bounds, {n:,} values; SciPy's root finder",
        lambda: pn.bounds.anytime_upper_bound(errors, m, DELTA),
        [lambda: list(map(root, errors[few], m[few]))],
        lambda ours, theirs: np.allclose(ours[few], theirs),
        share=200 / n,
    )


def races(x: int) -> Iterator[Race]:
    """Every race, with its leading size multiplied by x."""
    yield from frames(10, 100_000 * x)
    yield from questions(10, 100_000 * x)
    yield from formulas(10_000 * x)
    yield planning(0.01 if x == 1 else 0.003)
    yield anytime(10_000 * x)
