"""Readers' own classes, problems and learners, and the two routes through `simulate`."""

import pickle
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import pacnotes as pn

GRID = np.arange(1, 10) / 10
H, PROBLEM = pn.Thresholds(GRID), pn.NoisyThreshold(0.5, 0.25)
MODELS = [pn.Histograms(bins) for bins in (1, 3, 4)]


@dataclass
class Tenths(pn.HypothesisClass):
    size: int

    def predict(self, index, X):
        return np.where(X > (index + 1) / 10, 1, -1)


@dataclass
class Plain(pn.HypothesisClass):
    """Another class, without its fast route."""

    H: pn.HypothesisClass

    def __post_init__(self):
        self.size, self.n_labels = self.H.size, self.H.n_labels

    def predict(self, index, X):
        return self.H.predict(index, X)


@dataclass
class Opaque(pn.Problem):
    """Another problem, without its fast route."""

    problem: pn.Problem

    def sample(self, m, rng):
        return self.problem.sample(m, rng)

    def risk(self, h):
        return self.problem.risk(h)


@dataclass
class Skewed(pn.Problem):
    """X has density 2x, and y is -1 or +1 as x is below or above 0.5."""

    cells: int = 2000  # a name that the package's problems use for something else

    def sample(self, m, rng):
        X = np.sqrt(rng.random(m))
        return X, np.where(X > 0.5, 1, -1)

    def risk(self, h):
        X = np.sqrt((np.arange(self.cells) + 0.5) / self.cells)
        return np.mean(h(X) != np.where(X > 0.5, 1, -1))


@dataclass
class Squared(pn.Learner):
    H: pn.HypothesisClass

    def choose(self, parts, rng):
        [sample] = parts
        winner = (sample.errors(self.H) ** 2).argmin(axis=-1)
        return pn.Choice(self.H, winner, sample.empirical_risk(self.H))


def rules(H):
    return [
        pn.ERM(H),
        pn.ERM(H, ties="random"),
        pn.SplitPAC(H),
        pn.SplitPAC(H, 0.7, top_k=2),
        pn.RandomSearch(H, 3),
        pn.Gibbs(H, 0.5),
        pn.HoldOut([H, H]),
        pn.SRM([H, H]),
        pn.CrossValidation([H, H], 3),
    ]


SETTINGS = [
    (PROBLEM, H),
    (pn.Stripes(3, 0.1), pn.Thresholds([0.9, 0.2, 0.2, 1.5])),
    (pn.Stripes(3, 0.1), pn.Thresholds(np.arange(60) / 60)),
    (pn.NoisyConjunction([1, None], 0.2, p=0.7), pn.Conjunctions(2)),
    (pn.FiniteProblem.from_target([0, 2, 1], 0.4, 3), pn.PredictionTable([[0, 2, 2], [1, 2, 1]])),
]


@settings(max_examples=25)
@given(st.sampled_from(SETTINGS), st.integers(4, 300), st.integers(0, 2**32))
def test_a_class_gives_the_same_answers_without_its_tally(setting, m, seed):
    problem, H = setting
    X, y = problem.sample(m, seed)
    assert (H.empirical_risk(X, y) == Plain(H).empirical_risk(X, y)).all()
    assert problem.risk(Plain(H)) == pytest.approx(problem.risk(H), abs=1e-12)
    for fast, plain in zip(rules(H), rules(Plain(H)), strict=True):
        a, b = fast.fit(X, y, seed), plain.fit(X, y, seed)
        assert (a.index, a.empirical_risk, a.risk_bound) == (
            b.index,
            b.empirical_risk,
            b.risk_bound,
        )


@settings(max_examples=12)
@given(
    st.sampled_from(
        [(problem, rule) for problem, H in SETTINGS for rule in rules(H)]
        + [(pn.Stripes(4, 0.1), kind(MODELS)) for kind in (pn.HoldOut, pn.SRM, pn.CrossValidation)]
    ),
    st.integers(5, 60),
    st.integers(0, 2**32),
)
def test_the_fast_route_has_the_law_of_sampling_and_fitting(setting, m, seed):
    problem, rule = setting
    fast = pn.simulate(problem, {"": rule}, m, 20_000, seed)
    plain = pn.simulate(Opaque(problem), {"": rule}, m, 300, seed)
    for field in ("risk", "empirical_risk", "risk_bound", "choice"):
        a, b = getattr(fast, field), getattr(plain, field)
        assert a.keys() == b.keys()
        if a:
            assert stats.ks_2samp(a[""][0].round(9), b[""][0].round(9)).pvalue > 1e-8


