import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pacnotes as pn
from pacnotes.learners.base import RESULTS

H = pn.Thresholds([0.7, 0.1, 1 / 3])
MODELS = [pn.Histograms(2), pn.Histograms(256)]
LEARNERS = {
    "ERM": pn.ERM(H, ties="random"),
    "=Split, “PAC”": pn.SplitPAC(H, 1 / 3, top_k=np.int64(2)),
    "wide": pn.ERM(MODELS[1]),
    "hold-out": pn.HoldOut(MODELS, refit=True),
    "SRM": pn.SRM(MODELS),
    "CV": pn.CrossValidation(MODELS, 3),
    "search": pn.RandomSearch(H, 2),
    "Gibbs": pn.Gibbs(H, 0.5),
}
EXPERIMENTS = [
    (pn.Stripes(3, 0.1, snap=256), LEARNERS),
    (pn.NoisyConjunction([1, None], 0.1), {"ERM": pn.ERM(pn.Conjunctions(2))}),
    (
        pn.FiniteProblem.from_target([0, 2, 1], 0.3, 3),
        {"E": pn.ERM(pn.PredictionTable([[0, 2, 2]]))},
    ),
]


def assert_same(a, b):
    assert (a.m.tolist(), a.trials, a.seed) == (b.m.tolist(), b.trials, b.seed)
    assert a.setup == b.setup
    for field in RESULTS:
        np.testing.assert_equal(getattr(a, field), getattr(b, field))


@pytest.fixture
def runs():
    return pn.simulate(*EXPERIMENTS[0], m=[9, 40], trials=5, rng=7)


@pytest.mark.parametrize("experiment", EXPERIMENTS)
@pytest.mark.parametrize("rng", [None, 2**100, np.random.default_rng(0)])
def test_a_record_loads_whole_and_reruns_to_the_same_numbers(experiment, rng, tmp_path):
    runs = pn.simulate(*experiment, m=[9, 40], trials=20, rng=rng)
    runs.save(tmp_path / "runs.json")
    assert_same(pn.load(tmp_path / "runs.json"), runs)
    assert_same(pn.rerun(pn.load(tmp_path / "runs.json")), runs)


def test_learners_that_shared_a_class_rerun_alike_over_many_batches():
    shared = pn.Thresholds(np.arange(1, 500) / 500)
    learners = {"a": pn.ERM(shared), "b": pn.SplitPAC(shared)}
    runs = pn.simulate(pn.NoisyThreshold(0.5, 0.1), learners, m=50, trials=5000, rng=0)
    assert_same(pn.rerun(runs), runs)


@pytest.mark.filterwarnings("ignore:recorded with")
def test_a_stored_record_of_format_1_opens_and_reruns():
    stored = pn.load(Path(__file__).parents[1] / "records" / "format-1.json")
    assert list(stored.risk) == list(LEARNERS) and stored.risk["SRM"].shape == (2, 5)
    np.testing.assert_equal(pn.rerun(stored).risk, stored.risk)


@pytest.mark.filterwarnings("ignore:recorded with")
def test_a_stored_record_drawn_through_poisson_counts_reruns():
    stored = pn.load(Path(__file__).parents[1] / "records" / "format-1-poisson.json")
    np.testing.assert_equal(pn.rerun(stored).empirical_risk, stored.empirical_risk)


def test_own_code_is_named_and_must_be_passed_again(tmp_path):
    def guess(X, y, rng):
        t = rng.choice(X)
        return lambda x: x > t

    runs = pn.simulate(pn.NoisyThreshold(), {"ERM": pn.ERM(H), "mine": guess}, 10, 5)
    runs.save(tmp_path / "runs.json")
    loaded = pn.load(tmp_path / "runs.json")
    with pytest.raises(ValueError, match=r"learner 'mine' uses your own code \(guess\)"):
        pn.rerun(loaded)
    assert_same(pn.rerun(loaded, {"mine": guess}), runs)


def test_other_versions_warn_on_a_rerun(runs):
    runs.setup["versions"]["numpy"] = "1.0"
    with pytest.warns(UserWarning, match="may differ"):
        pn.rerun(runs)


def test_the_csv_is_tidy_and_names_stay_text(runs, tmp_path):
    runs.save(tmp_path / "runs.csv")
    table = pd.read_csv(tmp_path / "runs.csv")
    assert len(table) == len(LEARNERS) * 2 * 5
    split = table[table.learner == "'=Split, “PAC”"]
    assert split.risk_bound.tolist() == pytest.approx(runs.risk_bound["=Split, “PAC”"].ravel())
    assert split.m.tolist() == [9] * 5 + [40] * 5 and "top_k=2" in split.parameters.iloc[0]
    row = table[table.learner == "wide"].iloc[0]
    assert (row.class_size, row.seed, row.format_version) == (str(2**256), 7, 1)
    assert (row.problem, row.numpy_version) == (repr(EXPERIMENTS[0][0]), np.__version__)


@pytest.mark.parametrize("name", ["runs.json", "runs.csv"])
def test_a_failed_save_leaves_the_old_file(runs, name, tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError("no space left")

    (tmp_path / name).write_text("old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match="no space"):
        runs.save(tmp_path / name)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(name, "old")]


def test_a_record_survives_an_editor(runs, tmp_path):
    path = tmp_path / "runs.json"
    runs.save(path)
    text = json.dumps(json.loads(path.read_text()), indent=2, sort_keys=True, ensure_ascii=False)
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert_same(pn.rerun(pn.load(path)), runs)


@pytest.mark.parametrize(
    "rewrite",
    [{"parse_int": float}, {"parse_float": lambda s: int(x) if (x := float(s)) % 1 == 0 else x}],
)
@pytest.mark.filterwarnings("ignore:recorded with")
def test_a_record_survives_a_program_that_rewrites_whole_numbers(rewrite, tmp_path):
    whole = {"Gibbs": pn.Gibbs(pn.Thresholds([-0.0, 1]), 2), "SRM": pn.SRM(MODELS)}
    experiments = [(pn.NoisyThreshold(1), whole), *EXPERIMENTS]
    experiments.append((pn.FiniteProblem([[1, 0]]), {"E": pn.ERM(pn.PredictionTable([[0]]))}))
    for i, experiment in enumerate(experiments):
        pn.simulate(*experiment, m=12, trials=4, rng=7).save(tmp_path / f"{i}.json")
    for path in [*tmp_path.iterdir(), *Path(__file__).parents[1].glob("records/*.json")]:
        (tmp_path / "new.json").write_text(json.dumps(json.loads(path.read_text(), **rewrite)))
        assert_same(pn.load(tmp_path / "new.json"), pn.load(path))
        np.testing.assert_equal(pn.rerun(pn.load(tmp_path / "new.json")).risk, pn.load(path).risk)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-20], "not valid JSON"),
        (lambda text: "[]", "not a pacnotes experiment"),
        (lambda text: text.replace('"format_version": 1', '"format_version": 2'), "2, newer"),
        (lambda text: text.replace('"seed"', '"deed"'), "has no 'seed'"),
        (lambda text: text.replace('"seed": 7', '"seed": 8'), "checksum"),
        (lambda text: text.replace("[[0.", "[[1.", 1), "checksum"),
        (lambda text: text.replace("[[0.", "[[0, 0.", 1), "damaged"),
    ],
)
def test_damage_is_named(runs, damage, message, tmp_path):
    path = tmp_path / "runs.json"
    runs.save(path)
    path.write_text(damage(path.read_text()))
    with pytest.raises(ValueError, match=message):
        pn.load(path)
