"""Runs a page's code, and keeps the results until something that they depend on changes."""

import hashlib
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import nbformat
from jupyter_client.manager import AsyncKernelManager
from myst_nb.core.read import read_myst_markdown_notebook
from nbclient import NotebookClient
from nbformat import NotebookNode

from .myst import expressions

INLINE = "inline-expression"  #: the tag of a cell that stands for an `{eval}`


def digest(*folders: Path, also: Iterable[str] = ()) -> str:
    """A hash of the files under `folders`, bar hidden ones, and of the strings `also`."""
    total = hashlib.sha256(json.dumps(list(also)).encode())
    for folder in folders:
        for file in sorted(folder.rglob("*")):
            name = file.relative_to(folder)
            private = any(part.startswith((".", "__pycache__")) for part in name.parts)
            if file.is_file() and not private:
                total.update(name.as_posix().encode() + hashlib.sha256(file.read_bytes()).digest())
    return total.hexdigest()


def surroundings(book: Path) -> str:
    """A hash of all that a cell can depend on, other than its page.

    That is Python, every installed library's version, the package, and any data beside the pages.
    """
    spec = importlib.util.find_spec("pacnotes")
    assert spec and spec.origin
    libraries = {found.name for path in sys.path for found in Path(path).glob("*.*-info")}
    data = sorted(path for path in book.iterdir() if path.name[0] not in "._")
    files = [f"{p.name} {p.read_bytes()!r}" for p in data if p.is_file() and p.suffix != ".md"]
    folders = [Path(spec.origin).parent, *filter(Path.is_dir, data)]
    return digest(*folders, also=[sys.version, *sorted(libraries), *files])


def program(text: str) -> NotebookNode:
    """What a page runs: its code cells and, between them, a cell for each inline expression."""
    page, cells = read_myst_markdown_notebook(text), []
    for cell in page.cells:
        if cell.cell_type == "code":
            steps = [(cell.source, cell.metadata.get("tags", []))]
        else:
            steps = [(code, [INLINE]) for code in expressions(cell.source)]
        cells += [nbformat.v4.new_code_cell(code, metadata={"tags": tags}) for code, tags in steps]
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": page.metadata.kernelspec})


def executed(page: Path, output_format: str, timeout: int = 600) -> NotebookNode:
    """The page's `program` with its outputs, from `_build/executed` if they are still right."""
    notebook = program(page.read_text(encoding="utf-8"))
    before = surroundings(page.parent)
    steps = [json.dumps([cell.source, cell.metadata]) for cell in notebook.cells]
    runner = Path(__file__).read_text(encoding="utf-8")
    key = digest(also=[before, runner, json.dumps(notebook.metadata), *steps])
    file = page.parents[1] / "_build/executed" / output_format / f"{page.stem}.ipynb"
    if file.is_file():
        kept = nbformat.from_dict(json.loads(file.read_bytes()))
        if kept.metadata.key == key:
            return kept

    _run(notebook, page.parent, output_format, timeout)
    notebook.metadata.key = key
    warned = any(out.get("name") == "stderr" for cell in notebook.cells for out in cell.outputs)
    if not warned and surroundings(page.parent) == before:
        file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=file.parent, delete=False) as whole:
            json.dump(notebook, whole)
        os.replace(whole.name, file)
    return notebook


@cache
def _find_fonts() -> None:
    """On a new machine Matplotlib lists them and says so, which in a cell would be a warning."""
    subprocess.run([sys.executable, "-c", "import matplotlib.font_manager"], check=True)


def _run(notebook: NotebookNode, folder: Path, output_format: str, timeout: int) -> None:
    _find_fonts()
    # Pages run side by side, so each keeps to one core.
    env = os.environ | {"PACNOTES_BUILD": output_format, "OMP_NUM_THREADS": "1"}
    with tempfile.TemporaryDirectory() as private:
        manager = AsyncKernelManager(kernel_name=notebook.metadata.kernelspec.name)
        if os.name == "posix":  # sockets in a private folder: no open port, and no race for one
            manager.transport, manager.ip = "ipc", f"{private}/kernel"
        else:
            manager.transport_encryption = "auto"
        client = NotebookClient(notebook, manager, timeout=timeout, record_timing=False)
        client.shutdown_kernel = "immediate"
        client.execute(cwd=str(folder), env=env, cleanup_kc=True)
