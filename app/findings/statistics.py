"""The figures that pages and the report show, all taken from one timeline."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_uppercase

from app.timeline.labels import NOT_VISIBLE, SITUATION, SLIDES, Label, Track
from app.timeline.model import Situation, Span, Timeline
from app.timeline.spans import time_by_label

TITLE_LETTERS = 80


@dataclass(frozen=True)
class Summary:
    name: str
    label: Label
    scenes: list[Span]
    share: float  # of the recording

    @property
    def length_ms(self) -> int:
        return sum(scene.length_ms for scene in self.scenes)

    def longest_scenes(self, count: int) -> list[Span]:
        """In the order of time."""
        return sorted(sorted(self.scenes, key=lambda scene: -scene.length_ms)[:count], key=lambda scene: scene.start_ms)

    @property
    def note_taking_ms(self) -> int:
        return sum(scene.length_ms for scene in self.scenes if scene.note_taking)


@dataclass(frozen=True)
class SituationSummary(Summary):
    situation: Situation


@dataclass(frozen=True)
class Visibility:
    seats: int  # in the shot that shows the most
    usual_count: int  # students read at a typical moment when the class shows
    share_of_time: float


def summarise_situations(timeline: Timeline) -> list[SituationSummary]:
    """The longest first, and what could not be seen last. Situations of one name are told apart by a letter."""
    scenes = {
        s.cluster: [x for x in timeline.tracks[SITUATION.key] if x.cluster == s.cluster] for s in timeline.situations
    }
    lengths = {cluster: sum(scene.length_ms for scene in found) for cluster, found in scenes.items()}
    ordered = sorted(timeline.situations, key=lambda s: (s.label == NOT_VISIBLE.key, -lengths[s.cluster]))
    names = [situation.name or SITUATION[situation.label].name for situation in ordered]
    uses = Counter(names)
    return [
        SituationSummary(
            name if uses[name] == 1 else f"{name} {ascii_uppercase[names[:index].count(name)]}",
            SITUATION[situation.label],
            scenes[situation.cluster],
            lengths[situation.cluster] / timeline.duration_ms,
            situation,
        )
        for index, (situation, name) in enumerate(zip(ordered, names, strict=True))
    ]


def summarise_track(timeline: Timeline, track: Track) -> list[Summary]:
    spans = timeline.tracks.get(track.key, [])
    return [
        Summary(
            track[key].name, track[key], [span for span in spans if span.label == key], total_ms / timeline.duration_ms
        )
        for key, total_ms in time_by_label(spans).most_common()
    ]


def span_names(timeline: Timeline) -> Callable[[Track, Span], str]:
    """What the pages and the exports call a span."""
    situations = {summary.situation.cluster: summary.name for summary in summarise_situations(timeline)}

    def name(track: Track, span: Span) -> str:
        if track is SLIDES:
            return slide_title(span)
        own = track[span.label].name if span.cluster is None else situations[span.cluster]
        return f"{own}, taking notes" if span.note_taking else own

    return name


def slide_title(span: Span) -> str:
    return (span.text or "").partition("\n")[0][:TITLE_LETTERS] or SLIDES[span.label].name


def visibility(timeline: Timeline) -> Visibility | None:
    if timeline.band is None:
        return None
    visible = sorted(count for step in zip(*timeline.band.counts.values(), strict=True) if (count := sum(step)))
    seen_ms = sum(span.length_ms for span in timeline.tracks[SITUATION.key] if span.label != NOT_VISIBLE.key)
    usual_count = visible[len(visible) // 2] if visible else 0
    return Visibility(max(timeline.band.seats), usual_count, seen_ms / timeline.duration_ms)
