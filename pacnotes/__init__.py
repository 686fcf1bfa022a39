"""The package behind the pacnotes lecture notes on PAC learning.

Figures and explorers are in `pacnotes.plots` and `pacnotes.explorers`, loaded only if imported.
"""

from pacnotes import bounds, exact
from pacnotes._version import __version__
from pacnotes.classes.base import HypothesisClass
from pacnotes.classes.finite import Conjunctions, Functions, PredictionTable
from pacnotes.classes.line import Histograms, Thresholds
from pacnotes.display.listing import source
from pacnotes.display.tables import Table
from pacnotes.evaluation import Certificate, Comparison, certify, certify_losses, compare
from pacnotes.experiments.estimates import Estimate, average, frequency
from pacnotes.experiments.runs import Runs, load
from pacnotes.experiments.search import least_sample_size
from pacnotes.experiments.simulation import rerun, simulate
from pacnotes.learners.base import Choice, Fit, Learner
from pacnotes.learners.one_class import ERM, Gibbs, RandomSearch, SplitPAC
from pacnotes.learners.selection import SRM, CrossValidation, HoldOut
from pacnotes.problems.base import Problem
from pacnotes.problems.finite import FiniteProblem, NoisyConjunction
from pacnotes.problems.line import NoisyThreshold, Stripes

__all__ = [
    "ERM",
    "SRM",
    "Certificate",
    "Choice",
    "Comparison",
    "Conjunctions",
    "CrossValidation",
    "Estimate",
    "FiniteProblem",
    "Fit",
    "Functions",
    "Gibbs",
    "Histograms",
    "HoldOut",
    "HypothesisClass",
    "Learner",
    "NoisyConjunction",
    "NoisyThreshold",
    "PredictionTable",
    "Problem",
    "RandomSearch",
    "Runs",
    "SplitPAC",
    "Stripes",
    "Table",
    "Thresholds",
    "__version__",
    "average",
    "bounds",
    "certify",
    "certify_losses",
    "compare",
    "exact",
    "frequency",
    "least_sample_size",
    "load",
    "rerun",
    "simulate",
    "source",
]
