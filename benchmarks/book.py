"""How long readers and authors wait: for the import, a chapter, a slider and a build.

`python -m benchmarks.book REVISION HEAD` times only the builds, of each git revision in turn.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import jupytext
from playwright.sync_api import sync_playwright

from tests.site import browsers

ROOT = Path(__file__).parents[1]
CHAPTERS = sorted(ROOT.glob("book/[0-9]*.md"))
#: Each is added to the end of its page three times, with another N, and the median time counts.
EDITS = {
    "chapter 4's prose": ("04-inconsistent", "A new sentence, number N."),
    "chapter 10's prose": ("10-optimal-learners", "A new sentence, number N."),
    "the glossary": ("glossary", "A new sentence, number N."),
    "chapter 4's code": ("04-inconsistent", "```{code-cell} ipython3\nN\n```"),
}

#: Runs a chapter's cells, then moves every explorer's first slider as JupyterLab would.
LIVE = """
import sys, time
from IPython.core.interactiveshell import InteractiveShell
start, shell, steps = time.perf_counter(), InteractiveShell.instance(), []
results = [shell.run_cell(cell) for cell in {cells!r}]
assert all(result.success for result in results)
seconds = time.perf_counter() - start
for explorer in (r.result for r in results if type(r.result).__name__ == "Explorer"):
    slider = explorer._widget({{"text/html": ""}}).children[0]
    start = time.perf_counter()
    slider.index = int(not slider.index)
    steps.append(time.perf_counter() - start)
print("\\n", seconds, max(steps))
"""
STATIC_STEP = """slider => Array.from({length: 11}, (_, i) => {
  const start = performance.now();
  slider.value = i % (Number(slider.max) + 1);
  slider.dispatchEvent(new Event('input'));
  document.body.getBoundingClientRect();
  return performance.now() - start;
})"""


def seconds(*command: str | Path, cwd: Path = ROOT) -> float:
    start = time.perf_counter()
    env = os.environ | {"PYTHONPATH": str(cwd)}  # a copy of the project uses its own package
    subprocess.run(command, cwd=cwd, env=env, check=True, capture_output=True)
    return time.perf_counter() - start


def waits() -> Iterator[tuple[str, str]]:
    """Rows of (what, how long)."""
    for module in ("numpy", "pacnotes"):
        best = min(seconds(sys.executable, "-c", f"import {module}") for _ in range(5))
        yield f"Start Python and `import {module}`", f"{best:.2f} s"
    for chapter in CHAPTERS:
        cells = [c.source for c in jupytext.read(chapter).cells if c.cell_type == "code"]
        code = LIVE.format(cells=cells).encode()
        output = subprocess.check_output([sys.executable], input=code)
        run, step = map(float, output.split()[-2:])
        yield f"`{chapter.stem}` live; its slowest slider", f"{run:.1f} s; {1000 * step:.0f} ms"
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "copy")
        shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "_build"))
        yield from builds(copy)
        yield "Slowest slider on the site", f"{static_step(copy / '_build/html/book'):.0f} ms"


def builds(copy: Path) -> Iterator[tuple[str, str]]:
    """The times to build a fresh copy of the project, and to build it again after an edit."""
    build = (Path(sys.executable).with_name("jupyter-book"), "build", ".", "-W")
    cold, chapters = seconds(*build, cwd=copy), len(list(copy.glob("book/[0-9]*.md")))
    yield "Cold build; per chapter", f"{cold:.0f} s; {cold / chapters:.1f} s"
    yield "Rebuild with nothing changed", f"{seconds(*build, cwd=copy):.1f} s"
    for what, (name, edit) in EDITS.items():
        page, times = copy / f"book/{name}.md", []
        for number in range(3):
            page.write_text(
                f"{page.read_text('utf-8')}\n{edit.replace('N', str(number))}\n", "utf-8"
            )
            times.append(seconds(*build, cwd=copy))
        yield f"Rebuild after editing {what}", f"{statistics.median(times):.1f} s"


def static_step(pages: Path) -> float:
    """The worst explorer's median time, in milliseconds, to swap and lay out a frame."""
    medians = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browsers.find("chromium")).new_page()
        page.route("http*://**", lambda route: route.abort())
        for file in pages.glob("*.html"):
            page.goto(file.as_uri())
            page.evaluate("async () => { await window.pageSettled }")
            page.wait_for_function("!document.querySelector('.pn-explorer input:disabled')")
            for slider in page.locator(".pn-explorer label:first-child input").all():
                medians.append(statistics.median(slider.evaluate(STATIC_STEP)))
    return max(medians)


if __name__ == "__main__":
    for revision in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            archive = subprocess.check_output(["git", "archive", revision], cwd=ROOT)
            subprocess.run(["tar", "-x"], input=archive, cwd=scratch, check=True)
            for row in builds(Path(scratch)):
                print(revision, *row, sep=" | ")
