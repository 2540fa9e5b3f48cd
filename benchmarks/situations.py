"""Accuracy of seats, postures and situations: python -m benchmarks.situations DATA"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import typer
from sklearn.cluster import KMeans
from sklearn.metrics import normalized_mutual_info_score

from app.timeline.labels import POSTURES, SITUATION
from app.timeline.model import Result, Timeline
from benchmarks.figures import Figures, show
from training.examples import EMPTY, EMPTY_PLACES, Examples
from training.fit_postures import fit_readout, read_rooms
from training.rooms import HOLD_SECONDS, POSTURE_OF
from worker.media.shots import SAMPLE_MS
from worker.stages.students import label_students
from worker.stages.students.anchoring import read_behaviour
from worker.stages.students.classifier import OCCUPIED, WRITING, PostureClassifier
from worker.stages.students.extraction import ROW, gather_poses
from worker.stages.students.postures import representative_postures

SAMPLES_A_STILL = HOLD_SECONDS * 1000 // SAMPLE_MS
PAPER_SITUATIONS = 4
SEAT_OVERLAP = 0.25
MIN_SUPPORT = 3  # stills of a situation, for its recall to count


def readings(examples: Examples, readout: PostureClassifier) -> np.ndarray:
    """What measuring the room's film would store, given these weights."""
    scores = readout.scores(examples.cues[0, :, :-EMPTY_PLACES])
    rows = [
        (
            still * SAMPLES_A_STILL + i,
            0,
            seat,
            examples.skeletons[0, still, seat],
            scores[still, seat],
            examples.shows_hands[0, still, seat],
        )
        for still, seat in np.argwhere(scores[..., OCCUPIED] > 0)
        for i in range(SAMPLES_A_STILL)
    ]
    return np.array(rows, ROW)


def lectern_figures(examples: Examples, readout: PostureClassifier) -> Figures:
    blank = Result(Timeline("students", examples.survey.media.duration_ms))
    timeline = label_students(examples.survey, {"rows": readings(examples, readout)}, blank, readout).timeline
    middles = (np.arange(len(examples.room.stills)) + 0.5) * HOLD_SECONDS * 1000
    spans = [next(span for span in timeline.tracks[SITUATION.key] if span.end_ms > time) for time in middles]
    return situation_figures(examples, [span.label for span in spans], [span.cluster for span in spans])


def paper_figures(examples: Examples) -> Figures:
    """Raw coordinates, joined end to end, in four clusters. Each is given its best name, as the paper's authors do."""
    seats = np.array(examples.survey.scenery[0].seats)
    sizes = np.sqrt(np.prod(seats[:, 2:] - seats[:, :2], axis=1))[:, None, None]
    observed = (examples.skeletons[0, :, :-EMPTY_PLACES] * sizes).reshape(len(examples.labels), len(seats), -1) * 1000
    students = [representative_postures(seat, np.ones(len(seat), bool)) for seat in observed.swapaxes(0, 1)]
    combined = np.hstack([student.centres[student.held] for student in students])
    clusters = KMeans(PAPER_SITUATIONS, n_init=10, random_state=0).fit_predict(combined)
    truth = [still.situation for still in examples.room.stills]
    members = {
        c: [t for t, other in zip(truth, clusters, strict=True) if t and other == c] or [""] for c in set(clusters)
    }
    return situation_figures(examples, [max(members[c], key=members[c].count) for c in clusters], list(clusters))


def situation_figures(examples: Examples, labels: list[str], clusters: list) -> Figures:
    truth = np.array([still.situation or "" for still in examples.room.stills])
    is_clear, is_right = truth != "", truth == labels
    recalls = {
        key: is_right[truth == key].mean() for key in set(truth[is_clear]) if (truth == key).sum() >= MIN_SUPPORT
    }
    return {
        "accuracy": is_right[is_clear].mean(),
        "mean recall": float(np.mean(list(recalls.values()))),
        "NMI": normalized_mutual_info_score(truth[is_clear], np.array(clusters)[is_clear]),
    }


def pupil_figures(examples: Examples, readout: PostureClassifier) -> Figures:
    [poses] = gather_poses(readings(examples, readout), examples.survey)
    poses = replace(poses, samples=poses.samples // SAMPLES_A_STILL)
    named = np.where(poses.is_seen, read_behaviour(poses, readout).postures.argmax(-1), -1)
    labels = examples.labels[poses.samples, :-EMPTY_PLACES]
    truth = np.vectorize(lambda label: POSTURE_OF.get(label, -1))(labels)
    scores = readout.scores(examples.cues[0])
    return {posture.name.lower(): (named[truth == index] == index).mean() for index, posture in enumerate(POSTURES)} | {
        "writing": (scores[examples.labels == "write", WRITING] > 0).mean(),
        "reading": (scores[examples.labels == "read", WRITING] <= 0).mean(),
        "present": poses.is_seen[truth >= 0].mean(),
        "empty": (scores[examples.labels == EMPTY, OCCUPIED] <= 0).mean(),
    }


def seat_figures(examples: Examples) -> Figures:
    seats, stills = np.array(examples.survey.scenery[0].seats), examples.room.stills
    seated = sum(bool(label) for still in stills for label in still.labels_of(seats, SEAT_OVERLAP))
    return {"seats": len(seats), "pupils seated": seated / sum(still.pupils.sum() for still in stills)}


def report(rooms: list[Examples]) -> None:
    situations, pupils = {}, {}
    for room in rooms:
        name, others = room.room.name, [other for other in rooms if other is not room]
        readouts = {"shipped weights": PostureClassifier.load()} | (
            {"room left out": fit_readout(others)} if others else {}
        )
        situations[f"{name}, the paper's method"] = paper_figures(room)
        for how, readout in readouts.items():
            situations[f"{name}, {how}"] = lectern_figures(room, readout)
            pupils[f"{name}, {how}"] = pupil_figures(room, readout)
    show("Seats", {room.room.name: seat_figures(room) for room in rooms})
    show("Situations (shipped weights are in-sample on the rooms that they were fitted on)", situations)
    show("Recall for single pupils", pupils)


def main(data: Path) -> None:
    report(read_rooms(data))


if __name__ == "__main__":
    typer.run(main)
