import itertools
import json
import pickle

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats
from sklearn import metrics

import pacnotes as pn

RNG = np.random.default_rng(0)
Y = (RNG.random(2000) < 0.05).astype(int)
MODELS = {
    "shy": np.where(Y, RNG.random(2000) < 0.68, RNG.random(2000) < 0.002).astype(int),
    "keen": np.where(Y, RNG.random(2000) < 0.9, RNG.random(2000) < 0.05).astype(int),
    "never": 0 * Y,
}
SCORES = {
    "accuracy": metrics.accuracy_score,
    "recall": metrics.recall_score,
    "precision": lambda y, said: metrics.precision_score(y, said, zero_division=np.nan),
    "balanced_accuracy": metrics.balanced_accuracy_score,
}


def least(successes, n, delta):
    return stats.binomtest(int(successes), int(n), alternative="greater").proportion_ci(1 - delta)[
        0
    ]


def test_coverage_is_close_to_its_promise():
    rng, y = np.random.default_rng(0), np.arange(400) % 2
    missed = [
        pn.certify(y ^ (rng.random((5, 400)) < 0.3), y, 0.2).risk_bound < 0.3 for _ in range(1500)
    ]
    assert pn.frequency(missed).covers(
        1 - stats.binom.sf(stats.binom.ppf(0.04, 400, 0.3) - 1, 400, 0.3) ** 5
    )
    assert pn.frequency(missed).low < 0.2


@pytest.mark.parametrize("metric", SCORES)
def test_it_selects_on_the_metric_and_speaks_of_it(metric):
    best = pn.certify(MODELS, Y, metric=metric)
    scores = [SCORES[metric](Y, said) for said in MODELS.values()]
    assert 1 - best.empirical_risks == pytest.approx(scores, nan_ok=True)
    assert best.index == np.nanargmax(scores)
    assert f"the {metric.replace('_', ' ')} of “{best.name}”" in best.statement
    (tn, fp), (fn, tp) = metrics.confusion_matrix(Y, MODELS[best.name])
    limit = {
        "accuracy": least(tp + tn, 2000, 0.05 / 3),
        "recall": least(tp, tp + fn, 0.05 / 3),
        "precision": least(tp, tp + fp, 0.05 / 3),
        "balanced_accuracy": (least(tp, tp + fn, 0.05 / 6) + least(tn, tn + fp, 0.05 / 6)) / 2,
    }
    assert 1 - best.risk_bound == pytest.approx(limit[metric])
    assert f"at least {np.floor(1e4 * limit[metric]) / 1e4:.2%}" in best.statement


@pytest.mark.parametrize("metric", ["recall", "precision", "balanced_accuracy"])
def test_coverage_of_a_metric_over_every_confusion_matrix(metric):
    m, delta, tables, bounds = 10, 0.2, [], []
    for tp, fn, fp in itertools.product(range(m + 1), repeat=3):
        if (tn := m - tp - fn - fp) >= 0:
            said, y = np.repeat([[1, 0, 1, 0], [1, 1, 0, 0]], [tp, fn, fp, tn], axis=1)
            try:
                bounds.append(pn.certify([said], y, delta, metric=metric).risk_bound)
            except ValueError:  # no claim is made
                bounds.append(1)
            tables.append([tp, fn, fp, tn])
    misses = []
    for tp, fn, fp, tn in np.random.default_rng(1).dirichlet([0.6] * 4, 300):
        recall = tp / (tp + fn)
        truth = {"recall": recall, "precision": tp / (tp + fp)}
        risk = 1 - truth.get(metric, (recall + tn / (tn + fp)) / 2)
        misses.append(stats.multinomial.pmf(tables, m, [tp, fn, fp, tn]) @ np.less(bounds, risk))
    assert delta / 10 < max(misses) <= delta


def test_equal_precisions_go_to_the_model_with_more_evidence():
    y = [1] * 30 + [0] * 30
    models = {"one": [1] + [0] * 59, "many": [1] * 20 + [0] * 40}
    assert pn.certify(models, y, metric="precision").name == "many"


def test_the_two_sided_interval_is_clopper_and_pearsons_at_delta_over_k():
    best = pn.certify(MODELS, Y)
    exact = stats.binomtest(int(best.errors.min()), 2000).proportion_ci(1 - 0.05 / 3)
    assert best.interval == pytest.approx(tuple(exact))


def test_the_statement_says_whether_m_was_fixed():
    fixed, free = pn.certify(MODELS, Y), pn.certify(MODELS, Y, anytime=True)
    assert "in advance" in fixed.statement and "in advance" not in free.statement
    assert free.risk_bound == pn.bounds.anytime_upper_bound(free.errors.min(), 2000, 0.05, 3)


