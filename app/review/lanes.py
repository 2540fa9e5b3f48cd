"""The timeline's tracks: which come first, and which labels and filters each offers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from app.findings.statistics import SituationSummary
from app.timeline.label_types import Label, Track
from app.timeline.labels import CAMERA, EPISODE, EXCHANGE, LANES, LINK, SITUATION, TOPIC
from app.timeline.model import Timeline
from app.translation import _

OUTLINE = (TOPIC, LINK, EPISODE, SITUATION, EXCHANGE)  # what a lecture is read by at a glance
MIN_OUTLINE_TRACKS = 2  # fewer say too little, so the details show from the start
UNFILTERED = (TOPIC, CAMERA)


@dataclass(frozen=True)
class Lanes:
    details: list[Track]  # a click away
    are_details_needed: bool
    labels: dict[Track, list[Label]]  # that occur, of the tracks that have any

    @property
    def all(self) -> list[Track]:
        return [*OUTLINE, *self.details]

    @classmethod
    def of(cls, timeline: Timeline) -> "Lanes":
        details = [track for track in LANES if track not in OUTLINE]
        if CAMERA.key not in timeline.tracks:  # shots cannot be made by hand
            details.remove(CAMERA)
        labels = {track: used for track in (*OUTLINE, *details) if (used := _used_labels(timeline, track))}
        return cls(details, sum(track in labels for track in OUTLINE) < MIN_OUTLINE_TRACKS, labels)


def _used_labels(timeline: Timeline, track: Track) -> list[Label]:
    keys = {span.label for span in timeline.tracks.get(track.key, [])}
    return [label for label in track.labels if label.key in keys]


def list_filters(lanes: Lanes, situations: Sequence[SituationSummary]) -> dict[Track, dict[str, str]]:
    """Each track's choices: a label's key or a cluster's number, and its name."""
    filters = {
        track: {label.key: label.name for label in labels}
        for track, labels in lanes.labels.items()
        if track not in UNFILTERED
    }
    if situations and SITUATION in filters:
        filters[SITUATION] = _class_choices(situations)
    return filters


def _class_choices(situations: Sequence[SituationSummary]) -> dict[str, str]:
    """By the names on their cards. Situations that share a label can also be chosen together."""
    counts = Counter(summary.label for summary in situations)
    choices = {
        str(summary.situation.cluster) if counts[summary.label] > 1 else summary.label.key: summary.name
        for summary in situations
    }
    return choices | {label.key: _("{label} (all)", label=label.name) for label, count in counts.items() if count > 1}
