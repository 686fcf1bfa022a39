"""What each calculator asks, and which calls to `pacnotes.bounds` answer it."""

from dataclasses import dataclass
from inspect import signature

from pacnotes import bounds
from pacnotes.calculator.fields import Field


class Answer:
    """A row of the result: a call with the fields that the function `takes`, and `fixed` text."""

    def __init__(self, label: str, function: str, **fixed: str) -> None:
        self.label, self.function, self.fixed = label, function, fixed
        self.style = function.split("_")[-1]  #: "bound", "size", "interval" or "value"
        self.takes = list(signature(getattr(bounds, function)).parameters)


@dataclass(frozen=True)
class Form:
    fields: list[Field]
    header: tuple[str, str]
    answers: list[Answer]
    among_m: tuple[str, ...] = ()  #: the counts whose sum cannot exceed m


def _count(name: str, label: str, start: str, low: int = 0) -> Field:
    return Field(name, label, start, True, low, 1e12, f"type a whole number from {low} to 10^12.")


def _choices(label: str, start: str, low: int = 1) -> Field:
    rule = f"type a whole number of at least {low}."
    return Field("n_hypotheses", label, start, True, low, None, rule)


def _share(name: str, label: str, start: str) -> Field:
    rule = f"type a share from 0.0001% to 99.9999%, such as {start}."
    return Field(name, label, start, False, 1e-6, 0.999999, rule)


CHANCE = "type a chance above 0 and below 50%. For 95% confidence, type 5%."
DELTA = Field("delta", "Chance of failure δ", "5%", False, 1e-300, 0.499999999999999, CHANCE)
SHARE = "type a share from 0% to 100%."
CONSISTENT = "Any hypothesis with no training error has risk at most ε"

FORMS = {
    "risk": Form(
        [
            _count("errors", "Errors", "23"),
            _count("m", "Points m", "1,850", low=1),
            _choices("Models tried, or |H|", "7"),
            DELTA,
        ],
        ("method", "risk at most"),
        [
            Answer("binomial", "risk_upper_bound"),
            Answer("kl", "risk_upper_bound", method="kl"),
            Answer("Hoeffding", "risk_upper_bound", method="hoeffding"),
            Answer("anytime", "anytime_upper_bound"),
        ],
        among_m=("errors",),
    ),
    "pair": Form(
        [
            _count("only_first", "Only A errs", "14"),
            _count("only_second", "Only B errs", "2"),
            _count("m", "Points m", "719", low=1),
            _choices("Models tried", "2", low=2),
            DELTA,
        ],
        ("A against B", "answer"),
        [
            Answer("R(A) − R(B), in percentage points", "paired_interval"),
            Answer("p-value of this pair alone", "paired_p_value"),
        ],
        among_m=("only_first", "only_second"),
    ),
    "plan": Form(
        [
            _share("margin", "Margin", "1%"),
            Field("expected_error", "Expected error rate", "5%", False, 0, 1, SHARE),
            _choices("Models to try", "1"),
            DELTA,
            _share("assurance", "Assurance", "90%"),
        ],
        ("goal", "points"),
        [Answer("The bound is within the margin of the error rate", "holdout_size")],
    ),
    "size": Form(
        [_choices("Class size |H|", "3^20"), _share("epsilon", "Accuracy ε", "10%"), DELTA],
        ("with probability 1 − δ", "points"),
        [
            Answer(CONSISTENT, "consistent_sample_size"),
            Answer("Every empirical risk is within ε of the true risk", "uniform_sample_size"),
            Answer("ERM is within ε of the best in the class", "agnostic_sample_size"),
        ],
    ),
}
