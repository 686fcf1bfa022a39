"""The form in which JupyterLab saves a page. Pages kept in it do not change when saved.

Run this file on pages to put them in that form.
"""

import sys
from pathlib import Path


def as_saved(page: Path) -> str:
    """The page as JupyterLab would write it, with the code that the site folds folded there too."""
    import jupytext  # it is slow to load, and a build needs only `is_notebook`
    from jupytext.config import load_jupytext_config

    config = load_jupytext_config(str(page))
    notebook = jupytext.read(page, config=config)
    for cell in notebook.cells:
        if {"hide-input", "hide-cell"} & set(cell.metadata.get("tags", [])):
            cell.metadata["jupyter"] = {"source_hidden": True}
        cell.metadata = dict(sorted(cell.metadata.items()))
    return jupytext.writes(notebook, "md:myst", config=config)


def is_notebook(page: Path) -> bool:
    """Whether a Markdown page has code to run."""
    return "\n```{code-cell}" in page.read_text(encoding="utf-8")


if __name__ == "__main__":
    for name in filter(is_notebook, map(Path, sys.argv[1:])):
        if (text := as_saved(name)) != name.read_text(encoding="utf-8"):
            name.write_text(text, encoding="utf-8", newline="\n")
