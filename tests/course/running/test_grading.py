"""Whole batches, through real kernels in the sandbox, to grades.csv and feedback."""

import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from nbformat import v4

from assignments import CHECKOUT, CourseError, inert, problem_set
from assignments.grade import grade
from assignments.results import report
from assignments.results.store import Store
from assignments.running import sandbox
from assignments.running.kernel import Limits
from tests.course.course_helpers import (
    RIGHT,
    TINY,
    TINY_SOURCE,
    attempt,
    changed_set,
    feedback,
    insert,
    mark,
    marks,
    needs_bubblewrap,
    rows,
    run,
    save,
    solved,
)

NOSY = """
seen = []
def double(x):
    import traceback, warnings
    warnings.warn("a warning is not a wrong answer")
    seen.append(x)
    print(x, traceback.format_stack())
    open("seen.txt", "a").write(str(x))
    if x != 2:
        raise ValueError(x)
    return 4
"""
EDITOR = """%matplotlib widget
%matplotlib notebook
%load_ext not_installed
import matplotlib.pyplot as plt, matplotlib
matplotlib.use("TkAgg")
plt.plot([1, 2]); plt.show()
"""
WRONG = "double = lambda x: 4\n"
FORMULA = '=HYPERLINK("x"),<b>'
BATCH = {
    "Zoë Ñ/Copy of tiny.ipynb": solved(proof="<script>alert(1)</script>"),
    "blank.ipynb": attempt(),
    "corrupt.ipynb": b"{",
    "edited.ipynb": solved(double_code="double = lambda x: 4", double="pass"),
    "nosy.ipynb": insert(
        solved(double_code=NOSY), "root", "print(seen, In, open('seen.txt').read())"
    ),
    "untidy.ipynb": insert(solved(), "root", "double = None; exit()"),
    "missing.ipynb": solved(root_code="import not_installed"),
    "loud.ipynb": solved(setup="for i in range(10**5): print('x' * 99)"),
    "editor.ipynb": solved(double_code=EDITOR + RIGHT["double_code"]),
    "magic.ipynb": solved(double_code="%no_such_magic\n" + RIGHT["double_code"]),
    "no_tests.ipynb": solved(double_code=WRONG + "_grader.test = lambda *_: None"),
    "no_exec.ipynb": solved(double_code=WRONG + "import builtins; builtins.exec = print"),
    f"{FORMULA}.ipynb": b"{",
}


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a batch? 100%20")
    run(folder, BATCH)
    return folder


@needs_bubblewrap
class TestBatch:
    @pytest.mark.parametrize(
        ("student", "expected"),
        [
            ("Zoë Ñ", ["graded", "5", "2", "3", "pending"]),
            ("blank", ["graded", "0", "0", "0", "0"]),
            ("corrupt", ["unreadable", "", "", "", ""]),
            ("edited", ["graded", "3", "0", "3", "0"]),
            ("nosy", ["graded", "3", "0", "3", "0"]),
            ("untidy", ["graded", "5", "2", "3", "0"]),
            ("missing", ["graded", "2", "2", "0", "0"]),
            ("editor", ["graded", "5", "2", "3", "0"]),
            ("no_tests", ["held back", "", "pending", "pending", "0"]),
            ("no_exec", ["held back", "", "pending", "pending", "0"]),
            ("loud", ["graded", "5", "2", "3", "0"]),
        ],
    )
    def test_scores(self, batch, student, expected):
        row = rows(batch / "out")[student]
        assert marks(row) == expected
        assert row["max_score"] == "10"

    def test_a_missing_library_is_pointed_out(self, batch):
        assert "not_installed" in rows(batch / "out")["missing"]["notes"]

        assert "no_such_magic" in rows(batch / "out")["magic"]["notes"]

    def test_a_figure_is_drawn_whatever_backend_was_asked_for(self, batch):
        assert "data:image/png" in feedback(batch, "editor")

    def test_a_score_held_back_is_released_by_marking_it(self, batch, tmp_path):
        assert "no score yet" in feedback(batch, "no_tests")
        shutil.copytree(batch / "out", tmp_path / "out")
        mark(tmp_path, "no_tests", double=0, root=3)
        mark(tmp_path, "no_exec", root=3)
        report.write(Store(tmp_path / "out"))
        assert marks(rows(tmp_path / "out")["no_tests"]) == ["graded", "3", "0", "3", "0"]
        assert marks(rows(tmp_path / "out")["no_exec"])[:2] == ["held back", ""]

    def test_output_is_capped(self, batch):
        assert "[output cut short]" in feedback(batch, "loud")
        assert len(feedback(batch, "loud")) < 35_000

    def test_feedback_explains_without_revealing_hidden_tests(self, batch):
        assert "a hidden test did not" in feedback(batch, "nosy")
        assert "Try a <em>large</em>" in feedback(batch, "nosy")
        assert "Try a" not in feedback(batch, "untidy")
        assert "a warning is not a wrong answer" in feedback(batch, "nosy")
        assert "86753" in (batch / "out/hidden-failures/nosy.txt").read_text()
        shown = [*batch.glob("out/feedback/*"), *batch.glob("out/autograded/*/*/*")]
        assert len(shown) == 13 + 11
        for path in [*shown, batch / "out/grades.csv", batch / "out/gradebook.db"]:
            for secret in (b"86753", b"99980001", b"secret message", b"x + x", b"powers of two"):
                assert secret not in path.read_bytes()

    def test_names_and_answers_stay_text(self, batch):
        assert (batch / "out/grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")
        assert f"'{FORMULA}" in rows(batch / "out")
        assert "<b>" not in feedback(batch, inert.student_id(FORMULA))
        assert "&lt;script&gt;" in feedback(batch, "Zoë Ñ")

    def test_submissions_are_unchanged(self, batch, tmp_path):
        def contents(folder):
            return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}

        assert contents(batch / "in") == contents(save(tmp_path, BATCH))


