"""Whether the writing posture holds for other people than the clips': photographs, and Kinect skeletons."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import ace
from benchmarks.figures import Figures, precision_and_recall
from training.rooms import read_picture
from worker.models.loading import Models
from worker.models.pose import ELBOWS, HEAD, HIPS, JOINTS, SHOULDERS, WRISTS
from worker.pipeline.survey import RoomLayout
from worker.room.body import FINGERS, torso_length
from worker.room.hands import Hands
from worker.room.teacher_path import ROW, TeacherPath
from worker.stages.teacher.actions import writing_posture
from worker.stages.teacher.tracking import Tracker

WRITING_THRESHOLD = 0.5  # of the writing posture's score, which runs from 0 to 1
PHOTOGRAPH_FOLDS = 5
KINECT_STEP = 15  # frames in half a second
KINECT_PAIRS = [("shoulder", SHOULDERS), ("elbow", ELBOWS), ("hip", HIPS), ("hand", WRISTS), ("hand", FINGERS)]


def photograph_figures(data: Path, models: Models) -> dict[str, Figures]:
    """A photograph in which no one is found counts as not writing, for both methods."""
    folder = data / "writing/stills"
    labels = json.loads((folder / "labels.json").read_bytes())

    def skeleton(label: dict) -> np.ndarray:
        box = np.array(label["box_xyxy"], float)
        pose = Tracker(models).acquire(read_picture(folder / label["file"]), box, RoomLayout())
        return pose.points if pose else np.zeros((JOINTS, 2))

    points = np.array(models.map(skeleton, labels))
    is_found = points[:, 0, 0] != 0
    truth = np.array([label["action"] == "writing_on_a_board" for label in labels])
    lectern = np.array([_is_writing(_hands(pose[None]))[0] for pose in points])
    features = ace.five_features(points, is_sequence=False)
    folds = np.arange(len(labels)) % PHOTOGRAPH_FOLDS
    paper = np.zeros(len(labels), bool)
    paper[is_found] = _paper_says_writing(features[is_found], truth[is_found], folds[is_found])
    return _compared(truth, lectern & is_found, paper)


def kinect_figures(data: Path) -> dict[str, Figures]:
    """Kinect takes everyone to face it, so the turn of the body is left out."""
    truth, lectern, features, people = [], [], [], []
    for file in sorted(data.glob("writing/skeletons/*.csv.gz")):
        points = _read_kinect(file)
        turned_to_board = replace(_hands(points), facing=-np.ones(len(points)))
        lectern.append(_is_writing(turned_to_board))
        features.append(ace.five_features(points))
        truth += ["writing" in file.name] * len(points)
        people += [file.name[:2]] * len(points)
    paper = _paper_says_writing(np.vstack(features), np.array(truth), np.array(people))
    return _compared(np.array(truth), np.concatenate(lectern), paper)


def _read_kinect(path: Path) -> np.ndarray:
    """(steps, JOINTS, 2) with y downwards. Joints that Kinect lacks are zeros."""
    rows = np.genfromtxt(path, delimiter=",", names=True)[::KINECT_STEP]
    kinect_names = dict.fromkeys(HEAD, "head")
    for part, (left, right) in KINECT_PAIRS:
        kinect_names |= {left: f"l_{part}", right: f"r_{part}"}
    points = np.zeros((len(rows), JOINTS, 2))
    for joint, name in kinect_names.items():
        points[:, joint] = np.column_stack([rows[f"{name}_x"], -rows[f"{name}_y"]])
    return points


def _hands(points: np.ndarray) -> Hands:
    rows = np.zeros(len(points), ROW)
    rows["points"] = points
    return Hands.of(TeacherPath(rows, np.ones(len(rows), bool), torso_length(points)))


def _is_writing(hands: Hands) -> np.ndarray:
    """(steps,) whether either hand is in the writing posture."""
    return writing_posture(hands).max(1) > WRITING_THRESHOLD


def _paper_says_writing(features: np.ndarray, truth: np.ndarray, groups: np.ndarray) -> np.ndarray:
    actions = np.where(truth, "writing", "other")
    return ace.cross_validated(features, actions, groups, ["writing", "other"]) == "writing"


def _compared(truth: np.ndarray, lectern: np.ndarray, paper: np.ndarray) -> dict[str, Figures]:
    column = f"writing ({truth.sum()} of {len(truth)})"
    return {
        "Lectern": {column: precision_and_recall(truth, lectern)},
        "the paper's method": {column: precision_and_recall(truth, paper)},
    }
