"""After each kind of edit to a small book, a rebuild gives the same files as a cold build."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
HEADER = (ROOT / "book/index.md").read_text(encoding="utf-8").split("# ")[0]
ONE, TWO, NOTES = "book/01-one.md", "book/02-two.md", "book/notes.md"
LEMMA = ":::{prf:lemma}\n:label: lem-loose\nIt holds.\n:::\n\nUse {prf:ref}`lem-loose`.\n"
FILES = {
    "_toc.yml": """format: jb-book
root: book/index
parts:
  - caption: Chapters
    numbered: 2
    chapters: [{file: book/01-one}, {file: book/02-two}]
  - caption: Reference
    chapters: [{file: book/notes}, {file: book/glossary}, {file: book/bibliography}]
""",
    "book/index.md": "# Front\n\nWelcome.\n",
    ONE: HEADER
    + """# One

Why learn? [Valiant (1984)](bibliography.md) asked it.

```{code-cell} ipython3
from IPython.display import Image
from PIL import Image as Picture
import io, runpy
N = runpy.run_path("../pacnotes/probe.py")["N"]
Picture.new("L", (N, N)).save(png := io.BytesIO(), "png")
Image(png.getvalue())
```

## Coins

A **coin** has {eval}`f"{N} sides"`.

:::{prf:theorem} Fairness
:label: thm-fair
It is fair.
:::

$$
p = q
$$ (eq-fair)

:::{exercise} Tossing
:label: ex-toss
Toss it.
:::

:::{solution} ex-toss
:class: dropdown
Heads.
:::
""",
    TWO: f"# Two\n\nWhat next? See [](01-one.md#coins).\n\n## Dice\n\nRoll them.\n\n{LEMMA}",
    NOTES: """# Notes

Recall {prf:ref}`thm-fair`, {eq}`eq-fair` and {ref}`ex-toss`.

