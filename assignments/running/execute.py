"""Run a rebuilt submission: first all that the student may see, then the hidden tests.

Hidden tests reach the kernel only after the last output has been recorded, and give back one
bit each. So no print, traceback or look at the kernel's history can carry one into feedback. The
hint that a failure earns comes from the set, never from the kernel.
"""

import random
import time
from dataclasses import dataclass
from threading import Event

from nbformat import NotebookNode

from assignments import Ungradable
from assignments.problem_set import HiddenTest, cell_name
from assignments.running import kernel
from assignments.running.kernel import Kernel, Limits, Outcome, Stopped
from assignments.running.sandbox import Sandbox

HIDDEN_FAILURE = "HiddenTestFailed"
HIDDEN_MESSAGE = "The checks that you can see passed, but a hidden test did not."

# A cell's hidden tests see the names as they stood after its visible checks, as they would had they
# run in place. They share a copy, without shadowed built-ins, so neither side disturbs the other.
# IPython's own exit() would end the kernel during some later, innocent cell. Lines that only set
# up the student's editor, by choosing where figures appear or loading an extension, cost nothing.
PREPARE = """
def _prepare(shell):
    import builtins, contextlib, sys, types
    names, saved, copies = shell.user_ns, {}, {}
    def test(key, code):
        if key not in copies:
            names.update(saved[key])
            copies[key] = {k: v for k, v in names.items() if k not in vars(builtins)}
        exec(code, copies[key])
    def save(key):
        saved[key] = dict(names)
    builtins._grader = types.SimpleNamespace(save=save, test=test)
    shell.ask_exit = sys.exit
    def load_ext(module):
        with contextlib.suppress(ImportError):
            shell.extension_manager.load_extension(module)
    shell.register_magic_function(load_ext)
    for magic in ("matplotlib", "gui", "conda", "mamba"):
        shell.register_magic_function(lambda line: None, magic_name=magic)
_prepare(get_ipython())
del _prepare
"""
KEEP_BACKEND = "__import__('matplotlib').use = lambda *args, **kwargs: None"

# Tests that must fail, each sent like a hidden test to a cell whose hidden tests hold its key.
CONTROLS = {
    "assert": "assert 1 + 1 == 3",
    "np.isclose": "assert np.isclose(0.25, 0.75)",
    "np.allclose": "assert np.allclose([0.25], [0.75])",
    "np.array_equal": "assert np.array_equal([0], [1])",
    "math.isclose": "assert math.isclose(0.25, 0.75)",
}


@dataclass(frozen=True)
class Result:
    """The test cells that passed, and for the instructor's eyes, why hidden tests failed."""

    passed: set[str]
    hidden_failures: dict[str, str]
    notes: list[str]
    tampered: bool  # whether a control passed


@dataclass(frozen=True)
class Runner:
    """Runs notebooks against one set's hidden tests. Threads may share it."""

    hidden: dict[str, list[HiddenTest]]
    sandbox: Sandbox | None
    limits: Limits
    cancelled: Event

    def run(self, notebook: NotebookNode) -> Result:
        """Fill in the notebook's outputs, and say which tests passed.

        Code that hangs, crashes or exhausts memory is noted, and the notebook starts again in a
        new kernel without it. That costs only the tests that needed that code.
        """
        deadline = time.monotonic() + self.limits.total_seconds
        stopped: dict[tuple[str, bool], str] = {}
        while time.monotonic() < deadline:
            with kernel.start(self.sandbox, self.limits) as running:
                try:
                    return self._attempt(running, notebook, stopped, deadline)
                except Stopped:
                    continue
        limit = f"{self.limits.total_seconds:g} seconds"
        raise Ungradable("timed out", f"the whole notebook took over {limit}; raise TIMEOUT")

    def _attempt(
        self,
        running: Kernel,
        notebook: NotebookNode,
        stopped: dict[tuple[str, bool], str],
        deadline: float,
    ) -> Result:
        def step(cell: NotebookNode, code: str, hidden: bool = False) -> Outcome:
            if self.cancelled.is_set():
                raise Ungradable("not graded", "grading was interrupted")
            if time.monotonic() > deadline:
                raise Stopped("the submission ran out of time")
            if reason := stopped.get((cell.id, hidden)):
                return Outcome(outputs=[kernel.error("Stopped", reason)])
            try:
                return running.run(code)
            except Stopped as stop:
                stopped[cell.id, hidden] = str(stop)
                raise

        cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
        try:
            running.run(PREPARE)
            if any("matplotlib" in cell.source and ".use(" in cell.source for cell in cells):
                running.run(KEEP_BACKEND)
        except Stopped as stop:
            raise RuntimeError(f"Python did not start: {stop}") from stop
        checked = []
        for cell in cells:
            outcome = step(cell, cell.source)
            cell.outputs = outcome.outputs
            if cell.id in self.hidden and outcome.passed:
                step(cell, f"_grader.save({cell.id!r})")
                checked.append(cell)

        failures, tampered = {}, False
        for cell in checked:
            for test, is_control in _with_controls(self.hidden[cell.id]):
                if cell.id in failures and not is_control:
                    continue
                outcome = step(cell, f"_grader.test({cell.id!r}, {test.code!r})", hidden=True)
                tampered |= is_control and outcome.passed
                if not is_control and not outcome.passed:
                    failures[cell.id] = "\n".join(_errors(outcome.outputs))
                    cell.outputs.append(kernel.error(HIDDEN_FAILURE, HIDDEN_MESSAGE))
                    cell.metadata["pacnotes"]["hint"] = test.hint

        called = {cell.id: _called(cell) for cell in cells}
        notes = [f"{called[name]} was stopped: {reason}" for (name, _), reason in stopped.items()]
        errors = {line for cell in cells for line in _errors(cell.outputs)}
        notes += sorted(e for e in errors if e.startswith(("ModuleNotFoundError", "UsageError")))
        if tampered:
            notes.append("a test that must fail passed, so a person must mark each part")
        return Result({cell.id for cell in checked} - set(failures), failures, notes, tampered)


def _with_controls(tests: list[HiddenTest]) -> list[tuple[HiddenTest, bool]]:
    """A cell's tests in their order, with controls among them at places that no one can foresee."""
    code = "assert" + "".join(test.code for test in tests)
    mixed = [(test, False) for test in tests]
    for control in (control for key, control in CONTROLS.items() if key in code):
        mixed.insert(random.randint(0, len(mixed)), (HiddenTest(control, ""), True))
    return mixed


def _called(cell: NotebookNode) -> str:
    """How a person can find the cell. One that the student added has no name."""
    start = cell.source.strip().partition("\n")[0][:40]
    return cell_name(cell) or f"the cell that starts {start!r}"


def _errors(outputs: list[NotebookNode]) -> list[str]:
    return [f"{out.ename}: {out.evalue}" for out in outputs if out.output_type == "error"]
