"""Codes a lecture's behaviours from whatever it has of words, voices and pictures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from app.timeline import links
from app.timeline.labels import BEHAVIOUR, BY_GROUP, CONFUSION, LANGUAGES, SILENCE, SPEAKER, TRANSCRIPT
from app.timeline.messages import Message
from app.timeline.model import LinkCues, Span, Timeline
from app.timeline.sentences import bare
from app.timeline.sound_quality import misses_words
from worker.models.loading import Models
from worker.models.sentences import WIDTH
from worker.stages.coding import sentence_acts
from worker.stages.coding.behaviours import CODES, code_moves
from worker.stages.coding.learner import Examples, MoveFeatures, adapt, main_codes
from worker.stages.coding.moves import find_moves
from worker.stages.coding.reasons import behaviour_spans
from worker.stages.coding.sentence_acts import SentenceActs, spread
from worker.stages.coding.setting import Setting
from worker.stages.coding.skeleton_map import BODY_FEATURES
from worker.stages.coding.statements import read_statements
from worker.stages.coding.visual_cues import TeacherCues, code_from_picture, layered, visual_cue_shares

NAME = "coding"
MOST, MOST_AND_LINKS, MANY_VOICES = "most_behaviours", "most_behaviours_and_links", "many_voices"
MIN_WORD_CONFIDENCE = 0.45  # words recognised with less confidence mislead more than they tell
WINDOW_MS = 4000  # the learner's moves, in a lecture without voices
CODE_OF_SPEAKER = {BY_GROUP.key: CONFUSION.key, SILENCE.key: SILENCE.key}  # the codes that need no words


@dataclass(frozen=True)
class ManualCodes:
    """What people coded."""

    here: Sequence[Span] = ()
    elsewhere: Sequence[Examples] = field(default_factory=list)  # in the instructor's other lectures


@dataclass(frozen=True)
class _DefaultCoding:
    """The coding before anything is learned from an instructor."""

    moves: list[Span]
    spans: list[Span]
    speech_features: np.ndarray  # (moves, features), for the learner
    link_cues: LinkCues | None
    unassessed: list[str]  # the codes that this lecture cannot show


def code_lecture(
    timeline: Timeline, teacher: TeacherCues | None, models: Models, manual_codes: ManualCodes
) -> tuple[Timeline, MoveFeatures]:
    """The timeline with its behaviour track and link cues, or the reason why it has none; and its moves' features."""
    default = _code_with_words(timeline, teacher, models) or _code_without_words(timeline, teacher)
    features = _move_features(default, teacher)
    examples = [Examples.of(features, manual_codes.here), *manual_codes.elsewhere]
    spans, learning = adapt(default.spans, features, examples)

    unassessed = default.unassessed
    if learning and teacher:
        unassessed = [code for code in unassessed if code not in learning.trusted]
    tracks = dict(timeline.tracks)
    if len(unassessed) < len(CODES):
        tracks[BEHAVIOUR.key] = spans
    coded = replace(
        timeline, tracks=tracks, link_cues=default.link_cues, unassessed_behaviours=unassessed, learning=learning
    )
    return _with_not_assessed(coded), features


def _code_with_words(timeline: Timeline, teacher: TeacherCues | None, models: Models) -> _DefaultCoding | None:
    """None if no sentence is legible, or the language is not one that is coded."""
    moves = find_moves(timeline)
    has_words = np.array([_is_legible(move) for move in moves], bool)
    if timeline.language not in LANGUAGES or not has_words.any():
        return None
    texts = [move.text or "" for move in compress(moves, has_words)]
    vectors = models.sentences([bare(text) for text in texts])
    acts = SentenceActs.of(vectors, sentence_acts.WEIGHTS.load()).spread(has_words)
    cue_shares = visual_cue_shares(moves, timeline, teacher)
    as_statements = spread(read_statements(texts, vectors), has_words)
    coded = code_moves(moves, acts, as_statements, Setting.of(moves, timeline), cue_shares)
    unit_vectors = spread(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), has_words)
    return _DefaultCoding(
        moves,
        spans=behaviour_spans(moves, coded, cue_shares),
        speech_features=np.hstack([np.sqrt(coded.probabilities), unit_vectors]),
        link_cues=link_cues(moves, acts, timeline.duration_ms),
        unassessed=[] if timeline.has_sound else [CONFUSION.key],
    )


