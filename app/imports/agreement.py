"""Measures how far a person's coding agrees with Lectern's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.timeline.corrections.applying import Correction, with_corrections
from app.timeline.label_types import Label, Track
from app.timeline.labels import TOPIC, TRACKS
from app.timeline.model import Timeline
from app.timeline.spans import time_within


@dataclass(frozen=True)
class Agreement:
    track: Track
    labels: list[Label]
    times: list[list[int]]  # milliseconds, the person's label by Lectern's

    @property
    def rows(self) -> list[tuple[Label, list[int]]]:
        """Of the labels that the person used."""
        return [(label, row) for label, row in zip(self.labels, self.times, strict=True) if any(row)]

    @property
    def total_ms(self) -> int:
        return int(np.sum(self.times))

    @property
    def observed(self) -> float:
        return float(np.trace(self.times) / self.total_ms)

    @property
    def kappa(self) -> float | None:
        return cohens_kappa(self.times)


def cohens_kappa(confusions: list[list[int]]) -> float | None:
    """From the amounts of one coder's labels by the other's. It is undefined where both use a single label."""
    shares = np.array(confusions) / np.sum(confusions)
    chance = float(shares.sum(0) @ shares.sum(1))
    return None if chance > 1 - 1e-9 else (float(np.trace(shares)) - chance) / (1 - chance)


def agreements(machine: Timeline, corrections: Sequence[Correction]) -> list[Agreement]:
    """One for each track, over the time that both have labelled."""
    blank = Timeline(None, machine.duration_ms, recordings=machine.recordings)
    found = []
    codes = [correction for correction in corrections if correction.track != TOPIC.key]  # one label always agrees
    for key, spans in with_corrections(blank, codes).tracks.items():
        track = TRACKS[key]
        keys = [label.key for label in track.labels]
        times = np.zeros((len(keys), len(keys)))
        persons = [keys.index(span.label) for span in spans]
        np.add.at(times, persons, time_within(machine.tracks.get(key, []), keys, spans))
        if len(used := np.flatnonzero(times.sum(0) + times.sum(1))):
            used_times = times[np.ix_(used, used)].round().astype(int)
            found.append(Agreement(track, [track.labels[index] for index in used], used_times.tolist()))
    return found
