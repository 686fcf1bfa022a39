"""Turn a MyST page into a notebook that reads well where only plain Markdown is understood."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
from markdown_it.token import Token
from myst_nb.core.read import read_myst_markdown_notebook
from nbformat import NotebookNode

from .citations import anchor_for
from .myst import PARSER, Box, walk

NEW_CELL = "\0"


def plain_notebook(page: Path, values: Iterable[str], wheel: str, site_url: str) -> NotebookNode:
    """The page with its boxes, references and inline `values` written out.

    Links to other pages go to `site_url`. Where that is not known, only their words remain.
    """
    source = read_myst_markdown_notebook(page.read_text(encoding="utf-8"))
    writer = _Writer(page, _number(page), iter(values), site_url)
    cells = []
    for cell in source.cells:
        if cell.cell_type == "code":
            cells.append(_code(cell))
        else:
            pieces = map(str.strip, writer.blocks(cell.source, NEW_CELL).split(NEW_CELL))
            cells.extend(map(nbformat.v4.new_markdown_cell, filter(None, pieces)))
    if next(writer.values, None) is not None:
        raise ValueError(f"{page.name} has an {{eval}} that cannot be filled in")

    first_code = next(i for i, cell in enumerate(cells) if cell.cell_type == "code")
    cells.insert(first_code, nbformat.v4.new_markdown_cell(_how_to_install(wheel, site_url)))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    return nbformat.v4.new_notebook(
        cells=cells, metadata={"kernelspec": source.metadata.kernelspec}
    )


def _number(page: Path) -> dict[str, str]:
    """What the site calls each label, such as "Theorem 3.1" or "(3.2)"."""
    chapter = re.match(r"0*(\d+)", page.name)
    prefix = f"{chapter[1]}." if chapter else ""
    names, seen = {}, Counter[str]()
    for token in walk(page.read_text(encoding="utf-8")):
        if token.type == "math_block_label":
            seen["equation"] += 1
            names[token.info] = f"({prefix}{seen['equation']})"
        elif box := Box.of(token):
            seen[box.kind] += 1
            if "label" in box.options:
                names[box.options["label"]] = f"{box.kind.title()} {prefix}{seen[box.kind]}"
    return names


@dataclass
class _Writer:
    """Rewrites what the parser finds to be MyST, and leaves every other character as it is."""

    page: Path
    names: dict[str, str]
    values: Iterator[str]
    site_url: str

    def blocks(self, text: str, around_boxes: str = "") -> str:
        lines = text.splitlines(keepends=True)
        for token in PARSER.parse(text):
            if token.map is None:
                continue
            start, end = token.map
            old = new = "".join(lines[start:end])
            if box := Box.of(token):
                new = f"{around_boxes}{self.box(box)}\n{around_boxes}"
            elif token.type == "math_block_label":
                formula, number = old[: old.rindex("$$")], self.names[token.info][1:-1]
                indent = " " * (len(formula) - len(formula.rstrip(" ")))
                new = f"{formula}\\tag{{{number}}}\n{indent}$$\n"
            elif token.type == "inline":
                new = self.inline(old, token.children or [])
            if new != old:
                lines[start:end] = [new, *[""] * (end - start - 1)]
        return "".join(lines)

    def inline(self, text: str, tokens: list[Token]) -> str:
        for token in tokens:
            if token.type == "myst_role":
                role = re.escape(f"{{{token.meta['name']}}}`{token.content}`")
                written = re.search(role.replace("\\ ", r"\s+"), text)
                assert written, f"{self.page.name}: cannot find {token.content}"
                text = text.replace(written[0], self.role(token), 1)
            elif token.type == "link_open":
                url = urlsplit(href := unquote(str(token.attrs["href"])))
                if not url.scheme and url.path.endswith(".md"):
                    before, after = text.split(f"]({href})", 1)
                    before, _, words = before.rpartition("[")
                    text = before + self.link(words, url.path[:-3], url.fragment) + after
        return text

    def role(self, token: Token) -> str:
        if token.meta["name"] == "eval":
            return re.sub(r"[$*_<`]", r"\\\g<0>", next(self.values))
        return self.names[token.content]

    def link(self, words: str, name: str, anchor: str | None) -> str:
        if not self.site_url:
            return words
        if name == "bibliography":
            anchor = anchor or anchor_for(words, self.page.parent)
        return f"[{words}]({self.site_url}/book/{name}.html{f'#{anchor}' if anchor else ''})"

    def box(self, box: Box) -> str:
        title, body = box.title, self.blocks(box.body).strip()
        if box.kind == "solution":
            title = f"Solution to {self.names[title]}"
        elif box.kind != "admonition":
            name = self.names.get(box.options.get("label", ""), box.kind.title())
            title = name + (f" ({title})" if title else "")
        if "dropdown" in box.options.get("class", ""):
            return f"<details>\n<summary><b>{title}</b></summary>\n\n{body}\n\n</details>"
        return f"**{title}**\n\n{body}" + ("" if box.kind in ("proof", "exercise") else "\n\n---")


def _code(cell: NotebookNode) -> NotebookNode:
    """Folded code stays folded: `jupyter` is read by JupyterLab, and `cellView` by Colab."""
    tags = cell.metadata.get("tags", [])
    if "hide-cell" not in tags and "hide-input" not in tags:
        forgiving = {"tags": ["raises-exception"]} if "raises-exception" in tags else {}
        return nbformat.v4.new_code_cell(cell.source, metadata=forgiving)
    title = "The solution's code" if "hide-cell" in tags else "Code to run"
    metadata = {"jupyter": {"source_hidden": True}, "cellView": "form"}
    return nbformat.v4.new_code_cell(f"# @title {title}\n{cell.source}", metadata=metadata)


def _how_to_install(wheel: str, site_url: str) -> str:
    get = (
        ""
        if site_url
        else f"Download `{wheel}` from the link beside this notebook's on the book's site, and put "
        "it in the same folder (in Colab, upload it). "
    )
    where = (
        f"pacnotes[chapters] @ {site_url}/downloads/{wheel}" if site_url else f"./{wheel}[chapters]"
    )
    return (
        f"**Before you run this notebook,** install the `pacnotes` package. {get}"
        f'Run this once in a code cell:\n\n```\n%pip install "{where}"\n```\n\n'
        "Then save the notebook and reload the page in your browser. Until you do, the sliders may "
        "be only pictures.\n\n"
        "The numbers in the text come from running the notebook as it stands. "
        "They will not follow your edits."
    )
