"""Classes and problems against brute force and closed forms."""

import itertools
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier

import pacnotes as pn

tenths = st.integers(-1, 11).map(lambda k: k / 10)
seeds = st.integers(0, 2**32)


def assert_counts_give_the_errors(H, X, y):
    brute = [(H.predict(i, X) != y).sum() for i in range(H.size)]
    assert H.empirical_risk(X, y).tolist() == [errors / len(y) for errors in brute]


@given(st.lists(tenths, min_size=1), st.lists(st.tuples(tenths, st.integers(0, 1)), min_size=1))
def test_thresholds_in_any_order_with_points_on_them(grid, sample):
    X, y = map(np.array, zip(*sample, strict=True))
    H = pn.Thresholds(grid)
    assert H.predict(0, X).tolist() == [int(x > grid[0]) for x in X]
    assert_counts_give_the_errors(H, X, y)


@given(seeds)
def test_other_listed_classes(seed):
    rng = np.random.default_rng(seed)
    y = rng.integers(2, size=20)
    assert_counts_give_the_errors(pn.Conjunctions(3), rng.integers(2, size=(20, 3)), y)
    assert_counts_give_the_errors(pn.Functions([lambda x: x < 0.3, lambda x: 1]), rng.random(20), y)
    table = pn.PredictionTable(rng.integers(3, size=(5, 4)), n_labels=3)
    assert_counts_give_the_errors(table, rng.integers(4, size=20), rng.integers(3, size=20))
    wide = pn.PredictionTable(rng.integers(2, size=(5, 400)))
    assert_counts_give_the_errors(wide, rng.integers(400, size=20), y)


@pytest.mark.parametrize("m", [10, 3999, 4000, 7499, 7500])
@pytest.mark.parametrize("n", [3, 300])
def test_thresholds_at_sizes_on_each_side_of_a_change_of_method(m, n):
    rng = np.random.default_rng(m)
    H = pn.Thresholds(rng.permutation(n) / n)
    assert_counts_give_the_errors(H, rng.integers(-9, 2 * n, size=m) / n, rng.integers(2, size=m))


@given(st.integers(1, 70), st.data())
def test_a_histogram_reads_its_labels_from_its_number(bins, data):
    index = data.draw(st.integers(0, 2**bins - 1))
    labels = pn.Histograms(bins).predict(index, (np.arange(bins) + 0.5) / bins)
    assert "".join(map(str, labels[::-1])) == f"{index:0{bins}b}"


def test_conjunctions_are_all_different():
    H, cube = pn.Conjunctions(3), list(itertools.product([0, 1], repeat=3))
    assert len({tuple(H.predict(i, cube)) for i in range(len(H))}) == 28
    assert not H.predict(-1, cube).any()


@given(seeds)
def test_the_best_histogram_is_the_first_best_of_all(seed):
    H, (X, y) = pn.Histograms(5), pn.Stripes(3, 0.3).sample(12, seed)
    errors = [(H.predict(i, X) != y).sum() for i in range(H.size)]
    fit = pn.ERM(H).fit(X, y)
    assert (fit.index, fit.empirical_risk) == (np.argmin(errors), min(errors) / 12)


@given(st.lists(st.floats(-1, 2), min_size=1), st.floats(0, 1), st.floats(0, 0.5))
def test_threshold_risks_have_their_closed_form(grid, target, noise):
    problem = pn.NoisyThreshold(target, noise)
    expected = noise + (1 - 2 * noise) * abs(np.clip(grid, 0, 1) - target)
    assert problem.risk(pn.Thresholds(grid)) == pytest.approx(expected, abs=1e-12)
    assert problem.risk(lambda x: x > grid[0]) == pytest.approx(expected[0], abs=1e-12)
    assert problem.risk([lambda x: x > grid[0]]) == pytest.approx(expected[:1], abs=1e-12)


@pytest.mark.parametrize("n", [10**4, 10**6])
def test_equal_risks_compare_equal_on_a_fine_grid(n):
    problem, H = pn.NoisyThreshold(0.5, 0.25), pn.Thresholds(np.arange(1, n) / n)
    risks, runs = problem.risk(H), pn.simulate(problem, {"": pn.ERM(H)}, 100, 3)
    assert (risks == risks[::-1]).all() and problem.best_risk(H) == 0.25
    assert (runs.risk[""] == risks[runs.choice[""]]).all()


def test_a_scikit_learn_model_has_an_exact_risk():
    tree = DecisionTreeClassifier().fit([[0.5], [1.0]], [0, 1])
    assert pn.NoisyThreshold(0.5).risk(tree) == pytest.approx(0.25)


def test_a_fit_has_an_exact_risk_however_fine_its_class():
    odd_bins = pn.Fit(pn.Histograms(8192), int("10" * 4096, 2), 0.0, None, np.array([0, 1]))
    assert pn.NoisyThreshold(1.0).risk(odd_bins) == pytest.approx(0.5)


def test_arithmetic_on_bits_does_not_overflow():
    assert pn.NoisyConjunction([1, 1]).risk(lambda X: 100 * X[:, 0] + 100 * X[:, 1] > 150) == 0


def test_a_narrow_stretch_is_found_at_a_probe():
    def spike(x):
        return abs(x - 0.3001) < 1e-6

    assert pn.NoisyThreshold(1.0).risk(spike, probes=np.array([0.3001])) == pytest.approx(2e-6)


