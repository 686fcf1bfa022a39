"""One column of labels, from a list, an array or a data frame library, with no needless copy."""

from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from pacnotes._checks import Array, column, refuse

PRESENT = "have no missing values"
LABELS = "hold labels, not probabilities or scores, nor one-hot columns (use predict, or argmax)"


class Column:
    """It is `held` as an array of labels, as the codes of `categories`, or as a series of text.

    The last two compare far faster than NumPy's objects, but only with a column of their `kind`.
    """

    held: Any
    kind: Any = None
    categories: Any = None
    text = False

    def __init__(self, what: str, values: Any) -> None:
        self.what, self.source, self.name = what, values, getattr(values, "name", None)
        dtype: Any = getattr(values, "dtype", None)
        if hasattr(dtype, "is_numeric") and dtype.is_numeric():  # Polars; a null becomes NaN
            self.source = values.to_numpy()
        elif hasattr(values, "predict"):
            raise refuse(what, "be labels, such as model.predict(X), and not a model", values)
        elif hasattr(dtype, "ordered"):  # pandas
            self.held = getattr(values, "array", values).codes
            self.kind = self.categories = dtype.categories.tolist()
            if self.held.min(initial=0) < 0:
                raise refuse(what, PRESENT, np.nan)
        elif getattr(dtype, "storage", None) == "pyarrow":  # pandas adds only overhead to Arrow
            self._adopt(getattr(values, "array", values).__arrow_array__())
        elif not isinstance(dtype, np.dtype) and not isinstance(values, list | tuple):
            self._adopt(values)
        if self.kind is None:
            self.held = self.array = _flat(what, self.source)
        self.size, self.numeric = len(self.held), _holds(self.held, "biuf")

    def _adopt(self, values: Any) -> None:
        import narwhals.stable.v2 as nw

        found = nw.from_native(values, allow_series=True, pass_through=True)
        if isinstance(found, nw.DataFrame):
            if len(found.columns) != 1:
                raise refuse(self.what, f"be one column and {LABELS}", found.shape)
            found = next(found.iter_columns())
            self.source, self.name = found.to_native(), found.name
        if isinstance(found, nw.Series):
            if found.null_count():
                raise refuse(self.what, PRESENT, None)
            if found.dtype in (nw.String, nw.Categorical, nw.Enum):
                self.held, self.kind, self.text = found, (found.implementation, found.dtype), True

    @cached_property
    def array(self) -> Array:
        return np.asarray(self.source, object if self.text else None)

    def differs(self, other: "Column") -> Array:
        """Where the two columns disagree."""
        if self.kind and self.kind == other.kind:
            # Each library refuses some pairs, such as unlike categories, with an error of its own.
            with suppress(Exception):
                return np.asarray(self.held != other.held)
        try:
            return self.array != other.array
        except TypeError as error:  # pandas' NA is neither equal nor unequal
            raise refuse(self.what, PRESENT, "<NA>") from error

    def is_view_of(self, other: "Column") -> bool:
        """Whether the two are one thing in memory, and not merely equal."""
        if all(hasattr(c.source, "num_chunks") for c in (self, other)):  # Arrow
            ours, theirs = (c.source.chunks[0].buffers()[-1].address for c in (self, other))
            return ours == theirs
        return self.source is other.source or np.shares_memory(self.array, other.array)

    def equals(self, label: Any) -> Array:
        if self.categories and label in self.categories:
            return self.held == self.categories.index(label)
        if self.text and isinstance(label, str):
            return self.held.is_in([label]).to_numpy()
        return self.array == label

    def labels(self, where: Array | None = None) -> set[Any]:
        """The distinct labels, in the whole column or under a mask."""
        values = self.held if where is None else self.held[np.flatnonzero(where)]
        try:
            found = _distinct(values)
        except TypeError as error:
            raise refuse(self.what, "hold one label in each row", values[0]) from error
        return {self.categories[code] for code in found} if self.categories else found

    def codes(self, labels: set[Any]) -> Array:
        """The column with its `labels` numbered from 0."""
        if self.numeric:
            present = sorted(_distinct(self.held))
            ready = _holds(self.held, "bi") and present == list(range(len(present)))
            return self.held if ready else np.searchsorted(present, self.held)
        number = {label: code for code, label in enumerate(sorted(labels, key=repr))}
        return np.fromiter(map(number.get, self.array.tolist()), np.intp)

    def strangers(self, labels: set[Any], wrong: Array) -> set[Any]:
        """Labels of ours that need a look, as they are not among `labels`, and so are `wrong`."""
        if self.categories:
            cleared = labels.issuperset(self.categories)
        else:
            # Integers have no gaps or fractions, and a glance that finds y's labels, all and only,
            # rules out another coding. Any stranger is then just an error.
            cleared = _holds(self.held, "biu") and _glance(self.held) == labels
            cleared = cleared or (self.numeric and _spans(labels, self.held))
        return set() if cleared else self.labels(wrong) - labels


def _flat(what: str, values: Any) -> Array:
    if isinstance(values, np.ma.MaskedArray) and values.mask.any():
        raise refuse(what, PRESENT, "masked entries")
    text = isinstance(values, list) and {*map(type, values[:1] + values[-1:])} == {str}
    try:
        row = np.asarray(values, object if text else None)
    except ValueError as error:
        raise refuse(what, "be a flat list (give names in a dict)", values) from error
    if row.dtype.kind in "US" and not isinstance(values, np.ndarray):
        row = np.asarray(values, object)  # or a NaN would become the text "nan"
    if row.ndim == 2 and row.shape[1] > 1:
        raise refuse(what, f"have shape (m,) and {LABELS}", row.shape)
    return column(what, row)


def _holds(values: Any, kinds: str) -> bool:
    return isinstance(values, np.ndarray) and values.dtype.kind in kinds


def _glance(values: Array) -> set[Any]:
    return set(values[:: len(values) // 64 | 1].tolist())


def _spans(labels: set[Any], numbers: Array) -> bool:
    """Whether the numbers are whole, and everything from the least to the greatest is a label."""
    low, high = numbers.min().item(), numbers.max().item()
    if not high - low < len(labels) or not labels.issuperset(range(int(low), int(high) + 1)):
        return False
    return numbers.dtype.kind != "f" or bool((numbers == np.rint(numbers)).all())


def _distinct(values: Any) -> set[Any]:
    """Hashing every entry is slow, and to confirm what a glance shows is often enough."""
    if not isinstance(values, np.ndarray):
        # Of the libraries, only Polars compares text with one label faster than it hashes it.
        glance = set(values.head(64).to_list()) if values.implementation.is_polars() else set()
        return glance if _exhausts(glance, values) else set(values.unique().to_list())
    if _holds(values, "biuf"):
        if _spans(glance := _glance(values), values):
            return glance
        values = np.sort(values)
        return {values[0].item(), *values[1:][values[1:] != values[:-1]].tolist()}
    if _holds(values, "US") and _exhausts(glance := _glance(values), values):
        return glance
    return set(values.tolist())


def _exhausts(labels: set[Any], text: Any) -> bool:
    return len(labels) < 8 and sum((text == label).sum() for label in labels) == len(text)
