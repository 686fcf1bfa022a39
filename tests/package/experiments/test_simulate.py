import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from scipy import stats

import pacnotes as pn
from pacnotes.experiments import simulation

H = pn.Thresholds(np.arange(1, 10) / 10)
PROBLEM = pn.NoisyThreshold(0.5, 0.25)
MODELS = [pn.Histograms(bins) for bins in (1, 3, 4, 16)]
BOTH = {"ERM": pn.ERM(H), "Split-PAC": pn.SplitPAC(H, 0.7)}


@pytest.mark.parametrize("m", [10, 150, 40_000])
def test_choices_follow_the_exact_law(m):
    problem = pn.NoisyThreshold(0.47, 0.5 - 1 / m**0.5)
    runs = pn.simulate(problem, BOTH, m, 30_000, rng=0)
    for name, seen in [("ERM", m), ("Split-PAC", m * 3 // 10)]:
        picked = runs.choice[name] == np.arange(9)[:, None]
        assert pn.frequency(picked).covers(pn.exact.erm_law(problem, H, seen))
        assert (runs.risk[name] == problem.risk(H)[runs.choice[name]]).all()


@pytest.mark.parametrize(
    ("problem", "learner"),
    [
        (PROBLEM, pn.ERM(H)),
        (PROBLEM, pn.ERM([lambda x: x > 0.31, lambda x: abs(x - 0.7) < 0.15])),
        (PROBLEM, pn.ERM(pn.Thresholds(np.arange(3000)[::-1] / 3000))),
        (pn.Stripes(5, 0.2), pn.ERM(pn.Histograms(100))),
        (pn.Stripes(5, 0.2), pn.SRM(MODELS)),
        (pn.NoisyConjunction([1, None, 0], 0.1), pn.ERM(pn.Conjunctions(3))),
        (
            pn.FiniteProblem.from_target([0, 2], 0.5, 3),
            pn.ERM(pn.PredictionTable([[0, 2], [1, 2]])),
        ),
    ],
)
def test_a_function_sees_the_same_sample_as_the_count_path(problem, learner):
    runs = pn.simulate(problem, {"counts": learner, "points": learner.fit}, [7, 300], 30, rng=0)
    assert runs.risk["counts"] == pytest.approx(runs.risk["points"], abs=1e-12)


@pytest.mark.parametrize(
    "learner", [pn.HoldOut(MODELS), pn.CrossValidation(MODELS, 3), pn.SplitPAC(H, top_k=2)]
)
def test_splitting_counts_is_like_splitting_points(learner):
    problem, rng = pn.Stripes(4, 0.1), np.random.default_rng(0)
    raw = [problem.risk(learner.fit(*problem.sample(25, rng), rng)) for _ in range(600)]
    counted = pn.simulate(problem, {"it": learner, **BOTH}, 25, 20_000, rng).risk["it"][0]
    assert stats.ttest_ind(raw, counted).pvalue > 1e-6


def test_a_learner_may_return_the_same_model_each_time():
    model = {}

    def refit(X, y):
        model["cut"] = X[0]
        return lambda x: x > model["cut"]

    learners = {"refit": refit, "fresh": lambda X, y: lambda x: x > X[0]}
    runs = pn.simulate(PROBLEM, learners, 5, 20, rng=0)
    assert (runs.risk["refit"] == runs.risk["fresh"]).all()


def test_a_learner_that_changes_its_sample_disturbs_nobody():
    def vandal(X, y):
        X[:], y[:] = 0, 0
        return lambda x: 0

    alone = pn.simulate(PROBLEM, BOTH, 30, 20, rng=1)
    runs = pn.simulate(PROBLEM, {"vandal": vandal, "own": pn.ERM(H).fit, **BOTH}, 30, 20, rng=1)
    assert (runs.risk["ERM"] == alone.risk["ERM"]).all()
    assert runs.risk["own"] == pytest.approx(alone.risk["ERM"])


@pytest.mark.parametrize(
    "learner", [pn.RandomSearch(H, 10_000), pn.SplitPAC(pn.Thresholds(np.arange(10_000) / 10_000))]
)
def test_memory_does_not_grow_with_trials_times_hypotheses(learner):
    tracemalloc.start()
    pn.simulate(PROBLEM, {"it": learner}, 100, 3000, rng=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6  # one float for each trial and hypothesis would be 240 MB


def test_summaries_match_scipy():
    runs = pn.simulate(PROBLEM, BOTH, [20, 50], 500, rng=0)
    erm, split = runs.risk["ERM"], runs.risk["Split-PAC"]
    expected = [erm[1].mean(), np.median(erm[1]), stats.tstd(erm[1]), stats.sem(erm[1])]
    assert runs.summary().rows[1] == pytest.approx(["ERM", 50, *expected])
    gap = runs.difference("Split-PAC", "ERM", confidence=0.9)
    assert np.allclose([gap.value, gap.error], [(split - erm).mean(1), stats.sem(split - erm, 1)])


def runs_of(first, second):
    """Made-up results, with a row for each repetition of an experiment."""
    risk = {"a": first, "b": np.broadcast_to(second, first.shape)}
    return pn.Runs(np.arange(len(first)), first.shape[1], 0, {}, risk, {}, {}, {})


@pytest.mark.parametrize(
    ("trials", "chance", "gap"), [(2, 0.3, 1), (30, 0.02, 1), (1000, 3e-4, 0.05), (200, 0.5, 0.1)]
)
def test_a_difference_covers_the_truth_however_rare_the_gaps(trials, chance, gap):
    gaps = gap * (np.random.default_rng(0).random((300, trials)) < chance)
    for runs, truth in [(runs_of(gaps, 0.0), gap * chance), (runs_of(1 - gaps, 1), -gap * chance)]:
        limits = runs.difference("a", "b", confidence=0.8)
        assert np.mean((limits.low > truth) | (limits.high < truth)) <= 0.2


def test_a_difference_is_at_most_twice_as_wide_as_students_given_many_trials():
    gap = runs_of(np.random.default_rng(0).random((1, 5000)), 0.5).difference("a", "b")
    assert 1 < (gap.high - gap.low) / (2 * 1.96 * gap.error) < 2


def test_erm_against_the_best_threshold_where_they_almost_never_differ():
    learners = {"ERM": pn.ERM(H), "best": pn.ERM(pn.Thresholds([0.5]))}
    truth = pn.exact.erm_law(PROBLEM, H, 500) @ PROBLEM.risk(H) - 0.25
    assert pn.simulate(PROBLEM, learners, [500] * 50, rng=0).difference(*learners).covers(truth)


def test_the_plot_shows_the_means_and_keeps_names_as_text():
    from pacnotes import plots

    runs = pn.simulate(PROBLEM, {r"_cost $\x$": pn.ERM(H)}, [50, 20], 100, rng=0)
    fig, ax = plots.figure()
    runs.plot(ax, baseline=0.25)
    fig.draw_without_rendering()
    assert [text.get_text() for text in ax.get_legend().get_texts()] == list(runs.risk)
    [risk] = runs.risk.values()
    assert list(ax.lines[0].get_ydata()) == pytest.approx(risk.mean(axis=1)[::-1] - 0.25)


def test_only_a_long_run_shows_progress(capsys, monkeypatch):
    monkeypatch.setattr(simulation, "PATIENCE", 3600)
    pn.simulate(PROBLEM, BOTH, 10, 10)
    monkeypatch.setattr(simulation, "PATIENCE", 0)
    pn.simulate(PROBLEM, BOTH, 10, 10, progress=False)
    assert capsys.readouterr().err == ""
    pn.simulate(PROBLEM, BOTH, [10, 20], 10)
    assert "20/20" in capsys.readouterr().err


def test_limits_cover_the_truth_as_often_as_they_say():
    rng = np.random.default_rng(0)
    events = rng.random((4000, 200)) < 0.02
    for estimate in (pn.frequency(events, 0.1), pn.average(events, 1, 0.1)):
        assert np.mean((estimate.low > 0.02) | (estimate.high < 0.02)) < 0.1
    interval = stats.binomtest(int(events[0].sum()), 200).proportion_ci(0.9)
    first = pn.frequency(events, 0.1)[0]
    assert (first.low, first.high) == pytest.approx(interval)


def test_estimates_format_and_compare_entry_by_entry():
    assert f"{pn.frequency([[0, 1] * 50, [1] * 100]):.2f}" == "0.50 ± 0.05, 1.00 ± 0.00"
    assert pn.frequency([0, 1] * 50).covers([0.5, 0.4])


def test_impossible_examples_never_appear_in_a_huge_sample():
    runs = pn.simulate(pn.Stripes(7), {"it": pn.ERM(pn.Histograms(7))}, 10**12, 100_000, rng=0)
    assert not runs.empirical_risk["it"].any()


def test_importing_loads_no_plotting_or_widget_code():
    code = "import sys, pacnotes; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "ipywidgets", "IPython", "sklearn", "pandas"} & set(loaded)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"m": []}, "m must not be empty"),
        ({"m": [10, 0]}, "m .* got 0"),
        ({"m": 1}, "train_ratio"),
        ({"trials": 0.5}, "trials .* got 0.5"),
        ({"trials": 10**9}, "at most 50,000,000"),
        ({"learners": [pn.ERM(H)]}, "mapping"),
        ({"learners": {"ERM": pn.ERM}}, r"like ERM\(H\)"),
        ({"learners": {"own": lambda X, y: 3}}, "function or have a predict method, got 3"),
        ({"learners": {"own": lambda X, y: 3}, "m": 10**9}, "at most 20,000,000"),
        ({"learners": {"": pn.ERM(pn.Conjunctions(14))}}, "cannot classify"),
        ({"learners": {"": pn.CrossValidation([pn.Histograms(8192)], 2000)}, "m": 2000}, "parts"),
        ({"rng": -1}, "rng .* got -1"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        pn.simulate(**{"problem": PROBLEM, "learners": BOTH, "m": 10, "trials": 2} | arguments)
