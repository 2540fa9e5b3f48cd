"""Accuracy of seats, postures, situations and raised hands: python -m benchmarks.situations DATA"""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import typer
from sklearn.cluster import KMeans
from sklearn.metrics import normalized_mutual_info_score

from app.timeline.labels import HANDS_RAISED, HEADS_DOWN, LOOKING_AHEAD, SITUATION
from app.timeline.spans import span_at
from benchmarks.figures import Figures, precision_and_recall, show
from benchmarks.pipeline import load_models
from benchmarks.room_readings import RoomReadings, Weights
from training import rooms
from training.augmentation import AS_FILMED
from training.fit_hands import HandExamples, fit_hand_search, hand_examples
from training.fit_postures import FITTED_ROOMS, fit_classifier
from training.posture_examples import EMPTY, Examples, RoomExamples, read_examples
from worker.models.loading import Models
from worker.stages.students.classifier import LOWERED, OCCUPIED, WRITING, PostureClassifier
from worker.stages.students.facing import HIGH_CAMERA_LEVEL
from worker.stages.students.hand_search import HandSearch
from worker.stages.students.postures import representative_postures

PAPER_SITUATIONS = 4
NOMINAL_PICTURE_PIXELS = 1000  # the paper's coordinates are pixels, and Lectern's are fractions of the picture
MIN_SEAT_OVERLAP = 0.25  # with a pupil's box, for the pupil to count as seated
MIN_SUPPORT = 3  # stills of a situation, for its recall to count
FEW_HANDS = 2  # labelled in a still, at most


