"""Remembers what each product of a build was made from, if that build was sound."""

from pathlib import Path

from sphinx.application import ENV_PICKLE_FILENAME, Sphinx

from .executing import digest

PENDING: dict[Path, str] = {}


def outdated(app: Sphinx, product: str, *sources: object, anyway: bool = False) -> bool:
    """Whether the caller must make `product`. It stays so until a build ends without a warning."""
    stamp = _stamp(app, product)
    PENDING[stamp] = digest(also=map(repr, sources))
    if anyway or not stamp.is_file() or stamp.read_text("ascii") != PENDING[stamp]:
        withdraw(app, product)
        return True
    return False


def withdraw(app: Sphinx, product: str) -> None:
    """`product` is about to be made again."""
    _stamp(app, product).unlink(missing_ok=True)


def _stamp(app: Sphinx, product: str) -> Path:
    return Path(app.doctreedir, "made-from", product)


def start(app: Sphinx) -> None:
    saved = Path(app.doctreedir, ENV_PICKLE_FILENAME)
    before = saved.read_bytes() if saved.is_file() else None

    def finish(app: Sphinx, error: Exception | None) -> None:
        if error and before:  # Sphinx has deleted it, so one failed cell would cost every page
            saved.write_bytes(before)
        if not error and not app._warncount:
            for stamp, sources in PENDING.items():
                stamp.parent.mkdir(parents=True, exist_ok=True)
                stamp.write_text(sources, "ascii")
        PENDING.clear()

    app.connect("build-finished", finish, priority=999)


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", start)
