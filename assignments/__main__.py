"""The command line: `python -m assignments release | check | paper | grade | mark | report`."""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Event

from assignments import CHECKOUT, CourseError, problem_set
from assignments.problem_set import ProblemSet
from assignments.running.execute import Runner
from assignments.running.kernel import Limits
from assignments.running.sandbox import Sandbox

# Each command imports its own stages, so that building the site loads little of the grader.


def _release(args: argparse.Namespace) -> None:
    names = [args.set] if args.set else problem_set.names()
    if args.published:
        names = [n for n in names if problem_set.is_published(problem_set.SETS / f"{n}.md")]
    for each in map(problem_set.find, names):
        each.check_target(args.to)
        path = args.to / each.name / f"{each.name}.ipynb"
        problem_set.write(each.release, path)
        print(path)


def _check(args: argparse.Namespace) -> None:
    from assignments.setting.check import check

    print(check(*_with_runner(args)))


def _paper(args: argparse.Namespace) -> None:
    from assignments.setting import paper

    of, runner = _with_runner(args)
    print(*paper.write(of, args.to, runner), sep="\n")


def _with_runner(args: argparse.Namespace) -> tuple[ProblemSet, Runner]:
    of = problem_set.find(args.set)
    sandbox = None if args.no_sandbox else Sandbox.create([CHECKOUT, Path.home(), of.path.parent])
    return of, Runner(of.hidden, sandbox, Limits(args.timeout, args.memory), Event())


def _grade(args: argparse.Namespace) -> None:
    from assignments.grade import grade

    summary = grade(
        problem_set.find(args.set),
        args.source,
        args.to,
        limits=Limits(args.timeout, args.memory),
        jobs=args.jobs,
        sandboxed=not args.no_sandbox,
        revert=args.revert,
    )
    print(summary)


def _mark(args: argparse.Namespace) -> None:
    from assignments.results import marking, report
    from assignments.results.store import Store

    marking.serve(Store(args.to).root, args.port or 0)
    print(report.write(Store(args.to)))


def _report(args: argparse.Namespace) -> None:
    from assignments.results import report, roster
    from assignments.results.store import Store

    store = Store(args.to)
    print(report.write(store))
    if args.roster:
        print(roster.fill(store, args.roster, args.column, args.scale))


def _path(text: str, with_make: str = "TO=folder") -> Path:
    if not text:
        raise argparse.ArgumentTypeError(f"give a path (with make: {with_make})")
    return Path(text).expanduser()


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m assignments", description="Run the course.")
    commands = parser.add_subparsers(required=True)
    sets = f"{', '.join(problem_set.names())}, or the path of a .md file"

    def command(run: Callable[[argparse.Namespace], None], text: str) -> Callable[..., object]:
        new = commands.add_parser(run.__name__.lstrip("_"), help=text)
        new.set_defaults(run=run)
        return new.add_argument

    def runs_code(add: Callable[..., object]) -> None:
        add("set", help=sets)
        add(
            "--timeout",
            type=_positive,
            default=Limits.cell_seconds,
            help="per cell (%(default)s s)",
        )
        add("--memory", type=_positive, default=Limits.megabytes, help="in all (%(default)s MB)")
        add("--no-sandbox", action="store_true", help="give the code your files and network")

    add = command(_release, "write the student version of a set, or of every set")
    add("set", nargs="?", help=sets)
    add("--to", type=_path, default="_build/release", help="(%(default)s)")
    add("--published", action="store_true", help="only the sets that the site offers")

    runs_code(command(_check, "check a set's solutions, blank and points"))

    add = command(_paper, "write a paper to print, and its key")
    runs_code(add)
    add("--to", type=_path, required=True, help="the folder for both")

    add = command(_grade, "grade a folder of submissions")
    runs_code(add)
    source = partial(_path, with_make="FROM=folder")
    add("--from", dest="source", type=source, required=True, help="the submissions")
    add("--to", type=_path, required=True, help="the grades folder of this set")
    add("--jobs", type=_positive, help="submissions at a time (one per core)")
    add("--revert", action="store_true", help="count these files even if they were superseded")

    add = command(_mark, "mark written answers in the browser")
    add("--to", type=_path, required=True, help="the grades folder")
    add("--port", type=_positive, help="(any that is free)")

    add = command(_report, "rewrite grades.csv and the feedback from the gradebook")
    add("--to", type=_path, required=True, help="the grades folder")
    roster = partial(_path, with_make="ROSTER=export.csv")
    add("--roster", type=roster, help="a platform's gradebook export, to copy and fill in")
    add("--column", default="", help="the heading of its column for this set")
    add("--scale", action="store_true", help="scale the scores to that column's points")
    return parser


def main(argv: list[str] | None = None) -> None:
    """Run one command, ending with a message, not a traceback, if it cannot be done."""
    args = _parser().parse_args(argv)
    try:
        args.run(args)
    except (CourseError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("Interrupted. No marks were lost; run the command again.")


if __name__ == "__main__":
    main()
