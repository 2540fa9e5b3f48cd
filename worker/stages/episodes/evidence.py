"""Gathers the signs of an episode, and words them."""

from collections.abc import Iterator, Sequence

from app.timeline.label_types import Label
from app.timeline.labels import ARRANGEMENTS, SHOWING
from app.timeline.messages import Message, paragraph
from app.timeline.model import Span
from app.timeline.spans import span_at
from app.wording import shortened
from worker.stages.episodes.scene import SECOND_MS, Scene, share, time_ms

QUOTED_LETTERS = 120
NOTABLE_SHARE = 0.3  # of an episode, for a sound or a sight to be named


def chains(signs: Sequence[Span], gap_ms: int) -> Iterator[list[Span]]:
    """Runs of signs, each of which begins within `gap_ms` of the end of those before it."""
    chain: list[Span] = []
    end_ms = 0
    for sign in signs:
        if chain and sign.start_ms - end_ms > gap_ms:
            yield chain
            chain = []
        chain.append(sign)
        end_ms = max(end_ms, sign.end_ms)
    if chain:
        yield chain


def episode(scene: Scene, label: Label, start_ms: int, end_ms: int, words: Span) -> Span:
    """A span whose reason quotes `words`, and names what was heard and seen in it."""
    start_ms, end_ms = _between_sentences(scene, start_ms), _between_sentences(scene, min(end_ms, scene.duration_ms))
    reasons = [Message("episode_words", quote=shortened(words.text or "", QUOTED_LETTERS))]
    if label not in (ARRANGEMENTS, SHOWING):
        if lull_ms := time_ms(scene.lull, start_ms, end_ms):
            reasons.append(Message("episode_lull", length_ms=lull_ms))
        signs = {
            "episode_many_voices": scene.many_voices,
            "sight_groups": scene.in_groups,
            "episode_heads_down": scene.heads_down,
            "episode_hands_up": scene.hands_up,
        }
        reasons += [Message(key) for key, holds in signs.items() if share(holds, start_ms, end_ms) >= NOTABLE_SHARE]
    return Span(start_ms, end_ms, label.key, why=paragraph(reasons))


def _between_sentences(scene: Scene, time_ms: int) -> int:
    """A lull is known to the second, so its edge may lie just inside a sentence."""
    sentence = span_at(scene.sentences, time_ms)
    edges_ms = (sentence.start_ms, sentence.end_ms) if sentence else ()
    nearest_ms = min(edges_ms, key=lambda edge_ms: abs(edge_ms - time_ms), default=time_ms)
    return nearest_ms if abs(nearest_ms - time_ms) <= SECOND_MS else time_ms
