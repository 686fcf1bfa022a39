"""The distribution of ERM's choice, computed with no sampling."""

from pacnotes._checks import Array, integer, refuse
from pacnotes._counting.tallies import tally_of
from pacnotes.classes.base import HypothesisClass
from pacnotes.classes.finite import as_class
from pacnotes.classes.line import Thresholds
from pacnotes.exact.enumeration import enumerated_law
from pacnotes.exact.thresholds import threshold_law
from pacnotes.problems.base import ExactProblem, has_cells

__all__ = ["erm_law"]


def erm_law(problem: ExactProblem, H: HypothesisClass, m: int) -> Array:
    """P(ERM picks each hypothesis) on m points, with ties going to the first, to about 1e-12.

    `Thresholds` may be many and m large: a grid in increasing or decreasing order takes time
    linear in |H|, and any other quadratic. For any other class the samples are enumerated, so the
    class and the problem must be small.

    >>> problem, H = pn.NoisyThreshold(0.5, noise=0.25), pn.Thresholds(np.arange(1, 10) / 10)
    >>> round(float(pn.exact.erm_law(problem, H, m=50) @ problem.risk(H)) - 0.25, 9)
    0.01994804
    >>> coin = pn.FiniteProblem([[0.6, 0.4]])
    >>> pn.exact.erm_law(coin, pn.PredictionTable([[0], [1]]), m=3)
    array([0.648, 0.352])
    """
    if not has_cells(problem, "sample"):
        raise refuse("problem", "be one of the package's, such as FiniteProblem(...)", problem)
    H, m = as_class(H), integer("m", m, 1, 10**9)
    integer("the size of H", tally_of(H, listed=True).size, 1, 10**6)
    cells = problem.cells([H])
    if isinstance(H, Thresholds) and tally_of(H).vectorised:
        return threshold_law(cells, H, m)
    return enumerated_law(cells, H, m)
