"""Each chapter's deck, loaded once from disk at a projector's size, and one deck in use."""

import re
from itertools import takewhile
from pathlib import Path

import jinja2
import pytest
from bs4 import BeautifulSoup

from book._ext.booksite.lecture import lecture
from book._ext.booksite.sentences import split

BOOK = Path(__file__).parents[2] / "book"
CHAPTERS = sorted(page.stem for page in BOOK.glob("[0-9]*.md"))
PROJECTOR = {"viewport": {"width": 1280, "height": 720}}

FAULTS = """() => Reveal.getSlides().flatMap((slide, index) => {
  const faults = new Set(), all = selector => [...slide.querySelectorAll(selector)];
  const fault = (what, e) => faults.add(`${index + 1}: ${what}: ${e.textContent.slice(0, 60)}`);
  const within = (e, box) => {
    const a = e.getBoundingClientRect(), b = box.getBoundingClientRect();
    return Math.max(b.left - a.left, a.right - b.right, b.top - a.top, a.bottom - b.bottom) < 1;
  };
  function look(parent) {
    for (const e of parent.children) {
      if (e.matches('mjx-assistive-mml') || !e.getClientRects().length) continue;
      if (!within(e, parent.closest('.pn-view, .picture') ?? slide)) fault('overflow', e);
      if (parseFloat(getComputedStyle(e).fontSize) < 24) fault('small type', e);
      if (e.shadowRoot && !within(e.shadowRoot.querySelector('svg'), e)) fault('cut picture', e);
      if (!e.matches('svg')) look(e);
    }
  }
  const style = slide.style.cssText;
  slide.style.cssText += 'display: block !important; transform: none';
  look(slide);
  if (!slide.querySelector('h1, h2').offsetHeight) fault('not measured', slide);
  for (const end of ['max', 'min']) for (const slider of all('input')) {
    slider.value = Number(slider[end]);
    slider.dispatchEvent(new Event('input'));
    look(slide);
  }
  for (const image of all('.picture img')) {  // at 795 px wide, 10-point text is 24 px high
    const legible = image.width >= 795 || all('.zoom').length || slide.matches('.continued');
    if (!image.naturalWidth || !legible) fault('small picture', slide);
  }
  if (all('input').length && !all('.unit')[0].textContent.trim()) fault('nothing to try', slide);
  all('[data-mjx-error], .math:not(:has(svg))').forEach(e => fault('not typeset', e));
  all('.unit.fragment ~ .unit:not(.fragment)').forEach(e => fault('shown too soon', e));
  slide.style.cssText = style;
  return [...faults];
})"""
SEEN = """() => [...document.querySelectorAll('.slides .unit')].map(unit => {
  const copy = unit.cloneNode(true);
  copy.querySelectorAll('.math').forEach(formula => formula.remove());
  return copy.textContent;
}).join('')"""
FIND = "selector => Reveal.getSlides().findIndex(slide => slide.querySelector(selector))"


def words(text):
    return set(re.findall(r"[a-z]{4,}", re.sub(r"\\\(.*?\\\)|\\\[.*?\\\]", " ", text, flags=re.S)))


def letters(text):
    return re.sub(r"\\\(.*?\\\)|[^A-Za-z0-9]", "", text, flags=re.S)


def unfaithful(book, seen):
    """The paragraphs that a deck shows with a sentence skipped, and conclusions not shown whole."""
    seen = letters(seen)
    for paragraph in book.select("article section section > p"):
        parts = [letters(BeautifulSoup(s.html, "html.parser").get_text()) for s in split(paragraph)]
        shown = [part in seen for part in parts if len(part) > 30]  # a short one may stand twice
        if shown != sorted(shown, reverse=True):
            yield f"skips: {paragraph.get_text()}"
        cells = takewhile(
            lambda e: "cell" in e.get("class", []), paragraph.find_previous_siblings()
        )
        follows_result = any(c.select(".cell_output :is(img, table, .pn-explorer)") for c in cells)
        if follows_result and not all(part in seen for part in parts):
            yield f"no conclusion: {paragraph.get_text()}"


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_deck_fits_and_has_what_its_chapter_has(name, site, visit):
    deck = visit((site / f"slides/{name}.html").as_uri(), **PROJECTOR)
    assert deck.evaluate(FAULTS) == []

    book = BeautifulSoup((site / f"book/{name}.html").read_text(encoding="utf-8"), "html.parser")
    assert book.select_one(f"article a[href='../slides/{name}.html']")
    for section in book.select("#exercises, #further-reading, .headerlink"):
        section.extract()
    for on_page, on_slides in [
        (".eqno", ".topic .eqno"),
        (".caption-number", ".label .caption-number"),
        (".cell_output > .output > .pn-table td", ".result .pn-table td"),
    ]:
        shown = {text.strip() for text in deck.locator(on_slides).all_text_contents()}
        assert shown == {e.get_text().strip() for e in book.select(f"article {on_page}")}
    pictures = deck.locator(".picture img").evaluate_all("all => all.map(e => e.alt)")
    assert set(pictures) == {image["alt"] for image in book.select(".cell_output > a > img")}
    for on_page, on_slides in [
        (".pn-explorer", "section:not(.continued) .pn-explorer"),
        (".tip details", ".check .answer"),
    ]:
        assert deck.locator(on_slides).count() == len(book.select(f"article {on_page}"))
    prose = " ".join(p.get_text() for p in book.select("article section section p:not(details p)"))
    assert words(prose) <= words(deck.locator(".slides").text_content()), "shown or in the notes"
    assert deck.locator(".exercise, .solution").count() == 0
    assert list(unfaithful(book, deck.evaluate(SEEN))) == []


