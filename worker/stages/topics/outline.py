"""From a timeline to its topics: passages, their division, and a title for each part."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Self

from app.timeline import labels
from app.timeline.lecture_time import counted_stretches
from app.timeline.messages import Message
from app.timeline.model import Span, Timeline
from app.timeline.spans import span_at, touching, with_label
from worker.stages.topics.announcements import Announcement, announcement_in, is_turning
from worker.stages.topics.division import SHORTEST_TOPIC_MS, Passage, divide
from worker.stages.topics.phrases import Key, Run, runs_in, terms_of
from worker.stages.topics.slide_titles import titled_slides
from worker.stages.topics.titles import Usage, slide_title, spoken_titles

# In nats, against the cost of a topic.
ANNOUNCED_GAIN, NEW_SLIDE_GAIN, TURNING_GAIN = 18.0, 18.0, 7.0
WORDLESS_SLIDE_GAIN = 30.0  # with no words to go by, each new title opens a topic if there is room for one
MID_EPISODE_GAIN = -30.0  # an exercise or a poll is about one thing
PASSAGE_MS = 3000  # sentences that begin within one such step are one passage, which bounds the search
LONGEST_UNTITLED_MS = 12 * 60_000  # to which parts without a title are joined
TEACHERS = (labels.BY_TEACHER.key, labels.UNKNOWN_VOICE.key)


@dataclass(frozen=True)
class Material:
    """What a lecture's topics are found in."""

    sentences: list[Span]  # the teacher's, about the subject
    runs: list[list[Run]]  # of each sentence
    announcements: list[Announcement]
    slides: list[Span]  # with their titles for a text
    episodes: list[Span]

    @classmethod
    def of(cls, timeline: Timeline) -> Self:
        episodes = timeline.tracks.get(labels.EPISODE.key, [])
        arrangements = with_label(episodes, labels.ARRANGEMENTS.key)
        said = timeline.tracks.get(labels.TRANSCRIPT.key, []) if timeline.language in labels.LANGUAGES else []
        sentences = [span for span in said if span.label in TEACHERS and not span_at(arrangements, span.middle_ms)]
        announcements = (announcement_in(sentence, timeline.language) for sentence in sentences)
        return cls(
            sentences,
            [runs_in(sentence.text or "", timeline.language) for sentence in sentences],
            list(filter(None, announcements)),
            titled_slides(timeline.tracks.get(labels.SLIDES.key, [])),
            episodes,
        )

    def usage(self, start_ms: int, end_ms: int) -> Usage:
        where = touching(self.sentences, start_ms, end_ms)
        said = zip(self.sentences[where], self.runs[where], strict=True)
        return Usage((sentence.start_ms, run) for sentence, runs in said for run in runs)


def find_topics(timeline: Timeline) -> list[Span]:
    """None lies in a break. A lecture has none unless it falls into several parts, and some have a title."""
    material = Material.of(timeline)
    passages = _passages(material)
    parts = []
    for start_ms, end_ms in counted_stretches(timeline):
        own = [passage for passage in passages if start_ms <= passage.start_ms < end_ms]
        if own and end_ms - start_ms >= SHORTEST_TOPIC_MS:
            cuts_ms = [own[index].start_ms for index in divide(own, end_ms)[1:]]
            parts += [Span(*times, labels.A_TOPIC.key) for times in pairwise([start_ms, *cuts_ms, end_ms])]
    topics = _with_alike_joined(_titled(parts, material, material.usage(0, timeline.duration_ms)))
    return topics if len(topics) > 1 and any(topic.text for topic in topics) else []


def _passages(material: Material) -> list[Passage]:
    gains = {each.sentence: ANNOUNCED_GAIN if each.subjects else TURNING_GAIN for each in material.announcements}
    passages = []
    for sentence, runs in zip(material.sentences, material.runs, strict=True):
        gain = gains.get(sentence, TURNING_GAIN * is_turning(sentence))
        passages.append(Passage(sentence.start_ms, [term for run in runs for term in terms_of(run)], gain))
    for _, alike in groupby(material.slides, key=lambda slide: slide.text):
        shown_ms = next(alike).start_ms
        under_way = span_at(material.sentences, shown_ms)
        gain = NEW_SLIDE_GAIN if material.sentences else WORDLESS_SLIDE_GAIN
        passages.append(Passage(under_way.start_ms if under_way else shown_ms, [], gain))
    passages.sort(key=lambda passage: passage.start_ms)
    steps = groupby(passages, key=lambda passage: passage.start_ms // PASSAGE_MS)
    return [_as_one(list(step), material.episodes) for _, step in steps]


def _as_one(passages: Sequence[Passage], episodes: Sequence[Span]) -> Passage:
    opener = max(passages, key=lambda passage: passage.opening_gain)
    episode = span_at(episodes, opener.start_ms)
    is_mid_episode = episode and episode.start_ms < opener.start_ms and episode.label != labels.SHOWING.key
    terms = [term for passage in passages for term in passage.terms]
    return Passage(opener.start_ms, terms, MID_EPISODE_GAIN if is_mid_episode else opener.opening_gain)


def _titled(parts: Sequence[Span], material: Material, lecture: Usage) -> list[Span]:
    """A spoken phrase goes to the part that it suits best, and to no other."""
    titled = {part: found for part in parts if (found := slide_title(part, material.slides))}
    offers = [
        (title, part)
        for part in parts
        for title in spoken_titles(part, material.usage(part.start_ms, part.end_ms), lecture, material.announcements)
    ]
    taken: set[Key] = set()
    for title, part in sorted(offers, key=lambda offer: -offer[0].score):
        if part not in titled and title.key not in taken:
            titled[part] = replace(part, text=title.text, why=title.why)
            taken.add(title.key)
    return [titled.get(part) or replace(part, why=Message("topic_untitled")) for part in parts]


def _with_alike_joined(topics: Sequence[Span]) -> list[Span]:
    """Neighbours under one slide title, or with no title, are one topic."""
    joined: list[Span] = []
    for topic in topics:
        is_alike = joined and (joined[-1].text, joined[-1].end_ms) == (topic.text, topic.start_ms)
        if is_alike and (topic.text or topic.end_ms - joined[-1].start_ms <= LONGEST_UNTITLED_MS):
            joined[-1] = replace(joined[-1], end_ms=topic.end_ms)
        else:
            joined.append(topic)
    return joined
