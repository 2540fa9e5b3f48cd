"""Divides a lecture into teaching links, from its behaviours, exchanges, episodes, class situations and words."""

from collections.abc import Mapping
from dataclasses import replace
from math import ceil
from pathlib import Path

import numpy as np

from app.timeline.labels import (
    ANSWER,
    ANSWERED,
    ARRANGEMENTS,
    BEHAVIOUR,
    BY_STUDENT,
    BY_TEACHER,
    DISCUSSION,
    EPISODE,
    EXCHANGE,
    EXERCISE,
    EXPLANATION,
    GROUP_WORK,
    HANDS_RAISED,
    HEADS_DOWN,
    HEURISTIC,
    INTERACTIVE,
    LINK,
    POLL,
    SHOWING,
    SITUATION,
    SPEAKER,
    STUDENT_QUESTION,
    SUMMARY,
    TEACHING,
    TRAINING,
)
from app.timeline.lecture_time import counted_parts
from app.timeline.messages import Message, paragraph
from app.timeline.model import LinkCues, Span, Timeline
from app.timeline.segmentation import best_path, runs
from app.timeline.sound_quality import WORDS_LOST
from app.timeline.spans import clipped, paint, time_by_label, time_until, with_label
from app.weights import WeightsFile

STEP_MS = 5000
SHORTEST_STEPS = 12  # a link lasts a minute at least
REACHES = (2, 8)  # steps on either side
CHANGE_COST = 20  # of a change of link, in the log probabilities that steps add up
ANNOUNCEMENT = 5  # taken off that cost, for each unit of log odds that a sentence opens the link
MIN_CHANGE_COST = 1  # so that no announcement makes a change free
OPENING_BASE_RATE = 0.02  # the probability against which a sentence's chance of opening a link is measured
CLEAR_ANNOUNCEMENT = 2.5  # log odds, above which the announcement is given as a reason
RULED_OUT = 100  # taken off a link's score: more than any evidence gives
NAMED_BEHAVIOURS = 3  # in a link's reason
UNKNOWN = -1  # in place of a link, where the words were lost
KEYS = [label.key for label in LINK.labels]
WEIGHTS = WeightsFile(
    Path(__file__).with_name("links.npz"),
    1,
    f"shares of {len(BEHAVIOUR.labels)} behaviours and the words' leanings "
    f"within {REACHES} steps of {STEP_MS} ms, to {KEYS}",
)
# Links are found anew whenever a timeline is read. Cues of version 1 keep the weights that they were first read with,
# and count neither turns nor summaries.
CUES_VERSION = 2
FIRST_WEIGHTS = replace(WEIGHTS, path=Path(__file__).with_name("first_links.npz"))
SITUATION_ODDS = {  # log odds that a class situation adds to links
    GROUP_WORK.key: {DISCUSSION.key: 2.5, TRAINING.key: 1.5},
    HANDS_RAISED.key: {INTERACTIVE.key: 1.5},
    HEADS_DOWN.key: {TRAINING.key: 0.4},
}
EPISODE_ODDS = {  # and an episode
    EXERCISE.key: {TRAINING.key: 8.0, DISCUSSION.key: 6.0},
    POLL.key: {TRAINING.key: 8.0},
    SHOWING.key: {TRAINING.key: 8.0},
}
DEBRIEF_STEPS = 9  # after an exercise or a poll, in which the teacher goes over it
# Real dialogue has far longer replies than the written lessons, so the share of its time understates it.
TURN_REACH = 9  # steps on either side, in which students' turns are counted
TURN_ODDS = {INTERACTIVE.key: 2.0, HEURISTIC.key: 1.5}  # for each such turn
MAX_TURNS = 3  # more say no more
# A real summary sounds much like teaching, so its words count for more once a sentence has announced it.
LIKELY_ANNOUNCEMENT = 0.5  # a probability
SUMMARY_STEPS, SUMMARY_ODDS = 18, 15.0
WITH_STUDENT = (ANSWERED.key, STUDENT_QUESTION.key)
# Where the words are not read, voices stand in for behaviours, and only some links can be told apart.
STAND_INS = {BY_TEACHER.key: EXPLANATION, BY_STUDENT.key: ANSWER}
WITHOUT_WORDS = (TEACHING.key, INTERACTIVE.key, DISCUSSION.key, TRAINING.key)


