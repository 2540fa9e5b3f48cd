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
HOUR_MS = 3_600_000


@dataclass(frozen=True)
class Compared:
    name: Cell
    digest: Digest


def compare(lectures: Sequence[Compared]) -> list[Block]:
    """A table for each track that any of the lectures has, and one of their questions."""
    blocks: list[Block] = []
    for track, heading in HEADINGS.items():
        if keys := {key for lecture in lectures for key in lecture.digest.shares.get(track.key, {})}:
            rows = [[lecture.name, _shares(track, lecture.digest)] for lecture in lectures]
            blocks += [
                Table(heads("Lecture", heading), rows, widths=[2, 5]),
                Legend([label for label in track.labels if label.key in keys]),
            ]
    if any(lecture.digest.questions is not None for lecture in lectures):
        rows = [[lecture.name, *_questions(lecture.digest)] for lecture in lectures]
        head = heads("Lecture", "Length", "Questions", "Each hour", "Answered", "Usual wait")
        blocks.append(Table(head, rows, widths=[4, 2, 2, 2, 2, 2]))
    return blocks or [Text("These lectures have no links, voices or class situations to compare.", is_small=True)]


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
    hourly = wait = None
    if count is not None:
        hourly = round(count * HOUR_MS / digest.duration_ms)
        wait = "–" if digest.wait_ms is None else seconds(digest.wait_ms)
    figures = (length(digest.duration_ms), count, hourly, digest.answered, wait)
    return [Cell(note=UNKNOWN) if figure is None else Cell(str(figure)) for figure in figures]
