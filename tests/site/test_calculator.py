"""The site's calculator repeats the package's formulas and rules, so it is held to them."""

import json

import numpy as np
import pytest

import pacnotes as pn
from pacnotes.calculator import STYLES, Calculator
from pacnotes.calculator.forms import FORMS
from tests.package.test_calculator import READ, REFUSED
from tests.site.fixtures import DESKTOP, PHONE

TYPE_ALL = """([name, cases]) => cases.map(typed => {
  const box = document.querySelector(`[name^="${name}."]`).closest('.pn-calculator');
  const inputs = box.querySelectorAll('input');
  const cells = [...box.querySelectorAll('td:last-child')];
  typed.forEach((text, i) => inputs[i].value = text);
  inputs[0].dispatchEvent(new Event('input'));
  const rows = cells.map(cell => [cell.textContent, cell.dataset.value]);
  const [problem, calls] = ['.pn-problem', 'pre'].map(s => box.querySelector(s).textContent);
  return problem || [rows, calls];
})"""


def drawn(name, rng):
    """Inputs over the whole range of each field, with its ends."""

    def spread(low, high):
        return rng.choice([10 ** rng.uniform(low, high), 10.0**low, 10.0**high], p=[0.8, 0.1, 0.1])

    def part(m):
        few = min(m, int(spread(0, 3)))
        return rng.choice([0, m, few, m - few, min(m, 999), int(m * rng.random()), m // 2])

    m = int(spread(0, rng.choice([4, 12])))
    errors = part(m)
    first = part(errors)
    typed = {
        "m": f"{m:,}",
        "errors": errors,
        "only_first": first,
        "only_second": errors - first,
        "n_hypotheses": rng.choice(["1", "2", "7", "1e30", "3^20", f"2**{int(spread(0, 6))}"]),
        "delta": rng.choice(["5%", 0.499, spread(-6, -0.4), spread(-300, -1)]),
        "epsilon": spread(-6, -0.001),
        "margin": spread(rng.choice([-6, -3, -3]), -0.001),
        "expected_error": rng.choice([0, 1, 0.5, rng.random(), spread(-7, -1)]),
        "assurance": rng.choice([0.9, 0.999999, rng.uniform(0.01, 0.99)]),
    }
    return [str(typed[field.name]) for field in FORMS[name].fields]


def arguments(call):
    return eval("dict" + call[call.index("(") :])


@pytest.mark.parametrize(("name", "n"), [("risk", 300), ("pair", 200), ("plan", 80), ("size", 200)])
def test_it_agrees_with_the_package(name, n, site, visit):
    rng, calculator, form = np.random.default_rng(0), Calculator(name), FORMS[name]
    cases = [drawn(name, rng) for _ in range(n)]
    for field, text, _ in READ + REFUSED:
        cases.append([text if f.name == field else f.start for f in form.fields])
    cases = [list(case) for case in dict.fromkeys(map(tuple, cases))]
    page, answered = visit((site / "book/which-bound.html").as_uri(), **DESKTOP), 0
    for typed, shown in zip(cases, page.evaluate(TYPE_ALL, [name, cases]), strict=True):
        try:
            code = calculator.answer(typed)[1]
        except ValueError as error:
            assert shown == str(error), typed
            continue
        assert not isinstance(shown, str), (typed, shown)
        answered += 1
        rows = zip(form.answers, shown[0], shown[1].splitlines(), code.splitlines(), strict=True)
        for answer, (text, value), call, python_call in rows:
            assert arguments(call) == arguments(python_call), typed
            value, truth = json.loads(value), eval(call, {"pn": pn})
            # A difference of risks is a difference of numbers near 1, so its error is absolute.
            floor = 1e-12 if answer.style == "interval" else 1e-300
            assert value == pytest.approx(truth, rel=1e-7, abs=floor), call
            # The two languages round an exact half differently, and print huge floats differently.
            if answer.style != "value" and np.max(value) < 2**53:
                assert text == STYLES[answer.style](value), call
            if answer.style == "size" and truth < 1e9:
                assert value == truth, call
    assert answered > n / 2


def test_by_keyboard_from_disk_and_again_from_the_address(site, visit):
    page = visit((site / "book/which-bound.html").as_uri(), **DESKTOP)
    box = page.locator(".pn-calculator").first
    assert "2.03%" in box.inner_text()
    box.get_by_label("Errors").focus()
    for text in ("999", "10,100", "1", "95%"):
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type(text)
        page.keyboard.press("Tab")
    assert "For 95% confidence, type 5%" in box.inner_text()
    assert "binomial" not in box.inner_text() and "pn.bounds" not in box.inner_text()
    assert box.locator("[aria-invalid=true]").get_attribute("name") == "risk.delta"
    box.get_by_label("Chance of failure").fill("5 %")
    assert "10.40%" in box.inner_text()
    again = visit(page.url, **DESKTOP).locator(".pn-calculator").first
    assert again.inner_text() == box.inner_text()


def test_on_a_phone_long_answers_fit_and_the_address_stays_text(site_url, visit):
    query = "size.n_hypotheses=2^1000000&size.epsilon=1e-6&risk.m=<img src=x>"
    page = visit(f"{site_url}/book/which-bound.html?{query}", **PHONE)
    assert page.locator("[name='risk.m']").input_value() == "<img src=x>"
    assert page.locator(".pn-calculator img").count() == 0
    assert "693,150,176," in page.locator(".pn-calculator").last.inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_without_scripts_the_examples_stand(site, visit):
    page = visit((site / "book/which-bound.html").as_uri(), java_script_enabled=False, **PHONE)
    assert "2.03%" in page.locator(".pn-calculator").first.inner_text()
    assert page.locator(".pn-calculator input:enabled").count() == 0
