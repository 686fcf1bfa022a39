"""The one reader of held-out results: a named column for each candidate, however they come."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from pacnotes._checks import Array, failure_chance, number, refuse
from pacnotes._rows import check_order
from pacnotes.evaluation._columns import LABELS, Column
from pacnotes.evaluation._labels import check_labels, check_not_one_hot, check_not_y, true_labels


def one_delta(delta: float) -> float:
    failure_chance(delta)
    return number("delta", delta, 0, 0.5)


def read(what: str, data: Any, m: int | None = None) -> tuple[tuple[Hashable, ...], list[Column]]:
    """The candidates' names and their columns, which all have one length: m, if it is given."""
    pairs = list(_candidates(what, data, m))
    if not pairs:
        raise refuse(what, "hold at least one candidate", data)
    rows = [Column(f"the {what} of candidate {name!r}", values) for name, values in pairs]
    m = m or rows[0].size
    for row in rows:
        if row.size != m:
            rule = f"cover each of the {m} points (an array's shape is (candidates, m))"
            raise refuse(row.what, rule, row.size)
    return tuple(name for name, _ in pairs), rows


class HeldOut:
    """The candidates' predictions, and the true labels."""

    def __init__(self, predictions: Any, y: Any) -> None:
        if isinstance(y, Mapping):
            raise refuse("y", "be the true labels (the predictions come first)", y)
        self.y = Column("y", y)
        self.labels, self.m = true_labels(self.y), self.y.size
        self.names, self.rows = read("predictions", predictions, self.m)
        check_order({row.what: row.source for row in [self.y, *self.rows]})
        check_not_one_hot(self.rows, self.labels)

    def each(self, summarise: Callable[[Column, Array], Any]) -> tuple[Array, Array]:
        """Each candidate's errors, and a summary of its column and the mask of where it errs."""

        def one(name: Hashable, row: Column) -> tuple[Any, Any]:
            wrong = row.differs(self.y)
            if errors := np.count_nonzero(wrong):
                check_labels(row, self.y, self.labels, wrong)
            else:
                check_not_y(name, row, self.y)
            summary = summarise(row, wrong)
            vars(row).pop("array", None)  # it may be a large copy
            return errors, summary

        # A second thread pays for itself on long rows. Text takes twenty times as long as numbers.
        work, K = self.m * (20 if self.y.text else 1), len(self.rows)
        half = K // 2 if work >= 50_000 and work * K >= 4_000_000 else K
        with ThreadPoolExecutor(1) as pool:
            rest = pool.map(one, self.names[half:], self.rows[half:])
            errors, summaries = zip(*map(one, self.names[:half], self.rows), *rest, strict=True)
        return np.array(errors), np.array(summaries)


def _candidates(what: str, data: Any, m: int | None) -> Iterable[tuple[Hashable, Any]]:
    if isinstance(data, Mapping) or (hasattr(data, "items") and hasattr(data, "columns")):
        return data.items()
    if hasattr(type(data), "schema"):  # Polars, Arrow and the like
        import narwhals.stable.v2 as nw

        frame = nw.from_native(data)
        frame = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
        return [(name, frame.to_native()[name]) for name in frame.columns]
    if isinstance(data, str) or not hasattr(data, "__len__") or hasattr(data, "predict"):
        raise refuse(what, "be an array, a list, a mapping or a data frame, and not a model", data)
    if len(data) == 0:
        return []
    first = next(iter(data))
    if hasattr(first, "predict"):
        return enumerate(data)
    if isinstance(first, str | bytes) or not hasattr(first, "__len__"):  # one candidate's column
        return [(getattr(data, "name", None) or 0, data)]
    if len(first) == 1 != m and (m or len(data)) == len(data):
        return [(0, data)]
    if len(data) == m != len(first):
        rule = f"have shape (candidates, {m}), so transpose any with a column for each model,"
        raise refuse(what, f"{rule} and {LABELS}", (m, len(first)))
    if m is None and np.ndim(first) == 1 and len(data) > len(first):
        rule = "have shape (candidates, m) (use a dict if there are more candidates than points)"
        raise refuse(what, rule, (len(data), len(first)))
    return data.items() if hasattr(data, "items") else enumerate(data)
