"""The files that the site offers: each page as a notebook, the wheel, and the problem sets."""

import os
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
from docutils import nodes
from hatchling.builders.wheel import WheelBuilder
from sphinx.application import Sphinx

from .executing import digest, surroundings
from .plain import plain_notebook
from .sources import is_notebook
from .stamps import outdated

ROOT = Path(__file__).parents[3]
VERSION = runpy.run_path(str(ROOT / "pacnotes/_version.py"))["__version__"]  # without NumPy
WHEEL = f"pacnotes-{VERSION}-py3-none-any.whl"


def offer(app: Sphinx, doctree: nodes.document) -> None:
    """Put the download links under a notebook's title."""
    page = Path(app.env.doc2path(app.env.docname))
    if is_notebook(page):
        links = (
            f'<p class="pn-download">Download <a download href="../downloads/{page.stem}.ipynb">'
            f'this page as a notebook</a> and <a download href="../downloads/{WHEEL}">the package '
            "it needs</a>.</p>"
        )
        doctree.next_node(nodes.section).insert(1, nodes.raw("", links, format="html"))


def write(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html" or "PACNOTES_PREVIEW" in os.environ:
        return
    downloads, sets = Path(app.outdir, "downloads"), Path(app.outdir, "assignments")
    pages = {name: Path(app.env.doc2path(name)) for name in app.env.found_docs}
    notebooks = {name: page for name, page in pages.items() if is_notebook(page)}
    downloads.mkdir(exist_ok=True)
    for file in downloads.iterdir():
        if file.name not in {f"{page.stem}.ipynb" for page in notebooks.values()}:
            file.unlink()
    list(WheelBuilder(str(app.srcdir)).build(directory=str(downloads), versions=["standard"]))

    site_url = os.environ.get("PACNOTES_SITE_URL", "").rstrip("/")
    for name, page in notebooks.items():
        file, last_read = downloads / f"{page.stem}.ipynb", app.env.all_docs[name]
        if outdated(app, file.name, last_read, site_url, anyway=not file.exists()):
            values = app.env.metadata[name].get("inline_values", [])
            nbformat.write(plain_notebook(page, values, WHEEL, site_url), file)
    sources = digest(Path(app.srcdir, "assignments"), also=[surroundings(Path(app.srcdir, "book"))])
    if outdated(app, sets.name, sources, anyway=not sets.exists()):
        shutil.rmtree(sets, ignore_errors=True)
        sets.mkdir()
        release(sets)


def release(folder: Path) -> None:
    """Put the student version of each problem set that asks to be published in `folder`."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "assignments", "release", "--published", "--to", scratch]
        subprocess.run(command, check=True, cwd=ROOT, stdout=subprocess.DEVNULL)
        for notebook in Path(scratch).glob("*/*.ipynb"):
            shutil.copy(notebook, folder)


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", offer)
    app.connect("build-finished", write)
