"""The first phase: what a recording shows, from a few of its frames."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from app.timeline.model import Box, View
from worker.inference.models import Models
from worker.media.frames import read_pictures
from worker.media.pictures import save_cover
from worker.media.probe import Media, Source
from worker.media.shots import SAMPLE_MS, Shot, find_shots
from worker.students.seats import Look, find_seats

# A look costs a third of a second, so their number grows slowly with a framing's length.
MIN_LOOKS, MAX_LOOKS = 3, 36
LOOKS_IN_A_MINUTE = 6
SCAN_SHARE = 0.3  # of the survey's time


@dataclass(frozen=True)
class Survey:
    media: Media
    view: View | None = None
    aspect: float = 16 / 9
    shots: list[Shot] = field(default_factory=list)
    seats: list[list[Box]] = field(default_factory=list)  # of each framing

    def shot_at(self, time_ms: int) -> Shot | None:
        return next((shot for shot in self.shots if shot.start_ms <= time_ms < shot.end_ms), None)

    @classmethod
    def load(cls, folder: Path) -> "Survey":
        return TypeAdapter(cls).validate_json((folder / "survey.json").read_bytes())


def load_outlines(folder: Path) -> np.ndarray:
    return np.load(folder / "outlines.npy", mmap_mode="r")


def survey_recording(
    source: Source, view: View | None, models: Models, folder: Path, on_progress: Callable[[float], None]
) -> Survey:
    """Leaves the survey, the outline of each framing and a cover picture in `folder`."""
    survey = (
        _survey_picture(source, view, models, folder, on_progress) if source.media.has_picture else Survey(source.media)
    )
    (folder / "survey.json").write_bytes(TypeAdapter(Survey).dump_json(survey))
    return survey


def _survey_picture(
    source: Source, view: View | None, models: Models, folder: Path, on_progress: Callable[[float], None]
) -> Survey:
    shots, outlines = find_shots(source, lambda done: on_progress(SCAN_SHARE * done))
    np.save(folder / "outlines.npy", np.array(outlines, np.uint8))
    cover = _cover(source, shots)
    save_cover(cover, folder)
    seats: list[list[Box]] = [[] for _ in outlines]
    if view in (None, "students", "both"):
        times = [_look_times([shot for shot in shots if shot.framing == framing]) for framing in range(len(outlines))]
        steps = iter(np.linspace(SCAN_SHARE, 1, sum(map(len, times))))
        for framing, moments in enumerate(times):
            looks = _look(source, moments, models, lambda: on_progress(next(steps)))
            seats[framing] = [tuple(box) for box in find_seats(looks).round(4).tolist()]
    return Survey(source.media, view or "students", cover.shape[1] / cover.shape[0], shots, seats)


def _cover(source: Source, shots: list[Shot]) -> np.ndarray:
    longest = max(shots, key=lambda shot: shot.end_ms - shot.start_ms, default=Shot(0, source.media.duration_ms, 0))
    times = range((longest.start_ms + longest.end_ms) // 2, -SAMPLE_MS, -SAMPLE_MS)
    return next(picture for time in times for _, picture in read_pictures(source, [max(time, 0)], SAMPLE_MS))


def _look_times(shots: list[Shot]) -> list[int]:
    """Moments spread evenly over the shots of one framing."""
    samples = [time for shot in shots for time in range(shot.start_ms, shot.end_ms, SAMPLE_MS)]
    minutes = len(samples) * SAMPLE_MS / 60_000
    count = min(len(samples), int(np.clip(LOOKS_IN_A_MINUTE * minutes**0.45, MIN_LOOKS, MAX_LOOKS)))
    return [samples[int((index + 0.5) * len(samples) / count)] for index in range(count)]


def _look(source: Source, times: list[int], models: Models, on_look: Callable[[], None]) -> list[Look]:
    def pictures(wanted: list[int]) -> Iterator[np.ndarray]:
        return (picture for _, picture in read_pictures(source, wanted, SAMPLE_MS))

    def look(picture: np.ndarray) -> Look:
        on_look()
        return Look.of(picture, models.people.find(picture, tiles))

    # The room may be nearly empty at any one moment, so the most crowded of a few decides how closely to look.
    trials = times[len(times) // 4 :: len(times) // 2] if len(times) > 8 else [times[len(times) // 2]]
    tiles = max(models.map(models.people.plan_tiles, pictures(trials)), key=len)
    return models.map(look, pictures(times))