def test_a_plain_dataclass_runs_like_the_class_that_it_imitates():
    ours, theirs = (
        pn.simulate(PROBLEM, dict(zip("abcdefghi", rules(H), strict=True)), 20, 200, rng=0)
        for H in (H, Tenths(9))
    )
    for name, risk in ours.risk.items():
        assert stats.ks_2samp(risk[0], theirs.risk[name][0]).pvalue > 1e-6
    assert pn.exact.erm_law(PROBLEM, Tenths(9), 4) == pytest.approx(pn.exact.erm_law(PROBLEM, H, 4))


def test_random_search_looks_only_at_the_hypotheses_that_it_draws():
    class Counted(Tenths):
        def predict(self, index, X):
            asked.append(index)
            return X > index / self.size

    asked, (X, y) = [], PROBLEM.sample(50, 0)
    fit = pn.RandomSearch(Counted(10**6), 5).fit(X, y, rng=1)
    assert len(asked) == 5
    assert fit.index == min(asked, key=lambda i: np.sum((X > i / 10**6) != y))
    alike = pn.RandomSearch(pn.Thresholds(np.arange(10**6) / 10**6), 5).fit(X, y, rng=1)
    assert (alike.index, alike.empirical_risk) == (fit.index, fit.empirical_risk)


@pytest.mark.parametrize(("problem", "H"), [*SETTINGS, (pn.Stripes(3), pn.Histograms(4))])
def test_what_has_been_used_can_be_sent_to_another_process(problem, H):
    fit = pn.ERM(H).fit(*problem.sample(40_000, 0))
    risk = problem.risk(fit)
    problem, fit = pickle.loads(pickle.dumps((problem, fit)))
    assert problem.risk(fit) == risk


def test_points_may_be_text():
    class Longer(pn.HypothesisClass):
        size = 3

        def predict(self, index, X):
            return [len(word) > index for word in X]

    for words in (["1", "22", "333"], pd.Series(["1", "22", "333"])):
        assert pn.ERM(Longer()).fit(words, [0, 0, 1]).index == 2


def test_a_rule_can_square_its_errors():
    runs = pn.simulate(PROBLEM, {"ERM": pn.ERM(H), "squared": Squared(H)}, [400, 30_000], 200)
    assert (runs.choice["ERM"] == runs.choice["squared"]).all()


def test_a_rule_that_forgets_its_axis_is_told():
    class Forgetful(Squared):
        def choose(self, parts, rng):
            error = parts[0].empirical_risk(self.H)
            return pn.Choice(self.H, error.argmin(), error)

    with pytest.raises(ValueError, match="axis=-1"):
        pn.simulate(PROBLEM, {"": Forgetful(H)}, 10, 5)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda error: error.argmin(axis=-1), "return a pn.Choice"),
        (lambda error: pn.Choice(H, error.argmin(axis=-1), error.min(axis=-1)), "error must"),
        (lambda error: pn.Choice(H, error[:, 3:].argmin(axis=-1), error[:, 3:]), "error must"),
    ],
)
def test_a_rule_whose_answer_does_not_match_its_class_is_told(answer, message):
    class Careless(Squared):
        def choose(self, parts, rng):
            return answer(parts[0].empirical_risk(self.H))

    with pytest.raises(ValueError, match=message):
        Careless(H).fit(*PROBLEM.sample(10, 0))
    with pytest.raises(ValueError, match=message):
        pn.simulate(PROBLEM, {"": Careless(H)}, 10, 5)


def test_a_split_may_be_in_floats_but_not_in_fractions():
    class Halves(pn.SplitPAC):
        def split(self, m):
            return [m / 2, m / 2]

    X, y = PROBLEM.sample(21, 0)
    assert Halves(H).fit(X[1:], y[1:], 0) == pn.SplitPAC(H).fit(X[1:], y[1:], 0)
    with pytest.raises(ValueError, match=r"split\(21\) must be positive whole"):
        Halves(H).fit(X, y)


def test_a_rule_gets_the_errors_of_only_the_classes_that_it_lists():
    class Finer(pn.Learner):
        def choose(self, parts, rng):
            return pn.ERM(H).choose(parts, rng)

    listed, hidden = Finer(), Finer()
    listed.models, hidden.H = [MODELS[0], H], MODELS[0]
    runs = pn.simulate(PROBLEM, {"rule": listed, "fit": pn.ERM(H).fit}, 50, 20, rng=0)
    assert (runs.choice["rule"] == runs.choice["fit"]).all()
    with pytest.raises(ValueError, match="`models`, got Thresholds"):
        pn.simulate(PROBLEM, {"": hidden}, 50, 20)
    with pytest.raises(ValueError, match="`models`, got Thresholds"):
        hidden.fit(*PROBLEM.sample(40_000, 0))


