"""Lists the recordings under some paths, each with its captions, and the files that are none."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from app.intake.names import captions_of_parts, find_copies, in_order, is_captions, is_recording, pair_captions
from app.wording import one_line

HIDDEN = (".", "~", "@eaDir", "#recycle", "$RECYCLE.BIN")  # a copy under way, a file server's thumbnails, or a bin
IN_DATA = "it lies in Lectern’s own data folder."


@dataclass(frozen=True)
class Found:
    """One lecture's files."""

    parts: tuple[Path, ...]
    captions: Path | None

    @property
    def paths(self) -> tuple[Path, ...]:
        return (*self.parts, self.captions) if self.captions else self.parts


@dataclass
class Listing:
    found: list[Found] = field(default_factory=list)
    skipped: dict[Path, str] = field(default_factory=dict)  # with the cause


def readable(name: str | Path) -> str:
    """A name on a disk may hold bytes that are no text, and control characters."""
    return one_line(os.fsencode(name).decode(errors="replace"))


def list_lectures(paths: Sequence[Path], data: Path) -> Listing:
    """A lecture for each recording. A file that is named outright is tried whatever its suffix."""
    listing = Listing()
    named = {path for path in paths if not path.is_dir()}
    folders: dict[Path, set[str]] = defaultdict(set)
    for path in (*named, *(file for folder in paths if folder not in named for file in _walk(folder, data, listing))):
        if cause := _why_not(path, data, path in named):
            listing.skipped[path] = cause
        else:
            folders[path.parent].add(path.name)
    for folder in {path.parent for path in named}:
        folders[folder] |= _captions_beside(folder, folders[folder], data)
    for folder in sorted(folders, key=lambda folder: in_order(str(folder))):
        _list_folder(folder, sorted(folders[folder], key=in_order), listing)
    return listing


def list_parts(paths: Sequence[Path]) -> Listing:
    """One lecture of these files, in the order given."""
    parts = tuple(dict.fromkeys(path for path in paths if not is_captions(path.name)))
    captions = [path for path in paths if is_captions(path.name)]
    is_usable = captions_of_parts([part.name for part in parts], [path.name for path in captions])
    if is_usable:
        return Listing([Found(parts, captions[0])])
    cause = "a lecture in parts takes one caption file, timed from the start of the first."
    return Listing([Found(parts, None)], dict.fromkeys(captions, cause))


def _walk(top: Path, data: Path, listing: Listing) -> list[Path]:
    def note(error: OSError) -> None:
        listing.skipped[Path(error.filename)] = f"the folder cannot be read: {error.strerror}."

    files: list[Path] = []
    for place, folder_names, file_names in os.walk(top, onerror=note):
        folder = Path(place)
        for name in list(folder_names):
            if cause := _why_not_entered(folder / name, data):
                listing.skipped[folder / name] = cause
                folder_names.remove(name)
        files += (folder / name for name in file_names)
    return files


def _why_not_entered(folder: Path, data: Path) -> str | None:
    if folder.name.startswith(HIDDEN):
        return "it is a hidden folder."
    if os.path.islink(folder):  # noqa: PTH114, which raises where a folder may not be searched
        return "it is a link to a folder. Name it to add what it holds."
    return IN_DATA if _lies_in(folder, data) else None


def _why_not(path: Path, data: Path, is_named: bool) -> str | None:
    if not is_named and path.name.startswith(HIDDEN):
        return "it is a hidden or temporary file."
    if not (is_named or is_recording(path.name) or is_captions(path.name)):
        return "it is not a recording or captions, by its suffix."
    if not os.path.isfile(path):  # noqa: PTH113, likewise
        return "it is not an ordinary file that can be reached."
    return IN_DATA if _lies_in(path, data) else None


def _lies_in(path: Path, data: Path) -> bool:
    """Or a link in a watched folder would hand one person's lecture to another."""
    return Path(os.path.realpath(path)).is_relative_to(data / "media")


def _captions_beside(folder: Path, names: set[str], data: Path) -> set[str]:
    """Those of the named recordings, unless captions were named for them too."""
    beside = {other.name for other in folder.glob("*") if not _why_not(other, data, is_named=False)}
    lacking = names - pair_captions(list(names)).keys()
    return {captions for name, captions in pair_captions(list(beside | names)).items() if name in lacking}


def _list_folder(folder: Path, names: list[str], listing: Listing) -> None:
    paired, copies = pair_captions(names), find_copies(names)
    for name in names:
        if name in copies:
            listing.skipped[folder / name] = f"by its name, it is the same recording as {readable(copies[name])}."
        elif not is_captions(name):
            listing.found.append(Found((folder / name,), folder / paired[name] if name in paired else None))
    for name in sorted(set(filter(is_captions, names)) - set(paired.values())):
        listing.skipped[folder / name] = "by their name, these captions go with no recording, or others fit it as well."