def test_a_lecturer_gives_the_lecture_and_prints_it(site_url, visit):
    deck = visit(f"{site_url}/slides/04-inconsistent.html", **PROJECTOR)
    press = deck.keyboard.press

    def here():
        return deck.evaluate("Reveal.getIndices().h")

    def go_to(selector):
        deck.evaluate("index => Reveal.slide(index, 0, -1)", deck.evaluate(FIND, selector))
        return here()

    for key, slide in [("ArrowRight", 1), ("PageUp", 0), ("PageDown", 1), ("ArrowUp", 0)]:
        press(key)
        assert here() == slide

    go_to(".proof:not(.joined)")
    steps = deck.locator("section.present .unit:visible")
    for count in (1, 2, 3):
        assert steps.count() == count
        press("PageDown")
    go_to(".continued .proof")
    assert "Theorem 4.1" in deck.locator("section.present h2").inner_text()
    go_to(".check [data-recalls]")  # a question about two equations shows them
    assert deck.locator("section.present .eqno:visible").count() == 2

    go_to(".check")
    answer = deck.locator("section.present .answer")
    assert not answer.is_visible()
    press("Space")
    assert answer.is_visible()

    explorer = go_to(".pn-explorer")
    slider, view = (deck.locator(f"section.present {part}").first for part in ("input", ".pn-view"))
    before = view.evaluate("view => view.shadowRoot.innerHTML")
    slider.press("ArrowRight")
    assert view.evaluate("view => view.shadowRoot.innerHTML") != before and here() == explorer
    press("PageUp")  # a clicker, while the slider has the focus
    assert here() == explorer - 1
    go_to(".pn-explorer")
    slider.click()
    deck.wait_for_function("document.activeElement === document.body")
    press("ArrowLeft")
    assert here() == explorer - 1

    go_to(".continued .pn-explorer")
    deck.evaluate("Reveal.slide(Reveal.getIndices().h - 1)")
    slider.press("End")
    moved = view.evaluate("view => view.shadowRoot.innerHTML")
    deck.evaluate("Reveal.slide(Reveal.getIndices().h + 1)")  # to the explorer's conclusion
    assert view.evaluate("view => view.shadowRoot.innerHTML") == moved

    figure = go_to(".picture")
    with deck.expect_popup() as opened:
        press("s")
    speaker = opened.value
    speaker.locator(".speaker-controls-notes", has_text="Take the running problem").wait_for()
    assert here() == figure
    speaker.close()

    slides = deck.evaluate("Reveal.getTotalSlides()")
    handout = deck.pdf(prefer_css_page_size=True)
    assert len(re.findall(rb"/Type\s*/Page\b", handout)) == -(-slides // 4)
    deck.emulate_media(media="print")
    for part in (".slides > section", ".unit.fragment", ".answer", ".picture img"):
        assert deck.locator(f"{part}:visible").count() == deck.locator(part).count() > 0
    assert deck.locator(".notes:visible").count() == 0


def chapter(blocks):
    start = "<section><h1>Title</h1><p>Why?</p><section><h2>Part</h2>"
    return f"{start}{blocks}</section></section>"


def cell(output="", tag="", code="x = 1"):
    source = f'<div class="cell_input"><pre>{code}</pre></div>'
    return f'<div class="cell {tag}">{source}<div class="cell_output">{output}</div></div>'


def shown(blocks):
    return " | ".join(
        unit.html for topic in lecture(chapter(blocks))[1][1:] for unit in topic.units
    )


def test_code_and_bare_values_are_shown_only_if_the_cell_asks():
    value = '<div class="output text_plain"><pre>(6, 16)</pre></div>'
    assert shown(cell(value)) == ""
    assert re.search(r"x = 1.*\(6, 16\)", shown(cell(value, "tag_slide-code")))


NOTE = '<div class="admonition"><p>Note</p><p>The end.</p></div>'
PADDING = "This sentence only makes the paragraph longer than a short one is. " * 4


def test_a_paragraph_is_shown_from_its_start_to_its_last_term_or_display():
    text = shown(
        "<p>Opening.</p><p>An aside.</p>"
        "<p>Take a code. Any will do. Call it a <em>key</em>. A remark.</p><p>An aside.</p>"
        '<p>We get</p><div class="math">D</div><p>for i.i.d. examples. Another remark.</p>'
        f"{NOTE}"
    )
    assert re.search("Take a code.*Any will do.*key", text)
    assert "D</div> for i.i.d. examples." in text
    assert "remark" not in text and "aside" not in text


@pytest.mark.parametrize(
    "blocks",
    [
        f"<p>Is it so? {PADDING * 2} Shown.</p>",
        "<p>Is it so?</p><p>Shown.</p>",
        f"<p>Toss a coin.</p>{cell()}<p>{PADDING} Shown.</p>",
        f"<p>Opening.</p><p>Shown.</p>{cell()}<p>We have a <strong>term</strong>.</p>",
        "<p>Opening.</p><p>Shown.</p><p>This gives a <strong>term</strong>.</p>",
        f"<p>{PADDING * 2} Shown.</p><p>We have a <strong>term</strong>.</p>",
        f"{cell('<img style>')}<p>{PADDING * 2} Run <code>f</code>. Shown.</p>",
    ],
    ids=["answer", "next answer", "outcome", "set-up", "leant on", "no gap", "conclusion"],
)
def test_what_is_shown_brings_what_completes_it(blocks):
    text = shown(f"{blocks}<p>Spoken.</p>{NOTE}")
    assert "Shown." in text and "Spoken." not in text


@pytest.fixture
def deck_of(site, visit, tmp_path):
    def open_deck(blocks):
        title, topics = lecture(chapter(blocks))
        template = jinja2.Template((BOOK / "_ext/templates/deck.html").read_text(encoding="utf-8"))
        html = template.render(name="", title=title, topics=topics, tex={})
        file = tmp_path / "deck.html"
        file.write_text(html.replace("../_static", (site / "_static").as_uri()), encoding="utf-8")
        return visit(file.as_uri(), **PROJECTOR)

    return open_deck


def table(rows):
    body = "".join(f"<tr><td>{n}</td></tr>" for n in range(rows))
    return f"<div><table><thead><tr><th>n</th></tr></thead><tbody>{body}</tbody></table></div>"


def test_a_line_or_two_get_no_slide_of_their_own(deck_of):
    lines = "".join(f"<li>Line {n}</li>" for n in range(11))  # one more than a slide holds
    deck = deck_of(f"<ul>{lines}</ul>")
    assert deck.locator(".continued li").count() > 2
    deck = deck_of(f"<p>Before.</p>{NOTE}<p>After, a <strong>term</strong>.</p>")
    assert deck.locator("section", has_text="The end.").locator(".unit").count() == 3


def test_a_table_stays_in_view_for_its_conclusion(deck_of):
    deck = deck_of(f"<p>Look.</p>{cell(table(10))}<p>{PADDING * 6} So it is.</p>")
    assert deck.evaluate(FAULTS) == []
    ending = deck.locator("section.continued").last
    assert "So it is." in ending.locator(".unit").last.text_content()
    assert ending.locator("td").count() == 10


def test_what_is_too_long_goes_on_to_further_slides(deck_of):
    listing = "\n".join(f"{n:080}" for n in range(40))
    deck = deck_of(cell(table(40), "tag_slide-code", listing))
    assert deck.evaluate(FAULTS) == []
    assert deck.locator("td").all_text_contents() == [str(n) for n in range(40)]
    assert deck.locator("th").count() == deck.locator("[data-kind=result]").count() > 2
    assert "".join(deck.locator("pre").all_text_contents()).split() == listing.split()

    deck.locator("td").last.evaluate("e => e.style.cssText = 'font-size: 23px; height: 720px'")
    assert {"small type", "overflow"} == {fault.split(": ")[1] for fault in deck.evaluate(FAULTS)}
