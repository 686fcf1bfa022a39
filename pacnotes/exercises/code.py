"""Questions that are answered in Python, and so only in a notebook."""

import inspect
import textwrap
import traceback
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pacnotes.exercises.verdicts import RIGHT, Question, Verdict


def _same(got: Any, expected: Any) -> bool:
    """Equal up to rounding error, whether held in lists, tuples or arrays."""
    if isinstance(expected, Mapping):
        alike = isinstance(got, Mapping) and got.keys() == expected.keys()
        return alike and all(_same(got[key], expected[key]) for key in expected)
    if isinstance(expected, set | frozenset | str | None):
        return isinstance(got, set | frozenset | str | None) and got == expected
    if isinstance(expected, list | tuple):
        alike = isinstance(got, list | tuple) or np.ndim(got) > 0
        return alike and len(got) == len(expected) and all(map(_same, got, expected))
    try:
        got, expected = np.asarray(got), np.asarray(expected)
        if got.dtype.kind in "US" or expected.dtype.kind in "US":
            return bool(np.array_equal(got, expected))
        got, expected = got.astype(float), expected.astype(float)
    except (TypeError, ValueError):
        return False
    tolerance = np.where(expected == expected.round(), 1e-12, 1e-6)
    return got.shape == expected.shape and bool(np.isclose(got, expected, tolerance, 1e-12).all())


def _shown(value: Any) -> str:
    with np.printoptions(legacy="1.25", threshold=60):
        return textwrap.shorten(repr(value), 400, placeholder=" ...")


@dataclass(frozen=True)
class Function(Question):
    """A function that must agree with `value` on `cases`, each a tuple of arguments.

    Put small cases first: the reader is shown the first that fails. `slips` maps what to say to
    a function with a common slip. If given, `call(f, *case)` is compared in place of `f(*case)`:
    for a learner it might be `lambda f, X, y, x: f(X, y)(x)`.
    """

    value: Callable[..., Any]
    cases: Sequence[tuple[Any, ...]]
    slips: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    call: Callable[..., Any] | None = None
    label: str = ""

    def _run(self, function: Callable[..., Any], case: tuple[Any, ...]) -> Any:
        """The result, or the exception. The function gets a copy of the case to spoil."""
        try:
            return self.call(function, *deepcopy(case)) if self.call else function(*deepcopy(case))
        except Exception as error:
            return error

    def _inputs(self, case: tuple[Any, ...]) -> str:
        signature = inspect.signature(self.call or self.value)
        bound = signature.bind(None, *case) if self.call else signature.bind(*case)
        named = list(bound.arguments.items())[bool(self.call) :]
        return "".join(f"\n    {name} = {_shown(value)}" for name, value in named)

    def judge(self, answer: Any) -> Verdict:
        if not callable(answer):
            return Verdict("wrong", "Give the function itself: its name, with no brackets.")
        for case in self.cases:
            got, expected = self._run(answer, case), self._run(self.value, case)
            if isinstance(got, Exception):
                outcome = f"it raises {traceback.format_exception_only(got)[-1].strip()}"
            elif got is None and expected is not None:
                outcome = "it returns nothing. Is a `return` missing?"
            elif not _same(got, expected):
                outcome = f"it gives {_shown(got)}, where {_shown(expected)} is right."
            else:
                continue
            return Verdict("wrong", f"{self._slip(answer)} With{self._inputs(case)}\n{outcome}")
        return Verdict("right", f"Right on all {len(self.cases)} test inputs.")

    def _slip(self, answer: Callable[..., Any]) -> str:
        """What to say of the slip that behaves as `answer` does on every case, if one does."""
        for say, slip in self.slips.items():
            if all(_same(self._run(answer, case), self._run(slip, case)) for case in self.cases):
                return say
        return "Not yet."


@dataclass(frozen=True)
class Example(Question):
    """Anything that passes `test`, where many answers are right or the answer is random.

    `test(answer)` asserts, with messages that say what fails and where. `value` is one right
    answer, and `slips` maps words from such a message to a wrong answer that should earn them.
    """

    value: Any
    test: Callable[[Any], object]
    slips: Mapping[str, Any]
    label: str = ""

    def judge(self, answer: Any) -> Verdict:
        try:
            self.test(answer)
        except AssertionError as error:
            return Verdict("wrong", str(error) or "Not yet.")
        return RIGHT
