import io
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import stats
from sklearn.dummy import DummyClassifier

import pacnotes as pn

RNG = np.random.default_rng(0)
Y = RNG.integers(3, size=300)
ROWS = np.where(RNG.random((4, 300)) < [[0.5], [0.2], [0.1], [0.3]], (Y + 1) % 3, Y)
WORDS = np.array(["cat", "dog", "émeu"])
FRAME = pd.DataFrame({**dict(zip("abcd", ROWS, strict=True)), "kind": Y})
TEXT = FRAME.map(lambda code: str(WORDS[code]))
LIBRARIES = {
    "pandas": lambda frame: frame,
    "object": lambda frame: frame.astype(object),
    "category": lambda frame: frame.astype("category"),
    "nullable": lambda frame: frame.convert_dtypes(),
    "arrow-backed": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "csv": lambda frame: pd.read_csv(io.StringIO(frame.to_csv(index=False))),
    "polars": pl.from_pandas,
    "polars category": lambda frame: pl.from_pandas(frame.astype("category")),
    "arrow": pa.Table.from_pandas,
    "arrow dictionary": lambda frame: pa.Table.from_pandas(frame.astype("category")),
}


@pytest.mark.parametrize(
    ("predictions", "y"),
    [
        (ROWS, Y),
        (ROWS.tolist(), Y.tolist()),
        (ROWS.astype(float), Y[:, None]),
        (ROWS + 0.5, Y + 0.5),
        (WORDS[ROWS], list(WORDS[Y])),
        (WORDS[ROWS].tolist(), pd.Series(WORDS[Y], dtype="category")),
        (dict(enumerate(ROWS)), pd.DataFrame(Y)),
        (dict(enumerate(ROWS)).values(), Y),
        (pd.DataFrame(WORDS[ROWS].T), pd.Series(WORDS[Y], index=np.arange(300) * 7)),
        ([pd.Series(row, dtype="Int64") for row in ROWS], Y),
    ],
)
def test_every_form_gives_the_exact_binomial_bound(predictions, y):
    best, errors = pn.certify(predictions, y, delta=0.05), int((ROWS[2] != Y).sum())
    limit = stats.binomtest(errors, 300, alternative="less").proportion_ci(1 - 0.05 / 4).high
    assert (best.index, best.empirical_risk) == (2, errors / 300)
    assert best.risk_bound == pytest.approx(limit)


@pytest.mark.parametrize("one", [ROWS[0], ROWS[:1], ROWS[:1].T, pd.Series(ROWS[0])])
def test_one_candidate(one):
    assert pn.certify(one, Y).errors.tolist() == [(ROWS[0] != Y).sum()]


def test_a_series_of_rows_keeps_its_names_and_a_new_label_is_an_error_like_any_other():
    best = pn.certify(pd.Series({"a": ["cat", "unsure"], "b": ["cat", "dog"]}), ["cat", "dog"])
    assert (best.name, best.errors.tolist()) == ("b", [1, 0])


@pytest.mark.parametrize("frame", [FRAME, TEXT], ids=["numbers", "text"])
@pytest.mark.parametrize("library", LIBRARIES)
def test_every_library_gives_the_same_counts_beside_every_other(frame, library):
    models, positive = frame[list("abcd")].assign(e=frame["kind"][0]), frame["kind"][0]
    for metric in ("precision", "recall", "balanced_accuracy"):
        options = {"metric": metric, "positive": positive}
        right = pn.certify(models.to_numpy().T, frame["kind"].tolist(), **options)
        for other in LIBRARIES if metric == "precision" else [library]:
            y = LIBRARIES[other](frame)["kind"]
            best = pn.certify(LIBRARIES[library](models), y, **options)
            assert best.names == tuple("abcde")
            assert best.errors.tolist() == [(models[c] != frame["kind"]).sum() for c in models]
            assert best.empirical_risks == pytest.approx(right.empirical_risks)