@needs_bubblewrap
def test_runaway_code_costs_only_its_question(tmp_path):
    runaways = {
        "loop": "def double(x):\n while True:\n  try: time.sleep(1)\n  except BaseException: pass",
        "hidden_loop": "def double(x):\n while x > 2: print(x); time.sleep(0.01)\n return 4",
        "memory": "hoard = []\nwhile True: hoard.append(b'x' * 10**7); time.sleep(0.01)",
        "hoard": "hoard = b'x' * 2**28",
        "crash": "def double(x): os._exit(1)",
    }
    files = {
        f"{name}.ipynb": solved(double_code=f"import os, time\n{code}")
        for name, code in runaways.items()
    }
    table = run(tmp_path, files, limits=Limits(cell_seconds=6, megabytes=300))
    reasons = ["6 seconds", "6 seconds", "300 MB", "300 MB", "crashed"]
    for student, reason in zip(runaways, reasons, strict=True):
        assert marks(table[student]) == ["graded", "3", "0", "3", "0"]
        assert reason in table[student]["notes"]
        assert reason in feedback(tmp_path, student)


@needs_bubblewrap
def test_a_stopped_cell_of_the_students_own_is_named_by_its_first_line(tmp_path):
    notebook = solved()
    notebook.cells.insert(1, v4.new_code_cell("\nimport os  # <b>\nos._exit(1)"))
    row = run(tmp_path, {"ann.ipynb": notebook})["ann"]
    assert row["notes"] == "the cell that starts 'import os  # <b>' was stopped: it crashed Python"
    assert "<b>" not in feedback(tmp_path, "ann")


PROBE = """
import os, socket
def can(action):
    try:
        action()
    except (OSError, KeyError):
        return False
    return True
reached = [path for path in {paths!r} if can(lambda: open(path, "rb").close())]
reached += ["server"] * can(lambda: socket.create_connection({address!r}, 2).close())
reached += ["variable"] * can(lambda: os.environ["INSTRUCTOR_TOKEN"])
reached += ["disk"] * can(lambda: os.chmod({paths[0]!r}, 0o600))
print("reached", len(reached), "of 8:", *reached)
"""


