"""Maps a coding's tiers and values to Lectern's tracks and labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from app.exports.elan import SLIDE_TEXT
from app.imports.coding import Coded
from app.timeline.corrections.applying import Correction
from app.timeline.label_types import Label, Track
from app.timeline.labels import A_TOPIC, BEHAVIOUR, EPISODE, EXCHANGE, HANDS, LANES, LINK, TOPIC, TRACKS, TRANSCRIPT
from app.translation import LANGUAGES, in_language
from app.wording import folded

MAX_VALUES = 40  # a tier with more holds free text
MAX_CHOICES = 300
NAMED_BY_COMMON_WORDS = (EXCHANGE, EPISODE, HANDS)  # so a tier of that name may mean something else
PAPERS_CODES = {  # Li and Chai's numbers and abbreviations, in the order of each track's labels
    BEHAVIOUR: [str(number) for number in range(1, 21)],
    LINK: ["tkt", "it", "ht", "sm", "dis", "si", "et"],
}
Targets = Mapping[tuple[str, str], str]  # "track:label" or nothing, by folded tier and value


@dataclass(frozen=True)
class Choice:
    tier: str
    value: str
    count: int
    guess: str  # "track:label", or empty


def code_tiers(rows: Sequence[Coded]) -> dict[str, Counter[str]]:
    """How often each value occurs, for each tier that holds codes. Values that differ only in case are one."""
    tiers: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        tiers[folded(row.tier)][folded(row.value)] += 1
    return {
        tier: counts
        for tier, counts in tiers.items()
        if len(counts) <= MAX_VALUES and tier not in (TRANSCRIPT.key, SLIDE_TEXT)
    }


def list_choices(rows: Sequence[Coded]) -> list[Choice]:
    """One for each value of each tier that holds codes. Stored imports keep their targets in this order."""
    choices = []
    for tier, counts in code_tiers(rows).items():
        named = find_track(tier)
        track = _likeliest_lane(named, counts)
        codes = PAPERS_CODES.get(track, []) if track is named else []  # a number says nothing without its track
        for value, count in sorted(counts.items()):
            label = track.labels[codes.index(value)] if value in codes else find_label(track, value)
            label = A_TOPIC if track is TOPIC else label
            choices.append(Choice(tier, value, count, f"{track.key}:{label.key}" if label else ""))
    return choices[:MAX_CHOICES]


def _likeliest_lane(named: Track | None, values: Collection[str]) -> Track:
    """The one that the tier is named for, or else the one that knows most of its values."""

    def count_known(lane: Track) -> int:
        return sum(find_label(lane, value) is not None for value in values)

    if named in LANES and (named not in NAMED_BY_COMMON_WORDS or count_known(named)):
        return named
    coded_lanes = (lane for lane in LANES if lane is not TOPIC)
    return max(coded_lanes, key=lambda lane: (count_known(lane), lane is BEHAVIOUR))


def target_of(row: Coded, targets: Targets) -> tuple[str, str] | None:
    """The track and label that a row is mapped to. A sentence needs no mapping, and may have no label."""
    if row.tier == TRANSCRIPT.key:
        return row.tier, row.value
    track, _, label = targets.get((folded(row.tier), folded(row.value)), "").partition(":")
    return (track, label) if track else None


def as_corrections(rows: Sequence[Coded], targets: Targets) -> list[Correction]:
    """One for each row that is mapped to a lane. A span inside another is painted after it, and so shows."""
    corrections = []
    for row in sorted(rows, key=lambda row: (row.start_ms, -row.end_ms)):
        if row.tier != TRANSCRIPT.key and (target := target_of(row, targets)):
            track, label = target
            is_title = track == TOPIC.key and not find_label(TOPIC, row.value)
            corrections.append(Correction(track, row.start_ms, row.end_ms, label, row.value if is_title else None))
    return corrections


def find_track(name: str) -> Track | None:
    return _tracks_by_name().get(_plain(name))


def find_label(track: Track | None, value: str) -> Label | None:
    """By its key or its name."""
    return _labels_by_name(track).get(_plain(value)) if track else None


def _plain(text: str) -> str:
    return re.sub(r"[\W_]", "", folded(text)).replace("behaviour", "behavior")


@cache
def _tracks_by_name() -> dict[str, Track]:
    return {
        f"{before}{_plain(name)}{after}": track
        for track in TRACKS.values()
        for name in (track.key, track.term)
        for before in ("", "teaching", "class")
        for after in ("", "s")
    }


@cache
def _labels_by_name(track: Track) -> dict[str, Label]:
    """What the exports write, and what the pages show in any language."""
    shown: dict[str, Label] = {}
    for language in LANGUAGES:
        with in_language(language):
            shown |= {_plain(label.name): label for label in track.labels}
    return shown | {_plain(name): label for label in track.labels for name in (label.key, label.term)}
