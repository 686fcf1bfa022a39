"""The Sphinx extension that turns the chapters into the site."""

from importlib import import_module
from typing import Any

PARTS = [
    "answers",
    "api",
    "boxes",
    "building",
    "citations",
    "displays",
    "downloads",
    "pages",
    "printing",
    "search",
    "slides",
    "stamps",
    "updating",
]


def setup(app: Any) -> dict[str, Any]:
    for part in PARTS:
        import_module(f".{part}", __name__).setup(app)
    return {"parallel_read_safe": False}
