"""The slides' stage of the pipeline: one span a slide, and spans for playing video."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from app.timeline.labels import SLIDE, SLIDES, VIDEO
from app.timeline.model import Area, Result, Span
from app.timeline.segmentation import best_path, runs
from worker.pipeline.stage import Columns, Stage, picture_name
from worker.pipeline.survey import Survey
from worker.room.quads import bounds
from worker.stages.slides.extraction import EVERY_MS, SlideExtractor, is_new_slide

NAME = "Slides"
VIDEO_MOTION = 0.03  # of the screen
MIN_VIDEO = 4000 // EVERY_MS  # a transition or a scroll is shorter
SETTLING_MS = 6000  # at the start, until an inset is known for one
VIDEO_CHANGE_COST = 1.5
NO_SCREEN = "No screen with slides was found in the picture."


@dataclass(frozen=True)
class Shown:
    start_ms: int
    last_ms: int
    is_blank: bool
    text: str
    picture: bytes
    first_ink: bytes
    last_ink: bytes


def label_slides(survey: Survey, columns: Columns, result: Result) -> Result:
    timeline = result.timeline
    boards = [area.box for area in timeline.boards]
    screens = {
        (framing, index): box
        for framing, scenery in enumerate(survey.scenery)
        for index, quad in enumerate(scenery.screens)
        if (box := tuple(bounds(np.array(quad)).tolist())) not in boards
    }
    shown = _by_screen(columns)
    followed = _best_of_each_framing({key: shown.get(key, []) for key in screens})
    slides = _joined(sorted((slide for key in followed for slide in shown[key]), key=lambda slide: slide.start_ms))
    motion = columns["motion"][[key in followed for key in columns["motion"][["framing", "screen"]].tolist()]]
    spans, pictures = _spans(slides, motion, survey.media.duration_ms)

    main = next(scenery for scenery in survey.by_time_shown() if scenery.screens)
    areas = [Area(box) for (framing, _), box in screens.items() if survey.scenery[framing] is main]
    timeline = replace(timeline, screens=areas)
    if not spans:
        return replace(result, timeline=timeline.without(NAME, NO_SCREEN))
    return replace(
        result,
        timeline=replace(timeline, tracks=timeline.tracks | {SLIDES.key: spans}),
        pictures=result.pictures | pictures,
    )


def _by_screen(columns: Columns) -> dict[tuple[int, int], list[Shown]]:
    rows = columns["slides"]
    ends = np.cumsum(rows[["jpeg_bytes", "first_bytes", "last_bytes"]].tolist(), dtype=np.int64)
    files = [part.tobytes() for part in np.split(columns["files"], ends)]
    shown: dict[tuple[int, int], list[Shown]] = {}
    for index, (start_ms, last_ms, framing, screen, is_blank, *_) in enumerate(rows.tolist()):
        slide = Shown(start_ms, last_ms, is_blank, str(columns["texts"][index]), *files[3 * index : 3 * index + 3])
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


def _why_not(survey: Survey) -> str | None:
    return None if any(scenery.screens for scenery in survey.scenery) else NO_SCREEN


SLIDE_SHOW = Stage("slides", NAME, ("screen", "teacher", "both"), _why_not, EVERY_MS, SlideExtractor, label_slides)
