"""Divides a recording into steady shots. Shots taken from one camera position share a framing."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from heapq import merge
from itertools import groupby, pairwise

import numpy as np

from worker.media.frames import ANY_KEYFRAME_MS, read_pictures, read_timed_pictures
from worker.media.framing import OUTLINE_SIZE, Framing, outline_of
from worker.media.source import Source

SAMPLE_MS = 2000  # between the pictures that are measured, and so how exactly a shot's ends are found
SCAN_MS = 8000  # a shorter cutaway is not a shot; measuring notices it and reads nothing there
FIXED_SCAN_MS, FIXED_AFTER = 24_000, 20  # between keyframes that tell a fixed camera, if there are so many
FIXED_SCAN_SHARE = 0.25  # of the progress: that scan reads one picture for every three of the full one
MIN_FRAMING_MS = 6000  # the camera is passing through any position that it holds for less
SHORT_CLIP_PARTS = 3  # in a very short recording, a position that is held for a third of it counts
RECENT_FRAMINGS = 6  # that a cutting director may return to
DECODED_WIDTH = 2 * OUTLINE_SIZE[0]  # pixels


@dataclass(frozen=True)
class Shot:
    start_ms: int
    end_ms: int
    framing: int


def find_shots(
    source: Source, on_progress: Callable[[float], None], step_ms: int = SAMPLE_MS
) -> tuple[list[Shot], list[np.ndarray]]:
    """The steady shots, to within `step_ms`, and each framing's outline. Time while the camera moves is in no shot."""
    duration_ms = source.media.duration_ms
    reader = _OutlineReader(source, on_progress)
    every_ms = FIXED_SCAN_MS if duration_ms > FIXED_AFTER * FIXED_SCAN_MS else SCAN_MS
    if fixed := _fixed_framing(reader.read_roughly(_scan_times(duration_ms, every_ms, step_ms))):
        on_progress(1)
        return [Shot(0, duration_ms, 0)], [fixed.outline]

    matcher = _FramingMatcher()
    times = _scan_times(duration_ms, SCAN_MS, step_ms)
    framing_at = {time: matcher.match(outline) for time, outline in reader.read(times)}
    for before, after in pairwise(sorted(framing_at)):
        if framing_at[before] != framing_at[after]:
            matcher.recent = [framing_at[before], framing_at[after]]
            between = list(range(before + step_ms, after, step_ms))
            framing_at |= {time: matcher.match(outline) for time, outline in reader.read(between)}
    return _steady_shots(_runs(framing_at, duration_ms), matcher.framings, duration_ms)


def time_shown(shots: list[Shot]) -> Counter[int]:
    """For how many milliseconds each framing is."""
    shown_ms: Counter[int] = Counter()
    for shot in shots:
        shown_ms[shot.framing] += shot.end_ms - shot.start_ms
    return shown_ms


def middle_of_longest(shots: list[Shot], duration_ms: int) -> int:
    """The cover's moment: in the longest shot of the framing that is shown most, or else of the whole recording."""
    main = [shot for framing, _ in time_shown(shots).most_common(1) for shot in shots if shot.framing == framing]
    longest = max(main, key=lambda shot: shot.end_ms - shot.start_ms, default=Shot(0, duration_ms, 0))
    return (longest.start_ms + longest.end_ms) // 2 // SAMPLE_MS * SAMPLE_MS


class _OutlineReader:
    """Reads outlines for one scan after another, with progress that never falls and no frame decoded for both."""

    def __init__(self, source: Source, on_progress: Callable[[float], None]) -> None:
        self._source, self._on_progress = source, on_progress
        self._progress = 0.0
        self._reusable: dict[int, np.ndarray] = {}  # by time: those of `read_roughly` that `read` would give too

    def read_roughly(self, times_ms: list[int]) -> Iterator[np.ndarray]:
        """Of the next keyframe after each time, which is quick."""
        pictures = read_timed_pictures(self._source, times_ms, ANY_KEYFRAME_MS, DECODED_WIDTH)
        for asked_ms, shown_ms, picture in pictures:
            self._report(asked_ms, 0, FIXED_SCAN_SHARE)
            outline = outline_of(picture)
            if shown_ms - asked_ms < SAMPLE_MS:
                self._reusable[asked_ms] = outline
            yield outline

    def read(self, times_ms: list[int]) -> Iterator[tuple[int, np.ndarray]]:
        """Each rising time that has a picture, with its outline to within SAMPLE_MS."""
        progress_before = self._progress
        reused = [(time, self._reusable.pop(time)) for time in times_ms if time in self._reusable]
        missing = sorted(set(times_ms) - {time for time, _ in reused})
        pictures = read_pictures(self._source, missing, SAMPLE_MS, DECODED_WIDTH)
        decoded = ((time, outline_of(picture)) for time, picture in pictures)
        for time, outline in merge(reused, decoded, key=lambda timed: timed[0]):
            self._report(time, progress_before, 1)
            yield time, outline

    def _report(self, time_ms: int, start: float, end: float) -> None:
        """For a scan that takes the progress from `start` to `end`."""
        self._progress = start + (end - start) * time_ms / self._source.media.duration_ms
        self._on_progress(self._progress)


class _FramingMatcher:
    """Numbers the camera's positions in the order in which it meets them."""

    def __init__(self) -> None:
        self.framings: list[Framing] = []
        self.recent: list[int] = []  # the latest first

    def match(self, outline: np.ndarray) -> int:
        """The number of the recent framing that a picture was taken from, or else of a new one."""
        candidates = self.recent[:RECENT_FRAMINGS]
        number = next((index for index in candidates if self.framings[index].holds(outline)), None)
        if number is None:
            number = len(self.framings)
            self.framings.append(Framing(outline))
        self.recent = [number, *(index for index in candidates if index != number)]
        return number


def _scan_times(duration_ms: int, every_ms: int, step_ms: int) -> list[int]:
    last_step_ms = (duration_ms - 1) // step_ms * step_ms
    return sorted({*range(0, duration_ms, max(every_ms, step_ms)), last_step_ms})


def _fixed_framing(outlines: Iterator[np.ndarray]) -> Framing | None:
    """The framing of the first outline, if all share it. Stops reading at the first that does not."""
    first = next(map(Framing, outlines), None)
    return first if first and all(first.holds(outline) for outline in outlines) else None


def _runs(framing_at: dict[int, int], duration_ms: int) -> list[Shot]:
    """A shot for each run of times with one framing. Each lasts until the next begins."""
    starts = [next(times) for _, times in groupby(sorted(framing_at), framing_at.__getitem__)]
    return [Shot(start, end, framing_at[start]) for start, end in pairwise([*starts, duration_ms])]


def _steady_shots(shots: list[Shot], framings: list[Framing], duration_ms: int) -> tuple[list[Shot], list[np.ndarray]]:
    """Drops the framings that the camera only passed through, and numbers the rest anew."""
    lengths_ms = [shot.end_ms - shot.start_ms for shot in shots]
    held_ms = np.bincount([shot.framing for shot in shots], lengths_ms, len(framings))
    kept = np.flatnonzero(held_ms >= min(MIN_FRAMING_MS, duration_ms / SHORT_CLIP_PARTS)).tolist()
    steady = [Shot(shot.start_ms, shot.end_ms, kept.index(shot.framing)) for shot in shots if shot.framing in kept]
    return steady, [framings[index].outline for index in kept]
