"""Scores behaviours and links on the captions of real lectures, against model-made labels.

A label lists every defensible code, the best first. A row that lists none is explanation.
"""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from app.captions import Cue
from app.review.player import UNCERTAIN_BELOW
from app.timeline.labels import (
    BEHAVIOUR,
    BY_STUDENT,
    BY_TEACHER,
    EXPLANATION,
    LINK,
    SILENCE,
    SPEAKER,
    TEACHING,
)
from app.timeline.model import Result, Timeline
from app.timeline.spans import span_at, with_label
from benchmarks.dialogue import caption_timeline, read_rows
from benchmarks.figures import Figures
from worker.models.loading import Models
from worker.pipeline.lecture import label_lecture

NOTICE_ROWS = 3  # each lecture opens with its licence
MIN_CASES = 15  # for a lecture's recall to count in the mean
NO_LINK = "other"  # course arrangements and breaks, which are not scored


class Judged(NamedTuple):
    """One caption row."""

    cue: Cue
    accepted: list[str]
    found: str | None
    confidence: float


@dataclass(frozen=True)
class LabelledLecture:
    cues: list[Cue]
    behaviours: dict[int, list[str]]  # by the index of a cue
    links: dict[int, list[str]]

    @classmethod
    def read(cls, labels_path: Path) -> "LabelledLecture":
        """From a file of labels, whose rows count from 1, and the table of captions beside it."""
        cues = read_rows(labels_path.with_suffix(".tsv"))
        labels = json.loads(labels_path.read_text("utf-8"))
        behaviours = {
            index: labels["behaviors"].get(str(index + 1), [EXPLANATION.key]) for index in range(NOTICE_ROWS, len(cues))
        }
        links = {
            index: accepted
            for first, last, accepted in labels["links"]
            if NO_LINK not in accepted
            for index in range(first - 1, last)
        }
        return cls(cues, behaviours, links)

    def judge(self, timeline: Timeline, track: str, speaker: str | None = None) -> list[Judged]:
        """What the timeline's track says in the middle of each labelled row, or of each that one speaker says."""
        judged = []
        for index, accepted in (self.links if track == LINK.key else self.behaviours).items():
            cue = self.cues[index]
            span = span_at(timeline.tracks.get(track, []), (cue.start_ms + cue.end_ms) // 2)
            if speaker in (None, cue.speaker):
                judged.append(Judged(cue, accepted, span.label if span else None, (span and span.confidence) or 0))
        return judged


def analyse_captions(cues: Sequence[Cue], models: Models) -> Timeline:
    """What the stages of a whole lecture make of English captions that name their speakers."""
    return label_lecture(Result(caption_timeline(cues)), [], [models]).result.timeline


def score(lectures: Sequence[LabelledLecture], timelines: Sequence[Timeline]) -> dict[str, Figures]:
    """Precision and recall of everything but the commonest label, and then each of the teacher's codes."""

    def judged(track: str, speaker: str | None = None) -> list[list[Judged]]:
        return [lecture.judge(timeline, track, speaker) for lecture, timeline in zip(lectures, timelines, strict=True)]

    teachers = judged(BEHAVIOUR.key, BY_TEACHER.key)
    rows = {
        "The teacher's behaviours but explanation": _figures(teachers, EXPLANATION.key),
        "Links but knowledge teaching": _figures(judged(LINK.key), TEACHING.key),
    }
    if any(with_label(timeline.tracks[SPEAKER.key], BY_STUDENT.key) for timeline in timelines):
        rows["Students' turns"] = _figures(judged(BEHAVIOUR.key, BY_STUDENT.key), "")
    sentences = [row for lecture in teachers for row in lecture]
    for code, count in Counter(row.found for row in _stated(sentences, EXPLANATION.key)).most_common():
        wanted = [row for row in _wanted(sentences, EXPLANATION.key) if row.accepted[0] == code]
        rows[f"  {BEHAVIOUR[code or ''].term}"] = {
            "stated": str(count),
            "precision": _share_right([row for row in sentences if row.found == code]),
            "wanted": str(len(wanted)),
            "recall": _share_right(wanted) if wanted else "",
        }
    return rows


def by_confidence(lectures: Sequence[LabelledLecture], timelines: Sequence[Timeline]) -> dict[str, Figures]:
    """The precision of the behaviours but explanation, where the player calls them uncertain and where not."""
    judged = (lecture.judge(timeline, BEHAVIOUR.key) for lecture, timeline in zip(lectures, timelines, strict=True))
    stated = [row for rows in judged for row in _stated(rows, EXPLANATION.key)]
    groups = {
        "Uncertain": [row for row in stated if row.confidence < UNCERTAIN_BELOW],
        "The rest": [row for row in stated if row.confidence >= UNCERTAIN_BELOW],
    }
    return {name: {"stated": str(len(rows)), "precision": _share_right(rows)} for name, rows in groups.items()}


def _figures(lectures: list[list[Judged]], default: str) -> Figures:
    """Recall is a mean over the lectures, so that the liveliest does not decide it."""
    stated = [row for rows in lectures for row in _stated(rows, default)]
    wanted = [_wanted(rows, default) for rows in lectures]
    return {
        "stated": str(len(stated)),
        "precision": _share_right(stated),
        "wanted": str(sum(map(len, wanted))),
        "recall": mean(_share_right(rows) for rows in wanted if len(rows) >= MIN_CASES),
    }


def _stated(rows: list[Judged], default: str) -> list[Judged]:
    return [row for row in rows if row.found not in (None, default, SILENCE.key)]


def _wanted(rows: list[Judged], default: str) -> list[Judged]:
    return [row for row in rows if default not in row.accepted]


def _share_right(rows: list[Judged]) -> float:
    return sum(row.found in row.accepted for row in rows) / max(1, len(rows))