@dataclass(frozen=True)
class Found:
    """What the stage gives in the middle of each still: arrays (stills,)."""

    labels: np.ndarray
    clusters: np.ndarray
    hands: np.ndarray

    @classmethod
    def of(cls, readings: RoomReadings, stills: np.ndarray) -> "Found":
        output, middles_ms = readings.label(stills)
        spans = [span_at(output.tracks[SITUATION.key], time_ms) for time_ms in middles_ms]
        band = output.fields["band"]
        hands = np.array(band.counts[HANDS_RAISED.key])[middles_ms // band.step_ms]
        return cls(np.array([span.label for span in spans if span]), np.array([s.cluster for s in spans if s]), hands)


def situation_figures(room: rooms.Room, labels: np.ndarray, clusters: np.ndarray) -> Figures:
    """Scores a label and a cluster for each still, over the stills with a clear answer."""
    truth = _true_situations(room)
    is_clear, is_right = truth != "", truth == labels
    counts = Counter(truth[is_clear].tolist())
    supported = sorted(key for key, count in counts.items() if count >= MIN_SUPPORT)
    return {
        "accuracy": is_right[is_clear].mean(),
        "mean recall": float(np.mean([is_right[truth == key].mean() for key in supported])),
        "NMI": normalized_mutual_info_score(truth[is_clear], clusters[is_clear]),
    } | {key: f"{is_right[truth == key].sum()} of {counts[key]}" for key in supported}


def hand_figures(own: RoomExamples, found: np.ndarray) -> Figures:
    """From the number of hands (stills,) that were found."""
    truth = np.array([still.labels.count(rooms.RAISING_HAND) for still in own.room.stills])
    has_high = np.isin(np.arange(len(truth)), own.examples.stills[own.examples.is_high])
    few = (truth > 0) & (truth <= FEW_HANDS)
    return {
        "count F1": 2 * np.minimum(truth, found).sum() / (truth.sum() + found.sum()),
        "stills with a hand": precision_and_recall(truth > 0, found > 0),
        "with one or two": f"{np.sum(found[few] > 0)} of {few.sum()}",
        "with one above the head": f"{np.sum(found[has_high] > 0)} of {has_high.sum()}",
        "with none labelled": f"{np.sum(found[truth == 0] > 0)} of {np.sum(truth == 0)}",
    }


def working_class_figures(readings: RoomReadings) -> Figures:
    """A recording of the heads-down stills alone has no looking ahead to compare with."""
    labels = Found.of(readings, np.flatnonzero(_true_situations(readings.room) == HEADS_DOWN.key)).labels
    return {label.key: f"{np.sum(labels == label.key)} of {len(labels)}" for label in (HEADS_DOWN, LOOKING_AHEAD)}


def paper_figures(readings: RoomReadings) -> Figures:
    """Raw coordinates, joined end to end, in four clusters. Each is given its best name, as the paper's authors do."""
    seats = readings.seats[0]
    seat_sizes = np.sqrt(np.prod(seats[:, 2:] - seats[:, :2], axis=1))[:, None, None]
    points = np.array([rows["skeleton"] for rows in readings.rows]) * seat_sizes * NOMINAL_PICTURE_PIXELS
    by_seat = points.reshape(len(points), len(seats), -1).swapaxes(0, 1)
    students = [representative_postures(seat, np.ones(len(seat), bool)) for seat in by_seat]
    combined = np.hstack([student.centres[student.held] for student in students])
    clusters = KMeans(PAPER_SITUATIONS, n_init=10, random_state=0).fit_predict(combined)
    truth = _true_situations(readings.room)
    names = {cluster: _commonest(truth[clusters == cluster]) for cluster in set(clusters)}
    return situation_figures(readings.room, np.array([names[cluster] for cluster in clusters]), clusters)


def pupil_figures(examples: Examples, classifier: PostureClassifier) -> Figures:
    """The recall of each side of a score, from one picture of one pupil."""
    scores = classifier.scores(examples.cues[examples.variants == AS_FILMED])
    labels = examples.labels[examples.variants == AS_FILMED]
    is_down = scores[:, LOWERED] > HIGH_CAMERA_LEVEL
    return {
        "head up": np.mean(~is_down[np.isin(labels, [rooms.LOOKING_UP, rooms.TURNING_HEAD])]),
        "head down": np.mean(is_down[np.isin(labels, [rooms.READING, rooms.WRITING])]),
        "writing": np.mean(scores[labels == rooms.WRITING, WRITING] > 0),
        "reading": np.mean(scores[labels == rooms.READING, WRITING] <= 0),
        "present": np.mean(scores[np.isin(labels, list(rooms.POSTURE_OF)), OCCUPIED] > 0),
        "empty": np.mean(scores[labels == EMPTY, OCCUPIED] <= 0),
    }


def seat_figures(examples: RoomExamples) -> Figures:
    pairs = zip(examples.room.stills, examples.seats, strict=True)
    seated = sum(np.sum(still.pupils_of(seats, MIN_SEAT_OVERLAP) != rooms.NO_PUPIL) for still, seats in pairs)
    pupils = sum(still.is_pupil.sum() for still in examples.room.stills)
    return {"seats": int(np.median([len(seats) for seats in examples.seats])), "pupils seated": seated / pupils}


def _true_situations(room: rooms.Room) -> np.ndarray:
    """(stills,) keys, or "" where there is no clear answer."""
    return np.array([still.situation or "" for still in room.stills])


def _commonest(situations: np.ndarray) -> str:
    counts = Counter(situations[situations != ""].tolist())
    return counts.most_common(1)[0][0] if counts else ""


def fitted_without(name: str, examples: dict[str, RoomExamples], hands: dict[str, HandExamples]) -> Weights:
    others = [other for other in examples if other != name]
    return Weights(
        fit_classifier([examples[room] for room in others]), fit_hand_search([hands[room] for room in others])
    )


def report(examples: dict[str, RoomExamples], left_out: dict[str, Weights], models: Models) -> None:
    situations, hands, working = {}, {}, {}
    shipped = Weights(PostureClassifier.load(), HandSearch.load())
    for name, own in examples.items():
        for fitting, weights in {"left out": left_out[name], "in-sample": shipped}.items():
            readings, row = RoomReadings(own, weights, models), f"{name}, {fitting}"
            found = Found.of(readings, np.arange(len(own.room.stills)))
            situations[row] = situation_figures(own.room, found.labels, found.clusters)
            hands[row], working[row] = hand_figures(own, found.hands), working_class_figures(readings)
        if own.room.is_fixed:
            situations[f"{name}, the paper's method"] = paper_figures(readings)
    show("Seats", {name: seat_figures(own) for name, own in examples.items()})
    show("Situations", situations)
    show("A class that never looks up", working)
    show("Raised hands", hands)
    show(
        "Single pupils, left out",
        {name: pupil_figures(examples[name].examples, left_out[name].classifier) for name in examples},
    )


def main(data: Path) -> None:
    models = load_models()
    examples = {name: read_examples(rooms.load_room(data, name), models) for name in FITTED_ROOMS}
    hands = {name: hand_examples(own.examples, models) for name, own in examples.items()}
    report(examples, {name: fitted_without(name, examples, hands) for name in examples}, models)


if __name__ == "__main__":
    typer.run(main)
