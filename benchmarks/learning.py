"""What corrections of the class gain in a room left out of the fitting: python -m benchmarks.learning DATA"""

import random
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import typer

from app.timeline.clocks import LectureMs
from app.timeline.corrections.applying import with_corrections
from app.timeline.corrections.like_moments import Example, example_of, like_moments, overruled_label
from app.timeline.corrections.strokes import Stroke
from app.timeline.described_class import MAX_PLACE_DIFFERENCE, DescribedClass, place_difference
from app.timeline.labels import NOT_VISIBLE, SITUATION
from app.timeline.model import Span, Timeline
from app.timeline.segmentation import best_path, runs
from app.timeline.spans import clipped, span_at
from benchmarks.figures import Figures, show
from benchmarks.pipeline import analyse_recording, load_models
from benchmarks.room_readings import Weights
from benchmarks.situations import fitted_without
from training import rooms
from training.fit_hands import hand_examples
from training.fit_postures import FITTED_ROOMS
from training.posture_examples import read_examples
from worker.media.shots import SAMPLE_MS
from worker.models.loading import Models
from worker.pipeline.stage import AnalysisOptions
from worker.stages.places.fingerprint import edge_directions, fingerprint
from worker.stages.students.classifier import AHEAD, AWAY, DOWN, PostureClassifier
from worker.stages.students.hand_search import HandSearch
from worker.stages.students.situations import CHANGE_COST, KINDS, MAJORITY, MIN_SCENE

ROOMS = ("room-a", "room-b", "room-c")
STILL_MS = rooms.HOLD_SECONDS * 1000
COUNTS = (1, 3, 5)  # of corrections, after which the gain is read
INSTRUCTORS = 50  # simulated, each with their own order of corrections
BIASES = {"40% of ahead as away": (AHEAD, AWAY, 0.4), "45% of down as ahead": (DOWN, AHEAD, 0.45)}  # simulated
PLACE_PICTURES = 24  # of one recording


