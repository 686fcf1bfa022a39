"""Every page, in a real browser: from disk on a desktop, and under a URL prefix on a phone."""

from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.site.fixtures import DESKTOP, PHONE

PAGES = sorted(page.stem for page in (Path(__file__).parents[2] / "book").glob("*.md"))
pytestmark = pytest.mark.parametrize("name", PAGES)

UNFOLD = """async folds => {
  document.querySelectorAll(`article ${folds ?? 'details'}`).forEach(d => d.open = true);
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
}"""
TOO_WIDE = """() => {
  const edge = document.querySelector('article').getBoundingClientRect().right + 1;
  const parts = 'mjx-container, mjx-math, table, .pn-table, .admonition, img, .pn-explorer';
  return [...document.querySelectorAll(`article :is(${parts})`)].filter(e => {
    const box = e.closest('div.math, .admonition, .pst-scrollable-table-container');
    const right = Math.min(edge, box ? box.getBoundingClientRect().right + 1 : edge);
    return e.getBoundingClientRect().right > right;
  }).map(e => `${e.tagName} by ${Math.round(e.getBoundingClientRect().right - edge)}px: ` + (
    [...window.MathJax?.startup?.document?.math ?? []].find(m => m.typesetRoot.contains(e))?.math
    ?? e.textContent).slice(0, 200));
}"""
PICTURE = "view => (view.shadowRoot ?? view).innerHTML"


def serious_faults(page):
    page.evaluate("document.getAnimations().forEach(fade => fade.finish())")  # folds fade in
    options = {"resultTypes": ["violations"], "preload": False}
    context = {"include": ["article"], "exclude": ["mjx-container"]}
    found = Axe().run(page, context=context, options=options).response["violations"]
    return [
        (fault["id"], [node["html"][:150] + node["failureSummary"] for node in fault["nodes"][:3]])
        for fault in found
        if fault["impact"] in ("serious", "critical")
    ]


def test_on_a_desktop_from_disk(name, site, visit):
    page = visit((site / f"book/{name}.html").as_uri(), **DESKTOP)
    page.evaluate(UNFOLD)
    assert page.locator("mjx-merror, .math:not(:has(mjx-container))").all_text_contents() == []
    assert page.locator("article img:not([alt]), article .cell_output > img[alt='']").count() == 0
    prose = page.locator("article p").all_inner_texts()
    assert [text for text in prose if "$" in text or ":::" in text or "{eval}" in text] == []
    for explorer in page.locator(".pn-explorer").all():
        view = explorer.locator(".pn-view")
        for slider in explorer.locator("input").all():
            start, pictures = slider.input_value(), set()
            for key in ("Home", "ArrowRight", "End"):
                slider.press(key)
                pictures.add(view.evaluate(PICTURE))
            assert len(pictures) > 1, f"a slider on {name} changes nothing"
            slider.fill(start)
    assert serious_faults(page) == []


def test_on_a_phone_in_the_dark(name, site_url, visit):
    page = visit(f"{site_url}/book/{name}.html", color_scheme="dark", **PHONE)
    page.evaluate(UNFOLD)
    assert page.evaluate(TOO_WIDE) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for picture in page.locator("article .cell_output > img, .pn-view[role=img]").all():
        assert picture.bounding_box()["width"] >= 300  # which keeps 9-point text above 8 pixels
    for explorer in page.locator(".pn-explorer").all():
        slider, seen = explorer.locator("input").first, set()
        for x in (3, slider.bounding_box()["width"] - 3):
            slider.tap(position={"x": x, "y": 20})
            seen.add(explorer.locator(".pn-view").evaluate(PICTURE))
        assert len(seen) == 2
    assert serious_faults(page) == []


def test_explorers_are_light_and_leave_a_still_without_scripts(name, site, visit):
    file = site / f"book/{name}.html"
    lines = file.read_text(encoding="utf-8").splitlines()
    sizes = [len(line.encode()) for line in lines if 'class="pn-explorer"' in line]
    assert sizes or not name[0].isdigit(), "every chapter has an explorer"
    assert max(sizes, default=0) <= 155_000
    if sizes:
        page = visit(file.as_uri(), java_script_enabled=False, **PHONE)
        stills = page.locator(".pn-view :is(img, table)").all()
        assert len(stills) == len(sizes)
        assert all(still.bounding_box()["height"] > 50 for still in stills)
