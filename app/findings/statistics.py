"""The figures that pages and the report show, all taken from one timeline."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import median_high
from string import ascii_uppercase

from app.timeline.label_types import Label, Track
from app.timeline.labels import EXCHANGE, HANDS, NOT_VISIBLE, SITUATION, SLIDES, TOPIC
from app.timeline.lecture_time import counted_ms, counted_parts
from app.timeline.model import Situation, Span, Timeline
from app.timeline.spans import stretches_by_label, time_by_label, touching, with_label
from app.translation import _, in_language, ngettext

TITLE_LETTERS = 80
OF_DISTINCT_SPANS = (SLIDES, TOPIC, EXCHANGE)  # in which two touching spans of one label are two things


@dataclass(frozen=True)
class Summary:
    name: str
    label: Label
    scenes: list[Span]
    share: float  # of the time that counts

    @property
    def length_ms(self) -> int:
        return total_ms(self.scenes)

    @property
    def count(self) -> int:
        """Scenes that touch count once."""
        return len(stretches_by_label(self.scenes))

    def longest_scenes(self, count: int) -> list[Span]:
        """In the order of time."""
        longest_first = sorted(self.scenes, key=lambda scene: -scene.length_ms)
        return sorted(longest_first[:count], key=lambda scene: scene.start_ms)

    @property
    def note_taking_ms(self) -> int:
        return sum(scene.length_ms for scene in self.scenes if scene.note_taking)


@dataclass(frozen=True)
class SituationSummary(Summary):
    situation: Situation


@dataclass(frozen=True)
class Visibility:
    highest_count: int  # students read at once
    usual_count: int  # at a typical moment when the class shows
    share_of_time: float


def total_ms(spans: Sequence[Span]) -> int:
    return sum(span.length_ms for span in spans)


def counted_spans(timeline: Timeline, track: Track) -> list[Span]:
    """A track without the time before the start, after the end and in breaks."""
    return counted_parts(timeline, timeline.tracks.get(track.key, []))


def summarise_situations(timeline: Timeline) -> list[SituationSummary]:
    """The longest first, and what could not be seen last. Situations of one name are told apart by a letter."""
    scenes_by_cluster = defaultdict(list)
    for scene in counted_spans(timeline, SITUATION):
        scenes_by_cluster[scene.cluster].append(scene)
    summaries = []
    for situation in timeline.situations:
        label, scenes = SITUATION[situation.label], scenes_by_cluster[situation.cluster]
        share = total_ms(scenes) / counted_ms(timeline)
        summaries.append(SituationSummary(situation.name or label.name, label, scenes, share, situation))
    summaries.sort(key=lambda summary: (summary.label is NOT_VISIBLE, -summary.length_ms))
    return _with_distinct_names(summaries)


def _with_distinct_names(summaries: list[SituationSummary]) -> list[SituationSummary]:
    names = [summary.name for summary in summaries]
    distinct = []
    for index, summary in enumerate(summaries):
        if names.count(summary.name) > 1:
            letter = ascii_uppercase[names[:index].count(summary.name)]
            summary = replace(summary, name=f"{summary.name} {letter}")
        distinct.append(summary)
    return distinct


def summarise_track(timeline: Timeline, track: Track) -> list[Summary]:
    """One for each label that occurs, the longest first."""
    spans = counted_spans(timeline, track)
    if track not in OF_DISTINCT_SPANS:
        spans = stretches_by_label(spans)
    return [
        Summary(track[key].name, track[key], with_label(spans, key), label_ms / counted_ms(timeline))
        for key, label_ms in time_by_label(spans).most_common()
    ]


def span_names(timeline: Timeline) -> Callable[[Track, Span], str]:
    """What the pages call a span."""
    situations = {summary.situation.cluster: summary.name for summary in summarise_situations(timeline)}

    def name(track: Track, span: Span) -> str:
        if track is SLIDES:
            return slide_title(span)
        if track is TOPIC:
            topics_before = touching(timeline.tracks.get(TOPIC.key, []), span.start_ms, span.end_ms).start
            return span.text or _("Part {number}", number=topics_before + 1)
        if track is HANDS and span.count:
            return ngettext("{count} hand up", "{count} hands up", span.count)
        plain_name = track[span.label].name if span.cluster is None else situations[span.cluster]
        return _("{situation}, taking notes", situation=plain_name) if span.note_taking else plain_name

    return name


def exported_names(timeline: Timeline) -> Callable[[Track, Span], str]:
    """What the exports call a span, in any reader's language. Programs and imports rely on it."""
    with in_language("en"):
        name_of = span_names(timeline)

    def name(track: Track, span: Span) -> str:
        if track not in (SLIDES, TOPIC, SITUATION):
            return track[span.label].term
        with in_language("en"):
            return name_of(track, span)

    return name


def slide_title(span: Span) -> str:
    first_line, _, _ = (span.text or "").partition("\n")
    return first_line[:TITLE_LETTERS] or SLIDES[span.label].name


def visibility(timeline: Timeline) -> Visibility | None:
    if timeline.band is None:
        return None
    visible = [count for count in timeline.band.students() if count]
    seen_ms = sum(span.length_ms for span in counted_spans(timeline, SITUATION) if span.label != NOT_VISIBLE.key)
    usual_count = median_high(visible) if visible else 0
    return Visibility(max(visible, default=0), usual_count, seen_ms / counted_ms(timeline))
