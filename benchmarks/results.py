"""Saving, loading and summarising an experiment, beside `json`, pandas, NumPy and SciPy."""

import json
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

import pacnotes as pn
from benchmarks.baselines import Array
from benchmarks.races import PROBLEM, Race, grid_of

FOLDER = tempfile.TemporaryDirectory()


def races(x: int) -> Iterator[Race]:
    """Every race, with the number of trials multiplied by x."""
    trials = 5000 * x
    H = pn.Thresholds(grid_of(9))
    runs = pn.simulate(PROBLEM, {"a": pn.ERM(H), "b": pn.SplitPAC(H)}, [50, 100], trials, 0, False)
    a, b = runs.risk.values()
    fields = {f: getattr(runs, f) for f in ("risk", "empirical_risk", "risk_bound", "choice")}
    ours, theirs = (Path(FOLDER.name, f"{who}-{trials}.json") for who in ("ours", "theirs"))

    def dump() -> Path:
        theirs.write_text(json.dumps(fields, default=np.ndarray.tolist))
        return theirs

    def load() -> Any:
        record = json.loads(theirs.read_text())
        return {f: {name: np.array(v) for name, v in record[f].items()} for f in record}

    def frame() -> None:
        parts = [
            {f: v[n].ravel() for f, v in fields.items() if n in v} | {"learner": n} for n in "ab"
        ]
        pd.concat(map(pd.DataFrame, parts)).to_csv(theirs.with_suffix(".csv"))

    def same_files(suffix: str, read: Callable[[Path], Any]) -> Callable[[Any, Any], bool]:
        return lambda *_: read(ours.with_suffix(suffix)) == read(theirs.with_suffix(suffix))

    def binomial(events: Array) -> Any:
        k = events.sum(axis=1)
        return stats.beta.ppf(5e-7, k, trials - k + 1), stats.beta.isf(5e-7, k + 1, trials - k)

    runs.save(ours)
    dump()
    n, bad = f"{4 * trials:,} results", a > 0.25
    json_risks = same_files(".json", lambda path: json.loads(path.read_text())["risk"])
    csv_risks = same_files(".csv", lambda path: pd.read_csv(path).risk.tolist())
    yield Race(f"`save` as JSON, {n}; `json`", lambda: runs.save(ours), [dump], json_risks)
    yield Race(
        f"`save` as CSV, {n}; pandas",
        lambda: runs.save(ours.with_suffix(".csv")),
        [frame],
        csv_risks,
    )
    yield Race(
        f"`load`, {n}; `json`",
        lambda: pn.load(ours).risk["a"],
        [lambda: load()["risk"]["a"]],
        np.array_equal,
        one_pass=True,
    )
    yield Race(
        f"`summary`, {n}; NumPy",
        lambda: runs.summary()["median"],
        [lambda: [(r.mean(), np.median(r), r.std(ddof=1))[1] for r in [*a, *b]]],
        np.allclose,
        one_pass=True,
    )
    yield Race(
        f"`difference`, {n}, valid at any size; Student's t",
        lambda: runs.difference("a", "b"),
        [lambda: stats.ttest_rel(a, b, axis=1).confidence_interval()],
        lambda gap, student: gap.covers(student.low) and gap.covers(student.high),
        one_pass=True,
    )
    yield Race(
        f"`frequency`, {2 * trials:,} events; SciPy",
        lambda: pn.frequency(bad),
        [partial(binomial, bad)],
        lambda ours, theirs: np.allclose([ours.low, ours.high], theirs),
        one_pass=True,
    )
    yield Race(
        f"`average`, {2 * trials:,} values; NumPy's mean and s.d.",
        lambda: pn.average(a).value,
        [lambda: (a.mean(axis=1), a.std(axis=1, ddof=1))[0]],
        np.allclose,
        one_pass=True,
    )
