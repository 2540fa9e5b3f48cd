"""Divides a stream of words where its vocabulary changes. Each part has a distribution of its own."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

SHORTEST_TOPIC_MS = 3 * 60_000
LONGEST_TOPIC_MS = 20 * 60_000  # unless there is nowhere to cut; it also keeps the search linear in the length
PRIOR_WORDS = 150  # the weight of the lecture's own vocabulary in each topic's
TOPIC_COST = 26.0  # in nats, which a further topic must gain


@dataclass(frozen=True)
class Passage:
    """A topic may begin with any passage."""

    start_ms: int
    terms: Sequence[Hashable]
    opening_gain: float  # in nats: how strongly something other than the vocabulary marks a new topic here


def divide(passages: Sequence[Passage], end_ms: int) -> list[int]:
    """The indices of the passages that begin a topic. The first always does."""
    numbers: dict[Hashable, int] = {}
    words = np.array([numbers.setdefault(term, len(numbers)) for each in passages for term in each.terms], int)
    offsets = np.cumsum([0, *(len(passage.terms) for passage in passages)])
    times_ms = np.array([*(passage.start_ms for passage in passages), end_ms])
    prior = PRIOR_WORDS * np.bincount(words) / max(1, len(words))
    earlier = _earlier_uses(words)

    best = np.full(len(times_ms), -np.inf)  # the score of the best division of all that lies before each passage
    best[0] = 0
    came_from = np.zeros(len(times_ms), int)
    used_before = np.zeros(len(numbers), int)
    for first, passage in enumerate(passages):
        ends = _possible_ends(times_ms, first)
        if len(ends) and np.isfinite(best[first]):
            within = slice(offsets[first], offsets[ends[-1]])
            own = words[within]
            uses = earlier[within] - used_before[own]
            likelihoods = np.log((uses + prior[own]) / (np.arange(len(own)) + PRIOR_WORDS))
            totals = np.concatenate([[0], np.cumsum(likelihoods)])[offsets[ends] - offsets[first]]
            scores = best[first] + totals + passage.opening_gain - TOPIC_COST
            is_better = scores > best[ends]
            best[ends[is_better]], came_from[ends[is_better]] = scores[is_better], first
        np.add.at(used_before, words[offsets[first] : offsets[first + 1]], 1)

    firsts = [int(came_from[-1])]
    while firsts[-1]:
        firsts.append(int(came_from[firsts[-1]]))
    return firsts[::-1]


def _earlier_uses(words: np.ndarray) -> np.ndarray:
    """How often each word of the stream has occurred before."""
    order = np.argsort(words, kind="stable")
    uses = np.empty(len(words), int)
    uses[order] = np.arange(len(words)) - np.searchsorted(words[order], words[order])
    return uses


def _possible_ends(times_ms: np.ndarray, first: int) -> np.ndarray:
    """The passages before which a topic from `first` may end. Each leaves room for another, or is the very end."""
    last = len(times_ms) - 1
    nearest, furthest = np.searchsorted(times_ms, times_ms[first] + np.array([SHORTEST_TOPIC_MS, LONGEST_TOPIC_MS]))
    with_room = np.searchsorted(times_ms, times_ms[last] - SHORTEST_TOPIC_MS, side="right")
    ends = np.arange(nearest, min(max(furthest, nearest + 1), with_room))
    return np.append(ends, last) if furthest >= with_room or not len(ends) else ends
