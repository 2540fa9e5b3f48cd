"""Scores the exchange track on the captions of real lectures, against the students' turns that captioners marked.

    python -m benchmarks.exchanges DATA [--studied-only]

Each lecture runs with its students' words, then without them as from a lapel microphone, and then also with each
caption staying up until the next. Captioners skip some answers, so what they bear out is a floor on precision.
"""

import argparse
import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from app.captions import Cue
from app.findings.talk import SURE_FROM
from app.timeline.labels import (
    ANSWERED,
    BY_STUDENT,
    CHECK,
    EPISODE,
    RHETORICAL,
    STUDENT_QUESTION,
    TO_THE_CLASS,
    UNANSWERED,
)
from app.timeline.model import Span
from app.timeline.spans import span_at, with_label
from benchmarks.dialogue import caption_timeline, read_cues
from benchmarks.figures import Figures, precision_and_recall, show
from worker.stages.episodes import find_episodes
from worker.stages.exchanges.finding import find_exchanges

STUDIED = ("-1", "-2")  # the rules were set on each course's first two lectures
MIN_WORDS, MIN_STUDENT_WORDS = 4, 6  # of a question whose kind is plain
NO_PAUSE_MS, NO_STUDENT_MS = 1000, 60_000  # around a question that is plainly rhetorical
ANSWERS_WITHIN_MS, ASKED_WITHIN_MS = 15_000, 15_000  # between a span and the student's turn that bears it out
MAY_BE_CHECK = re.compile(r"question|make sense|(any|every)(body|one)|\b(right|alright|ok|okay|yeah|yes|good)\?$", re.I)
CLASS_KEYS = [label.key for label in TO_THE_CLASS]


def is_question(cue: Cue, min_words: int = MIN_WORDS) -> bool:
    return cue.text.endswith("?") and len(cue.text.split()) >= min_words


def plain_cases(cues: Sequence[Cue]) -> Iterator[tuple[str, Cue]]:
    """The questions whose label follows from the captions' turns alone."""
    turns_ms = [cue.start_ms for cue in cues if cue.speaker == BY_STUDENT.key]
    for before, cue, after in zip(cues, cues[1:], cues[2:], strict=False):
        if cue.speaker == BY_STUDENT.key:
            is_prompted = before.speaker != cue.speaker and is_question(before) and not MAY_BE_CHECK.search(before.text)
            if is_question(cue, MIN_STUDENT_WORDS) and not is_prompted:
                yield STUDENT_QUESTION.key, cue
        elif is_question(cue) and not MAY_BE_CHECK.search(cue.text):
            goes_on = after.start_ms - cue.end_ms < NO_PAUSE_MS and "?" not in after.text
            if after.speaker == BY_STUDENT.key and not is_question(after):
                yield ANSWERED.key, cue
            elif goes_on and all(abs(turn_ms - cue.start_ms) > NO_STUDENT_MS for turn_ms in turns_ms):
                yield RHETORICAL.key, cue


def versions(cues: Sequence[Cue]) -> dict[str, Sequence[Cue]]:
    teachers = [cue for cue in cues if cue.speaker != BY_STUDENT.key]
    back_to_back = [replace(cue, end_ms=after.start_ms) for cue, after in pairwise(teachers)]
    return {"students heard": cues, "unheard": teachers, "unheard, no gaps": back_to_back}


def trials(cues: Sequence[Cue], exchanges: Sequence[Span]) -> Iterator[tuple[str, bool]]:
    """Each case of each figure, and whether it holds. `cues` include the students'."""
    students = [cue for cue in cues if cue.speaker == BY_STUDENT.key]

    def has_turn(start_ms: int, end_ms: int) -> bool:
        return any(cue.start_ms < end_ms and cue.end_ms > start_ms for cue in students)

    asked = with_label(exchanges, STUDENT_QUESTION.key)
    for kind, cue in plain_cases(cues):
        span = span_at(exchanges, (cue.start_ms + cue.end_ms) // 2)
        label = span and span.label
        if kind == ANSWERED.key:
            yield "Answered questions found", label == ANSWERED.key
            yield "Answered questions called unanswered", label == UNANSWERED.key
        elif kind == RHETORICAL.key:
            yield "Rhetorical questions taken as put to the class", label in CLASS_KEYS
        else:
            is_near = (abs(each.start_ms - cue.end_ms) < ASKED_WITHIN_MS for each in asked)
            yield "Students' questions found", label == kind or any(is_near)
    for span in exchanges:
        if span.evidence == "inferred" and span.label == ANSWERED.key:
            is_borne_out = has_turn(span.start_ms, span.end_ms + ANSWERS_WITHIN_MS)
            yield "Inferred answers borne out", is_borne_out
            if (span.confidence or 0) >= SURE_FROM:
                yield "Sure inferred answers borne out", is_borne_out
        elif span.evidence == "inferred" and span.label == STUDENT_QUESTION.key:
            is_borne_out = has_turn(span.start_ms - ASKED_WITHIN_MS, span.end_ms + ANSWERS_WITHIN_MS)
            yield "Inferred students' questions borne out", is_borne_out
        elif span.label == UNANSWERED.key:
            yield "Unanswered borne out", not has_turn(span.end_ms, span.end_ms + ANSWERS_WITHIN_MS)


def exchanges_of(cues: Sequence[Cue]) -> list[Span]:
    timeline = caption_timeline(cues)
    return find_exchanges(replace(timeline, tracks=timeline.tracks | {EPISODE.key: find_episodes(timeline)}))


def score_checks(path: Path) -> Figures:
    """Each question of a study of mathematics lecturers by itself, against its coders' "understanding check"."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["question"].strip()]
    truth = np.array([row["code_name"] == "Understanding check" for row in rows])
    found = np.array([bool(with_label(exchanges_of([Cue(0, 5000, row["question"])]), CHECK.key)) for row in rows])
    return {"questions": str(len(rows)), "checks": str(truth.sum()), "found": precision_and_recall(truth, found)}


def score(paths: Sequence[Path]) -> dict[str, Figures]:
    results: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for path in paths:
        cues = read_cues(path)
        for version, given in versions(cues).items():
            for figure, holds in trials(cues, exchanges_of(given)):
                results[figure][version].append(holds)
    return {
        figure: {version: f"{sum(cases) / len(cases):.2f} of {len(cases)}" for version, cases in by_version.items()}
        for figure, by_version in sorted(results.items())
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--studied-only", action="store_true", help="leave the held-out lectures unseen")
    arguments = parser.parse_args()
    paths = sorted(arguments.data.glob("dialogue/*.tsv"))
    studied = [path for path in paths if path.stem.endswith(STUDIED)]
    show(f"{len(studied)} lectures on which the rules were set", score(studied))
    if not arguments.studied_only:
        held_out = [path for path in paths if path not in studied]
        show(f"{len(held_out)} held-out lectures", score(held_out))
        checks = score_checks(arguments.data / "discourse/evaluate/lecturer-questions.csv")
        show("Checks, as precision / recall", {"Lecturers": checks})


if __name__ == "__main__":
    main()