def _code_without_words(timeline: Timeline, teacher: TeacherCues | None) -> _DefaultCoding:
    """The few codes that voices and pictures support by themselves."""
    by_code = {}
    if speakers := timeline.tracks.get(SPEAKER.key):
        for speaker, code in CODE_OF_SPEAKER.items():
            by_code[code] = [replace(span, label=code) for span in speakers if span.label == speaker]
    by_code |= code_from_picture(timeline, teacher)
    moves = find_moves(timeline) or _fixed_windows(timeline.duration_ms)
    return _DefaultCoding(
        moves,
        spans=layered(by_code),
        speech_features=np.zeros((len(moves), len(CODES) + WIDTH)),
        link_cues=LinkCues([], [], links.CUES_VERSION) if speakers else None,
        unassessed=[code for code in CODES if code not in by_code],
    )


def _fixed_windows(duration_ms: int) -> list[Span]:
    return [Span(start_ms, min(start_ms + WINDOW_MS, duration_ms), "") for start_ms in range(0, duration_ms, WINDOW_MS)]


def _move_features(default: _DefaultCoding, teacher: TeacherCues | None) -> MoveFeatures:
    bodies = [teacher.body_during(move) if teacher else np.zeros(BODY_FEATURES) for move in default.moves]
    return MoveFeatures(
        times=np.array([(move.start_ms, move.end_ms) for move in default.moves]),
        default=main_codes(default.spans, default.moves),
        features=np.hstack([default.speech_features, bodies]),
        doings=teacher.activity_table() if teacher else None,
    )


def _is_legible(move: Span) -> bool:
    return bool(move.text) and (move.confidence is None or move.confidence >= MIN_WORD_CONFIDENCE)


def link_cues(moves: Sequence[Span], acts: SentenceActs, duration_ms: int) -> LinkCues:
    """For each step of the link track: which link its words are typical of, and which one they announce."""
    steps = math.ceil(duration_ms / links.STEP_MS)
    within, opens = np.zeros((2, steps, len(links.KEYS)))
    for move, typical_of, announced in zip(moves, acts.within, acts.opens[:, :-1], strict=True):
        first, last = (min(round(time / links.STEP_MS), steps - 1) for time in (move.start_ms, move.end_ms))
        share_of_step = min(1, move.length_ms / links.STEP_MS)
        within[first : max(last, first + 1)] += typical_of * share_of_step
        opens[first] = np.maximum(opens[first], announced)
    within /= np.maximum(within.sum(1, keepdims=True), 1)
    return LinkCues(within.round(2).tolist(), opens.round(2).tolist(), links.CUES_VERSION)


def _with_not_assessed(timeline: Timeline) -> Timeline:
    """Notes which behaviours could not be coded, and why."""
    assessed = [code for code in CODES if code not in timeline.unassessed_behaviours]
    if len(assessed) == len(CODES):
        return timeline
    if timeline.unassessed_behaviours == [CONFUSION.key]:
        return timeline.without(MANY_VOICES, Message("captions_cannot_show"))
    is_foreign = (
        bool(timeline.tracks.get(TRANSCRIPT.key)) and timeline.language not in LANGUAGES and not misses_words(timeline)
    )
    cause = Message("language_not_coded") if is_foreign else Message("needs_words")
    if not assessed:
        return timeline.without(NAME, cause)
    part = MOST if timeline.link_cues else MOST_AND_LINKS
    return timeline.without(part, Message("only_some_coded", cause=cause, codes=assessed))
