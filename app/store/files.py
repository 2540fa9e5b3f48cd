"""Where files lie. All that derives from a lecture is inside its folder, under names that no user chose."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from app.store.tables import Analysis, Clip, Recording, Upload


@dataclass(frozen=True)
class MediaFolder:
    root: Path

    @property
    def scratch(self) -> Path:
        """Unfinished files. It is on the same disk as their places, so finishing one is a rename."""
        return self.root / "scratch"

    @property
    def lectures(self) -> Path:
        return self.root / "lectures"

    @property
    def uploads(self) -> Path:
        return self.root / "uploads"

    def upload(self, upload: Upload) -> Path:
        return self.uploads / upload.id

    def recording(self, recording: Recording) -> Path:
        return self.lectures / recording.lecture_id / f"recording-{recording.id}"

    def originals(self, recording: Recording) -> list[Path]:
        holder = recording.holder
        return [self.recording(holder) / f"original-{file.position}" for file in holder.files]

    def playback(self, recording: Recording) -> Path:
        return self.recording(recording) / "playback.mp4"

    def fallback(self, recording: Recording) -> Path:
        return self.recording(recording) / "playback-h264.mp4"

    def clip(self, clip: Clip) -> Path:
        return self.recording(clip.recording) / f"clip-{clip.version}.mp4"

    def analysis(self, analysis: Analysis) -> Path:
        return self.lectures / analysis.lecture_id / f"analysis-{analysis.id}"

    def pictures(self, analysis: Analysis) -> Path:
        return self.analysis(analysis) / "pictures"

    def rendering(self, analysis: Analysis) -> Path:
        return self.analysis(analysis) / "auto-camera.mp4"

    def described_moves(self, analysis: Analysis) -> Path:
        return self.analysis(analysis) / "moves.npz"

    def measurements(self, analysis: Analysis, recording: Recording) -> Path:
        return self.analysis(analysis) / recording.id


def move_into(folder: Path, files: list[Path]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        file.replace(folder / file.name)


def write_through(folder: Path) -> None:
    """Has a folder's files reach the disk, so that no committed row names a file that a power cut has emptied."""
    for path in folder.rglob("*"):
        if path.is_file():
            with path.open("rb") as file:
                os.fsync(file.fileno())


def remove(path: Path) -> None:
    """Remove a file or folder that may be gone already. Any other failure is raised, because deletion is a promise."""
    if not path.is_dir():
        return path.unlink(missing_ok=True)
    try:
        shutil.rmtree(path)
    except FileNotFoundError:  # another process is removing it too
        remove(path)
