"""Codes a lecture's behaviours from whatever it has of words, voices and pictures."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from app.timeline import links
from app.timeline.labels import BEHAVIOUR, BY_GROUP, CONFUSION, LANGUAGES, SILENCE, SPEAKER, TRANSCRIPT
from app.timeline.messages import Message
from app.timeline.model import LinkCues, Span, Timeline
from app.timeline.sentences import bare
from worker.models.loading import Models
from worker.models.sentences import WIDTH
from worker.stages.coding import behaviours
from worker.stages.coding import sentence_acts as wording
from worker.stages.coding.behaviours import CODES, code_moves
from worker.stages.coding.learner import Examples, MoveFeatures, adapt, main_codes
from worker.stages.coding.moves import find_moves
from worker.stages.coding.reasons import behaviour_spans
from worker.stages.coding.sentence_acts import Wording, spread
from worker.stages.coding.skeleton_map import FEATURES
from worker.stages.coding.visual_cues import TeacherCues, code_picture, layered, seen_during

NAME = "coding"
MOST, MOST_AND_LINKS, MANY_VOICES = "most_behaviours", "most_behaviours_and_links", "many_voices"
LEGIBLE = 0.45  # words recognised with less confidence mislead more than they tell
WINDOW_MS = 4000  # the learner's moves, in a lecture without voices
WORDLESS = {BY_GROUP.key: CONFUSION.key, SILENCE.key: SILENCE.key}


@dataclass(frozen=True)
class PeoplesCodes:
    """What people coded."""

    here: Sequence[Span] = ()
    elsewhere: Sequence[Examples] = field(default_factory=list)  # in the instructor's other lectures


class Reading(NamedTuple):
    """The default coding, before anything is learned from an instructor."""

    moves: list[Span]
    spans: list[Span]
    speech: np.ndarray  # (moves, features), for the learner
    cues: LinkCues | None
    unassessed: list[str]


def code_lecture(
    timeline: Timeline, figure: TeacherCues | None, models: Models, taught: PeoplesCodes
) -> tuple[Timeline, MoveFeatures]:
    """Gives the timeline its behaviour track and its link cues, or the reason why it has none."""
    moves, spans, speech, cues, unassessed = _by_words(timeline, figure, models) or _without_words(timeline, figure)
    bodies = [figure.body_during(move) if figure else np.zeros(FEATURES) for move in moves]
    times = np.array([(move.start_ms, move.end_ms) for move in moves])
    doings = figure.doings_table() if figure else None
    described = MoveFeatures(times, main_codes(spans, moves), np.hstack([speech, bodies]), doings)
    spans, learning = adapt(spans, described, [Examples.of(described, taught.here), *taught.elsewhere])
    if learning and figure:
        unassessed = [code for code in unassessed if code not in learning.trusted]
    tracks = timeline.tracks | ({BEHAVIOUR.key: spans} if len(unassessed) < len(CODES) else {})
    coded = replace(timeline, tracks=tracks, link_cues=cues, unassessed_behaviours=unassessed, learning=learning)
    return _with_limits(coded), described


def _by_words(timeline: Timeline, figure: TeacherCues | None, models: Models) -> Reading | None:
    moves = find_moves(timeline)
    is_read = np.array([_is_legible(move) and timeline.language in LANGUAGES for move in moves], bool)
    if not is_read.any():
        return None
    vectors = models.sentences([bare(move.text or "") for move, read in zip(moves, is_read, strict=True) if read])
    said = Wording.of(vectors, wording.WEIGHTS.load()).spread(is_read)
    seen = seen_during(moves, timeline, figure)
    verdicts = code_moves(moves, said, seen, behaviours.WEIGHTS.load())
    directions = spread(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), is_read)
    return Reading(
        moves,
        behaviour_spans(moves, verdicts, seen),
        np.hstack([np.sqrt(verdicts.probabilities), directions]),
        link_cues(moves, said, timeline.duration_ms),
        [] if timeline.has_sound else [CONFUSION.key],
    )


def _without_words(timeline: Timeline, figure: TeacherCues | None) -> Reading:
    found = {}
    if voices := timeline.tracks.get(SPEAKER.key):
        found = {code: [replace(s, label=code) for s in voices if s.label == key] for key, code in WORDLESS.items()}
    found |= code_picture(timeline, figure)
    starts = range(0, timeline.duration_ms, WINDOW_MS)
    moves = find_moves(timeline) or [Span(t, min(t + WINDOW_MS, timeline.duration_ms), "") for t in starts]
    speech, cues = np.zeros((len(moves), len(CODES) + WIDTH)), LinkCues([], []) if voices else None
    return Reading(moves, layered(found), speech, cues, [code for code in CODES if code not in found])


def _is_legible(move: Span) -> bool:
    return bool(move.text) and (move.confidence is None or move.confidence >= LEGIBLE)


def link_cues(moves: Sequence[Span], said: Wording, duration_ms: int) -> LinkCues:
    steps = -(-duration_ms // links.STEP_MS)
    within, opens = np.zeros((2, steps, len(links.KEYS)))
    for move, leaning, announced in zip(moves, said.within, said.opens[:, :-1], strict=True):
        first, last = (min(round(time / links.STEP_MS), steps - 1) for time in (move.start_ms, move.end_ms))
        within[first : max(last, first + 1)] += leaning * min(1, move.length_ms / links.STEP_MS)
        opens[first] = np.maximum(opens[first], announced)
    within /= np.maximum(within.sum(1, keepdims=True), 1)
    return LinkCues(within.round(2).tolist(), opens.round(2).tolist())


def _with_limits(timeline: Timeline) -> Timeline:
    assessed = [code for code in CODES if code not in timeline.unassessed_behaviours]
    if len(assessed) == len(CODES):
        return timeline
    if timeline.unassessed_behaviours == [CONFUSION.key]:
        return timeline.without(MANY_VOICES, Message("captions_cannot_show"))
    is_foreign = bool(timeline.tracks.get(TRANSCRIPT.key))
    cause = Message("language_not_coded") if is_foreign else Message("needs_words")
    if not assessed:
        return timeline.without(NAME, cause)
    what = MOST if timeline.link_cues else MOST_AND_LINKS
    return timeline.without(what, Message("only_some_coded", cause=cause, codes=assessed))
