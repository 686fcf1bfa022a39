"""A box that reads a number as people type it. `calculator.js` reads it by the same rules."""

import math
import re
import unicodedata
from dataclasses import dataclass

MAX_LN = 1e6  #: of a power; 2^1,000,000 fits
SUPERSCRIPTS = "[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+"
GROUPED = r"[1-9][0-9]{0,2}([,_ '][0-9]{3})+(\.[0-9]+)?"
DECIMAL = r"-?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?"
PROBLEMS = {
    "unread": "type a number, such as 1,850 or 0.05 or 5% or 1e6 or 3^20.",
    "ambiguous": "the full stop could mark thousands or decimals. Leave it out.",
    "percent": "type a count, not a percentage.",
    "huge": "that is too large. Write a huge number as a power, up to 2^1,000,000.",
    "excess": "There cannot be more errors than points.",
    "fine": "Margin: that is too fine to plan for with these numbers. Widen it.",
}


@dataclass(frozen=True)
class Field:
    """One argument of a function in `pacnotes.bounds`. The `rule` puts its range in words."""

    name: str
    label: str
    start: str
    whole: bool
    low: float
    high: float | None
    rule: str

    def read(self, typed: str) -> tuple[float, str]:
        """The number, and Python code for it."""
        text = re.sub(SUPERSCRIPTS, r"^\g<0>", typed)
        text = unicodedata.normalize("NFKC", text).strip().lower()
        text = text.replace("−", "-").replace("**", "^")
        if self.whole and "%" in text:
            raise self.error("percent")
        if self.whole and re.fullmatch(r"[1-9][0-9]{0,2}(\.[0-9]{3})+", text):
            raise self.error("ambiguous")
        value, code = self._evaluate(text)
        fits = value >= self.low and (self.high is None or value <= self.high)
        if not fits or (self.whole and value % 1):
            raise self.error("rule")
        if self.whole and value < 1e15:
            value = int(value)
        return value, code or repr(value)

    def error(self, problem: str) -> ValueError:
        return ValueError(f"{self.label}: {PROBLEMS.get(problem, self.rule)}")

    def _evaluate(self, text: str) -> tuple[float, str]:
        first, sign, second = re.split(r"([\^/]|$)", text.removesuffix("%"), maxsplit=1)
        a, b = self._decimal(first), self._decimal(second) if sign else 1.0
        if sign == "^":
            if "%" in text or a < 1 or a % 1 or b % 1:
                raise self.error("unread")
            if b * math.log(a) > MAX_LN:
                raise self.error("huge")
            if b >= 0:
                return int(a) ** int(b), f"{a:.0f}**{b:.0f}"
        if b == 0:
            raise self.error("unread")
        value = a**b if sign == "^" else a / b
        if math.isinf(value):
            raise self.error("huge")
        return float(f"{value / (100 if '%' in text else 1):.15g}"), ""

    def _decimal(self, text: str) -> float:
        text = text.strip()
        text = re.sub("[,_ ']", "", text) if re.fullmatch(GROUPED, text) else text.replace(",", ".")
        if not re.fullmatch(DECIMAL, text):
            raise self.error("unread")
        if math.isinf(float(text)):
            raise self.error("huge")
        return float(text)
