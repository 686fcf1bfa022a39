"""Refuse labels that would be counted as errors, or as successes, only by mistake."""

import re
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from pacnotes._checks import Array, refuse
from pacnotes.evaluation._columns import LABELS, PRESENT, Column

REGRESSION = "hold labels, not scores or measurements (for regression, use pn.certify_losses)"
TRUTH = r"y|(y|true|gold|ground|actual)?\W?_?(true|truth|test|val|labels?|target|actual|class|gold)"


def true_labels(y: Column) -> set[Any]:
    """The distinct labels of y."""
    if y.size == 0:
        raise refuse("y", "not be empty", [])
    labels = y.labels()
    if y.kind is None and y.array.dtype.kind in "biu":
        return labels
    _check_present("y", labels)
    fractions = [v for v in labels if _fractional(v)]
    if fractions and (len(labels) > 20 or labels <= {0, 1, *(v for v in fractions if 0 < v < 1)}):
        raise refuse("y", REGRESSION, fractions[0])
    for label in labels:
        if isinstance(label, str) and label != label.strip() and label.strip() in labels:
            raise refuse("y", f"spell {label.strip()!r} in one way", label)
    return labels


def check_labels(row: Column, y: Column, labels: set[Any], wrong: Array) -> None:
    """A label that y lacks is an error like any other, unless it shows another coding."""
    if not (strange := row.strangers(labels, wrong)):
        return
    _check_present(row.what, strange)
    if fractions := [v for v in strange if _fractional(v)]:
        measured = len(labels) > 20 or any(map(_fractional, labels))
        raise refuse(row.what, REGRESSION if measured else LABELS, fractions[0])
    seen, shown = row.labels(), _some(labels)
    other_kind = {isinstance(v, str) for v in seen}.isdisjoint(isinstance(v, str) for v in labels)
    if other_kind or (seen.isdisjoint(labels) and len(seen) > 1 and len(labels) > 1):
        hint = f", and {LABELS}" if seen == {0, 1} and len(labels) > 2 else ""
        raise refuse(row.what, f"share a label with y, which has {shown}{hint}", seen)
    spellings = {_spelling(label): label for label in labels}
    for label in strange:
        if _spelling(label) in spellings:
            raise refuse(row.what, f"spell {spellings[_spelling(label)]!r} as y does", label)
    if _recoded(row, y, seen, labels, int(wrong.sum())):
        raise refuse(row.what, f"be coded as y is, with {shown}", seen)
    unknown = sum(map(strange.__contains__, row.array[wrong].tolist()))
    if len(strange) > max(10, len(labels)) and len(labels) > 1 and unknown > row.size / 2:
        rule = f"hold labels such as {shown}, not scores, row numbers or features (drop the column)"
        raise refuse(row.what, rule, strange)


def check_not_y(name: Hashable, row: Column, y: Column) -> None:
    """For a candidate that makes no error: raise if its name or its memory gives it away."""
    named = isinstance(name, str) and (name == y.name or re.fullmatch(TRUTH, name.lower()))
    if named or row.is_view_of(y):
        raise ValueError(f"candidate {name!r} is the column y itself; drop it from predictions")


def check_not_one_hot(rows: Sequence[Column], labels: set[Any]) -> None:
    """Two models may well be opposites, so two columns count only if named for the labels."""
    endings = {re.split(r"[\W_]", str(name))[-1] for name in {row.name for row in rows}}
    suspect = len(rows) >= len(labels) > 2 or (len(rows) > 1 and endings == set(map(str, labels)))
    if suspect and all(row.numeric and row.held[0] in (0, 1) for row in rows):
        first_rows = sum(row.held[:1000].astype(float) for row in rows)
        if np.all(first_rows == 1) and any(row.labels() == {0, 1} for row in rows):
            raise ValueError(f"predictions must {LABELS}, but each row has a single 1")


def _recoded(row: Column, y: Column, seen: set[Any], labels: set[Any], errors: int) -> bool:
    """Whether the labels are y's under other numbers, such as 0, 1, 2 for 1, 2, 3."""
    if len(seen) <= len(labels) == 2 and seen | labels <= {-1, 0, 1, 2}:
        return True
    if len(seen) == 1 or any(not isinstance(v, int | float) for v in seen | labels):
        return False
    ours = np.array(sorted(seen), dtype=float)
    ranks = np.searchsorted(ours, row.array.astype(float))
    codings = [ours + 1, ours - 1] + [np.array(sorted(labels))] * (len(seen) == len(labels))
    return any(
        np.count_nonzero(new[ranks] != y.array) < errors / (1 if labels >= set(new) else 2)
        for new in codings
    )


def _check_present(what: str, labels: set[Any]) -> None:
    for label in labels:
        # NaN and NaT differ from themselves; pandas' NA does not even answer with a boolean.
        same = label == label
        if label is None or not isinstance(same, bool | np.bool_) or not same:
            raise refuse(what, PRESENT, label)
        if isinstance(label, str) and not label.strip():
            raise refuse(what, PRESENT, label)


def _fractional(label: Any) -> bool:
    return isinstance(label, float | np.floating) and not float(label).is_integer()


def _spelling(label: Any) -> str:
    text = str(label).strip()
    return text.casefold() if len(text) > 1 else text  # "a" and "A" may be two classes


def _some(labels: set[Any]) -> str:
    return ", ".join(sorted(map(repr, labels))[:4] + ["..."] * (len(labels) > 4))