def with_links(timeline: Timeline, weights: np.ndarray | None = None) -> Timeline:
    """Links need sound or captions: the picture alone supports too few behaviours.

    Course arrangements, breaks and time outside the lecture have no link.
    """
    if timeline.link_cues is None:
        return timeline
    log_probabilities = _log_probabilities(timeline, timeline.link_cues, weights)
    opens = np.array(timeline.link_cues.opens) if timeline.link_cues.opens else np.zeros_like(log_probabilities)
    announcements = np.log1p(opens / OPENING_BASE_RATE)
    change_costs = np.maximum(CHANGE_COST - ANNOUNCEMENT * announcements, MIN_CHANGE_COST)
    path = best_path(log_probabilities, change_costs, SHORTEST_STEPS)

    for stretch in with_label(timeline.sound, WORDS_LOST):
        path[round(stretch.start_ms / STEP_MS) : ceil(stretch.end_ms / STEP_MS)] = UNKNOWN

    spans = []
    for start, end in runs(path):
        if (link := path[start]) == UNKNOWN:
            continue
        span = Span(start * STEP_MS, min(end * STEP_MS, timeline.duration_ms), KEYS[link])
        confidence = round(float(np.exp(log_probabilities[start:end, link]).mean()), 2)
        why = _why(timeline, span, is_announced=announcements[start, link] > CLEAR_ANNOUNCEMENT)
        spans.append(replace(span, confidence=confidence, why=why))
    for arrangements in with_label(timeline.tracks.get(EPISODE.key, []), ARRANGEMENTS.key):
        paint(spans, arrangements.start_ms, arrangements.end_ms, None)
    return replace(timeline, tracks=timeline.tracks | {LINK.key: counted_parts(timeline, spans)})


def link_features(timeline: Timeline) -> np.ndarray:
    """(steps, features): the shares of the behaviours and the words' leanings, near each step and further around."""
    evidence = _evidence(timeline)
    smoothed = [np.sqrt(_moving_mean(evidence, reach)) for reach in REACHES]
    bias = np.ones(len(evidence))
    return np.column_stack([*smoothed, bias])


def _log_probabilities(timeline: Timeline, cues: LinkCues, weights: np.ndarray | None) -> np.ndarray:
    """(steps, links). `weights` take the place of the shipped ones."""
    is_current = cues.version == CUES_VERSION
    if weights is None:
        weights = (WEIGHTS if is_current else FIRST_WEIGHTS).load()["weights"]
    scores = link_features(timeline) @ weights
    if is_current:
        scores += np.outer(_turns_nearby(timeline), [TURN_ODDS.get(key, 0) for key in KEYS])
    scores += _episode_shares(timeline) @ _table(EPISODE_ODDS)
    scores += _shares(timeline, SITUATION.key, list(SITUATION_ODDS)) @ _table(SITUATION_ODDS)
    if is_current and cues.within:
        scores[:, KEYS.index(SUMMARY.key)] += SUMMARY_ODDS * _summing_up(cues)
    if not cues.within:
        scores[:, [key not in WITHOUT_WORDS for key in KEYS]] -= RULED_OUT
    return scores - np.logaddexp.reduce(scores, 1, keepdims=True)


def _turn_starts_ms(timeline: Timeline) -> list[int]:
    """When students take the floor, heard or inferred."""
    heard = with_label(timeline.tracks.get(SPEAKER.key, []), BY_STUDENT.key)
    exchanges = timeline.tracks.get(EXCHANGE.key, [])
    inferred = [span for span in exchanges if span.evidence == "inferred" and span.label in WITH_STUDENT]
    return [span.start_ms for span in (*heard, *inferred)]


