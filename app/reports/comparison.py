"""Lectures side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.findings.charts import share_strip
from app.findings.digest import Digest
from app.reports.blocks import Block, Cell, Legend, Table, Text, heads
from app.timeline.labels import LINK, SITUATION, SPEAKER, Track
from app.wording import length, percent, seconds

UNKNOWN = "not assessed"
HEADINGS = {LINK: "Teaching links", SPEAKER: "Who spoke", SITUATION: "Class situations"}
NAMED_SHARES = 3


@dataclass(frozen=True)
class Compared:
    name: Cell
    digest: Digest


def compare(lectures: Sequence[Compared]) -> list[Block]:
    blocks: list[Block] = []
    for track, heading in HEADINGS.items():
        if keys := {key for lecture in lectures for key in lecture.digest.shares.get(track.key, {})}:
            rows = [[lecture.name, _shares(track, lecture.digest)] for lecture in lectures]
            blocks += [
                Table(heads("Lecture", heading), rows, [2, 5]),
                Legend([label for label in track.labels if label.key in keys]),
            ]
    if any(lecture.digest.questions is not None for lecture in lectures):
        rows = [[lecture.name, *_questions(lecture.digest)] for lecture in lectures]
        blocks.append(
            Table(
                heads("Lecture", "Length", "Questions", "Each hour", "Answered", "Usual wait"), rows, [4, 2, 2, 2, 2, 2]
            )
        )
    return blocks or [Text("These lectures have no links, voices or class situations to compare.", True)]


def _shares(track: Track, digest: Digest) -> Cell:
    if not (shares := digest.shares.get(track.key)):
        return Cell(note=UNKNOWN)
    largest = sorted(shares, key=lambda key: -shares[key])[:NAMED_SHARES]
    return Cell(
        note=" · ".join(f"{track[key].name} {percent(shares[key])}" for key in largest),
        strip=share_strip(track, shares),
    )


def _questions(digest: Digest) -> list[Cell]:
    count = digest.questions
    hourly = None if count is None else round(count * 3_600_000 / digest.duration_ms)
    wait = seconds(digest.wait_ms) if digest.wait_ms is not None else None if count is None else "–"
    figures = (length(digest.duration_ms), count, hourly, digest.answered, wait)
    return [Cell(note=UNKNOWN) if figure is None else Cell(str(figure)) for figure in figures]
