"""Measures the screens: how much each moves, and each slide's picture and text."""

from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from worker.media.pictures import jpeg
from worker.models.interfaces import TextRecogniser
from worker.models.loading import Models
from worker.pipeline.measurements import Measurements, array_of
from worker.pipeline.stage import Frame
from worker.pipeline.survey import Survey
from worker.room.quads import bounds
from worker.stages.slides.changes import is_blank
from worker.stages.slides.monitoring import ScreenMonitor

MAX_SLIDES_READ = 24  # in a piece; more than that is a video, or leafing through
JPEG_QUALITY = 85
MIN_TITLE_LETTERS = 3  # a shorter line is a bullet or a number
MAX_TITLE_LEFT = 0.6  # of the width: a line that begins beyond is a logo or a date
SLIDE = np.dtype(
    [
        ("start_ms", np.int32),
        ("last_ms", np.int32),
        ("framing", np.int16),
        ("screen", np.int8),
        ("is_blank", np.bool_),
        ("jpeg_bytes", np.int32),
        ("first_bytes", np.int32),  # this and the next are of PNG files: the ink as it first and last was
        ("last_bytes", np.int32),
    ]
)
MOTION = np.dtype([("time_ms", np.int32), ("framing", np.int16), ("screen", np.int8), ("share", np.float16)])

ScreenKey = tuple[int, int]  # a framing, and a screen's index in it


@dataclass(frozen=True)
class SlideMeasurements(Measurements):
    KEY, VERSION = "slides", 1

    slides: np.ndarray = array_of(SLIDE)
    files: np.ndarray = array_of(np.uint8)  # each slide's JPEG and its two PNG files, end to end
    texts: np.ndarray = array_of(str)  # (slides,) empty where none was read
    motion: np.ndarray = array_of(MOTION)


class SlideExtractor:
    """Takes the frames of one piece in order, and monitors each screen of each framing."""

    def __init__(self, survey: Survey, models: Models) -> None:
        self._survey, self._models = survey, models
        self._monitors: dict[ScreenKey, ScreenMonitor] = {}
        self._motion: list[tuple] = []

    def add(self, frame: Frame) -> None:
        for screen, quad in enumerate(self._survey.scenery_of(frame.framing).screens):
            key = (frame.framing or 0, screen)
            if key not in self._monitors:
                self._monitors[key] = ScreenMonitor(np.array(quad), self._survey.excluded)
            moved_share = self._monitors[key].add(frame)
            self._motion.append((frame.time_ms, *key, moved_share))

    def finish(self) -> SlideMeasurements:
        slides = [(key, slide) for key, monitor in self._monitors.items() for slide in monitor.slides]
        lengths_ms = np.array([slide.last_ms - slide.start_ms for _, slide in slides])
        longest = set(np.argsort(-lengths_ms, kind="stable")[:MAX_SLIDES_READ])
        rows, files, to_read = [], [], {}
        for index, (key, slide) in enumerate(slides):
            blank = is_blank(slide.last_ink)
            encoded = [jpeg(slide.picture, JPEG_QUALITY), _png(slide.first_ink), _png(slide.last_ink)]
            rows.append((slide.start_ms, slide.last_ms, *key, blank, *map(len, encoded)))
            files += encoded
            if index in longest and not blank:
                to_read[index] = slide.picture
        read = self._models.map(partial(_read_text, reader=self._models.text), to_read.values())
        texts = dict(zip(to_read, read, strict=True))
        return SlideMeasurements(
            slides=np.array(rows, SLIDE),
            files=np.frombuffer(b"".join(files), np.uint8),
            texts=np.array([texts.get(index, "") for index in range(len(slides))], str),
            motion=np.array(self._motion, MOTION),
        )


def _png(ink_map: np.ndarray) -> bytes:
    return cv2.imencode(".png", ink_map)[1].tobytes()


def _read_text(picture: np.ndarray, reader: TextRecogniser) -> str:
    """The slide's lines: the title, taken to be the largest line near the top, and then the rest."""

    def prominence(line: tuple[str, np.ndarray]) -> float:
        text, corners = line
        left, top, _, bottom = bounds(corners) / np.tile(picture.shape[1::-1], 2)
        if len(text) < MIN_TITLE_LETTERS or left > MAX_TITLE_LEFT:
            return 0
        return (bottom - top) * (1 - top) ** 2

    lines = reader.read(picture)
    title = max(lines, key=prominence, default=None)
    title_first = sorted(lines, key=lambda line: line is not title)
    return "\n".join(text for text, _ in title_first)
