"""Experiment records on disk: JSON that loads back whole, and tidy CSV for other programs."""

import contextlib
import csv
import hashlib
import io
import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from itertools import count, islice, repeat
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from pacnotes._checks import Array, refuse
from pacnotes.display.spreadsheet import as_text
from pacnotes.experiments.records import retype
from pacnotes.learners.base import RESULTS

FORMAT = "pacnotes experiment"
FORMAT_VERSION = 1
MAX_RESULTS = 20_000_000  #: learners × sample sizes × trials in a JSON record that we write
MAX_BYTES = 4 * 10**9  #: above any record of format 1


def save(runs: Mapping[str, Any], path: str | os.PathLike[str]) -> None:
    """Write the fields of a `Runs` beside `path`, then move the finished file into place."""
    target = Path(path).expanduser().resolve()
    suffix = target.suffix.lower()
    if suffix not in (".json", ".csv"):
        raise refuse("path", "end in .json or .csv", target.name)
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot save {target.name}: there is no folder {target.parent}")
    if suffix == ".json" and (n := sum(v.size for v in runs["risk"].values())) > MAX_RESULTS:
        raise refuse("a JSON record", f"hold at most {MAX_RESULTS:,} results (CSV holds any)", n)
    write, encoding = (_write_json, "utf-8") if suffix == ".json" else (_write_csv, "utf-8-sig")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".saving-") as folder:
        draft = Path(folder, target.name)
        with draft.open("w", encoding=encoding, newline="") as file:
            write(runs, file)
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)


def load(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The fields of a `Runs`, from a JSON record."""
    source = Path(path).expanduser()
    if source.suffix.lower() == ".csv":
        raise refuse("path", "be a JSON record (CSV is only for export)", source.name)
    if source.stat().st_size > MAX_BYTES:
        raise ValueError(f"{source} is over the limit of {MAX_BYTES:,} bytes for a record")
    try:
        record = json.loads(source.read_bytes(), object_hook=_pack)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{source} is damaged: it is not valid JSON ({error})") from error
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise ValueError(f"{source} is not a {FORMAT} record")
    version = record.get("format_version")
    if isinstance(version, int | float) and version > FORMAT_VERSION:
        raise ValueError(
            f"{source} has format version {version}, newer than the version {FORMAT_VERSION} "
            "that this pacnotes reads; upgrade pacnotes"
        )
    try:
        if version != FORMAT_VERSION:
            raise ValueError(f"its format_version is {version!r}")
        runs = {key: retype(record[key]) for key in ("trials", "seed", "setup")}
        runs["m"] = np.array(record["m"], dtype=np.int64)
        names = [entry["name"] for entry in runs["setup"]["learners"]]
        for field in RESULTS:
            dtype, stored = np.int32 if field == "choice" else float, record[field]
            runs[field] = {
                name: np.asarray(stored[name], dtype) for name in names if name in stored
            }
        if record["sha256"] != _checksum(runs):
            raise ValueError("its contents do not match its checksum")
    except KeyError as error:
        raise ValueError(f"{source} is damaged: it has no {error}") from error
    except (AttributeError, OverflowError, TypeError, ValueError) as error:
        raise ValueError(f"{source} is damaged: {error}") from error
    return runs


def _pack(entries: dict[str, Any]) -> dict[str, Any]:
    """Turn results into arrays as soon as they are read, since lists take four times the room."""
    with contextlib.suppress(ValueError, TypeError):  # `load` says what is wrong
        if all(isinstance(v, list) and v and isinstance(v[0], list) for v in entries.values()):
            return {name: np.array(rows, float) for name, rows in entries.items()}
    return entries


def _checksum(runs: Mapping[str, Any]) -> str:
    """A digest of the values, which survives re-indenting the file."""
    head = [runs["m"].tolist(), runs["trials"], runs["seed"], runs["setup"]]
    digest = hashlib.sha256(json.dumps(head, sort_keys=True).encode())
    for field in RESULTS:
        for name, values in runs[field].items():
            digest.update(json.dumps([field, name, values.shape]).encode())
            digest.update(np.ascontiguousarray(values, "<f8").data)
    return digest.hexdigest()


def _texts(values: Array) -> Iterator[list[str]]:
    """Numbers as text, in lots. Results repeat, so each distinct one is written out only once."""
    for start in range(0, len(values), 100_000):
        distinct, places = np.unique(values[start : start + 100_000], return_inverse=True)
        yield np.array(list(map(repr, distinct.tolist())), object)[places].tolist()


def _write_json(runs: Mapping[str, Any], file: TextIO) -> None:
    head = {"format": FORMAT, "format_version": FORMAT_VERSION, "sha256": _checksum(runs)}
    head |= {key: value for key, value in runs.items() if key not in RESULTS}
    file.write(json.dumps(head, default=np.ndarray.tolist, allow_nan=False)[:-1])
    for field in RESULTS:
        file.write(f', "{field}": {{')
        for i, (name, rows) in enumerate(runs[field].items()):
            text = "], [".join(", ".join(map(", ".join, _texts(row))) for row in rows)
            file.writelines([", " * (i > 0), json.dumps(name), ": [[", text, "]]"])
        file.write("}")
    file.write("}")


def _write_csv(runs: Mapping[str, Any], file: TextIO) -> None:
    def line(*cells: object) -> str:
        csv.writer(text := io.StringIO()).writerow(cells)
        return text.getvalue()

    setup, blank = runs["setup"], repeat(repeat(""))
    shared = {"problem": as_text(setup["problem"]["label"]), "seed": runs["seed"]}
    shared |= {f"{package}_version": version for package, version in setup["versions"].items()}
    shared["format_version"] = FORMAT_VERSION
    file.write(line("learner", "m", "trial", *RESULTS, "class_size", "parameters", *shared))
    for entry in setup["learners"]:
        name = entry["name"]
        about = line(" ".join(entry["class_sizes"]), as_text(entry["label"]), *shared.values())
        for row, m in enumerate(runs["m"].tolist()):
            start, trials = line(as_text(name), m).rstrip(), map(str, count())
            results = [_texts(runs[f][name][row]) if name in runs[f] else blank for f in RESULTS]
            for lot in zip(*results, strict=False):
                rows = zip(repeat(start), islice(trials, len(lot[0])), *lot, repeat(about))
                file.writelines(map(",".join, rows))
