"""Puts the slides that rested on the screens in sequence: one span a slide, and spans for playing video."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from app.timeline.labels import SLIDE, VIDEO
from app.timeline.model import Span
from app.timeline.segmentation import best_path, runs
from worker.pipeline.stage import picture_name
from worker.stages.slides.extraction import EVERY_MS, SlideMeasurements, is_new_slide

VIDEO_MOTION = 0.03  # of the screen
MIN_VIDEO = 4000 // EVERY_MS  # a transition or a scroll is shorter
SETTLING_MS = 6000  # at the start, until an inset is known for one
VIDEO_CHANGE_COST = 1.5


@dataclass(frozen=True)
class Shown:
    start_ms: int
    last_ms: int
    is_blank: bool
    text: str
    picture: bytes
    first_ink: bytes
    last_ink: bytes


def slide_spans(
    measured: SlideMeasurements, screens: Collection[tuple[int, int]], duration_ms: int
) -> tuple[list[Span], dict[str, bytes]]:
    """The slide track and its pictures, from these screens, each given by its framing and its number there."""
    shown = _by_screen(measured)
    followed = _best_of_each_framing({key: shown.get(key, []) for key in screens})
    slides = _joined(sorted((slide for key in followed for slide in shown[key]), key=lambda slide: slide.start_ms))
    is_followed = [key in followed for key in measured.motion[["framing", "screen"]].tolist()]
    return _spans(slides, measured.motion[is_followed], duration_ms)


def _by_screen(measured: SlideMeasurements) -> dict[tuple[int, int], list[Shown]]:
    rows = measured.slides
    ends = np.cumsum(rows[["jpeg_bytes", "first_bytes", "last_bytes"]].tolist(), dtype=np.int64)
    files = [part.tobytes() for part in np.split(measured.files, ends)]
    shown: dict[tuple[int, int], list[Shown]] = {}
    for index, (start_ms, last_ms, framing, screen, is_blank, *_) in enumerate(rows.tolist()):
        slide = Shown(start_ms, last_ms, is_blank, str(measured.texts[index]), *files[3 * index : 3 * index + 3])
        shown.setdefault((framing, screen), []).append(slide)
    return shown


def _best_of_each_framing(shown: dict[tuple[int, int], list[Shown]]) -> list[tuple[int, int]]:
    """The screen with the most text. One with none that never changes is a window."""
    best: dict[int, tuple[int, int]] = {}
    for key in sorted(shown, key=lambda key: sum(len(slide.text) + 1 for slide in shown[key])):
        if any(slide.text for slide in shown[key]) or len(_joined(shown[key])) > 1:
            best[key[0]] = key
    return list(best.values())


def _joined(slides: list[Shown]) -> list[Shown]:
    """A slide that stays up across pieces was noted in each."""
    joined: list[Shown] = []
    for slide in slides:
        if joined and not is_new_slide(_decode(joined[-1].last_ink), _decode(slide.first_ink)):
            earlier = joined.pop()
            fuller = slide if len(slide.text) >= len(earlier.text) else earlier
            slide = replace(fuller, start_ms=earlier.start_ms, last_ms=slide.last_ms, last_ink=slide.last_ink)
        joined.append(slide)
    return joined


def _spans(slides: list[Shown], motion: np.ndarray, duration_ms: int) -> tuple[list[Span], dict[str, bytes]]:
    """A slide lasts until the next begins, unless the screen goes out of view and returns with another."""
    steps = -(-duration_ms // EVERY_MS)
    showing = np.searchsorted([slide.start_ms for slide in slides], np.arange(steps) * EVERY_MS, "right") - 1
    showing = np.maximum(showing, 0 if slides and slides[0].start_ms <= SETTLING_MS else -1)
    is_moving = np.zeros(steps, bool)
    is_moving[motion["time_ms"] // EVERY_MS] = motion["share"] > VIDEO_MOTION
    is_in_view = np.isin(np.arange(steps), motion["time_ms"] // EVERY_MS)
    for start, end in runs(is_in_view):
        stayed_up = start > 0 and end < steps and showing[start - 1] == showing[min(end + 2, steps - 1)]
        if not is_in_view[start] and not stayed_up:
            showing[start:end] = -1
    for start, end in _videos(is_moving):
        showing[start:end] = len(slides)
    spans, pictures = [], {}
    for start, end in runs(showing):
        span = Span(start * EVERY_MS, min(end * EVERY_MS, duration_ms), VIDEO.key)
        if showing[start] == len(slides):
            spans.append(span)
        elif showing[start] >= 0 and not (slide := slides[showing[start]]).is_blank:
            pictures[name := picture_name("slide", slide.picture)] = slide.picture
            spans.append(replace(span, label=SLIDE.key, text=slide.text, picture=name))
    return spans, pictures


def _videos(is_moving: np.ndarray) -> Iterator[tuple[int, int]]:
    is_video = best_path(np.outer(is_moving - 0.5, [0, 1]), VIDEO_CHANGE_COST, 2)
    return ((start, end) for start, end in runs(is_video) if is_video[start] and end - start >= MIN_VIDEO)


def _decode(png: bytes) -> np.ndarray:
    return cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_GRAYSCALE)  # type: ignore[return-value]
