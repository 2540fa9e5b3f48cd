"""How many pictures the survey searches for people, and which."""

from collections.abc import Callable, Sequence

import numpy as np

from worker.media.frames import ANY_KEYFRAME_MS, read_pictures
from worker.media.shots import SAMPLE_MS, Shot
from worker.media.source import Source
from worker.models.loading import Models
from worker.room import views
from worker.room.sighting import take_snapshot
from worker.room.snapshots import Snapshot

# A snapshot costs a third of a second, so their number grows slowly with a framing's length.
MIN_SNAPSHOTS, MAX_SNAPSHOTS = 3, 36  # of a framing; the minimum doubles where it is the only one
SNAPSHOTS_IN_FIRST_MINUTE = 6
SNAPSHOT_GROWTH = 0.45  # the power of the length in minutes
MANY_SNAPSHOTS = 8  # for more, the detector's tiles are planned on two pictures and not on one
# In two classrooms, five snapshots find 96% or more of the pupils' seats, and twenty find no more than ten do.
MIN_FOR_SEATS, SHARE_FOR_SEATS = 5, 0.65
MS_PER_TILE = 4000  # of the recording for each tile that is searched: a large hall's snapshot takes seconds


def snapshot_count(shown_ms: float, framings: int) -> int:
    """For one of so many framings, which is shown for this long."""
    fewest = 2 * MIN_SNAPSHOTS if framings == 1 else MIN_SNAPSHOTS
    return min(max(int(SNAPSHOTS_IN_FIRST_MINUTE * (shown_ms / 60_000) ** SNAPSHOT_GROWTH), fewest), MAX_SNAPSHOTS)


def count_for_seats(count: int, shown_ms: float, tiles: Sequence[np.ndarray]) -> int:
    """How many of the `snapshot_count` it takes to find a class's seats."""
    affordable = shown_ms / MS_PER_TILE / max(len(tiles), 1)
    return min(count, max(MIN_FOR_SEATS, int(min(SHARE_FOR_SEATS * count, affordable))))


def sample_times(shots: Sequence[Shot]) -> list[int]:
    return [time for shot in shots for time in range(shot.start_ms, shot.end_ms, SAMPLE_MS)]


def evenly_spaced(times_ms: Sequence[int], count: int) -> list[int]:
    """At most `count` of the rising times."""
    return sorted({times_ms[int((index + 0.5) * len(times_ms) / count)] for index in range(count)})


def slack_within(shots: Sequence[Shot], count: int) -> int:
    """For `count` pictures over the shots. Within one long shot, the next keyframe serves as well as the moment."""
    half_spacing_ms = (shots[0].end_ms - shots[0].start_ms) // (2 * count) if len(shots) == 1 else 0
    return min(max(half_spacing_ms, SAMPLE_MS), ANY_KEYFRAME_MS)


class SnapshotTaker:
    def __init__(self, source: Source, models: Models, on_snapshot: Callable[[], None]) -> None:
        self.source, self._models, self._on_snapshot = source, models, on_snapshot

    def of_shots(self, shots: Sequence[Shot], count: int) -> list[Snapshot]:
        """At most `count`, evenly over one framing's shots, and fewer where they show a class."""
        samples, slack_ms = sample_times(shots), slack_within(shots, count)
        times = evenly_spaced(samples, count)
        # The room may be nearly empty at any one moment, so the most crowded of a few decides how closely to look.
        tiles = self.plan_tiles(evenly_spaced(samples, 2 if count > MANY_SNAPSHOTS else 1), slack_ms)
        first = evenly_spaced(times, count_for_seats(count, len(samples) * SAMPLE_MS, tiles))
        snapshots = self.at(first, tiles, slack_ms)
        if not views.shows_class(list(snapshots.values())):  # screens, boards and the teacher take more to find
            snapshots |= self.at([time for time in times if time not in first], tiles, slack_ms)
        return [snapshots[time] for time in sorted(snapshots)]

    def plan_tiles(self, times_ms: Sequence[int], slack_ms: int = SAMPLE_MS) -> list[np.ndarray]:
        return self._models.people.plan_tiles(*dict(read_pictures(self.source, times_ms, slack_ms)).values())

    def at(self, times_ms: Sequence[int], tiles: list[np.ndarray], slack_ms: int = SAMPLE_MS) -> dict[int, Snapshot]:
        """By time, for each of the rising times that has a picture."""

        def take(timed: tuple[int, np.ndarray]) -> tuple[int, Snapshot]:
            self._on_snapshot()
            return timed[0], take_snapshot(timed[1], tiles, self._models)

        return dict(self._models.map(take, read_pictures(self.source, times_ms, slack_ms))) if tiles else {}