class Lesson(NamedTuple):
    machine: Timeline
    truth: np.ndarray  # (stills,) keys, or "" where there is no clear answer

    def labels(self, timeline: Timeline) -> np.ndarray:
        middles_ms = range(STILL_MS // 2, len(self.truth) * STILL_MS, STILL_MS)
        scenes = (span_at(timeline.tracks[SITUATION.key], time_ms) for time_ms in middles_ms)
        return np.array([scene.label if scene else NOT_VISIBLE.key for scene in scenes])

    def part(self, first: int, end: int) -> "Lesson":
        """Only these stills have labels and answers."""
        scenes = clipped(self.machine.tracks[SITUATION.key], first * STILL_MS, end * STILL_MS)
        is_within = np.isin(np.arange(len(self.truth)), range(first, end))
        return Lesson(replace(self.machine, tracks={SITUATION.key: scenes}), np.where(is_within, self.truth, ""))

    def gain(self, shown: Timeline, is_by_hand: np.ndarray | bool = False) -> tuple[int, int]:
        """The stills made right and made wrong, besides those that the instructor corrected."""
        was_right, is_right = self.labels(self.machine) == self.truth, self.labels(shown) == self.truth
        counts = (self.truth != "") & np.logical_not(is_by_hand)
        return int((counts & is_right & ~was_right).sum()), int((counts & was_right & ~is_right).sum())


def correcting(lesson: Lesson, seed: int) -> Iterator[tuple[Timeline, np.ndarray, list[Example]]]:
    """An instructor who corrects a wrong scene at random, and accepts every offer unseen.

    After each correction: the timeline, the stills corrected by hand, and what would be carried.
    """
    choices, shown, accepted = random.Random(seed), lesson.machine, []
    is_by_hand = np.zeros(len(lesson.truth), bool)
    for _ in range(max(COUNTS)):
        labels = lesson.labels(shown)
        is_wrong = (labels != lesson.truth) & (lesson.truth != "")
        mistakes = np.where(is_wrong, np.char.add(labels, lesson.truth), "")
        if scenes := [(first, end) for first, end in runs(mistakes) if is_wrong[first]]:
            first, end = choices.choice(scenes)
            is_by_hand[first:end] = True
            stroke = Stroke(SITUATION.key, LectureMs(first * STILL_MS), LectureMs(end * STILL_MS), lesson.truth[first])
            shown = _painted(shown, [stroke])
            old_label = overruled_label(stroke, lesson.machine)
            example = example_of(stroke, old_label, lesson.machine, shown) if old_label else None
            if example and (strokes := like_moments(example, shown)):
                shown = _painted(shown, strokes)
                accepted.append(example)
        yield shown, is_by_hand.copy(), list(accepted)


def _painted(timeline: Timeline, strokes: list[Stroke]) -> Timeline:
    return with_corrections(timeline, [stroke.to_correction(timeline.first_clock) for stroke in strokes])


def within_lecture(lesson: Lesson) -> Figures:
    gains = [
        [lesson.gain(shown, by_hand) for shown, by_hand, _ in correcting(lesson, seed)] for seed in range(INSTRUCTORS)
    ]
    return _row(lesson, np.mean(gains, 0))


def in_later_lecture(lesson: Lesson) -> Figures:
    """Each half of the film is corrected, and the other stands for the next lecture. The two are added up."""
    middle, total = len(lesson.truth) // 2, np.zeros((max(COUNTS), 2))
    halves = [lesson.part(0, middle), lesson.part(middle, len(lesson.truth))]
    for earlier, later in (halves, halves[::-1]):
        for seed in range(INSTRUCTORS):
            for done, (_, _, accepted) in enumerate(correcting(earlier, seed)):
                strokes = [stroke for example in accepted for stroke in like_moments(example, later.machine)]
                total[done] += later.gain(_painted(later.machine, strokes))
    return _row(lesson, total / INSTRUCTORS)


def _row(lesson: Lesson, gains: np.ndarray) -> Figures:
    is_clear = lesson.truth != ""
    wrong = int((is_clear & (lesson.labels(lesson.machine) != lesson.truth)).sum())
    after = {f"after {count}": "+{:.1f} / -{:.1f}".format(*gains[count - 1]) for count in COUNTS}
    return {"stills": str(is_clear.sum()), "wrong": str(wrong), **after}


def misread(lesson: Lesson, column: int, taken_for: int, share: float) -> Lesson:
    """As from a camera that takes a share of the students in one posture for another, all through the lecture."""
    assert lesson.machine.room
    figures = DescribedClass(lesson.machine.room, lesson.machine).figures
    moved = share * figures[:, column]
    figures[:, column] -= moved
    figures[:, taken_for] += moved
    shares = np.column_stack([figures[:, :-1] * (1 - figures[:, -1:] / 100), figures[:, -1]]) / 100
    scores = np.nan_to_num(np.column_stack([shares - MAJORITY, np.zeros(len(shares))]))
    kinds = best_path(scores, CHANGE_COST, MIN_SCENE)
    scenes = [Span(first * SAMPLE_MS, end * SAMPLE_MS, KINDS[kinds[first]]) for first, end in runs(kinds)]
    moments = [None if np.isnan(row[0]) else row.round().astype(int).tolist() for row in figures]
    room = replace(lesson.machine.room, moments=moments)
    return Lesson(replace(lesson.machine, tracks={SITUATION.key: scenes}, room=room), lesson.truth)


def place_figures(data: Path) -> dict[str, Figures]:
    """The lectures of DATA/screens are named after their hall. Each classroom is another place."""
    places = []
    for folder in sorted([*data.glob("screens/*/"), *data.glob("classrooms/*/")]):
        paths = sorted(folder.glob("*.jpg"))
        pictures = (rooms.read_picture(path) for path in paths[:: max(1, len(paths) // PLACE_PICTURES)])
        hall = folder.name.split("-")[1]
        places.append((hall, fingerprint(np.array([edge_directions(picture) for picture in pictures])) or ""))
    differences: dict[str, list[float]] = {}
    for (hall, place), (other_hall, other) in combinations(places, 2):
        kind = f"hall {hall}, two days" if hall == other_hall else "two rooms"
        differences.setdefault(kind, []).append(place_difference(place, other))
    return {
        kind: {
            "pairs": str(len(found)),
            "taken for one place": str(sum(difference <= MAX_PLACE_DIFFERENCE for difference in found)),
            "least difference": min(found),
            "greatest": max(found),
        }
        for kind, found in sorted(differences.items())
    }


def report(lessons: dict[str, Lesson]) -> None:
    biased = {
        f"{name}, {bias}": misread(lesson, *how) for bias, how in BIASES.items() for name, lesson in lessons.items()
    }
    for title, measure in (("the same lecture", within_lecture), ("a later lecture", in_later_lecture)):
        rows = {name: measure(lesson) for name, lesson in (lessons | biased).items()}
        show(f"Stills made right / made wrong in {title}", rows)


def analyse_left_out(room: rooms.Room, weights: Weights, models: Models) -> Lesson:
    """The whole analysis of the room's film, with weights that were fitted on the other rooms."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch.object(PostureClassifier, "load", return_value=weights.classifier),
        patch.object(HandSearch, "load", return_value=weights.search),
    ):
        room.write_film(film := Path(scratch, "room.mp4"))
        timeline = analyse_recording(film, AnalysisOptions("students"), models)
    return Lesson(timeline, np.array([still.situation or "" for still in room.stills]))


def main(data: Path) -> None:
    models, lessons = load_models(), {}
    fitted = {name: read_examples(rooms.load_room(data, name), models) for name in FITTED_ROOMS}
    hands = {name: hand_examples(own.examples, models) for name, own in fitted.items()}
    for name in ROOMS:
        lessons[name] = analyse_left_out(rooms.load_room(data, name), fitted_without(name, fitted, hands), models)
    report(lessons)
    show("Places", place_figures(data))


if __name__ == "__main__":
    typer.run(main)