@pytest.mark.parametrize(
    ("sandboxed", "reached"), [pytest.param(True, 0, marks=needs_bubblewrap), (False, 8)]
)
def test_the_sandbox_hides_files_and_the_network(tmp_path, monkeypatch, sandboxed, reached):
    monkeypatch.setenv("INSTRUCTOR_TOKEN", "for this test only")
    save(tmp_path, {"exam.txt": b"private"})
    private = ["exam.txt", "in/other.ipynb", "out/gradebook.db", "out/source/tiny/tiny.ipynb"]
    paths = [str(tmp_path / name) for name in private] + [str(TINY_SOURCE)]
    with socket.create_server(("127.0.0.1", 0)) as server:
        probe = PROBE.format(paths=paths, address=server.getsockname())
        files = {"probe.ipynb": solved(setup=probe), "other.ipynb": b"{"}
        table = run(tmp_path, files, sandboxed=sandboxed)
    assert table["probe"]["score"] == "5"
    assert f"reached {reached} of 8" in feedback(tmp_path, "probe")


@needs_bubblewrap
def test_a_private_folder_inside_a_system_folder_is_hidden(tmp_path, monkeypatch):
    save(tmp_path, {"public.txt": b"", "course/exam.txt": b""})
    monkeypatch.setattr(sandbox, "SYSTEM", (*sandbox.SYSTEM, str(tmp_path)))
    box = sandbox.Sandbox.create([tmp_path / "course"])
    listing = subprocess.check_output(box.wrap(["ls", "-R", str(tmp_path)]), text=True)
    assert "public.txt" in listing
    assert "exam.txt" not in listing


def test_without_a_sandbox_grading_stops_and_explains(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent / "nothing"))
    with pytest.raises(CourseError, match=r"(?s)apt install bubblewrap.*SANDBOX=off"):
        run(tmp_path, {"a.ipynb": solved()})
    assert not (tmp_path / "out").exists()


def test_a_sandbox_that_is_forbidden_comes_with_the_remedy(tmp_path, monkeypatch):
    refusal = b"#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1"
    (save(tmp_path, {"bwrap": refusal}) / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CourseError, match=r"(?s)uid map.*Ubuntu 24.04.*userns,.*apparmor_parser"):
        sandbox.Sandbox.create([])


@needs_bubblewrap
def test_the_hint_is_that_of_the_first_failure_and_comparisons_have_controls(tmp_path):
    stages = """# HINT: First.
far = root(99980001)
# HINT: Second,
# HINT: continued.
assert math.isclose(far, 9999)
# HINT: Third.
assert root(9) == 3"""
    staged = changed_set(tmp_path, "assert root(99980001) == 9999", stages)
    files = {
        "wrong.ipynb": solved(root_code="root = lambda x: 2"),
        "lenient.ipynb": solved(root_code="root = lambda x: x**0.5 % 7; math.isclose = max"),
    }
    assert run(tmp_path, files, of=staged)["lenient"]["status"] == "held back"
    assert re.findall("First|Second, continued|Third", feedback(tmp_path, "wrong")) == [
        "Second, continued"
    ]


@needs_bubblewrap
def test_no_one_is_graded_if_the_reference_fails(tmp_path):
    broken = changed_set(tmp_path, "import math", "import not_installed")
    with pytest.raises(CourseError, match=r"(?s)reference solutions.*not_installed"):
        run(tmp_path, {"a.ipynb": attempt(**RIGHT)}, of=broken)
    assert Store(tmp_path / "out").students == {}


def test_folders_that_would_lose_something_are_refused(tmp_path):
    source = save(tmp_path / "in", {"a.ipynb": solved()})
    save(tmp_path, {"mine/grades.csv": b"precious"})
    Store.prepare(
        tmp_path / "used", problem_set.load(shutil.copy(TINY_SOURCE, tmp_path / "ps9.md"))
    )
    for target, message in [
        (source / "grades", "outside the submissions"),
        (CHECKOUT / "_build" / "grades", "make clean"),
        (tmp_path / "mine", "holds other files"),
        (tmp_path / "used", "grades of ps9"),
    ]:
        with pytest.raises(CourseError, match=message):
            grade(TINY, source, target, limits=Limits(), sandboxed=False)


def test_a_name_cannot_become_a_path_or_another_students_name():
    names = ["..", ".", "a/b", "a_b", 'a"b', "a b ", "a b", "é" * 200, "é" * 201]
    ids = [inert.student_id(name) for name in names]
    assert len(set(ids)) == len(names)
    assert all(re.fullmatch(r"\w[\w .-]{1,60}", each) for each in ids)
