"""The conventions that keep a page working on the site, in JupyterLab and as a download."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import jupytext
import pytest

from book._ext.booksite.myst import Box, walk
from book._ext.booksite.sources import as_saved, is_notebook
from tests.bridge.pages import checks_of, tags, with_values

BOOK = Path(__file__).parents[1] / "book"
NOTEBOOKS = [page for page in sorted(BOOK.glob("*.md")) if is_notebook(page)]
CHAPTERS = sorted(BOOK.glob("[0-9]*.md"))


def boxes(text):
    return list(filter(None, map(Box.of, walk(text))))


def code_of(page):
    return [cell.source for cell in jupytext.read(page).cells if cell.cell_type == "code"]


@pytest.mark.parametrize("page", NOTEBOOKS, ids=lambda page: page.stem)
def test_saving_changes_nothing(page):
    assert as_saved(page) == page.read_text(encoding="utf-8"), "run `make format`"


@pytest.mark.parametrize("page", NOTEBOOKS, ids=lambda page: page.stem)
def test_code_passes_ruff(page):
    command = [sys.executable, "-m", "ruff", "check", "--stdin-filename", "page.ipynb"]
    command += ["--line-length", "80", "--ignore", "B018,B905,E731,E741,I001,RUF007,SIM300"]
    notebook = jupytext.writes(jupytext.read(page), "ipynb")
    result = subprocess.run(command, input=notebook, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("page", NOTEBOOKS, ids=lambda page: page.stem)
def test_all_randomness_comes_from_the_one_seed(page):
    code = "\n".join(code_of(page))
    assert len(re.findall(r"^SEED = \d+", code, flags=re.M)) == ("rng" in code)
    assert not re.findall(r"(?:default_rng\(|rng=|random_state=)(?:\d|\))", code)


@pytest.mark.parametrize("page", CHAPTERS, ids=lambda page: page.stem)
def test_a_chapter_has_checks_and_solved_exercises(page):
    found = boxes(page.read_text(encoding="utf-8"))
    exercises = [box.options["label"] for box in found if box.kind == "exercise"]
    assert len(exercises) >= 6
    assert [box.title for box in found if box.kind == "solution"] == exercises
    assert sum(box.title.startswith("Hint") for box in found) == len(exercises)
    assert sum(box.title.startswith("Quick check") for box in found) >= 2


def cells_tagged(page, tag):
    return [cell for cell in jupytext.read(page).cells if tag in tags(cell)]


@pytest.mark.parametrize("page", NOTEBOOKS, ids=lambda page: page.stem)
def test_a_visible_assert_has_a_message(page):
    for cell in jupytext.read(page).cells:
        if cell.cell_type == "code" and "hide-cell" not in tags(cell):
            for node in ast.walk(ast.parse(cell.source)):
                if isinstance(node, ast.Assert):
                    where = ast.unparse(node)
                    assert "hide-input" not in tags(cell), f"move to tests/chapters: {where}"
                    assert node.msg, f"say what this claims: {where}"


@pytest.mark.parametrize("page", CHAPTERS, ids=lambda page: page.stem)
def test_a_chapter_has_parameters_and_is_tested_under_others(page):
    cells = cells_tagged(page, "parameters")
    assert [tags(cell) for cell in cells] == [["parameters"]], "one visible parameters cell"
    variants = checks_of(page)[1]
    assert 2 <= len(variants) <= 3, f"list two or three VARIANTS in tests/chapters/{page.stem}.py"
    for variant in variants:
        assert variant and with_values(cells[0].source, variant)


def exercises_of(page):
    """Each exercise's label, first line, and code cells up to its solution in words."""
    found, current = [], None
    for cell in jupytext.read(page).cells:
        if cell.cell_type == "code":
            if current is not None:
                current.append(cell)
            continue
        for box in boxes(cell.source):
            if box.kind == "exercise":
                current = []
                found.append((box.options["label"], box.body.strip().splitlines()[0], current))
            elif box.kind == "solution":
                current = None
    return found


@pytest.mark.parametrize("page", NOTEBOOKS, ids=lambda page: page.stem)
def test_exercises_are_marked_and_answer_back(page):
    kind = "(?:concept|calculation|proof|code)"
    for label, line, cells in exercises_of(page):
        marked = re.fullmatch(rf"\*{kind}(?:(?:,| and) {kind})* · (easy|medium|hard)\*", line, re.I)
        assert marked, f"{label} must open with a line such as *Proof and code · hard*"
        work = [cell for cell in cells if "work" in tags(cell)]
        checked = bool(re.search("calculation|code", line, re.I))
        assert len(work) == checked, f"{label}: calculation and code, alone, have a work cell"
        for cell in work:
            assert "raises-exception" in tags(cell), f"{label}: a typing error would stop Run All"
            assert cell is cells[-1], f"{label}: the work cell comes just before the solution"


@pytest.mark.parametrize("page", NOTEBOOKS, ids=lambda page: page.stem)
def test_a_solution_gives_nothing_away_and_overwrites_nothing(page):
    placed = [cell.source for _, _, cells in exercises_of(page) for cell in cells]
    names = []
    for cell in cells_tagged(page, "hide-cell"):
        assert cell.source in placed, "a solution's code goes between its question and its words"
        assert re.match(r"# The solution's code(, and the check on your answer)?\.\n", cell.source)
        body = ast.parse(cell.source).body
        assert len(body) == 1 and ast.unparse(body[0]).startswith("@exercise\ndef ex_"), cell.source
        names.append(body[0].name)
    assert len(set(names)) == len(names), "two solutions share a name"
