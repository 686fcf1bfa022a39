"""Cuts what every build pays, however little has changed. It is loaded before other extensions."""

import atexit
import gc
from pathlib import Path
from typing import Any

from docutils import nodes
from jinja2 import FileSystemBytecodeCache
from sphinx.application import Sphinx


def keep_compiled_templates(app: Any) -> None:
    if app.builder.format == "html":
        (folder := Path(app.doctreedir, "templates")).mkdir(parents=True, exist_ok=True)
        app.builder.templates.environment.bytecode_cache = FileSystemBytecodeCache(str(folder))


def adopt(app: Sphinx, doctree: nodes.document) -> None:
    """autodoc's nodes belong to a scratch document, which drags the whole book into a pickle."""
    for node in doctree.findall(include_self=False):
        node.document = doctree


def trim_exercises(app: Sphinx, env: Any) -> None:
    """sphinx-exercise needs only the titles, but keeps each exercise and, through it, its page."""
    for entry in getattr(env, "sphinx_exercise_registry", {}).values():
        whole, entry["node"] = entry["node"], entry["node"].copy()
        entry["node"] += whole[0].deepcopy()
        for node in entry["node"].findall():
            node.document = None


def setup(app: Sphinx) -> dict[str, Any]:
    # A build makes millions of objects and little garbage, so look for it seldom, and not at exit.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    app.connect("builder-inited", keep_compiled_templates)
    app.connect("doctree-read", adopt, priority=900)
    app.connect("env-updated", trim_exercises)
    return {"parallel_read_safe": True}
