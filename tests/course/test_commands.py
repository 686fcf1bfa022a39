"""The command line, and the make targets in front of it."""

import os
import subprocess

import pytest

from assignments import CHECKOUT
from assignments.__main__ import main


def make(*arguments):
    """The words that make would pass to `python -m assignments`."""
    command = ["make", "-sf", CHECKOUT / "assignments/course.mk", "PY=printf '%s\\n'", *arguments]
    environment = {"PATH": os.environ["PATH"], "SANDBOX": "off", "REVERT": "yes"}
    return subprocess.check_output(command, env=environment, encoding="utf-8").splitlines()[2:]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["grade", "ps0", "--from", "a", "--to", "b"], "no set 'ps0'"),
        (["report", "--to", "nowhere"], "holds no grades"),
        (["mark", "--to", "nowhere"], "holds no grades"),
        (["check", str(CHECKOUT / "CHANGELOG.md")], "not a problem set"),
    ],
)
def test_the_command_line_reports_mistakes_plainly(arguments, message):
    with pytest.raises(SystemExit, match=message):
        main(arguments)


@pytest.mark.parametrize(
    ("arguments", "missing"),
    [(["mark"], "TO"), (["paper", "SET=ps1"], "TO"), (["grade", "SET=ps1", "TO=a"], "FROM")],
)
def test_a_missing_folder_is_asked_for_by_its_own_name(arguments, missing, capsys):
    with pytest.raises(SystemExit):
        main(make(*arguments))
    assert f"(with make: {missing}=folder)" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "flags"),
    [([], []), (["SANDBOX=off", "TIMEOUT=90"], ["--timeout=90", "--no-sandbox"])],
)
def test_make_passes_folder_names_as_they_are(options, flags):
    name = 'Zoë\'s "set" 1; `echo x` $HOME $(error expanded)'
    words = make("grade", "SET=ps1", f"FROM={name}", f"TO=-{name}", *options)
    assert words == ["grade", "ps1", f"--from={name}", f"--to=-{name}", *flags]
    assert make("release") == ["release"]
    for target in ("release", "paper"):
        assert make(target, f"SET={name}", f"TO={name}") == [target, name, f"--to={name}"]
    words = make("report", "TO=a", f"ROSTER={name}", f"COLUMN={name}", "SCALE=yes")
    assert words == ["report", "--to=a", f"--roster={name}", f"--column={name}", "--scale"]
