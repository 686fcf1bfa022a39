"""Run a solution apart from the reader's work, and check answers against it."""

import dis
import traceback
from collections.abc import Callable
from types import FunctionType
from typing import Any

from pacnotes.exercises.verdicts import BLANK, Question, Report, Verdict


class Exercise:
    """What a solution returned. Each entry is an attribute, for the solution's text to quote."""

    def __init__(self, results: dict[str, Any]) -> None:
        self._questions = {k: v for k, v in results.items() if isinstance(v, Question)}
        for name, result in results.items():
            setattr(self, name, result.value if name in self._questions else result)

    def check(self, *unnamed: Any, **answers: Any) -> Report:
        """Say which answers are right. A mistake in an answer is reported, and never raised."""
        verdicts = {name: _judge(q, answers.get(name, ...)) for name, q in self._questions.items()}
        names = ", ".join(f"{name}=..." for name in self._questions)
        for name in [*answers, *(["An answer with no name"] if unnamed else [])]:
            verdicts.setdefault(name, Verdict("wrong", f"This exercise asks for {names}"))
        return Report(self._questions, verdicts)


def _is_unwritten(function: FunctionType) -> bool:
    """Whether its body is still `...`."""
    return all(
        step.opname in ("RESUME", "NOP", "RETURN_VALUE")
        or (step.opname.endswith("_CONST") and step.argval in (None, ...))
        for step in dis.get_instructions(function)
    )


def _judge(question: Question, answer: Any) -> Verdict:
    if answer is ... or (isinstance(answer, FunctionType) and _is_unwritten(answer)):
        return BLANK
    try:
        return question.judge(answer)
    except Exception as error:
        reason = traceback.format_exception_only(error)[-1].strip()
        return Verdict("wrong", f"Checking this answer raised {reason}")


class Exercises:
    """A decorator that runs solutions among the chapter's names, as they stand now.

    A solution is a function, so it cannot overwrite the reader's names. It runs in a copy of
    `chapter`, so a reader who later writes `H = 1000` does not change what it computes.
    """

    def __init__(self, chapter: dict[str, Any]) -> None:
        self._names = dict(chapter)
        for name, value in chapter.items():
            if isinstance(value, FunctionType) and value.__globals__ is chapter:
                self._names[name] = self._moved(value)

    def _moved(self, function: Any) -> FunctionType:
        """The same function, looking up its global names in the copy."""
        moved = FunctionType(
            function.__code__, self._names, None, function.__defaults__, function.__closure__
        )
        moved.__kwdefaults__ = function.__kwdefaults__
        vars(moved).update(vars(function))
        return moved

    def __call__(self, solution: Callable[[], dict[str, Any] | None]) -> Exercise:
        self._names[solution.__name__] = solved = Exercise(self._moved(solution)() or {})
        return solved
