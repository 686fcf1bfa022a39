"""Small repairs to what the theme and myst-nb put on a page."""

import re
from pathlib import Path

from docutils import nodes
from PIL import Image
from sphinx.application import Sphinx


def label_outputs(app: Sphinx, doctree: nodes.document) -> None:
    """Give each figure the alt text that its PNG file carries, and say what folded code is for."""
    for image in doctree.findall(nodes.image):
        _, path = app.env.relfn2path(image["uri"], app.env.docname)
        with Image.open(Path(path)) as file:
            image["alt"] = file.info.get("Description", "")
    for cell in doctree.findall(nodes.container):
        if "hide_mode" not in cell:
            continue
        what = "the solution's code" if cell["hide_mode"] == "all" else "code"
        cell["prompt_show"], cell["prompt_hide"] = f"Show {what}", f"Hide {what}"


def bind_punctuation(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Keep a comma or full stop on the same line as the formula before it."""
    for formula in list(doctree.findall(nodes.math)):
        after = formula.next_node(descend=False, siblings=True)
        if isinstance(after, nodes.Text) and (mark := re.match(r"[.,;:?)]+", after)):
            both = nodes.inline(
                "", "", formula.deepcopy(), nodes.Text(mark[0]), classes=["nobreak"]
            )
            at = formula.parent.index(formula)
            formula.parent[at : at + 2] = [both, nodes.Text(after[mark.end() :])]


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", label_outputs, priority=100)
    app.connect("doctree-resolved", bind_punctuation)
