"""Divides a lecture into teaching links, from its behaviours, its class situations, and what its words announce."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from app.timeline.labels import (
    ANSWER,
    BEHAVIOUR,
    BY_STUDENT,
    BY_TEACHER,
    DISCUSSION,
    EXPLANATION,
    GROUP_WORK,
    HANDS_RAISED,
    HEADS_DOWN,
    INTERACTIVE,
    LINK,
    SITUATION,
    SPEAKER,
    TEACHING,
    TRAINING,
)
from app.timeline.messages import Message, paragraph
from app.timeline.model import Span, Timeline
from app.timeline.segmentation import best_path, runs
from app.timeline.spans import clipped, time_by_label, time_until
from app.weights import WeightsFile

STEP_MS = 5000
SHORTEST_STEPS = 12
REACHES = (2, 8)  # steps on either side
CHANGE_COST = 20
ANNOUNCEMENT = 5  # taken off that cost, for each unit of log odds that a sentence opens the link
KEYS = [label.key for label in LINK.labels]
WEIGHTS = WeightsFile(
    Path(__file__).with_name("links.npz"),
    1,
    f"shares of {len(BEHAVIOUR.labels)} behaviours and the words' leanings "
    f"within {REACHES} steps of {STEP_MS} ms, to {KEYS}",
)
SITUATION_ODDS = {
    GROUP_WORK.key: {DISCUSSION.key: 2.5, TRAINING.key: 1.5},
    HANDS_RAISED.key: {INTERACTIVE.key: 1.5},
    HEADS_DOWN.key: {TRAINING.key: 0.4},
}
# Where the words are not read, voices stand in for behaviours, and only some links can be told apart.
STAND_INS = {BY_TEACHER.key: EXPLANATION, BY_STUDENT.key: ANSWER}
WITHOUT_WORDS = (TEACHING.key, INTERACTIVE.key, DISCUSSION.key, TRAINING.key)


def with_links(timeline: Timeline, weights: np.ndarray | None = None) -> Timeline:
    """Links need sound or captions: the picture alone supports too few behaviours."""
    if timeline.link_cues is None:
        return timeline
    scores = link_features(timeline) @ (WEIGHTS.load()["weights"] if weights is None else weights)
    scores += _shares(timeline, SITUATION.key, list(SITUATION_ODDS)) @ _table(SITUATION_ODDS)
    if not timeline.link_cues.within:
        scores[:, [key not in WITHOUT_WORDS for key in KEYS]] -= 100
    scores -= np.logaddexp.reduce(scores, 1, keepdims=True)
    announced = np.log1p(np.array(timeline.link_cues.opens or 0 * scores) / 0.02)
    path = best_path(scores, np.maximum(CHANGE_COST - ANNOUNCEMENT * announced, 1), SHORTEST_STEPS)
    spans = []
    for start, end in runs(path):
        span = Span(start * STEP_MS, min(end * STEP_MS, timeline.duration_ms), KEYS[path[start]])
        confidence = round(float(np.exp(scores[start:end, path[start]]).mean()), 2)
        spans.append(
            replace(span, confidence=confidence, why=_why(timeline, span, announced[start, path[start]] > 2.5))
        )
    return replace(timeline, tracks=timeline.tracks | {LINK.key: spans})


def link_features(timeline: Timeline) -> np.ndarray:
    """(steps, features): the shares of the behaviours and the words' leanings, near each step and further around."""
    assert timeline.link_cues is not None
    shares = _shares(timeline, BEHAVIOUR.key, [label.key for label in BEHAVIOUR.labels])
    if not (leanings := timeline.link_cues.within):
        voices = _shares(timeline, SPEAKER.key, list(STAND_INS)) * (1 - shares.sum(1, keepdims=True))
        shares[:, [BEHAVIOUR.labels.index(label) for label in STAND_INS.values()]] += voices
        leanings = np.outer(voices.sum(1), np.full(len(KEYS), 1 / len(KEYS))).tolist()
    evidence = np.hstack([shares, leanings])
    totals = np.vstack([np.zeros(evidence.shape[1]), evidence.cumsum(0)])
    steps, around = np.arange(len(evidence)), []
    for reach in REACHES:
        first, last = np.maximum(steps - reach, 0), np.minimum(steps + reach + 1, len(steps))
        around.append(np.sqrt(np.maximum(totals[last] - totals[first], 0) / (last - first)[:, None]))
    return np.column_stack([*around, np.ones(len(steps))])


def _shares(timeline: Timeline, track: str, keys: list[str]) -> np.ndarray:
    edges = np.arange(0, timeline.duration_ms + STEP_MS, STEP_MS)
    return np.diff(time_until(timeline.tracks.get(track, []), keys, edges), axis=0) / STEP_MS


def _table(odds: Mapping[str, Mapping[str, float]]) -> np.ndarray:
    return np.array([[row.get(key, 0) for key in KEYS] for row in odds.values()])


def _why(timeline: Timeline, link: Span, is_announced: bool) -> Message:
    totals = time_by_label(clipped(timeline.tracks.get(BEHAVIOUR.key, []), link.start_ms, link.end_ms))
    shares = [Message("behaviour_share", code=key, share=ms / link.length_ms) for key, ms in totals.most_common(3)]
    holds = Message("link_holds", shares=shares) if shares else Message("link_holds_nothing")
    return paragraph([holds, Message("link_announced")] if is_announced else [holds])
