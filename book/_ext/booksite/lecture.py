"""A chapter's HTML as a lecture: a list of topics, which `slides.js` spreads over slides."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bs4 import BeautifulSoup, Tag

from . import points
from .sentences import Paragraph, children, grouped, has, length, paragraphs

CODE_TAG = "tag_slide-code"
LEFT_OUT = ("exercises", "further reading")
RESULTS = {"figure", "explorer", "result"}
BESIDE = 55  #: the words that may introduce a picture on its own slide
BRIEF = 40  #: so few words get no slide of their own, if they can go with a picture or table


@dataclass
class Unit:
    """What is never split between slides, unless it is a table."""

    html: str
    step: bool = False  #: it waits for a key press
    opens: bool = False  #: it starts a paragraph, so a slide may well start here
    notes: list[str] = field(default_factory=list)


@dataclass
class Topic:
    kind: str
    title: str
    units: list[Unit]
    fixed: str = ""  #: what each of its slides repeats: a theorem's name, a figure
    joins: bool = False  #: it may share the slide of the topic before it


def units(text: list[Paragraph], words: int, step: bool = False) -> list[Unit]:
    return [
        Unit(sentence.html, step, opens=not i)
        for paragraph in text
        for i, sentence in enumerate(grouped(paragraph, words))
    ]


def spoken(paragraph: Paragraph) -> str:
    return " ".join(sentence.html for sentence in paragraph)


def titled(box: Tag) -> tuple[str, list[Tag]]:
    """A box's title, and the blocks under it."""
    title, *body = children(box)
    if len(body) == 1 and body[0].name == "section":
        body = children(body[0])
    return title.decode_contents().strip(), body


def label(name: str) -> str:
    return f'<p class="label">{name}</p>'


def stands_alone(output: Tag) -> bool:
    """Whether an output is for an audience that has not seen the code: no listing or bare value."""
    if has(output, "text_plain"):
        return bool(re.search(r"[A-Za-z]{2} [A-Za-z]{2}", output.get_text()))
    return not (has(output, "highlight-python") or output.select("input, select"))


def outputs(cell: Tag, title: str) -> Iterator[Topic]:
    """A cell's figures, explorers and results, after its code if it asks for that."""
    if has(cell, CODE_TAG) and (code := cell.select_one(".cell_input")):
        yield Topic("code", title, units(paragraphs([code]), 0))
    topics: list[Topic] = []
    for block in cell.select(".cell_output > *"):
        if explorer := block.select_one(".pn-explorer"):
            topics.append(Topic("explorer", title, [], str(explorer)))
        elif image := block if block.name == "img" else block.img:
            del image["style"]
            topics.append(Topic("figure", title, [], f'<div class="picture">{image}</div>'))
        elif has(cell, CODE_TAG) or stands_alone(block):
            if not topics or (block.name != "p" and topics[-1].kind != "result"):
                topics.append(Topic("result", title, []))
            topics[-1].units += units(paragraphs([block]), 1 if topics[-1].fixed else 60)
    for topic in topics:
        topic.units = topic.units or [Unit("")]  # to carry the notes
    yield from topics


def box(block: Tag, title: str, claim: str) -> Topic:
    """A statement, a proof of `claim`, a quick check or a note."""
    if has(block, "pn-proof"):
        if block.strong:
            block.strong.decompose()  # the word "Proof."
        steps = units(paragraphs(children(block)), 9, step=True)
        return Topic("proof", f"Proof of {claim}" if claim else "Proof", steps, label("Proof"))
    name, body = titled(block)
    shown = units(paragraphs(part for part in body if part.name != "details"), 45)
    for fold in (part for part in body if part.name == "details"):
        word, answer = titled(fold)
        hidden = units(paragraphs(answer), 90, step=True)
        hidden[0].html = f'<strong class="answer">{word}.</strong> {hidden[0].html}'
        shown += hidden
    kind = "statement" if has(block, "proof") else "check" if has(block, "tip") else "note"
    return Topic(kind, title, shown, label(name))


def scene(text: list[Paragraph], i: int, before: Topic | None, after: Topic | None) -> int:
    """How many sentences of paragraph `i` are shown because of where it stands."""
    paragraph, is_last = text[i], i == len(text) - 1
    if before and before.kind in RESULTS and (i == 0 or not after):  # it draws the conclusion
        return len(paragraph)
    if is_last and after and after.kind in RESULTS | {"code"}:  # it sets up an experiment
        return points.before_code(paragraph)
    if not before and (i == 0 or not after):  # it opens a section, or the section is all prose
        return points.first(paragraph, 30 if i else 50)
    if before and "Definition" in before.fixed and i < 3 and any("§" in s.text for s in paragraph):
        return points.first(paragraph, 45)  # the first examples
    if is_last and after and after.kind in ("statement", "proof"):  # it may name what they use
        return points.first(paragraph, 45) if spoken(paragraph).count(r"\(") >= 3 else 0
    return 0


def takes(topic: Topic | None, kinds: set[str], words: Paragraph) -> Topic | None:
    """The topic, if it is of such a kind, and the words would go in a narrow column beside it."""
    return topic if topic and topic.kind in kinds and not any(map(points.is_wide, words)) else None