def test_losses_adapt_to_the_variance_and_follow_their_range():
    losses = np.random.default_rng(0).beta(10, 90, 1000)
    best = pn.certify_losses(losses)
    assert 0 < best.risk_bound - losses.mean() < 0.0387 / 2
    moved = pn.certify_losses(losses[:, None] * 50 - 7, loss_range=(-7, 43))
    assert moved.risk_bound == pytest.approx(50 * best.risk_bound - 7)
    assert moved.interval == pytest.approx(50 * np.array(best.interval) - 7)
    assert pn.certify_losses(-np.log([1, 1, 0.5])).empirical_risk == pytest.approx(np.log(2) / 3)
    pair = pn.certify_losses({"worse": losses + 0.1, "better": losses})
    assert pair.name == "better"
    assert pair.risk_bound == pytest.approx(pn.certify_losses(losses, delta=0.025).risk_bound)


@pytest.mark.parametrize(
    "result",
    [
        *(pn.certify(MODELS, Y, metric=metric) for metric in ["error", *SCORES]),
        pn.certify({np.int64(3): Y * 1, (1, "a"): 0 * Y, range(2): 1 - Y}, Y, anytime=True),
        pn.certify_losses({name: abs(said - Y) for name, said in MODELS.items()}),
        pn.compare(MODELS, Y),
        pn.compare({"$\\a$": MODELS["shy"], "b": MODELS["keen"]}, Y),
    ],
)
def test_every_result_goes_into_a_report(result):
    facts = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert facts["candidates"][facts["index"]]["empirical_risk"] == result.empirical_risk
    assert facts["statement"] in repr(pickle.loads(pickle.dumps(result)))
    assert "nan" not in repr(result).split()
    assert result.to_markdown().count("\n|") == len(result.names) + 1
    ax = result.plot(Figure().subplots())
    ax.figure.draw_without_rendering()
    ends = np.array(ax.collections[0].get_segments())[:, :, 0]
    dots = ax.lines[0].get_xdata()
    assert not np.any((dots < ends[:, 0]) | (ends[:, 1] < dots))


def test_the_table_is_ranked_rounds_up_and_keeps_names_as_text():
    name = "<b>$x$ | *y*</b>"
    best = pn.certify({"worse": MODELS["keen"], name: MODELS["shy"]}, Y)
    assert best.name == name and best.table()["candidate"] == [name, "worse"]
    assert 0 <= float(best.table()["risk at most"][0][:-1]) / 100 - best.risk_bound < 1e-4
    assert "<b>" not in best._repr_html_() and "$x$" not in best._repr_html_()
    assert r"\$x\$ \| \*y\*" in best.to_markdown()
    assert "With 95% confidence" in repr(best)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pn.certify(MODELS, Y, 0.95), "type delta=0.05"),
        (lambda: pn.compare(MODELS, Y, 0.5), "type delta=0.05"),
        (lambda: pn.certify_losses(Y, delta=95), "type delta=0.05"),
        (lambda: pn.certify(MODELS, Y, [0.05]), "delta must be one number"),
        (lambda: pn.certify(MODELS, Y, metric="f1"), "metric .* got 'f1'"),
        (lambda: pn.certify(MODELS, Y, metric="recall", positive="1"), r"in y \(0, 1\)"),
        (lambda: pn.certify(0 * Y, Y, metric="precision"), "no candidate ever predicts 1"),
        (lambda: pn.certify(Y, 0 * Y, metric="balanced_accuracy"), "two or more labels"),
        (lambda: pn.compare(0 * Y, Y), "two or more candidates"),
        (lambda: pn.certify_losses([0.2, 1.5]), "loss_range.* got 1.5"),
        (lambda: pn.certify_losses([0.2, np.nan]), "missing"),
        (lambda: pn.certify_losses([-0.0, -5e-324]), "loss_range.* got -5e-324"),
        (lambda: pn.certify_losses([0.2, np.nextafter(1, 2)], (-7, 1)), "loss_range"),
        (lambda: pn.certify_losses([0.2, -np.nan], (-1, 1)), "missing"),
        (lambda: pn.certify_losses(["0.2", "a"]), "hold numbers"),
        (lambda: pn.certify_losses([0.2]), "two or more points"),
        (lambda: pn.certify_losses(Y, 0.05), "loss_range must be two"),
        (lambda: pn.certify_losses(Y, (0, np.inf)), "loss_range must be two"),
        (lambda: pn.certify_losses(np.zeros((50, 3))), r"shape \(candidates, m\)"),
        (lambda: pn.certify_losses({"a": [0, 1], "b": [0, 1, 1]}), "'b' must cover"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