@pytest.mark.parametrize(
    ("problem", "H"),
    [
        (pn.NoisyThreshold(0.37, 0.2), pn.Thresholds([0.9, 0.1, 0.4])),
        (pn.Stripes(5, 0.1, snap=8), pn.Thresholds([0.3, 0.7])),
        (pn.NoisyConjunction([1, None, 0], 0.1, p=0.7), pn.Conjunctions(3)),
        (pn.FiniteProblem.from_target([0, 2, 1], 0.3, 3), pn.PredictionTable([[0, 2, 2], [1] * 3])),
    ],
)
def test_exact_risks_match_a_large_sample(problem, H):
    X, y = problem.sample(100_000, rng=0)
    assert pn.frequency([H.predict(i, X) != y for i in range(H.size)]).covers(problem.risk(H))


def test_known_risks():
    assert pn.NoisyConjunction([1, 1], 0.1, p=0.7).risk(lambda X: 0) == pytest.approx(0.492)
    assert pn.Stripes(3, 0.1).best_risk(pn.Histograms(2)) == pytest.approx(0.1 + 0.8 / 3)
    assert pn.Stripes(7, 0.1, snap=256).best_risk(pn.Histograms(256)) == 0.1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pn.Thresholds([]), "thresholds must not be empty"),
        (lambda: pn.Thresholds([0.1, np.nan]), "thresholds .*NaN"),
        (lambda: pn.NoisyThreshold(noise=25), "noise .* got 25"),
        (lambda: pn.NoisyThreshold(target=-1), "target .* got -1"),
        (lambda: pn.NoisyThreshold().sample(0), "m .* got 0"),
        (lambda: pn.NoisyConjunction(3), "target .* got 3"),
        (lambda: pn.Functions(abs), "list of functions"),
        (lambda: pn.Conjunctions(40), "n_bits .* to 14, got 40"),
        (lambda: pn.PredictionTable([[0.3, 0.7]]), "table .* got 0.3"),
        (lambda: pn.FiniteProblem([[1, 1]]), "joint must sum to 1"),
        (lambda: pn.Stripes(2).risk(pn.Histograms(256)), "can be listed"),
        (lambda: pn.Stripes(2).risk(pn.Conjunctions(2)), "cannot classify"),
        (lambda: pn.Stripes(2).risk(lambda x: x), "coded 0/1"),
        (lambda: pn.Stripes(2).risk(lambda x: 1 if x > 0.5 else 0), "np.vectorize"),
        (lambda: pn.Stripes(2).risk(lambda x: np.sin(1e18 * x) > 0), "100,000 times"),
        (lambda: pn.FiniteProblem([[0.5, 0.25, 0.25]]).risk(pn.PredictionTable([[0]])), "labels"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("bits", [np.random.PCG64, np.random.MT19937, np.random.Philox])
def test_a_finite_sample_has_its_law_under_any_generator(bits):
    joint = np.array([[0.3, 0, 0.1], [1e-4, 0.2, 0.3999]])
    X, y = pn.FiniteProblem(joint).sample(200_000, np.random.Generator(bits(0)))
    assert pn.frequency(3 * X + y == np.arange(6)[:, None]).covers(joint.ravel())


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_process_draws_other_points():
    code = """
import os, pacnotes as pn
pn.NoisyThreshold().sample(1)
if os.fork():
    os.wait()
print(*pn.NoisyThreshold().sample(1)[0])
"""
    assert len(set(subprocess.check_output([sys.executable, "-c", code]).split())) == 2


@given(st.lists(st.floats(0, 1), min_size=1, max_size=60), st.booleans())
def test_a_function_that_cuts_at_or_between_its_probes_has_an_exact_risk(probes, halfway):
    x = np.unique(probes)
    cuts = (x[1:] + x[:-1]) / 2 if halfway else x
    risk = pn.NoisyThreshold(1.0).risk(lambda x: cuts.searchsorted(x) % 2, probes=probes)
    assert risk == pytest.approx(np.diff([*cuts, 1])[::2].sum(), abs=1e-13)


@pytest.mark.parametrize("stray", [[], [np.nan], [-np.inf, -1, 2, np.inf]])
def test_probes_count_in_every_form_and_only_inside_the_interval(stray):
    def spike(x):
        assert ((x >= 0) & (x <= 1)).all()
        return abs(x - 0.7000123) < 1e-9

    problem, fit = pn.NoisyThreshold(1), pn.ERM([spike]).fit([0.5], [0])
    for h in (spike, [spike], fit):
        assert problem.risk(h, probes=[0.7000123, *stray]) == pytest.approx(2e-9, abs=1e-13)


def test_errors_are_right_for_infinities_of_16_bits():
    rng, H = np.random.default_rng(0), pn.Thresholds([-1, 0.4, 2])
    values = np.array([-np.inf, np.inf, 0, -0.0, 0.3, 0.5], np.float16)
    for _ in range(200):  # with AVX-512, NumPy 2.4 sorts a few of these samples wrongly
        X, y = rng.choice(values, 3000, p=rng.dirichlet([1] * 6)), rng.integers(2, size=3000)
        assert (H.empirical_risk(X, y) == ((X > H.thresholds[:, None]) != y).mean(axis=1)).all()


def test_a_huge_class_is_true_and_has_no_hypothesis_past_its_last():
    H = pn.Histograms(100)
    assert H and H.predict(-1, [0, 1]).all()
    with pytest.raises(IndexError):
        H.predict(H.size, [0.5])


def test_a_bad_seed_and_an_infinite_label_are_named():
    for seed in (-1, 0.5, "7"):
        with pytest.raises(ValueError, match="rng must"):
            pn.NoisyThreshold().sample(3, seed)
    with pytest.raises(ValueError, match=r"table must .* got inf"):
        pn.PredictionTable([[0, np.inf]])