@pytest.mark.parametrize("frame", [FRAME, TEXT], ids=["numbers", "text"])
@pytest.mark.parametrize("library", LIBRARIES)
def test_every_library_has_its_gaps_and_its_true_labels_noticed(frame, library):
    gap = LIBRARIES[library](frame[["a", "b"]].mask(np.arange(600).reshape(300, 2) == 555))
    whole = LIBRARIES[library](frame)
    with pytest.raises(ValueError, match=r"'b' must have no missing"):
        pn.certify(gap, whole["kind"])
    with pytest.raises(ValueError, match=r"y must have no missing"):
        pn.certify(whole["a"], gap["b"])
    assert pn.certify(whole["a"], whole["kind"]).errors.tolist() == [(ROWS[0] != Y).sum()]
    with pytest.raises(ValueError, match="y itself"):
        pn.certify(whole, whole["kind"])


def test_long_columns_are_counted_and_checked_like_short_ones():
    y = np.arange(1_000_000) % 2
    models = {k: y ^ (np.arange(1_000_000) < k) for k in (9, 3, 700, 12)}
    assert pn.certify(models, y).errors.tolist() == list(models)
    with pytest.raises(ValueError, match="'signs' must be coded as y is"):
        pn.certify(models | {"signs": 2 * y - 1}, y)


@pytest.mark.parametrize("library", [*LIBRARIES, "numpy"])
def test_one_stray_label_in_long_columns_is_found(library):
    y = WORDS[np.arange(50_000) % 3].astype("U5")
    said = np.roll(y, 1)
    stray = np.where(np.arange(50_000) == 1234, "Dog", said)
    rare = np.where(np.arange(50_000) == 1234, "dog ", y)
    frame = {"a": said, "b": said, "c": said, "d": said, "stray": stray, "y": y, "rare": rare}
    frame = frame if library == "numpy" else LIBRARIES[library](pd.DataFrame(frame))
    models = {name: frame[name] for name in "abcd"}
    assert pn.certify(models, frame["y"]).errors.tolist() == [(said != y).sum()] * 4
    with pytest.raises(ValueError, match="'stray' must spell 'dog'"):
        pn.certify(models | {"stray": frame["stray"]}, frame["y"])
    with pytest.raises(ValueError, match="y must spell 'dog' in one way"):
        pn.certify(models, frame["rare"])


def test_a_lazy_frame_is_collected():
    assert pn.certify(pl.from_pandas(FRAME).lazy().drop("kind"), Y).name == "c"


def test_a_candidate_that_equals_y_is_certified_with_a_word_of_caution():
    assert "“b” equals y everywhere" in repr(pn.certify({"a": ROWS[0], "b": Y.copy()}, Y))
    assert "equals y" not in repr(pn.certify(ROWS, Y))


@pytest.mark.parametrize(
    ("predictions", "y", "errors"),
    [
        ({"never": [0] * 4, "good": [1, 1, 1, 0]}, [1] * 4, [4, 1]),
        ({"never": [False] * 2, "half": [True, False]}, [True] * 2, [2, 1]),
        ({"lazy": ["cat"] * 2, "good": ["dog", "cat"]}, ["dog", "fox"], [2, 1]),
        ({"abstains": [0, 1, 2, 1]}, [0, 1, 1, 1], [1]),
        ({"never": [0] * 3, "always": [1] * 3}, [0, 1, 1], [2, 1]),
        (pd.DataFrame({"always_0": [0] * 3, "always_1": [1] * 3}), [0, 1, 1], [2, 1]),
        ({"misses the 3": [1, 1, 2, 2, 0]}, [1, 1, 2, 2, 3], [1]),
        ({"letters": ["a", "B", "c"]}, ["a", "b", "c"], [1]),
    ],
)
def test_labels_that_y_happens_to_lack_are_errors(predictions, y, errors):
    assert pn.certify(predictions, y).errors.tolist() == errors