def bridge(
    text: list[Paragraph], ran: set[int], title: str, before: Topic | None, after: Topic | None
) -> Topic:
    """Share out the prose between two topics of a section. What neither takes is a third."""
    shown = points.shown(text, [scene(text, i, before, after) for i in range(len(text))], ran)
    own, ahead = Topic("prose", title, []), Topic("prose", title, [])
    homes = {0: result} if (result := takes(before, RESULTS, shown[0])) else {}
    lead = shown[-1]
    if len(text) - 1 in homes or (length(lead) > BESIDE and takes(after, {"explorer"}, [])):
        lead = lead[points.invitation(lead) :]
    if takes(after, {"explorer", "result", "code"}, lead) or (
        takes(after, {"figure"}, lead) and length(lead) <= BESIDE
    ):
        shown[-1] = [sentence for sentence in shown[-1] if sentence not in lead]
    else:
        lead = []
    rest = [sentence for i, part in enumerate(shown) if i not in homes for sentence in part]
    beside = takes(before, RESULTS, rest) or (takes(after, RESULTS, rest) and ahead)
    others = beside if beside and length(rest) <= BRIEF else own

    waiting: list[str] = []
    for i, paragraph in enumerate(text):
        home = homes.get(i, others)
        waiting.append(spoken(paragraph))
        if new := units([shown[i]], 9):
            new[0].step = bool(home.units) and not paragraph[0].block
            new[0].notes, waiting = waiting, []
            home.units += new
        elif before and i == 0 and len(text) > 1:
            before.units[-1].notes.append(waiting.pop())
    if after:
        after.units[:0] = ahead.units + units([lead], 9)
        after.units[0].notes[:0] = waiting
    elif last := own if own.units else before:
        last.units[-1].notes += waiting
    return own


def section(blocks: list[Tag], title: str, claims: list[str]) -> list[Topic]:
    """The topics under one heading. `claims` gathers the names of the statements so far."""
    topics: list[Topic] = []
    prose: list[Tag] = []
    ran: set[int] = set()  # the paragraphs that follow a cell with nothing to show

    def add(new: list[Topic]) -> None:
        if text := paragraphs(prose):
            before, after = next(reversed(topics), None), next(iter(new), None)
            topics.extend(own for own in [bridge(text, ran, title, before, after)] if own.units)
        prose.clear()
        ran.clear()
        topics.extend(new)

    for block in blocks:
        if has(block, "cell"):
            if found := list(outputs(block, title)):
                add(found)
            else:
                ran.add(len(paragraphs(prose)))
        elif has(block, "admonition"):
            if has(block, "proof") and not (has(block, "definition") or has(block, "algorithm")):
                claims.append(titled(block)[0])
            add([box(block, title, "".join(claims[-1:]))])
        else:
            prose.append(block)
    add([])
    for topic in topics[1:]:
        topic.joins = True
    return topics


def opening(blocks: list[Tag], claims: list[str]) -> list[Topic]:
    """The question, the aims and what is assumed, which come before the first cell."""
    end = next((i for i, b in enumerate(blocks) if has(b, "cell") or has(b, "admonition")), None)
    question, *rest = paragraphs(blocks[:end])
    topics = [Topic("question", "The question", units([question], 9))]
    for paragraph in rest:
        if len(topics) == 1:
            topics.append(Topic("prose", "The question", [], joins=True))
        for i, sentence in enumerate(paragraph):
            if re.search(r"[Yy]ou will( be able to| learn to|$)", sentence.text):
                topics[-1].units += units([paragraph[:i]], 25)
                topics.append(Topic("prose", "Where we are going", []))
                paragraph = paragraph[i:]
                break
        topics[-1].units += units([paragraph], 25)
    topics = [topic for topic in topics if topic.units]
    later = section(blocks[end:], "To begin", claims) if end else []
    return topics + [topic for topic in later if topic.kind != "prose"]  # that is about the cells


def parts(part: Tag) -> Iterator[tuple[Tag, list[Tag]]]:
    """Each heading with the blocks directly under it, bar the sections that are left out."""
    heading, *blocks = (child for child in children(part) if child.name != "span")
    if re.sub(r"^[\d. ]+", "", heading.get_text()).lower() not in LEFT_OUT:
        yield heading, [block for block in blocks if block.name != "section"]
        for block in blocks:
            if block.name == "section":
                yield from parts(block)


def lecture(body: str) -> tuple[str, list[Topic]]:
    """The chapter's title, and its topics."""
    page = BeautifulSoup(body, "html.parser")
    for extra in page.select(".headerlink, .pn-download"):
        extra.decompose()
    for link in page.select("a"):  # a stray click must not leave the lecture
        target = str(link.get("href"))
        link.name = "span"
        link.attrs = {"data-cites": target[1:]} if target.startswith("#equation-") else {}
    assert page.section
    (name, start), *rest = parts(page.section)
    claims: list[str] = []
    topics = opening(start, claims)
    for heading, blocks in rest:
        title = heading.decode_contents()
        if heading.get_text().endswith("Summary"):
            text = paragraphs(block for block in blocks if not has(block, "cell"))
            topics.append(Topic("summary", title, units(text, 45, step=True)))
        else:
            topics += section(blocks, title, claims)
    return name.decode_contents(), topics
