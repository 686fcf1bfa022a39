"""How much of each paragraph an audience must see. The lecturer says the rest.

A paragraph is shown from its start, since any sentence may lean on any before it.
"""

import re

from .sentences import Paragraph, Sentence, length

TERM = re.compile(r"\b([Aa]n?|called|[Cc]all \w+( \w+)?( the)?|The|, the)\s+<em>")
NOTATION = re.compile(r"(Let(?! us)|Write|Put|Define|Call|Fix)\b.*§|.*\b(write|denotes?) §")
LEANS_BACK = re.compile(
    r"(It|Its|This|That|These|Those|They|Their|Such|So|Then|But|And|Or|Both|Otherwise|Hence|Yes|No"
    r"|Neither|Each|There|Here it)\b(?! (is|are) (a|an|no|one)\b)"
)
QUALIFIES = re.compile(r"(But|Yet|However|Otherwise|Instead|When (it|they)|If not)\b")
CODE = re.compile(r"<code|\bThe code\b")
ASKS = re.compile(r"\?$|\b[Ll]et us\b")
INVITES = re.compile(
    r"\b(explorer|sliders?)\b|(^|[,:] |\b(?:Then|Now|First|and) )"
    r"(move|raise|lower|slide|drag|watch|try|start|change|add|increase|make|set|step|look|see|switch)\b",
    re.I,
)


def is_wide(sentence: Sentence) -> bool:
    """Whether it has a display, or is part of a list or table."""
    return sentence.block or "<div" in sentence.html


def first(paragraph: Paragraph, words: int) -> int:
    """How many sentences make an opening of about that many words. It stops neither just short
    of the paragraph's end, nor before a "But", where it would tell half the truth."""
    if length(paragraph) <= 1.4 * words:
        return len(paragraph)
    end = 1
    while end < len(paragraph) and (
        length(paragraph[: end + 1]) <= words or QUALIFIES.match(paragraph[end].text)
    ):
        end += 1
    return end


def before_code(paragraph: Paragraph) -> int:
    """How many sentences are left without any closing remarks on code, which nobody sees."""
    kept = (i for i, s in enumerate(paragraph, 1) if not CODE.search(s.html))
    return max(kept, default=0) if paragraph[-1].text.endswith((".", ")")) else len(paragraph)


def essential(paragraph: Paragraph) -> int:
    """How many sentences it takes to reach every display, list, table, new term and new symbol."""
    end = 0
    for i, sentence in enumerate(paragraph):
        if re.search("^<em>|<strong>", sentence.html):  # a term or heading, and what is said of it
            end = max(end, i + first(paragraph[i:], 35))
        elif is_wide(sentence) or TERM.search(sentence.html) or NOTATION.match(sentence.text):
            end = max(end, i + first(paragraph[i:], 0))
    return end


def shown(text: list[Paragraph], wanted: list[int], ran: set[int]) -> list[Paragraph]:
    """At least `wanted` sentences of each paragraph, with the essentials, the answer to any
    question, and the paragraph that an opening "This" or "So" leans on. The paragraphs in `ran`
    follow a cell: each gives the outcome of what the one before set up, so the two go together."""
    ends, asked = [], False
    for i, paragraph in enumerate(text):
        end = max(wanted[i], essential(paragraph))
        if asked or any(ASKS.search(sentence.text) for sentence in paragraph[:end]):
            end = len(paragraph)
        asked = end == len(paragraph) and bool(ASKS.search(paragraph[-1].text) or i + 1 in ran)
        ends.append(end)
    for i in reversed(range(1, len(text))):
        leans = i in ran or text[i][0].block or LEANS_BACK.match(text[i][0].text)
        if ends[i] and (leans or ends[i - 1]):  # two neighbours on a slide have no gap between
            ends[i - 1] = max(ends[i - 1], before_code(text[i - 1]))
    return [paragraph[:end] for paragraph, end in zip(text, ends, strict=True)]


def invitation(paragraph: Paragraph) -> int:
    """Where a paragraph turns to what comes next: where it first asks, or its last sentence."""
    asks = (i for i, s in enumerate(paragraph) if INVITES.search(s.text) or ASKS.search(s.text))
    return next(asks, len(paragraph) - 1)
