"""An experiment's set-up as plain data, and back again."""

import dataclasses
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import scipy

from pacnotes._checks import one_of
from pacnotes._version import __version__
from pacnotes.classes.finite import Conjunctions, Functions, PredictionTable
from pacnotes.classes.line import Histograms, Thresholds
from pacnotes.learners.base import Learner, is_rule
from pacnotes.learners.one_class import ERM, Gibbs, RandomSearch, SplitPAC
from pacnotes.learners.selection import SRM, CrossValidation, HoldOut
from pacnotes.problems.base import Problem
from pacnotes.problems.finite import FiniteProblem, NoisyConjunction
from pacnotes.problems.line import NoisyThreshold, Stripes

VERSIONS = {"pacnotes": __version__, "numpy": np.__version__, "scipy": scipy.__version__}

# A record holds these types by their names and their fields' names, so none may be renamed.
_KINDS: list[type] = [
    *(Thresholds, Histograms, Conjunctions, PredictionTable, Functions),
    *(NoisyThreshold, Stripes, FiniteProblem, NoisyConjunction),
    *(ERM, SplitPAC, RandomSearch, Gibbs, HoldOut, SRM, CrossValidation),
]
TYPES = {kind.__name__: kind for kind in _KINDS}
_FLOAT_FIELDS = {"beta", "delta", "joint", "noise", "p", "target", "thresholds", "train_ratio"}


def describe_setup(problem: Problem, rules: Mapping[str, Any]) -> dict[str, Any]:
    """Everything but the sizes and the seed that is needed to run an experiment again."""

    def entry(thing: Any) -> dict[str, Any]:
        known = isinstance(thing, Problem | Learner) and dataclasses.is_dataclass(thing)
        return {"label": repr(thing) if known else _name(thing), "definition": _describe(thing)}

    def sizes(rule: Any) -> list[str]:  # as text, since few JSON readers hold 2^256 exactly
        return [str(H.size) for H in rule.classes] if is_rule(rule) else []

    return {
        "versions": dict(VERSIONS),
        "problem": entry(problem),
        "learners": [{"name": n, **entry(r), "class_sizes": sizes(r)} for n, r in rules.items()],
    }


def rebuild_setup(
    setup: Mapping[str, Any], given: Mapping[str, Any], problem: Any
) -> tuple[Any, dict[str, Any]]:
    """The problem and the learners of a set-up, except those that are given."""
    recorded = {entry["name"]: entry["definition"] for entry in setup["learners"]}
    for name in given:
        one_of("each name in learners", name, *recorded)
    if setup["versions"] != VERSIONS:
        message = f"recorded with {setup['versions']}, now {VERSIONS}: random numbers may differ"
        warnings.warn(message, stacklevel=3)
    rules = {
        name: given[name] if name in given else _rebuild(definition, f"learner {name!r}")
        for name, definition in recorded.items()
    }
    if problem is None:
        problem = _rebuild(setup["problem"]["definition"], "the problem")
    return problem, rules


def retype(data: Any, floats: bool = False) -> Any:
    """Numbers in the types that we wrote, if another program rewrote 0.0 as 0 or 12 as 12.0."""
    if isinstance(data, dict):
        bits = {"target"} if data.get("type") == "NoisyConjunction" else set()
        return {key: retype(value, key in _FLOAT_FIELDS - bits) for key, value in data.items()}
    if isinstance(data, list):
        return [retype(item, floats) for item in data]
    if type(data) in (int, float):
        return float(data) if floats or data % 1 else int(data)
    return data


def _name(thing: Any) -> str:
    return getattr(thing, "__name__", type(thing).__name__)


def _describe(thing: Any) -> Any:
    if type(thing) in _KINDS:
        fields = {f.name: _describe(getattr(thing, f.name)) for f in dataclasses.fields(thing)}
        return {"type": type(thing).__name__, **fields}
    if isinstance(thing, np.ndarray):
        return (thing + 0).tolist()  # adding 0 turns -0.0, which other programs rewrite, to 0.0
    if isinstance(thing, list | tuple):
        return [_describe(item) for item in thing]
    if thing is None or isinstance(thing, str | int | float):
        return thing
    return {"type": "own code", "name": _name(thing)}


def _rebuild(data: Any, what: str) -> Any:
    if isinstance(data, list):
        return [_rebuild(item, what) for item in data]
    if not isinstance(data, dict):
        return data
    if data.get("type") == "own code":
        raise ValueError(
            f"{what} uses your own code ({data.get('name')}), which a record does not hold; "
            "pass it again, as in rerun(runs, learners={name: learner}) or rerun(runs, problem=...)"
        )
    fields = {key: _rebuild(value, what) for key, value in data.items() if key != "type"}
    try:
        return TYPES[data["type"]](**fields)
    except (KeyError, TypeError) as error:
        raise ValueError(f"the record of {what} is damaged: {error}") from error