```api
pn.Estimate
```
""",
    "book/glossary.md": "# Glossary\n\n**Risk**: the chance of a mistake.\n",
    "book/bibliography.md": "# Bibliography\n\n**Valiant, L. (1984).** A theory.\n",
    "book/_static/spare.css": "p {}",
    "pacnotes/probe.py": "N = 2",
    "assignments/ps1/ps1.ipynb": "A first problem",
    "assignments/__init__.py": "",
    "assignments/__main__.py": "import shutil, sys\n"
    "shutil.copytree('assignments/ps1', sys.argv[-1] + '/ps1')",
}
#: Libraries copy these in last, so only a rebuild has a checksum to put in the link to one.
COPIED_LAST = re.compile(rb"((?:mystnb\.\w+|proof|exercise)\.css|tex-chtml\.js)\?v=\w+")


class Book:
    def __init__(self, root):
        self.root = root
        for folder in ("pacnotes", "book/_ext", "book/_static", "book/_lab"):
            shutil.copytree(ROOT / folder, root / folder)
        for file in ("_config.yml", "pyproject.toml", "README.md"):
            shutil.copy(ROOT / file, root)
        for name, text in FILES.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text, "utf-8")
        self.build()

    def edit(self, name, old, new):
        """The file keeps its date, as if it had been saved while the last build was reading it."""
        file = self.root / name
        text, dates = file.read_text("utf-8"), file.stat()
        assert old in text
        file.write_text(text.replace(old, new), "utf-8")
        os.utime(file, ns=(dates.st_atime_ns, dates.st_mtime_ns))

    def build(self, *options, fails_with=None):
        """The names of the pages that it read, and of those that it wrote."""
        command = [Path(sys.executable).with_name("jupyter-book"), "build", ".", "-W", *options]
        env = os.environ | {"PYTHONPATH": str(self.root), "PACNOTES_SITE_URL": "https://a.example"}
        result = subprocess.run(
            [*command, "--keep-going"], cwd=self.root, env=env, capture_output=True, text=True
        )
        assert bool(result.returncode) == bool(fails_with), result.stderr
        assert (fails_with or "") in result.stderr
        steps = ("reading sources", "writing output")
        return [set(re.findall(rf"{step}.*book/([\w-]+)", result.stdout)) for step in steps]

    def site(self, under="."):
        html = self.root / under / "_build/html"
        files = (file for file in html.rglob("*") if file.is_file())
        return {file.relative_to(html).as_posix(): file.read_bytes() for file in files}

    def check(self, words, *places):
        """Rebuild, find `words` in each of `places`, and compare every file with a cold build."""
        work = self.build()
        shutil.rmtree(self.root / "_build/cold", ignore_errors=True)
        self.build("--path-output", "_build/cold")
        warm, cold = self.site(), self.site("_build/cold")
        assert warm.keys() == cold.keys()
        differ = (name for name in warm if warm[name] != cold[name])
        assert not [name for name in differ if COPIED_LAST.sub(rb"\1", warm[name]) != cold[name]]
        assert not [name for name in places if words.encode() not in warm[name]]
        return work


@pytest.fixture
def book(tmp_path):
    return Book(tmp_path)


def test_an_edit_to_a_page_reaches_all_that_shows_it_and_costs_no_more(book):
    for file in ("environment.pickle", "book/notes.doctree"):  # every build loads these
        assert b"It is fair" not in (book.root / "_build/.doctrees" / file).read_bytes()
    book.edit(ONE, "Why learn?", "Why bother?")
    made = ["book/01-one.html", "slides/01-one.html", "_search/book/01-one.js"]
    work = book.check("Why bother?", *made, "downloads/01-one.ipynb")
    assert work == [{"01-one"}, {"01-one", "index"}]  # Sphinx always writes the front page

    book.edit(ONE, "## Coins", "## Cards\n\nDeal them.\n\n## COINS")
    read, written = book.check("COINS", "book/02-two.html", "slides/02-two.html")
    assert read == {"01-one"} and "glossary" not in written

    book.edit(ONE, "## Cards", "## Cards\n\n:::{prf:theorem}\nIt is flat.\n:::")
    work = book.check("Theorem 1.2", "book/notes.html", "_search/book/notes.js")
    assert work == [{"01-one"}, {"01-one", "notes", "index"}]
    book.edit(TWO, "# Two", "# Second")
    book.check("Second", "book/glossary.html", "search.html")


def test_terms_citations_and_labels(book):
    book.edit("book/glossary.md", "**Risk**", "**Loss**")
    book.edit("book/bibliography.md", "A theory.", "A theory of the learnable.")
    assert book.check("term-loss", "_search/book/glossary.js")[0] == {"glossary", "bibliography"}
    book.edit(ONE, "Valiant (1984)", "Valiant et al. (1984)")
    book.edit("book/bibliography.md", "Valiant, L.", "Valiant, L. and Kearns, M.")
    book.build()
    book.edit("book/bibliography.md", "Kearns, M.", "Pitt, L.")
    book.check("#valiant-pitt-1984", "book/01-one.html", "downloads/01-one.ipynb")
    book.edit(TWO, LEMMA, "")
    book.edit(ONE, "## Coins\n", f"## Coins\n\n{LEMMA}")
    book.check("Lemma 1.1", "book/01-one.html")


def test_the_contents_a_deleted_page_static_files_templates_and_problem_sets(book):
    book.edit("_toc.yml", "01-one}, {file: book/02-two", "02-two}, {file: book/01-one")
    book.check("Theorem 2.1", "book/notes.html", "slides/01-one.html")
    book.edit("_toc.yml", "{file: book/02-two}, ", "")
    (book.root / TWO).unlink()
    book.check("Theorem 1.1", "book/notes.html")

    book.edit("book/_static/book.css", "color", "COLOR")
    (book.root / "book/_static/spare.css").unlink()
    assert book.check("COLOR", "_static/book.css")[0] == set()
    book.edit("book/_ext/templates/deck.html", "</body>", "<!-- new --></body>")
    book.edit("assignments/ps1/ps1.ipynb", "A first problem", "<!-- new -->")
    book.check("<!-- new -->", "slides/01-one.html", "assignments/ps1.ipynb")


def test_the_extension_the_settings_and_the_package(book):
    book.edit("book/_ext/booksite/slides.py", "Lecture from", "Teach from")
    book.check("Teach from", "book/02-two.html")
    book.edit("_config.yml", "({number})", "[{number}]")
    book.check("[1.1]", "book/notes.html")
    book.edit("pacnotes/probe.py", "2", "6")
    book.check("6 sides", "book/01-one.html", "downloads/01-one.ipynb")


def test_a_fault_fails_every_build_until_it_is_mended_and_then_costs_little(book):
    book.edit(ONE, "## Coins", "## Tokens")
    book.edit(ONE, "thm-fair", "thm-even")
    book.edit(ONE, "# One", "# First")
    for cause in ("'coins'", "'thm-fair'"):  # other pages still point at both
        book.build(fails_with=cause)
    book.edit(ONE, "import io,", "import no_such_thing, io,")
    book.build(fails_with="no_such_thing")
    (book.root / ONE).write_text(FILES[ONE], "utf-8")
    assert book.check("One", "book/glossary.html")[0] == {"01-one"}