def test_memory_stays_far_below_the_input():
    y = np.arange(100_000, dtype=np.int8) % 2
    predictions = np.broadcast_to(1 - y, (1000, 100_000))
    tracemalloc.start()
    pn.certify(predictions, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < predictions.nbytes / 10


@pytest.mark.parametrize(
    ("predictions", "y", "message"),
    [
        ([[0.0, 0.9, 1.0]], [0, 1, 1], "probabilities .* got 0.9"),
        ({"a": np.full((3, 2), 0.5)}, [0, 1, 1], "'a' .*probabilities"),
        (np.full((3, 2), 0.5), [0, 1, 1], "probabilities"),
        ([[0, 1, 1]], [0.1, 0.9, 0.8], "y must hold labels"),
        ([[0, np.nan, 1]], [0, 1, 1], "missing"),
        ([["a", np.nan]], ["a", "b"], "missing"),
        (np.array([["a"] * 299 + [""]]), ["a"] * 300, "missing"),
        ([[0] * 299 + [np.nan]], Y, "missing"),
        ([[0] * 299 + [0.5]], Y, "probabilities"),
        ([["a", "b"]], ["a", None], "y must have no missing"),
        ({"a": pd.Series(["a", None], dtype="string")}, ["a", "b"], "missing"),
        (ROWS.T, Y, r"shape \(candidates, 300\)"),
        ({"a": [0, 1], "b": [0]}, [0, 1], "'b' .* got 1"),
        ([[0, 1], [0]], [0, 1], "candidate 1 .* got 1"),
        (ROWS, WORDS[Y], "share a label"),
        (ROWS.astype(str), Y, "share a label"),
        ([[-1, 1, 1]], [0, 1, 1], "coded as y is"),
        ([("a", [0, 1])], [0, 1], "names in a dict"),
        ({"a": DummyClassifier()}, [0, 1], "not a model"),
        ([DummyClassifier()], [0, 1], "not a model"),
        (pd.DataFrame({"a": [0, 0], "y": [0, 1]}), pd.Series([0, 1], name="y"), "y itself"),
        (FRAME, FRAME["kind"].to_numpy(), "'kind' is the column y itself"),
        (FRAME, FRAME[["kind"]], "y itself"),
        (TEXT, TEXT[["kind"]], "y itself"),
        (pl.from_pandas(TEXT), pl.from_pandas(TEXT).select("kind"), "y itself"),
        (TEXT.rename(columns={"kind": "y_true"}), list(TEXT["kind"]), "y itself"),
        ({"a": ROWS[0], "b": Y}, Y, "'b' is the column y itself"),
        (ROWS, Y + 1, "coded as y is, with 1, 2, 3"),
        (ROWS + 1, Y, "coded as y is"),
        (np.sort(Y)[::-1], np.sort(Y)[::-1] + 1, "coded as y is"),
        (ROWS, np.array([0, 5, 7])[Y], "coded as y is"),
        ([1] * 299 + [-1], [1] * 299 + [0], "coded as y is"),
        (["1"] * 3, [1] * 3, "share a label"),
        (np.char.replace(WORDS[ROWS], "dog", "Dog"), WORDS[Y], "spell 'dog' as y does"),
        (TEXT.replace("dog", " dog"), WORDS[Y], "spell 'dog' as y does"),
        (["a", "b"], ["a", "a "], "y must spell 'a' in one way"),
        (pd.get_dummies(ROWS[2]), Y, "one-hot"),
        (pd.get_dummies(ROWS[2] % 2, prefix="class"), Y % 2, "one-hot"),
        (pd.get_dummies(WORDS[ROWS[2]]), WORDS[Y], "one-hot"),
        ({"a": np.eye(3, dtype=int)[ROWS[2]]}, Y, "one-hot"),
        (ROWS, np.eye(3)[Y], "y must .*one-hot"),
        (FRAME[["a"]].reset_index(), Y, "'index' .*row numbers"),
        ({"percent": RNG.integers(101, size=300)}, Y % 2, "scores"),
        ([np.arange(300) + 0.3], np.arange(300), "certify_losses"),
        ([np.arange(300) * 1.3], np.arange(300) * 1.1, "certify_losses"),
        ([[0, np.inf]], [0, 1], "got inf"),
        ([["a", pd.NA]], ["a", "b"], "missing"),
        ([["a", "b"]], ["a", pd.NA], "y must have no missing"),
        (DummyClassifier(), [0, 1], "not a model"),
        ({"a": FRAME["a"], "b": FRAME["b"][::-1]}, Y, "another order"),
        (Y, {"a": ROWS[0]}, "predictions come first"),
        ({}, [0], "at least one candidate"),
        ([[]], [], "y must not be empty"),
        ({"a": pd.Series([0, 1], index=[1, 0])}, pd.Series([0, 1]), "another order"),
    ],
)
def test_bad_input_is_named(predictions, y, message):
    with pytest.raises(ValueError, match=message):
        pn.certify(predictions, y)
