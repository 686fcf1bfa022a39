"""Argument checks. Each returns the clean value, or raises an error with its name and value."""

import os
import reprlib
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]
Seed: TypeAlias = int | np.random.Generator | None


def refuse(name: str, rule: str, value: object) -> ValueError:
    """The error for an argument that breaks a rule."""
    shown = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    return ValueError(f"{name} must {rule}, got {reprlib.repr(shown)}")


def require(ok: Array, name: str, rule: str, values: Array) -> None:
    """Raise, quoting the first offender, unless every value is ok."""
    if np.count_nonzero(ok) < ok.size:
        raise refuse(name, rule, values[~ok][0])


def numbers(name: str, value: ArrayLike, look_for_nan: bool = True) -> Array:
    """A numeric array with no missing value."""
    if hasattr(value, "mask") and np.ma.is_masked(value):
        raise refuse(name, "have no missing values", "masked entries")
    try:
        array = np.asarray(value)
        if array.dtype.kind == "O":
            array = array.astype(float)
    except (TypeError, ValueError, OverflowError) as error:
        raise refuse(name, "hold numbers, with no missing values", value) from error
    if array.dtype.kind not in "biuf":
        raise refuse(name, "hold numbers", array.ravel()[:3])
    if look_for_nan and array.dtype.kind == "f" and np.count_nonzero(np.isnan(array)):
        raise refuse(name, "have no missing values (NaN)", np.nan)
    return array


def between(name: str, value: ArrayLike, low: float, high: float, ends: str = "()") -> Array:
    """Floats in an interval, whose `ends` are written as in mathematics: "()", "[]", "(]"."""
    array = numbers(name, value, look_for_nan=False).astype(float, copy=False)
    for x in _extremes(array):
        if not (low < x < high or (ends[0], x) == ("[", low) or (x, ends[1]) == (high, "]")):
            raise refuse(name, f"lie in {ends[0]}{low:g}, {high:g}{ends[1]}", numbers(name, x))
    return array


def number(name: str, value: ArrayLike, low: float, high: float, ends: str = "()") -> float:
    """One float in an interval."""
    if (array := between(name, value, low, high, ends)).ndim:
        raise refuse(name, "be one number", value)
    return float(array)


def failure_chance(delta: ArrayLike) -> Array:
    """The δ of a certificate. From 0.5 up it is taken for a confidence typed in its place."""
    array = numbers("delta", delta)
    rule = "be the chance of failure, below 0.5 (for 95% confidence, type delta=0.05)"
    require(array < 0.5, "delta", rule, array)
    return between("delta", array, 0, 0.5)


def whole(name: str, value: ArrayLike, low: int = 1, high: float = np.inf) -> Array:
    """Whole numbers from `low` to `high`. Floats such as (1 - 0.9993) * 10_000 count as whole."""
    array = numbers(name, value)
    if array.dtype.kind != "f" and all(low <= x <= high for x in _extremes(array)):
        return array
    if array.dtype.kind == "f" and np.count_nonzero((nearest := array.round()) != array):
        slack = 1e-6 * (nearest != 0)  # a tiny number is a rate, and not a count of zero
        array = np.where(np.isclose(array, nearest, rtol=1e-14, atol=slack), nearest, array)
    ok = (array >= low) & (array <= high) & np.isfinite(array) & (array == np.floor(array))
    limits = f"of at least {low}" if high == np.inf else f"from {low} to {high:,.0f}"
    require(ok, name, f"be a whole number {limits}", array)
    return array


def _extremes(array: Array) -> list[Any]:
    """Entries that include the least and the greatest, or else a NaN."""
    return [array.min().item(), array.max().item()] if array.size > 9 else array.ravel().tolist()


def integer(name: str, value: int, low: int = 1, high: float = np.inf) -> int:
    """One whole number from `low` to `high`."""
    if (array := whole(name, value, low, high)).ndim:
        raise refuse(name, "be one number", value)
    return int(array)


def generator(rng: Seed) -> np.random.Generator:
    """Calls with no seed share one generator, since making it takes longer than a small fit."""
    try:
        return _unseeded(os.getpid()) if rng is None else np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        raise refuse("rng", "be a non-negative integer, a NumPy Generator or None", rng) from error


@cache
def _unseeded(process: int) -> np.random.Generator:
    return np.random.default_rng()


def one_of(name: str, value: str, *options: str) -> str:
    """A value that is among the options."""
    if value not in options:
        raise refuse(name, "be " + " or ".join(map(repr, options)), value)
    return value


def column(name: str, array: Array) -> Array:
    """A flat array, from a flat array or an (m, 1) column."""
    if array.ndim == 2 and array.shape[1] == 1:
        return array[:, 0]
    if array.ndim != 1:
        raise refuse(name, "have shape (m,) or (m, 1)", array.shape)
    return array


def store(instance: object, **values: object) -> None:
    """Put checked values on a frozen dataclass. Arrays are copied and made read-only."""
    for name, value in values.items():
        if isinstance(value, np.ndarray):
            value = value.copy()
            value.flags.writeable = False
        object.__setattr__(instance, name, value)


def offers(thing: object, shortcut: str, *meanings: str) -> bool:
    """Whether `thing` has a shortcut, and no subclass has since redefined what it stands in for."""
    for kind in type(thing).__mro__:
        if shortcut in (names := vars(kind)) or not names.keys().isdisjoint(meanings):
            return shortcut in names
    return False
