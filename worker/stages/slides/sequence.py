"""Puts the slides that rested on the screens in sequence: one span a slide, and spans for playing video."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from app.timeline.labels import SLIDE, VIDEO
from app.timeline.model import Span
from app.timeline.segmentation import best_path, runs
from worker.pipeline.stage import picture_name
from worker.stages.slides.changes import is_new_slide
from worker.stages.slides.extraction import ScreenKey, SlideMeasurements
from worker.stages.slides.monitoring import EVERY_MS

VIDEO_MOTION_SHARE = 0.03  # of the screen
MIN_VIDEO_STEPS = 4000 // EVERY_MS  # a transition or a scroll is shorter
VIDEO_CHANGE_COST = 1.5  # of beginning or ending a video, where each step scores a half for or against it
MIN_RUN_STEPS = 2  # of moving, or of rest
SETTLING_MS = 6000  # at the start, until an inset is known for one
RETURN_STEPS = 2  # after a screen comes back into view, until its slide has been seen at rest
FILES_A_SLIDE = 3
NOTHING, PLAYING = -1, -2  # in place of a slide's index


@dataclass(frozen=True)
class _Slide:
    start_ms: int
    last_ms: int
    is_blank: bool
    text: str
    picture: bytes  # JPEG
    first_ink: bytes  # ink maps, as PNG
    last_ink: bytes


def slide_spans(
    measured: SlideMeasurements, screens: Collection[ScreenKey], duration_ms: int
) -> tuple[list[Span], dict[str, bytes]]:
    """The slide track from these screens, and its JPEG pictures by name."""
    by_screen = _slides_by_screen(measured)
    followed = _best_of_each_framing({key: by_screen.get(key, []) for key in screens})
    slides = [slide for key in followed for slide in by_screen[key]]
    slides = _join_repeats(sorted(slides, key=lambda slide: slide.start_ms))
    is_followed = [key in followed for key in measured.motion[["framing", "screen"]].tolist()]
    showing = _showing_at_each_step(slides, measured.motion[is_followed], duration_ms)

    spans, pictures = [], {}
    for start, end in runs(showing):
        start_ms, end_ms = start * EVERY_MS, min(end * EVERY_MS, duration_ms)
        if showing[start] == PLAYING:
            spans.append(Span(start_ms, end_ms, VIDEO.key))
        elif showing[start] != NOTHING and not (slide := slides[showing[start]]).is_blank:
            name = picture_name("slide", slide.picture)
            pictures[name] = slide.picture
            spans.append(Span(start_ms, end_ms, SLIDE.key, text=slide.text, picture=name))
    return spans, pictures


def _slides_by_screen(measured: SlideMeasurements) -> dict[ScreenKey, list[_Slide]]:
    rows = measured.slides
    file_ends = np.cumsum(rows[["jpeg_bytes", "first_bytes", "last_bytes"]].tolist(), dtype=np.int64)
    files = [part.tobytes() for part in np.split(measured.files, file_ends)]
    by_screen: dict[ScreenKey, list[_Slide]] = {}
    for index, (start_ms, last_ms, framing, screen, is_blank, *_) in enumerate(rows.tolist()):
        picture, first_ink, last_ink = files[FILES_A_SLIDE * index : FILES_A_SLIDE * (index + 1)]
        slide = _Slide(start_ms, last_ms, is_blank, str(measured.texts[index]), picture, first_ink, last_ink)
        by_screen.setdefault((framing, screen), []).append(slide)
    return by_screen


def _best_of_each_framing(by_screen: dict[ScreenKey, list[_Slide]]) -> list[ScreenKey]:
    """The screen with the most text. One with none that never changes is a window."""

    def amount_of_text(key: ScreenKey) -> int:
        return sum(len(slide.text) + 1 for slide in by_screen[key])

    best: dict[int, ScreenKey] = {}
    for framing, screen in sorted(by_screen, key=amount_of_text):
        slides = by_screen[framing, screen]
        if any(slide.text for slide in slides) or len(_join_repeats(slides)) > 1:
            best[framing] = (framing, screen)
    return list(best.values())


def _join_repeats(slides: list[_Slide]) -> list[_Slide]:
    """A slide that stays up across pieces was recorded in each."""
    joined: list[_Slide] = []
    for slide in slides:
        if joined and not is_new_slide(_decode(joined[-1].last_ink), _decode(slide.first_ink)):
            earlier = joined.pop()
            fuller = slide if len(slide.text) >= len(earlier.text) else earlier
            slide = replace(fuller, start_ms=earlier.start_ms, last_ms=slide.last_ms, last_ink=slide.last_ink)
        joined.append(slide)
    return joined


def _showing_at_each_step(slides: list[_Slide], motion: np.ndarray, duration_ms: int) -> np.ndarray:
    """(steps,) a slide's index, NOTHING or PLAYING.

    A slide lasts until the next begins, unless the screen goes out of view and returns with another.
    """
    steps = math.ceil(duration_ms / EVERY_MS)
    starts_ms = [slide.start_ms for slide in slides]
    showing = np.searchsorted(starts_ms, np.arange(steps) * EVERY_MS, "right") - 1
    if slides and starts_ms[0] <= SETTLING_MS:
        showing[showing == NOTHING] = 0

    measured_steps = motion["time_ms"] // EVERY_MS
    is_in_view = np.isin(np.arange(steps), measured_steps)
    for start, end in runs(is_in_view):
        after_return = min(end + RETURN_STEPS, steps - 1)
        stayed_up = start > 0 and end < steps and showing[start - 1] == showing[after_return]
        if not is_in_view[start] and not stayed_up:
            showing[start:end] = NOTHING

    is_moving = np.zeros(steps, bool)
    is_moving[measured_steps] = motion["share"] > VIDEO_MOTION_SHARE
    for start, end in _videos(is_moving):
        showing[start:end] = PLAYING
    return showing


def _videos(is_moving: np.ndarray) -> Iterator[tuple[int, int]]:
    """The first and the end step of each long stretch that mostly moves."""
    scores = np.column_stack([np.zeros(len(is_moving)), is_moving - 0.5])  # for rest, and for video
    is_video = best_path(scores, VIDEO_CHANGE_COST, MIN_RUN_STEPS)
    return ((start, end) for start, end in runs(is_video) if is_video[start] and end - start >= MIN_VIDEO_STEPS)


def _decode(png: bytes) -> np.ndarray:
    return cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_GRAYSCALE)  # type: ignore[return-value]
