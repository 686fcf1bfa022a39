"""Which pages to read or write again, and what to delete, so that a rebuild equals a cold build.

Sphinx alone goes by the dates of a page's own files. It would miss a new title in every other
page's sidebar, a link whose heading has gone, a changed style sheet, or an edit saved mid-build.
"""

import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from . import citations
from .building import in_full
from .executing import digest, surroundings
from .stamps import outdated, withdraw


def _setting(app: Sphinx) -> str:
    """A hash of what every page depends on: this extension, the package, the list of pages."""
    files = [Path(app.srcdir, name).read_bytes() for name in ("_config.yml", "_toc.yml")]
    rest = [surroundings(Path(app.srcdir, "book")), app.builder.name, sorted(app.env.found_docs)]
    return digest(Path(__file__).parents[1], also=map(repr, files + rest))


def to_read(app: Sphinx, env: Any, *_: Any) -> list[str]:
    """The pages whose text has changed, or all if their setting or the works to cite have."""
    cited = citations.works(Path(app.srcdir, "book")) if citations.PAGE in env.found_docs else []
    shared = repr([_setting(app), cited])
    texts = {name: Path(env.doc2path(name)).read_bytes() for name in env.found_docs}
    return [
        name
        for name, text in texts.items()
        if outdated(app, f"read/{name}", shared, in_full(name), text)
    ]


def forget(app: Sphinx, env: Any, docnames: list[str]) -> None:
    """Forget all the pages before reading any, so that a label may move between two of them."""
    for name in docnames:
        app.emit("env-purge-doc", env, name)
        env.clear_doc(name)
        withdraw(app, f"read/{name}")


def note_links(app: Sphinx, doctree: nodes.document) -> None:
    """Keep the page's links to pages and their headings, and whether it cites another's label."""
    links, notes = set(), app.env.metadata[app.env.docname]
    own = {name for node in doctree.findall(nodes.Element) for name in node["ids"]}
    for link in doctree.findall(addnodes.pending_xref):
        target = link["reftarget"]
        if link.get("refdomain") == "doc":
            links.add((target, link.get("reftargetid") or ""))
        elif not {target, nodes.make_id(f"equation-{target}")} & own:
            notes["cites_labels"] = True
    notes["links"] = sorted(links)


def to_write(app: Sphinx, env: Any) -> list[str]:
    """The pages that show something of another page, or of a static file, that has changed."""
    if app.builder.format != "html":
        return []
    folders = (Path(app.srcdir, folder) for folder in app.config.html_static_path)
    static = digest(*folders, also=[_setting(app)])
    if outdated(app, "static", static):  # Sphinx and its extensions only ever add to these
        shutil.rmtree(Path(app.outdir, "_static"), ignore_errors=True)
        Path(app.outdir, "index.html").unlink(missing_ok=True)
    sidebar = [str(title) for _, title in sorted(env.titles.items())]
    std, numbers = env.domains["std"], [env.toc_secnumbers, env.toc_fignumbers]
    tables = [std.labels, std.anonlabels, std.objects, env.domains["math"].equations, *numbers]
    tables += [env.domains["py"].objects, getattr(env, "proof_list", {})]
    labels = repr([sorted(table.items()) for table in tables])

    def heading(page: str, slug: str) -> object:
        """Its anchor and words, without its line number."""
        return env.metadata.get(page, {}).get("myst_slugs", {}).get(slug, ())[1:]

    def shown(name: str) -> list[object]:
        notes, own = env.metadata[name], [table.get(name) for table in numbers]
        headings = [heading(*link) for link in notes["links"]]
        return [static, sidebar, own, headings, notes.get("cites_labels") and labels]

    return [name for name in env.found_docs if outdated(app, f"written/{name}", *shown(name))]


def sweep(app: Any, error: Exception | None) -> None:
    """Delete what belonged to a page or a figure that has gone."""
    if error or app.builder.format != "html":
        return
    pages = {Path(name).name for name in app.env.found_docs}
    figures = {Path(file).stem for _, file in app.env.images.values()}
    for folder in ("book", "slides", "_search/book", "_images"):
        for file in Path(app.outdir, folder).glob("*.*"):
            if file.stem not in (figures if folder == "_images" else pages):
                file.unlink()


def setup(app: Sphinx) -> None:
    app.connect("env-get-outdated", to_read)
    app.connect("env-before-read-docs", forget)
    app.connect("doctree-read", note_links, priority=900)  # after the citations have their anchors
    app.connect("env-get-updated", to_write, priority=900)  # after the numbering
    app.connect("build-finished", sweep)
