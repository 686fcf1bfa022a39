"""Learning problems. Each is a `sample(m, rng)` and a `risk(h)`."""

from pacnotes.problems.base import ExactProblem, Problem

__all__ = ["ExactProblem", "Problem"]
