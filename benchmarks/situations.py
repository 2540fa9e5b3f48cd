"""Accuracy of seats, postures and situations: python -m benchmarks.situations DATA"""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import typer
from sklearn.cluster import KMeans
from sklearn.metrics import normalized_mutual_info_score

from app.timeline.labels import POSTURES, SITUATION
from benchmarks.figures import Figures, show
from benchmarks.pipeline import load_models
from training import rooms
from training.fit_postures import FITTED_ROOMS, NO_CLASS, fit_classifier
from training.posture_examples import AS_FILMED, EMPTY, EMPTY_PLACES, RoomExamples, read_examples
from worker.media.shots import SAMPLE_MS
from worker.pipeline.stage import Inputs
from worker.pipeline.survey import Survey
from worker.stages.students import label_students
from worker.stages.students.anchoring import read_behaviour
from worker.stages.students.classifier import OCCUPIED, WRITING, PostureClassifier
from worker.stages.students.extraction import ROW, SeatMeasurements, gather_poses
from worker.stages.students.postures import representative_postures

STILL_MS = rooms.HOLD_SECONDS * 1000
SAMPLES_PER_STILL = STILL_MS // SAMPLE_MS
PAPER_SITUATIONS = 4
NOMINAL_PICTURE_PIXELS = 1000  # the paper's coordinates are pixels, and Lectern's are fractions of the picture
MIN_SEAT_OVERLAP = 0.25  # with a pupil's box, for the pupil to count as seated
MIN_SUPPORT = 3  # stills of a situation, for its recall to count


def seat_rows(examples: RoomExamples, classifier: PostureClassifier) -> np.ndarray:
    """The rows that measuring the room's film would store, given these weights."""
    scores = classifier.scores(examples.cues[AS_FILMED, :, :-EMPTY_PLACES])
    skeletons, shows_hands = examples.skeletons[AS_FILMED], examples.shows_hands[AS_FILMED]
    framing, rows = 0, []
    for still, seat in np.argwhere(scores[..., OCCUPIED] > 0):
        reading = (skeletons[still, seat], scores[still, seat], shows_hands[still, seat])
        samples = range(still * SAMPLES_PER_STILL, (still + 1) * SAMPLES_PER_STILL)
        rows += [(sample, framing, seat, *reading) for sample in samples]
    return np.array(rows, ROW)


def lectern_figures(examples: RoomExamples, classifier: PostureClassifier) -> Figures:
    values = {Survey: examples.survey, SeatMeasurements: SeatMeasurements(seat_rows(examples, classifier))}
    track = label_students(Inputs(examples.survey.media.duration_ms, values), classifier).tracks[SITUATION.key]
    middles_ms = (np.arange(len(examples.room.stills)) + 0.5) * STILL_MS
    spans = [next(span for span in track if span.end_ms > time_ms) for time_ms in middles_ms]
    return situation_figures(examples, [span.label for span in spans], np.array([span.cluster for span in spans]))


def paper_figures(examples: RoomExamples) -> Figures:
    """Raw coordinates, joined end to end, in four clusters. Each is given its best name, as the paper's authors do."""
    seats = examples.seats
    seat_sizes = np.sqrt(np.prod(seats[:, 2:] - seats[:, :2], axis=1))[:, None, None]
    points = examples.skeletons[AS_FILMED, :, :-EMPTY_PLACES] * seat_sizes * NOMINAL_PICTURE_PIXELS
    by_seat = points.reshape(len(points), len(seats), -1).swapaxes(0, 1)
    students = [representative_postures(seat, np.ones(len(seat), bool)) for seat in by_seat]
    combined = np.hstack([student.centres[student.held] for student in students])
    clusters = KMeans(PAPER_SITUATIONS, n_init=10, random_state=0).fit_predict(combined)
    truth = _true_situations(examples)
    names = {cluster: _commonest(truth[clusters == cluster]) for cluster in set(clusters)}
    return situation_figures(examples, [names[cluster] for cluster in clusters], clusters)


def situation_figures(examples: RoomExamples, labels: list[str], clusters: np.ndarray) -> Figures:
    """Scores a label and a cluster for each still, over the stills with a clear answer."""
    truth = _true_situations(examples)
    is_clear, is_right = truth != "", truth == labels
    supported = [key for key, count in Counter(truth[is_clear]).items() if count >= MIN_SUPPORT]
    return {
        "accuracy": is_right[is_clear].mean(),
        "mean recall": float(np.mean([is_right[truth == key].mean() for key in supported])),
        "NMI": normalized_mutual_info_score(truth[is_clear], clusters[is_clear]),
    }


def _true_situations(examples: RoomExamples) -> np.ndarray:
    """(stills,) keys, or "" where there is no clear answer."""
    return np.array([still.situation or "" for still in examples.room.stills])


def _commonest(situations: np.ndarray) -> str:
    counts = Counter(situations[situations != ""].tolist())
    return counts.most_common(1)[0][0] if counts else ""


def pupil_figures(examples: RoomExamples, classifier: PostureClassifier) -> Figures:
    """The recall of each posture, of writing against reading, and of taken against empty places."""
    [poses] = gather_poses(seat_rows(examples, classifier), examples.survey)
    poses = replace(poses, samples=poses.samples // SAMPLES_PER_STILL)
    found = np.where(poses.is_seen, read_behaviour(poses, classifier).postures.argmax(-1), NO_CLASS)
    labels = examples.labels[poses.samples, :-EMPTY_PLACES]
    truth = np.array([[rooms.POSTURE_OF.get(label, NO_CLASS) for label in still] for still in labels])
    scores = classifier.scores(examples.cues[AS_FILMED])
    postures = {posture.name.lower(): (found[truth == index] == index).mean() for index, posture in enumerate(POSTURES)}
    return postures | {
        "writing": (scores[examples.labels == rooms.WRITING, WRITING] > 0).mean(),
        "reading": (scores[examples.labels == rooms.READING, WRITING] <= 0).mean(),
        "present": poses.is_seen[truth != NO_CLASS].mean(),
        "empty": (scores[examples.labels == EMPTY, OCCUPIED] <= 0).mean(),
    }


def seat_figures(examples: RoomExamples) -> Figures:
    seats, stills = examples.seats, examples.room.stills
    seated = sum(label != "" for still in stills for label in still.labels_of(seats, MIN_SEAT_OVERLAP))
    pupils = sum(still.is_pupil.sum() for still in stills)
    return {"seats": len(seats), "pupils seated": seated / pupils}


def report(all_rooms: list[RoomExamples]) -> None:
    situations, pupils = {}, {}
    for examples in all_rooms:
        name = examples.room.name
        others = [other for other in all_rooms if other is not examples]
        classifiers = {"shipped weights": PostureClassifier.load(), "room left out": fit_classifier(others)}
        situations[f"{name}, the paper's method"] = paper_figures(examples)
        for fitting, classifier in classifiers.items():
            situations[f"{name}, {fitting}"] = lectern_figures(examples, classifier)
            pupils[f"{name}, {fitting}"] = pupil_figures(examples, classifier)
    show("Seats", {examples.room.name: seat_figures(examples) for examples in all_rooms})
    show("Situations (the shipped weights are in-sample)", situations)
    show("Recall for single pupils", pupils)


def main(data: Path) -> None:
    models = load_models()
    report([read_examples(rooms.load_room(data, name), models) for name in FITTED_ROOMS])


if __name__ == "__main__":
    typer.run(main)