def _turns_nearby(timeline: Timeline) -> np.ndarray:
    """(steps,) in how many steps around each a student takes the floor, up to MAX_TURNS."""
    steps = np.arange(ceil(timeline.duration_ms / STEP_MS))
    with_turn = np.unique(np.array(_turn_starts_ms(timeline), int) // STEP_MS)
    counts = np.searchsorted(with_turn, steps + TURN_REACH, "right") - np.searchsorted(with_turn, steps - TURN_REACH)
    return np.minimum(counts, MAX_TURNS)


def _episode_shares(timeline: Timeline) -> np.ndarray:
    """(steps, EPISODE_ODDS): each episode's share of each step. That of the class's work lasts through its debrief."""
    shares = _shares(timeline, EPISODE.key, list(EPISODE_ODDS))
    return np.where([key != SHOWING.key for key in EPISODE_ODDS], _held(shares, DEBRIEF_STEPS), shares)


def _summing_up(cues: LinkCues) -> np.ndarray:
    """(steps,) how far the words lean to a summary, soon after one was announced."""
    summary = KEYS.index(SUMMARY.key)
    is_announced = np.array(cues.opens)[:, summary] > LIKELY_ANNOUNCEMENT
    return _held(is_announced, SUMMARY_STEPS) * np.array(cues.within)[:, summary]


def _held(values: np.ndarray, steps: int) -> np.ndarray:
    """At each step, the greatest of its own value and those of so many steps before it."""
    held = values.copy()
    for delay in range(1, steps + 1):
        held[delay:] = np.maximum(held[delay:], values[:-delay])
    return held


def _evidence(timeline: Timeline) -> np.ndarray:
    """(steps, behaviours + links): each behaviour's share of the step, and how far its words lean to each link."""
    assert timeline.link_cues is not None
    shares = _shares(timeline, BEHAVIOUR.key, [label.key for label in BEHAVIOUR.labels])
    if timeline.link_cues.within:
        return np.hstack([shares, timeline.link_cues.within])
    uncoded_share = 1 - shares.sum(1, keepdims=True)
    voices = _shares(timeline, SPEAKER.key, list(STAND_INS)) * uncoded_share
    shares[:, [BEHAVIOUR.labels.index(label) for label in STAND_INS.values()]] += voices
    even_leanings = np.outer(voices.sum(1), np.full(len(KEYS), 1 / len(KEYS)))
    return np.hstack([shares, even_leanings])


def _moving_mean(values: np.ndarray, reach: int) -> np.ndarray:
    """Of (steps, columns) that are not negative, over `reach` steps on either side, or as many as there are."""
    totals = np.vstack([np.zeros(values.shape[1]), values.cumsum(0)])
    steps = np.arange(len(values))
    first, last = np.maximum(steps - reach, 0), np.minimum(steps + reach + 1, len(steps))
    sums = np.maximum(totals[last] - totals[first], 0)  # rounding may leave a little under zero
    return sums / (last - first)[:, None]


def _shares(timeline: Timeline, track: str, keys: list[str]) -> np.ndarray:
    """(steps, keys): each label's share of each step."""
    edges = np.arange(0, timeline.duration_ms + STEP_MS, STEP_MS)
    return np.diff(time_until(timeline.tracks.get(track, []), keys, edges), axis=0) / STEP_MS


def _table(odds: Mapping[str, Mapping[str, float]]) -> np.ndarray:
    return np.array([[row.get(key, 0) for key in KEYS] for row in odds.values()])


def _why(timeline: Timeline, link: Span, is_announced: bool) -> Message:
    totals = time_by_label(clipped(timeline.tracks.get(BEHAVIOUR.key, []), link.start_ms, link.end_ms))
    commonest = totals.most_common(NAMED_BEHAVIOURS)
    shares = [Message("behaviour_share", code=key, share=ms / link.length_ms) for key, ms in commonest]
    holds = Message("link_holds", shares=shares) if shares else Message("link_holds_nothing")
    reasons = [holds]
    if link.label == TRAINING.key:
        episodes = time_by_label(clipped(timeline.tracks.get(EPISODE.key, []), link.start_ms, link.end_ms))
        reasons += [Message(f"link_has_{key}") for key in EPISODE_ODDS if episodes[key]]
    if is_announced:
        reasons.append(Message("link_announced"))
    return paragraph(reasons)
