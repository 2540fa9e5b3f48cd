"""What the first phase finds out about a recording."""

from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from app.timeline import previews
from app.timeline.messages import AS_STORED
from app.timeline.model import Box, View
from worker.media.homography import is_in_picture
from worker.media.shots import Shot, time_shown
from worker.media.source import Media

Quad = list[list[float]]  # four corners as fractions of the picture, clockwise from the top left


@dataclass(frozen=True)
class RoomLayout:
    """What one steady framing shows, or the seats in the plane of a vantage, which may lie beyond its picture."""

    seats: list[Box] = field(default_factory=list)
    is_from_behind: bool = False
    screens: list[Quad] = field(default_factory=list)
    boards: list[Quad] = field(default_factory=list)
    teacher_colour: list[float] | None = None  # of their clothes, in Lab
    landmarks: list[str] = field(default_factory=list)  # of a vantage: each key's `Landmarks.to_text`

    @property
    def class_seats(self) -> list[Box]:
        """The seats whose postures can be read."""
        return [] if self.is_from_behind else self.seats


@dataclass(frozen=True)
class SoundSurvey:
    """What a recording's sound holds."""

    cuts: list[int]  # the times of the pauses between its pieces, from its start to its end
    main_voice: list[int]  # the times at which samples of it begin
    language: str | None
    recognises: bool  # False where captions give the words
    is_language_given: bool = False  # by the instructor


@dataclass(frozen=True)
class Survey:
    media: Media
    view: View | None = None
    aspect: float = 16 / 9
    shots: list[Shot] = field(default_factory=list)
    scenery: list[RoomLayout] = field(default_factory=list)  # of each steady framing, and then of each vantage
    hearing: SoundSurvey | None = None
    piece_ms: int = 2 * previews.SHEET_MS  # of the picture
    excluded: list[Box] = field(default_factory=list)  # blank in every picture
    versions: dict[str, int] = field(default_factory=dict)  # of each kind of measurements; empty up to version 0.2
    has_unseated_class: bool = False  # whether some pictures show a class whose seats cannot be followed

    @property
    def picture_pieces(self) -> list[tuple[int, int]]:
        """The start and end of each."""
        duration_ms = self.media.duration_ms
        return list(pairwise([*range(0, duration_ms, self.piece_ms), duration_ms])) if self.media.has_picture else []

    @property
    def sound_pieces(self) -> list[tuple[int, int]]:
        return list(pairwise(self.hearing.cuts)) if self.hearing else []

    def shot_at(self, time_ms: int) -> Shot | None:
        return next((shot for shot in self.shots if shot.start_ms <= time_ms < shot.end_ms), None)

    def scenery_of(self, framing: int | None) -> RoomLayout:
        return RoomLayout() if framing is None or framing < 0 else self.scenery[framing]

    def by_time_shown(self) -> list[RoomLayout]:
        return [self.scenery[framing] for framing, _ in time_shown(self.shots).most_common()]

    def cover_seats(self) -> list[Box]:
        """The seats of the framing that shows a class for longest, or else those in the first vantage's picture."""
        in_order = [*self.by_time_shown(), *self.scenery]
        seats = np.reshape(next((layout.class_seats for layout in in_order if layout.class_seats), []), (-1, 4))
        return [tuple(box) for box in np.clip(seats[is_in_picture(seats)], 0, 1).tolist()]

    def save(self, folder: Path, outlines: list[np.ndarray]) -> None:
        (folder / "survey.json").write_bytes(TypeAdapter(Survey).dump_json(self, context=AS_STORED))
        np.save(folder / "outlines.npy", np.array(outlines, np.uint8))

    @classmethod
    def load(cls, folder: Path) -> "Survey":
        return TypeAdapter(cls).validate_json((folder / "survey.json").read_bytes())


def load_outlines(folder: Path) -> np.ndarray:
    return np.load(folder / "outlines.npy", mmap_mode="r")
