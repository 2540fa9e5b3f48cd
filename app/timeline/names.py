"""An instructor's names for situations. They are kept by time, so they outlive the clusters they were given to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from app.timeline.labels import SITUATION
from app.timeline.model import Timeline

Stretch = tuple[int, int]


@dataclass(frozen=True)
class GivenName:
    name: str | None  # None puts Lectern's own name back
    stretches: Sequence[Stretch]


def stretches_of(timeline: Timeline, cluster: int) -> list[Stretch]:
    """On the clock of the recording that shows the class, which stays as it is when others are added or moved."""
    start_ms = timeline.source_of(SITUATION.key).start_ms
    return [
        (s.start_ms - start_ms, s.end_ms - start_ms) for s in timeline.tracks[SITUATION.key] if s.cluster == cluster
    ]


def with_names(timeline: Timeline, names: Iterable[GivenName]) -> Timeline:
    """A situation takes the latest name that was given to most of its time."""
    situations = list(timeline.situations)
    own = [stretches_of(timeline, situation.cluster) for situation in situations]
    for given in names:
        for index, stretches in enumerate(own):
            if 2 * _shared_ms(stretches, given.stretches) > sum(end - start for start, end in stretches):
                situations[index] = replace(situations[index], name=given.name)
    return replace(timeline, situations=situations)


def _shared_ms(some: Sequence[Stretch], others: Sequence[Stretch]) -> int:
    return sum(max(0, min(a[1], b[1]) - max(a[0], b[0])) for a in some for b in others)
