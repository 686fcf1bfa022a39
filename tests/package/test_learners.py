"""Each rule against a literal version on raw points, and the input rules of `fit`."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import pacnotes as pn

GRID = np.arange(1, 10) / 10
H = pn.Thresholds(GRID)
MODELS = [pn.Histograms(2**k) for k in range(5)]
PROBLEM = pn.NoisyThreshold(0.5, 0.25)
seeds, sizes = st.integers(0, 2**32), st.integers(10, 80)


def errors(X, y):
    return np.array([np.sum((X > t) != y) for t in GRID])


def shuffled(problem, m, seed):
    """A sample, and the same in the order in which `fit(rng=seed)` splits it."""
    X, y = problem.sample(m, seed + 1)
    order = np.random.default_rng(seed).permutation(m)
    return (X, y), (X[order], y[order])


def histogram(X, y, bins):
    votes = [
        2 * y[(X * bins).astype(int) == j].sum() - ((X * bins).astype(int) == j).sum()
        for j in range(bins)
    ]
    return lambda x: (np.array(votes) > 0)[(x * bins).astype(int)]


@given(seeds, sizes, st.sampled_from([None, 1, 3, 9, 50]))
def test_split_pac(seed, m, top_k):
    sample, (X, y) = shuffled(PROBLEM, m, seed)
    n = m * 7 // 10
    train, val = errors(X[:n], y[:n]), errors(X[n:], y[n:]) / (m - n)
    running = sorted(range(9), key=train.__getitem__)[:top_k] if top_k else range(9)
    best = min(running, key=val.__getitem__)
    score = val[best] + math.sqrt(math.log(len(running) / 0.05) / (2 * (m - n)))
    fit = pn.SplitPAC(H, 0.7, 0.05, top_k).fit(*sample, rng=seed)
    assert (fit.index, fit.empirical_risk) == (best, val[best])
    assert fit.risk_bound == pytest.approx(min(score, 1))


@given(seeds, sizes)
def test_model_selection(seed, m):
    sample, (X, y) = shuffled(pn.Stripes(4, 0.2), m, seed)

    def check(learner, scores, rows):
        fit, k = learner.fit(*sample, rng=seed), int(np.argmin(scores))
        assert fit.H is MODELS[k]
        assert (fit.predict(X) == histogram(X[rows], y[rows], 2**k)(X)).all()
        return fit.risk_bound

    def wrong(train, test):
        fits = [histogram(X[train], y[train], 2**k) for k in range(5)]
        return np.array([np.sum(h(X[test]) != y[test]) for h in fits])

    rows, n = np.arange(m), m * 7 // 10
    held = wrong(rows[:n], rows[n:]) / (m - n) + math.sqrt(math.log(50) / (2 * (m - n)))
    assert check(pn.HoldOut(MODELS), held, rows[:n]) == pytest.approx(min(1, *held))
    assert check(pn.HoldOut(MODELS, refit=True), held, rows) is None

    penalties = np.sqrt((2 ** np.arange(5) * math.log(2) + math.log(50)) / (2 * m))
    scores = wrong(rows, rows) / m + penalties
    assert check(pn.SRM(MODELS), scores, rows) == pytest.approx(min(1, *scores))

    folds = [m - 1 - fold for fold in np.array_split(rows, 5)]  # the larger folds come last
    total = sum(wrong(np.delete(rows, fold), fold) for fold in folds)
    assert check(pn.CrossValidation(MODELS), total, rows) is None


def test_randomised_rules_have_their_laws():
    X, y, rng = [0.25, 0.75], [0, 1], np.random.default_rng(0)  # errors: 1, 0, 0
    three = pn.Thresholds([0.1, 0.4, 0.6])
    for learner, law in [
        (pn.ERM(three, ties="random"), [0, 1 / 2, 1 / 2]),
        (pn.Gibbs(three, math.log(3)), [1 / 7, 3 / 7, 3 / 7]),
        (pn.RandomSearch(three, 2), [1 / 9, 4 / 9, 4 / 9]),
    ]:
        picks = np.array([learner.fit(X, y, rng).index for _ in range(3000)])
        assert pn.frequency(picks == np.arange(3)[:, None]).covers(law)


@pytest.mark.parametrize(
    "recode",
    [
        list,
        pd.Series,
        pd.DataFrame,
        lambda y: y[:, None],
        lambda y: y == 1,
        lambda y: 2 * y - 1,
        lambda y: 2.0 * y - 1,
        lambda y: y.astype(np.uint8),
        lambda y: pd.Series(y, dtype="Int64"),
        lambda y: pd.Series(y == 1, dtype="boolean"),
        lambda y: pd.Series(y, dtype="category"),
    ],
)
def test_every_spelling_gives_the_same_fit_in_the_callers_coding(recode):
    X, y = PROBLEM.sample(60, rng=0)
    for inputs in (X, list(X), X[:, None], pd.Series(X), pd.DataFrame({"x": X})):
        fit = pn.ERM(H).fit(inputs, recode(y))
        assert fit.index == errors(X, y).argmin()
        expected = np.asarray(recode((X > GRID[fit.index]).astype(int))).ravel()
        assert fit.predict(inputs).tolist() == expected.tolist()
        assert fit.predict(inputs).dtype == expected.dtype


def test_rows_in_another_order_are_refused():
    X, y = map(pd.Series, PROBLEM.sample(60, rng=0))
    for call in (pn.ERM(H).fit, pn.SRM(MODELS).fit, H.empirical_risk):
        with pytest.raises(ValueError, match="another order"):
            call(X, y.sort_values())


def test_a_large_sample_is_counted_exactly_and_split_at_random():
    X, y = pn.Stripes(4, 0.2).sample(40_000, rng=0)
    X, y = np.sort(X.round(2)), y[X.argsort()]  # in order, and many on an edge
    for wide in (pn.Thresholds([0.75, 0.25, 0.5]), pn.Histograms(4), pn.Histograms(5)):
        brute = [np.mean(wide.predict(i, X) != y) for i in range(wide.size)]
        fit = pn.ERM(wide).fit(X, y)
        assert (fit.index, fit.empirical_risk) == (np.argmin(brute), min(brute))
    X[-9:] = 1
    for models in (MODELS, [*MODELS, pn.Histograms(3)], [MODELS[-1], pn.Thresholds([0.3])]):
        fit = pn.SRM(models).fit(X, y)
        assert fit.empirical_risk == np.mean(fit.predict(X) != y) < 0.21
    wrong = np.sum((X > 0.5) != y)
    learner, law = pn.SplitPAC(pn.Thresholds([0.5]), 0.75), stats.hypergeom(40_000, wrong, 10_000)
    held = np.array([learner.fit(X, y, seed).empirical_risk * 10_000 for seed in range(300)])
    marks = law.ppf([0.1, 0.5, 0.9])
    assert pn.frequency(held.round() <= marks[:, None]).covers(law.cdf(marks))


def test_the_training_size_is_the_floor_of_the_exact_product():
    for percent in range(1, 100):
        learner = pn.SplitPAC(H, percent / 100)
        assert all(learner.split(m)[0] == m * percent // 100 for m in range(100, 400, 10))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pn.ERM(H).fit([0.1, np.nan], [0, 1]), "X .*NaN"),
        (lambda: pn.ERM(H).fit([0.1, 0.2], [0, None]), "y .*missing"),
        (
            lambda: pn.ERM(H).fit([0.1, 0.2], pd.Series([True, None], dtype="boolean")),
            "y .*missing",
        ),
        (lambda: pn.ERM(H).fit([0.1, 0.2], [1, 2]), "y .* got 2"),
        (lambda: pn.ERM(H).fit([0.1, 0.2], [-1, 0]), "y .* got 0"),
        (lambda: pn.ERM(H).fit([0.1, 0.2], ["no", "yes"]), "y .*'no'"),
        (lambda: pn.ERM(H).fit([0.1, 0.2], [0]), r"same length, got \(2, 1\)"),
        (lambda: pn.ERM(H).fit([], []), "empty"),
        (lambda: pn.ERM(H).fit(np.ones((2, 2)), [0, 1]), r"X .* got \(2, 2\)"),
        (lambda: pn.ERM(H, ties="last"), "ties .* got 'last'"),
        (lambda: pn.ERM([0.1, 0.2]), "H must be a hypothesis class"),
        (lambda: pn.SplitPAC(H, 1.0), "train_ratio .* got 1"),
        (lambda: pn.SplitPAC(H, delta=0), "delta .* got 0"),
        (lambda: pn.SRM(MODELS, delta=0.95).fit([0.1], [0]), "type delta=0.05"),
        (lambda: pn.SplitPAC(H, top_k=0), "top_k .* got 0"),
        (lambda: pn.SplitPAC(H, 0.1).fit([0.1, 0.2], [0, 1]), "train_ratio .* m = 2, got 0.1"),
        (lambda: pn.CrossValidation(MODELS).fit([0.1], [0]), "folds .* got 5"),
        (lambda: pn.HoldOut([]), "models"),
        (lambda: pn.SRM(MODELS).fit([2.0], [0]), "X .* got 2"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
