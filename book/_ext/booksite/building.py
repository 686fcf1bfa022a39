"""Runs the pages side by side, ahead of Sphinx, which reads them one at a time."""

import os
import re
from collections import defaultdict, deque
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import myst_nb.sphinx_
from myst_nb.core.execute import NotebookClientBase
from myst_nb.ext.eval import EvalRoleAny
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.errors import SphinxError

from .executing import INLINE, executed
from .myst import headings
from .sources import is_notebook

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
POOL = ThreadPoolExecutor(CORES)  # each thread waits on one kernel
RESULTS: dict[Path, Future[NotebookNode]] = {}


class PageError(SphinxError):
    category = "A page failed"


class Replay(NotebookClientBase):
    """Stands in for myst-nb's kernel, and hands it the outputs of `executed`."""

    def start_client(self) -> None:
        self.cells_read = 0
        self.values: dict[tuple[int, str], deque[Any]] = defaultdict(deque)
        assert self.path
        if self.path not in RESULTS:
            return
        try:
            results = RESULTS.pop(self.path).result()
        except CellExecutionError as error:
            raise PageError(f"{self.path}\n{error}") from None
        self.notebook.metadata.language_info = results.metadata.language_info
        cells, count = (cell for cell in self.notebook.cells if cell.cell_type == "code"), 0
        for step in results.cells:
            if INLINE in step.metadata.tags:
                self.values[count, step.source].append(step.outputs)
                continue
            cell = next(cells, None)
            if cell is None or cell.source != step.source:
                raise PageError(f"{self.path} changed during the build. Build again.")
            count += "remove-cell" not in cell.metadata.get("tags", [])  # myst-nb skips those
            cell.outputs, cell.execution_count = step.outputs, count

    def code_cell_outputs(self, cell_index: int) -> Any:
        self.cells_read += 1
        return super().code_cell_outputs(cell_index)

    def eval_variable(self, name: str) -> Any:
        if not (waiting := self.values[self.cells_read, name]):
            raise ValueError(f"{name} was not run: it must be in the text, or in a ::: box")
        return waiting.popleft()


class RememberedEval(EvalRoleAny):
    """`{eval}`, which also keeps each value, in order, for the page's downloadable notebook."""

    def run(self) -> Any:
        found, messages = super().run()
        env = self.document.settings.env
        values = env.metadata[env.docname].setdefault("inline_values", [])
        values.append("".join(node.astext() for node in found))
        return found, messages


def in_full(docname: str) -> bool:
    """A preview builds one page and the bibliography, and only the headings of the others."""
    return bool(re.search(os.environ.get("PACNOTES_PREVIEW", "") + "|bibliography", docname))


def start(app: Sphinx) -> None:
    app.add_role("eval", RememberedEval(), override=True)
    # myst-nb has no setting for a client of one's own.
    vars(myst_nb.sphinx_)["create_client"] = lambda notebook, source, config, logger, _: Replay(
        notebook, Path(source), config, logger
    )


def run_ahead(app: Sphinx, env: Any, docnames: list[str]) -> None:
    """Start the pages in the order in which Sphinx will ask for them."""
    pages = [Path(env.doc2path(name)) for name in docnames if in_full(name)]
    for page in filter(is_notebook, pages):
        timeout = env.mystnb_config.execution_timeout
        RESULTS[page] = POOL.submit(executed, page, app.builder.format, timeout)


def read_source(app: Sphinx, docname: str, source: list[str]) -> None:
    if not in_full(docname):
        source[0] = headings(source[0])


def stop(app: Sphinx, error: Exception | None) -> None:
    while RESULTS:
        RESULTS.popitem()[1].cancel()


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", start, priority=900)
    app.connect("env-before-read-docs", run_ahead)
    app.connect("source-read", read_source)
    app.connect("build-finished", stop)
