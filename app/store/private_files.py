"""Writing and copying files that only their owner can read, and that a power cut does not undo."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

PRIVATE_FILE = 0o600
PRIVATE_FOLDER = 0o700


class Version(NamedTuple):
    """One state of one file's content. Hard links share it."""

    device: int
    inode: int
    size: int
    modified_ns: int


def make_folder(folder: Path) -> None:
    """Missing parents are private too, which `Path.mkdir` does not see to."""
    if not folder.parent.exists():
        make_folder(folder.parent)
    folder.mkdir(PRIVATE_FOLDER, exist_ok=True)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_bytes(path: Path, content: bytes) -> None:
    with _replacing(path) as file:
        file.write(content)


class Mirror:
    """A copy of a folder whose files may come and go meanwhile. Hard links stay links where the target allows."""

    def __init__(self, source: Path, target: Path) -> None:
        self.source, self.target = source, target
        self.copied: dict[Path, Version] = {}  # by path within the folder

    def update(self) -> None:
        """Copies what is new or changed, and removes its own copies of what has gone."""
        make_folder(self.target)
        present = _list_files(self.source)
        for name, version in list(self.copied.items()):
            if present.get(name) != version:
                self.drop(name)
        twins = {version: name for name, version in self.copied.items()}
        for name, version in present.items():
            if name not in self.copied and self._copy(name, twins.get(version)):
                self.copied[name], twins[version] = version, name

    def drop(self, name: Path) -> None:
        """Removes one copy, and the folders that this leaves empty."""
        del self.copied[name]
        (self.target / name).unlink()
        for parent in name.parents[:-1]:
            if not any((self.target / parent).iterdir()):
                (self.target / parent).rmdir()

    def _copy(self, name: Path, twin: Path | None) -> bool:
        """False if the file has just been deleted."""
        copy = self.target / name
        try:
            original = (self.source / name).open("rb")
        except FileNotFoundError:
            return False
        with original:
            make_folder(copy.parent)
            if twin is not None:
                with suppress(OSError):  # not every file system has hard links
                    copy.hardlink_to(self.target / twin)
                    return True
            with _replacing(copy) as file:
                shutil.copyfileobj(original, file)
        return True


def _list_files(folder: Path) -> dict[Path, Version]:
    def raise_unless_deleted(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):
            raise error

    files = {}
    for parent, _, names in os.walk(folder, onerror=raise_unless_deleted, followlinks=True):
        for path in (Path(parent, name) for name in names):
            with suppress(FileNotFoundError):
                state = path.stat()
                files[path.relative_to(folder)] = Version(state.st_dev, state.st_ino, state.st_size, state.st_mtime_ns)
    return files


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole and on the disk."""
    unfinished = path.with_name(f"{path.name}.unfinished")
    unfinished.touch(PRIVATE_FILE)
    try:
        with unfinished.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