@pytest.mark.parametrize("size", [9, np.uint8(9), np.int16(9)])
def test_a_class_may_have_a_numpy_size_and_a_list_called_hypotheses(size):
    own = Tenths(size)
    own.hypotheses = GRID
    assert PROBLEM.risk(own) == pytest.approx(PROBLEM.risk(H))
    assert pn.exact.erm_law(PROBLEM, own, 2) == pytest.approx(pn.exact.erm_law(PROBLEM, H, 2))
    for rule in rules(own):
        assert pn.simulate(PROBLEM, {"": rule}, 10**6, 20, rng=0).risk[""].min() == 0.25


@pytest.mark.parametrize("m", [1, 100, 5000])
def test_a_column_suits_a_mixture_of_classes_in_either_order(m):
    X, y = PROBLEM.sample(m, 0)
    for models in ([H, Tenths(3), MODELS[1]], [H, MODELS[1], Tenths(3)]):
        assert pn.SRM(models).fit(X[:, None], y) == pn.SRM(models).fit(X, y)


def test_a_rare_negative_label_shows_the_coding():
    class Rare(pn.Problem):
        def sample(self, m, rng):
            return (X := rng.random(m)), np.where(X < 1 - 1e-4, 1, -1)

        def risk(self, h):
            return 1e-4 * (h(np.ones(1))[0] != -1)

    assert Rare().best_risk([lambda x: x < 1 - 1e-4]) == 0


def test_a_threshold_has_one_risk_in_a_class_and_as_a_function():
    learners = {
        "class": pn.ERM(pn.Thresholds([0.3])),
        "function": lambda X, y: lambda x: np.sign(x - 0.3),
    }
    runs = pn.simulate(Skewed(), learners, m=[1, 20], trials=20, rng=0)  # one label is often all 1
    for risk in [*runs.risk.values(), Skewed().best_risk(pn.Thresholds([0.1, 0.3]))]:
        assert risk == pytest.approx(0.5**2 - 0.3**2)


def test_overridden_methods_are_used():
    class Flipped(pn.NoisyThreshold):
        def sample(self, m, rng=None):
            X, y = super().sample(m, rng)
            return X, 1 - y

    class Halved(pn.NoisyThreshold):
        def risk(self, h):
            return super().risk(h) / 2

    class Below(pn.Thresholds):
        def predict(self, index, X):
            return 1 - super().predict(index, X)

    class Stubborn(pn.ERM):
        def fit(self, X, y, rng=None):
            return super().fit([0.15, 0.25], [0, 1])

    class Both(pn.ERM):
        choose, fit = pn.ERM.choose, lambda self, X, y: Stubborn(H).fit(X, y)

    def risks(problem, learner):
        return set(pn.simulate(problem, {"": learner}, 2000, 3, rng=0).risk[""].round(9).flat)

    two = [0.2, 0.5]
    assert risks(Flipped(), pn.ERM(pn.Thresholds(two))) == {0.3}
    assert risks(Halved(0.6), pn.ERM(pn.Thresholds(two))) == {0.05}
    assert Halved(0.6).best_risk(pn.Thresholds(two)) == pytest.approx(0.05)
    assert risks(pn.NoisyThreshold(), pn.ERM(Below(two))) == {0.7}
    assert risks(pn.NoisyThreshold(), Stubborn(H)) == risks(pn.NoisyThreshold(), Both(H)) == {0.3}
    with pytest.raises(ValueError, match="problem must"):
        pn.exact.erm_law(Flipped(), H, 5)


def test_a_function_that_returns_a_fit_keeps_what_the_fit_says():
    def sometimes(X, y):
        return pn.SRM(MODELS).fit(X, y) if y[0] else lambda x: 0

    learners = {"rule": pn.SRM(MODELS), "function": pn.SRM(MODELS).fit, "sometimes": sometimes}
    runs = pn.simulate(PROBLEM, learners, 200, 30, rng=0)
    for results in (runs.risk_bound, runs.empirical_risk, runs.choice):
        assert (results["function"] == results["rule"]).all()
    same = runs.risk_bound["sometimes"] == runs.risk_bound["rule"]
    assert 0 < same.mean() < 1 and (runs.risk_bound["sometimes"][~same] == 1).all()
    assert "sometimes" not in runs.choice


def test_a_record_of_ones_own_problem_reruns_when_given_it(tmp_path):
    runs = pn.simulate(Skewed(), {"ERM": pn.ERM(H)}, 5, 10)
    runs.save(tmp_path / "runs.json")
    with pytest.raises(ValueError, match=r"your own code \(Skewed\)"):
        pn.rerun(pn.load(tmp_path / "runs.json"))
    again = pn.rerun(pn.load(tmp_path / "runs.json"), problem=Skewed())
    assert (again.risk["ERM"] == runs.risk["ERM"]).all()


def test_the_api_pages_examples_run():
    page = (Path(__file__).parents[2] / "book/api.md").read_text("utf-8")
    examples = re.findall(r"^```python\n(.*?)^```", page, flags=re.M | re.S)
    assert len(examples) >= 4
    exec("\n".join(examples), {"__name__": "__main__"})
