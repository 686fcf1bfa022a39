"""Leads `[Hanneke (2016)](bibliography.md)` to its entry, which is found from the link's words."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util import logging

from .myst import PARSER

PAGE = "book/bibliography"
YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d[a-z]?\b")
INITIALS = re.compile(r"(?:\w{1,3}\.[ -]*)+")


@dataclass(frozen=True)
class Work:
    surnames: tuple[str, ...]
    year: str
    and_others: bool = False

    @classmethod
    def named(cls, words: str) -> "Work | None":
        """What a citation, or the head of an entry, names. Without a year it names nothing."""
        if not (year := YEAR.search(words)):
            return None
        before = " ".join(words[: year.start()].replace("’", "'").split()).rstrip(" (,")
        names, others = re.subn(r",? (?:et al\.?|and others)", "", re.sub("'s?$", "", before))
        parts = (part.strip() for part in re.split(r",? and |,| & ", names))
        surnames = tuple(part for part in parts if part and not INITIALS.fullmatch(part))
        return cls(surnames, year[0], bool(others))

    @property
    def anchor(self) -> str:
        return nodes.make_id(" ".join([*self.surnames, self.year]))

    def cites(self, entry: "Work") -> bool:
        authors = entry.surnames
        if self.and_others:
            has_others = entry.and_others or len(authors) > len(self.surnames)
            authors = authors[: len(self.surnames)] if has_others else ()
        return (authors, entry.year) == (self.surnames, self.year)


@lru_cache(1)
def entries(bibliography: str) -> list[Work]:
    """An entry is a paragraph that starts with its authors and year in bold."""
    paragraphs = (token.children or [] for token in PARSER.parse(bibliography))
    starts = ([token for token in tokens if token.content or token.tag] for tokens in paragraphs)
    heads = (
        " ".join(t.content for t in start[: [t.type for t in start].index("strong_close")])
        for start in starts
        if start and start[0].type == "strong_open"
    )
    return [work for head in heads if (work := Work.named(head))]


def works(book: Path) -> list[Work]:
    return entries((book / "bibliography.md").read_text(encoding="utf-8"))


def anchor_for(words: str, book: Path) -> str | None:
    """The anchor of the one entry that `words` cite, or None if they are not a citation."""
    if not (cited := Work.named(words)):
        return None
    known = works(book)
    found = [entry.anchor for entry in known if cited.cites(entry)]
    if len(found) != 1:
        near = [", ".join(entry.surnames) for entry in known if entry.year[:4] == cited.year[:4]]
        raise LookupError(
            f"{len(found)} entries of the bibliography match {words!r}. Write every surname, or "
            f"the first and 'et al.', and the year. That year has: {'; '.join(near) or 'nothing'}"
        )
    return found[0]


def mark_entries(app: Sphinx, doctree: nodes.document) -> None:
    slugs = app.env.metadata[PAGE].setdefault("myst_slugs", {})
    for paragraph in list(doctree.findall(nodes.paragraph)):
        head = next((child for child in paragraph.children if child.astext()), None)
        if isinstance(head, nodes.strong) and (work := Work.named(head.astext())):
            if work.anchor in slugs:
                message = f"{head.astext()} stands twice. Tell them apart as {work.year}a and b."
                logging.getLogger(__name__).warning(message, location=paragraph)
            slugs[work.anchor] = (paragraph.line, work.anchor, head.astext())
            paragraph.insert(0, nodes.target("", "", ids=[work.anchor]))


def link(app: Sphinx, doctree: nodes.document) -> None:
    if app.env.docname == PAGE:
        mark_entries(app, doctree)
    for reference in doctree.findall(addnodes.pending_xref):
        if reference["reftarget"] == PAGE and not reference.get("reftargetid"):
            page = Path(app.env.doc2path(PAGE))
            try:
                reference["reftargetid"] = anchor_for(reference.astext(), page.parent)
            except LookupError as error:
                logging.getLogger(__name__).warning(str(error), location=reference)


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", link)
