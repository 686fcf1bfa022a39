"""Realistic slips: in the package's source."""

import re
from typing import NamedTuple


class Slip(NamedTuple):
    module: str
    within: str  #: the function or class where `old` first occurs
    old: str
    new: str
    chapter: str  #: where to look first; the other notebooks follow if this one passes


def slips(module, within, chapter, *edits):
    return [Slip(module, within, old, new, chapter) for old, new in edits]


INVERTED, NO_UNION = ("(ln_H ", "(-ln_H "), ("(ln_H ", "(0 * ln_H ")
HALF_DELTA, ONE_SIDE = ("log(2 / delta)", "log(delta / 2)"), ("log(2 / delta)", "log(1 / delta)")
BASE_2, BASE_10 = ("np.log(", "np.log2("), ("np.log(", "np.log10(")
NO_ROOT, NO_TWO = ("np.sqrt(", "("), ("(2 * m)", "m")
EPSILON = ("np.log(delta)", "np.log(epsilon)")
NO_NOISE = ('"noise", self.noise', '"noise", 0.0')
ONE_CANDIDATE, WHOLE_CLASS = ("len(candidates)", "1"), ("len(candidates)", "self.H.size")
ON_TRAIN, TRAIN_SIZE = ("val.empirical_risk", "train.empirical_risk"), ("val.size", "train.size")
ONE_CLASS, SELECTION = "learners/one_class", "learners/selection"

PACKAGE = [
    *slips(
        "bounds/finite",
        "consistent_failure_bound",
        "02",
        NO_UNION,
        ("epsilon * m", "epsilon**2 * m"),
    ),
    *slips("bounds/finite", "consistent_sample_size", "02", INVERTED, NO_UNION, EPSILON, BASE_2),
    *slips("bounds/finite", "consistent_sample_size", "02", (") / epsilon)", ") / epsilon**2)")),
    *slips(
        "bounds/finite", "consistent_bound", "02", INVERTED, BASE_10, (") / m)", ") / (2 * m))")
    ),
    *slips("bounds/_arguments", "ln_size", "02", BASE_2, ("math.log,", "math.log2,")),
    *slips("bounds/_arguments", "round_up", "02", ("math.ceil", "math.floor")),
    *slips("bounds/finite", "hoeffding_tail", "03", ("-2 * m", "-m"), ("epsilon**2", "epsilon")),
    *slips("bounds/finite", "one_sided_radius", "04", INVERTED, NO_UNION, NO_ROOT, NO_TWO, BASE_2),
    *slips("bounds/finite", "one_sided_radius", "03", ("np.log(delta)", "np.log(delta / 2)")),
    *slips("bounds/finite", "uniform_radius", "04", INVERTED, NO_UNION, HALF_DELTA, ONE_SIDE),
    *slips("bounds/finite", "uniform_radius", "04", NO_ROOT, NO_TWO, BASE_2),
    *slips("bounds/finite", "uniform_sample_size", "04", INVERTED, HALF_DELTA, BASE_10),
    *slips("bounds/finite", "uniform_sample_size", "04", ("2 / delta", "2 / epsilon")),
    *slips("bounds/finite", "uniform_sample_size", "04", ("(2 * epsilon**2)", "epsilon**2")),
    *slips("bounds/finite", "agnostic_bound", "04", ("return 2 * ", "return ")),
    *slips("bounds/finite", "agnostic_sample_size", "04", (") / 2, delta", "), delta")),
    *slips("bounds/_tails", "kl", "03", (" + (special.xlog1py", " + 0 * (special.xlog1py")),
    *slips("bounds/_tails", "invert_kl", "03", ("kl(q, p)", "kl(p, q)")),
    *slips("bounds/_tails", "ln_tail", "03", ("k + 1", "k + 2")),
    *slips("bounds/binomial", "risk_upper_bound", "03", BASE_2),
    *slips("bounds/binomial", "risk_upper_bound", "04", (" - ln_size(", " - 0 * ln_size(")),
    *slips("problems/line", "NoisyThreshold", "01", NO_NOISE),
    *slips("problems/line", "Stripes", "06", NO_NOISE),
    *slips("problems/finite", "NoisyConjunction", "02", NO_NOISE),
    *slips("problems/finite", "from_target", "04", ("codes = ", "noise = 0.0; codes = ")),
    *slips(ONE_CLASS, "ERM", "07", ('rng if self.ties == "random" else None', "None")),
    *slips(ONE_CLASS, "SplitPAC", "05", ON_TRAIN, ("shortlist(train)", "shortlist(val)")),
    *slips(ONE_CLASS, "SplitPAC", "05", ONE_CANDIDATE, WHOLE_CLASS, TRAIN_SIZE),
    *slips(ONE_CLASS, "SplitPAC", "05", ("(m, self.train_ratio)", "(m, 1 - self.train_ratio)")),
    *slips(ONE_CLASS, "RandomSearch", "06", ONE_CANDIDATE, WHOLE_CLASS),
    *slips(ONE_CLASS, "Gibbs", "06", ("np.exp(", "np.exp2(")),
    *slips(SELECTION, "HoldOut", "06", ON_TRAIN, ("[train.erm", "[(train + val).erm")),
    *slips(SELECTION, "HoldOut", "06", ONE_CANDIDATE, TRAIN_SIZE),
    *slips(SELECTION, "SRM", "06", ("self.delta / K", "self.delta")),
    *slips(SELECTION, "SRM", "06", ("[H.size ", "[max(1, H.size.bit_length() - 1) ")),
    *slips(SELECTION, "CrossValidation", "06", ("sample - fold", "sample")),
    *slips("evaluation/certificate", "_count_limit", "19", ("sizes.size", "1")),
    *slips("evaluation/certificate", "risk_bound", "19", ("self.delta", "self.delta / 2")),
    *slips("bounds/binomial", "anytime_upper_bound", "which", (" - np.log(np.pi)", "")),
    *slips("bounds/paired", "paired_interval", "which", ("np.log(4)", "np.log(2)")),
    *slips("bounds/planning", "_size", "which", ("wide.start - 1", "wide.start")),
    *slips(
        "exact/thresholds", "_beats_earlier", "05", ("index[:k] < index[k]", "index[:k] > index[k]")
    ),
]


def plant(slip, source):
    """The module's source with the slip in it. Docstrings are passed over."""
    start = re.search(rf"(?:def|class) {slip.within}\b", source).end()
    code = re.sub(r'""".*?"""', lambda doc: " " * len(doc[0]), source, flags=re.S)
    at = code.index(slip.old, start)
    assert not re.search(r"^(?:def|class) ", code[start:at], flags=re.M), f"{slip} is out of date"
    return source[:at] + slip.new + source[at + len(slip.old) :]
