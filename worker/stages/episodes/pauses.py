"""Breaks, and the time before and after the lecture. These leave every share, so each needs words and a long lull."""

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np

from app.timeline.labels import BREAK, OUTSIDE
from app.timeline.model import Span
from worker.stages.episodes import cues
from worker.stages.episodes.evidence import episode
from worker.stages.episodes.scene import Scene, reach_ms, share, stretches, time_ms

SHORTEST_LECTURE_MS = 5 * 60_000  # of talk; in a shorter clip, a silence is part of what was meant to be shown
SHORTEST_OUTSIDE_MS = 30_000
SHORTEST_BREAK_MS = 60_000
LONGEST_BREAK_MS = 30 * 60_000  # through which talk with single students is taken to be part of the break
UNANNOUNCED_BREAK_MS = 3 * 60_000
NEAR_MS = 45_000  # between the words and the lull that they explain
TALK_COST = 2.0  # seconds of lull that a second of talk outweighs, so a pause is at least two thirds lull
STRAY_TALK_S = 20  # more in a row is the lecture going on
IDLE_SHARE = 0.5  # at least, of a break that has a call and a return, with the microphone left on
BOARD_SHARE = 0.2  # at most; more is teaching without words
MAX_SLIDE_CHANGES = 3  # more is a presentation whose sound is missing
MAX_OUTSIDE_TALK_MS = 90_000  # on either side; with more, it may be teaching


def find_pauses(scene: Scene) -> Iterator[Span]:
    if time_ms(scene.lecturing, 0, scene.duration_ms) >= SHORTEST_LECTURE_MS:
        found = (*_before(scene), *_after(scene), *_called_breaks(scene), *_unannounced_breaks(scene))
        yield from (pause for pause in found if not _shows_teaching(scene, pause))


def _before(scene: Scene) -> Iterator[Span]:
    """Up to the opening words, if the lull from the recording's start reaches them."""
    lull_end_ms = _lull_end_ms(scene, 0)
    openings = cues.OPENING.among(scene.said(lull_end_ms - NEAR_MS, lull_end_ms + NEAR_MS))
    if openings and _is_outside(scene, 0, end_ms := min(lull_end_ms, openings[0].start_ms)):
        yield episode(scene, OUTSIDE, 0, end_ms, openings[0])


def _after(scene: Scene) -> Iterator[Span]:
    """From the lull that follows a farewell, if it reaches the recording's end."""
    backwards = _gains(scene)[::-1]
    lull_start_ms = len(backwards) * 1000 - reach_ms(backwards, 0, TALK_COST * STRAY_TALK_S)
    farewells = cues.FAREWELL.among(scene.said(lull_start_ms - NEAR_MS, lull_start_ms + NEAR_MS))
    if farewells and _is_outside(scene, start_ms := max(lull_start_ms, farewells[-1].end_ms), scene.duration_ms):
        yield episode(scene, OUTSIDE, start_ms, scene.duration_ms, farewells[-1])


def _is_outside(scene: Scene, start_ms: int, end_ms: int) -> bool:
    is_short = end_ms - start_ms < SHORTEST_OUTSIDE_MS
    has_talk = time_ms(~scene.lull, start_ms, end_ms) > MAX_OUTSIDE_TALK_MS
    return not (is_short or has_talk or _sets_work(scene.said(start_ms - NEAR_MS, end_ms)))


def _called_breaks(scene: Scene) -> Iterator[Span]:
    lull_starts_ms = [lull.start_ms for lull in stretches(scene.lull)]
    done_ms = 0
    for call in cues.BREAK_CALLED.among(scene.sentences):
        following = bisect_left(lull_starts_ms, call.middle_ms)
        if call.start_ms < done_ms or following == len(lull_starts_ms):
            continue
        start_ms = max(call.end_ms, lull_starts_ms[following])
        if start_ms - call.end_ms > NEAR_MS or _sets_work(scene.said(call.start_ms, start_ms)):
            continue
        end_ms = _return_ms(scene, start_ms, _lull_end_ms(scene, start_ms))
        if time_ms(scene.lull, start_ms, end_ms) >= SHORTEST_BREAK_MS:
            done_ms = end_ms
            yield episode(scene, BREAK, start_ms, end_ms, call)


def _return_ms(scene: Scene, start_ms: int, lull_end_ms: int) -> int:
    """Where a break ends: at the teacher's call to go on or to work, or else with its lull."""
    for sentence in scene.said(start_ms, max(lull_end_ms, start_ms + LONGEST_BREAK_MS)):
        is_late = sentence.start_ms >= start_ms + SHORTEST_BREAK_MS  # before that, "we'll go on at ten" is a promise
        is_back = is_late and cues.BACK_FROM_BREAK.holds(sentence)
        goes_on = is_back or (is_late and cues.RESUMING.holds(sentence)) or _sets_work([sentence])
        if goes_on and sentence.start_ms <= lull_end_ms:
            return sentence.start_ms
        if is_back and share(scene.idle, lull_end_ms, sentence.start_ms) >= IDLE_SHARE:
            return sentence.start_ms
    return lull_end_ms


def _unannounced_breaks(scene: Scene) -> Iterator[Span]:
    """A long lull, after which the teacher speaks of the break."""
    for lull in stretches(scene.lull):
        start_ms, end_ms = lull.start_ms, lull.end_ms
        if lull.length_ms < UNANNOUNCED_BREAK_MS or not scene.said(0, start_ms):
            continue
        returns = cues.BACK_FROM_BREAK.among(scene.said(end_ms, end_ms + NEAR_MS))
        # "Welcome back" also ends an exercise, which may have been set minutes before the class fell quiet.
        if returns and not _sets_work(scene.said(start_ms - UNANNOUNCED_BREAK_MS, start_ms)):
            yield episode(scene, BREAK, start_ms, end_ms, returns[0])


def _gains(scene: Scene) -> np.ndarray:
    return np.where(scene.lull, 1, -TALK_COST)


def _lull_end_ms(scene: Scene, start_ms: int) -> int:
    return min(scene.duration_ms, reach_ms(_gains(scene), start_ms, TALK_COST * STRAY_TALK_S))


def _sets_work(sentences: list[Span]) -> bool:
    return bool(cues.TASK_SET.among(sentences) or cues.POLL_OPENED.among(sentences))


def _shows_teaching(scene: Scene, pause: Span) -> bool:
    slide_changes = sum(pause.start_ms < start_ms < pause.end_ms for start_ms in scene.slide_starts_ms)
    return slide_changes > MAX_SLIDE_CHANGES or share(scene.at_board, pause.start_ms, pause.end_ms) > BOARD_SHARE
