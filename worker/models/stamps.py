"""Remembers which model files have passed their checksum, since reading them all takes a second at each start."""

import hashlib
from contextlib import suppress
from pathlib import Path

STAMPS = ".checked"  # the folder of stamps, beside the models


def stamp_of(path: Path, expected: str) -> str:
    """Changes with the `expected` content, and whenever the file, or one in the folder, is written to or replaced."""
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    statuses = [(file.name, file.stat()) for file in files if file.exists()]
    marks = [(name, each.st_ino, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for name, each in statuses]
    return hashlib.sha256(repr((expected, marks)).encode()).hexdigest()


def is_stamped(path: Path, stamp: str) -> bool:
    with suppress(OSError):
        return _stamp_file(path).read_bytes() == stamp.encode()
    return False


def save_stamp(path: Path, stamp: str) -> None:
    """In a read-only folder there is none, and the model is checked at each start."""
    with suppress(OSError):
        _stamp_file(path).parent.mkdir(exist_ok=True)
        _stamp_file(path).write_text(stamp)


def _stamp_file(path: Path) -> Path:
    return path.parent / STAMPS / path.name
