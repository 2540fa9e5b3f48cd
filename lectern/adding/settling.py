"""Tells when a file is whole. Nothing in an MPEG-TS file says so, and a recorder may write in bursts."""

import os
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import psutil

QUIET_SECONDS = 10  # for formats that show by themselves when they are cut short
OPEN_ENDED_QUIET_SECONDS = 30  # as long as Linux holds back what is written to a network share
SELF_CHECKING = (".mp4", ".m4v", ".m4a", ".mov", ".3gp", ".vtt", ".srt")

Signature = tuple[int, int, int]  # changes whenever a file is written to or replaced


def signature(path: Path) -> Signature:
    status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


@dataclass
class _Seen:
    signature: Signature
    quiet_since: float  # on the monotonic clock


class Settling:
    def __init__(self) -> None:
        self._seen: dict[Path, _Seen] = {}

    def is_quiet(self, path: Path, now: Signature) -> bool:
        """Never at the first look: a file server's clock may be wrong, and make a growing file seem old."""
        seen = self._seen.get(path)
        if seen is None or seen.signature != now:
            age = max(time.time() - max(now[1:]) / 1e9, 0) if seen is None else 0
            self._seen[path] = _Seen(now, time.monotonic() - age)
            return False
        wanted = QUIET_SECONDS if path.suffix.lower() in SELF_CHECKING else OPEN_ENDED_QUIET_SECONDS
        return time.monotonic() - seen.quiet_since >= wanted

    def keep_only(self, paths: Iterable[Path]) -> None:
        self._seen = {path: self._seen[path] for path in paths if path in self._seen}


def open_for_writing(paths: Iterable[Path]) -> set[Path]:
    """Those that a program on this machine holds open, as a paused recorder does. Others' programs may not show."""
    wanted = {os.path.realpath(path): path for path in paths}
    if not wanted:
        return set()
    files = (file for process in psutil.process_iter(["open_files"]) for file in process.info["open_files"] or ())
    return {wanted[file.path] for file in files if file.path in wanted and getattr(file, "mode", "r") != "r"}
