"""Maps a coding's tiers and values to Lectern's tracks and labels, and measures how far the two agree."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from app.imports.reading import Coded
from app.timeline.corrections import Correction, with_corrections
from app.timeline.labels import BEHAVIOUR, LANES, LINK, TRACKS, Label, Track
from app.timeline.model import Timeline
from app.timeline.spans import time_within
from app.timeline.wording import folded

MAX_VALUES = 40  # a tier with more holds free text
MAX_CHOICES = 300
PAPERS_LINKS = ("tkt", "it", "ht", "sm", "dis", "si", "et")


@dataclass(frozen=True)
class Choice:
    tier: str
    value: str
    count: int
    guess: str  # "track:label", or empty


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
        """Cohen's, over time. It is undefined where both use a single label."""
        shares = np.array(self.times) / self.total_ms
        chance = float(shares.sum(0) @ shares.sum(1))
        return None if chance > 1 - 1e-9 else (self.observed - chance) / (1 - chance)


def list_choices(rows: Sequence[Coded]) -> list[Choice]:
    """One for each value of each tier that holds codes. Values that differ only in case are one."""
    tiers: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        tiers[folded(row.tier)][folded(row.value)] += 1
    choices = []
    for tier, counts in tiers.items():
        if len(counts) <= MAX_VALUES and tier not in ("transcript", "slide text"):
            track = max(
                LANES, key=lambda t: (_plain(tier) in _names(t), sum(_label(t, value) is not None for value in counts))
            )
            found = {value: _label(track, value, _plain(tier) in _names(track)) for value in counts}
            choices += [
                Choice(tier, value, counts[value], f"{track.key}:{label.key}" if label else "")
                for value, label in sorted(found.items())
            ]
    return choices[:MAX_CHOICES]


def as_corrections(rows: Sequence[Coded], mapping: Mapping[tuple[str, str], str]) -> list[Correction]:
    """A span inside another is painted after it, and so shows."""
    targets = (
        (row, mapping.get((folded(row.tier), folded(row.value))))
        for row in sorted(rows, key=lambda r: (r.start_ms, -r.end_ms))
    )
    return [
        Correction(target.partition(":")[0], row.start_ms, row.end_ms, target.partition(":")[2])
        for row, target in targets
        if target
    ]


def agreements(machine: Timeline, corrections: Sequence[Correction]) -> list[Agreement]:
    """Over the time that both have labelled."""
    persons = with_corrections(Timeline(None, machine.duration_ms, recordings=machine.recordings), corrections).tracks
    found = []
    for key, spans in persons.items():
        track = TRACKS[key]
        keys = [label.key for label in track.labels]
        times = np.zeros((len(keys), len(keys)))
        np.add.at(
            times, [keys.index(span.label) for span in spans], time_within(machine.tracks.get(key, []), keys, spans)
        )
        if len(used := np.flatnonzero(times.sum(0) + times.sum(1))):
            found.append(
                Agreement(
                    track, [track.labels[i] for i in used], times[np.ix_(used, used)].round().astype(int).tolist()
                )
            )
    return found


def _plain(text: str) -> str:
    return re.sub(r"[\W_]", "", folded(text)).replace("behaviour", "behavior")


def _names(track: Track) -> set[str]:
    return {
        f"{before}{name}{after}"
        for name in (_plain(track.key), _plain(track.name))
        for before in ("", "teaching", "class")
        for after in ("", "s")
    }


def _label(track: Track, value: str, is_certain: bool = False) -> Label | None:
    """By key or name; and where the tier names the track, by Li and Chai's numbers and abbreviations."""
    codes = (
        {BEHAVIOUR: [str(number) for number in range(1, 21)], LINK: PAPERS_LINKS}.get(track, ()) if is_certain else ()
    )
    named = (label for label in track.labels if _plain(value) in (_plain(label.key), _plain(label.name)))
    return track.labels[codes.index(value)] if value in codes else next(named, None)
