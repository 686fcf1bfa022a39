"""`make bench`: print the tables of docs/performance.md. Use a machine that is otherwise idle."""

import argparse
import re
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

from benchmarks import book, calls, evaluation, experiments, own, races, results

LARGE = """
import time, numpy as np, pacnotes as pn
H = pn.Thresholds(np.arange(1, {n} + 1) / ({n} + 1))
learners, start = {{"ERM": pn.ERM(H), "Split-PAC": pn.SplitPAC(H)}}, time.perf_counter()
pn.simulate(pn.NoisyThreshold(0.5, 0.25), learners, {m}, {trials}, rng=0, progress=False)
print(time.perf_counter() - start, open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def seconds(work: Callable[[], Any], clock: Callable[[], float]) -> float:
    """The best of up to 200 runs, or of as many as fill half a second."""
    times: list[float] = []
    while sum(times) < 0.5 and len(times) < 200:
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def run(race: races.Race) -> tuple[float, float, float]:
    """Check that the answers agree. Return our time, the faster baseline's, and our peak MB."""
    tracemalloc.start()
    ours = race.ours()
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    if not all(race.agree(ours, rival()) for rival in race.rivals):
        sys.exit(f"The answers differ: {race.name}")
    clock = time.perf_counter if race.threads else time.process_time
    theirs = min(seconds(rival, clock) for rival in race.rivals) / race.share
    return seconds(race.ours, clock), theirs, peak


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def speed(only: str = "") -> None:
    header(
        "Work; baseline", "pacnotes", "Baseline", "Ratio", "At ten times the size", "Peak MB then"
    )
    for module in (races, experiments, own, calls, results, evaluation):
        for race, larger in zip(module.races(1), module.races(10), strict=True):
            if re.search(only, race.name):
                (ours, theirs, _), (large, their_large, peak) = run(race), run(larger)
                times = (f"{float(f'{1000 * t:.2g}'):,g} ms" for t in (ours, theirs))
                ratios = (
                    f"{r:.{2 if r < 1 else 1}f}×" for r in (theirs / ours, their_large / large)
                )
                row(race.name + " †" * race.one_pass, *times, *ratios, f"{peak:.0f}")
    for learner, trials in [(own.best_cut, 5000), (own.small_tree, 200)] * (not only):
        part, rest = own.share(learner, 100, trials)
        print(f"\n{learner.__name__}: {part:.0%} of the time, and {1e6 * rest:.0f} µs a trial more")


def size() -> None:
    header("Thresholds", "m", "Trials", "Time", "Peak memory of the process")
    flat = [(9, m, 10**5) for m in (10**4, 10**6, 10**9)]
    for n, m, trials in [
        *flat,
        (9, 1000, 10**6),
        (9, 1000, 10**7),
        (10**4, 1000, 10**4),
        (10**5, 1000, 10**4),
    ]:
        code = LARGE.format(n=n, m=m, trials=trials)
        seconds, kB = map(float, subprocess.check_output([sys.executable, "-c", code]).split())
        row(f"{n:,}", f"{m:,}", f"{trials:,}", f"{seconds:.2f} s", f"{kB * 1024 / 1e6:.0f} MB")


def waits() -> None:
    header("What", "Time")
    for cells in book.waits():
        row(*cells)


PARTS: dict[str, Callable[[], None]] = {"speed": speed, "size": size, "book": waits}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    parser.add_argument("only", nargs="?", help=f"one of {', '.join(PARTS)}, or a pattern for rows")
    only = parser.parse_args().only
    for name in [only] if only else PARTS:
        PARTS.get(name, partial(speed, name))()
