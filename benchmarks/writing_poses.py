"""Whether the writing posture holds for people whom no threshold was set on: photographs, and Kinect skeletons."""

import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from benchmarks import ace
from benchmarks.figures import Figures, precision_and_recall
from worker.models.loading import Models
from worker.models.pose import ELBOWS, HEAD, HIPS, JOINTS, SHOULDERS, WRISTS
from worker.pipeline.survey import RoomLayout
from worker.room import teacher_path as path
from worker.room.body import FINGERS, torso_length
from worker.room.hands import Hands
from worker.stages.teacher.actions import writing_posture
from worker.stages.teacher.tracking import Tracker

KINECT_STEP = 15  # frames in half a second


def still_figures(data: Path, models: Models) -> dict[str, Figures]:
    """A photograph in which no one is found counts as not writing, for both methods."""
    labels = json.loads((data / "writing/stills/labels.json").read_bytes())

    def skeleton(label: dict) -> np.ndarray:
        picture = cv2.imdecode(np.fromfile(data / "writing/stills" / label["file"], np.uint8), cv2.IMREAD_COLOR_RGB)
        assert picture is not None
        pose = Tracker(models).acquire(picture, np.array(label["box_xyxy"], float), RoomLayout())
        return pose.points if pose else np.zeros((JOINTS, 2))

    points = np.array(models.map(skeleton, labels))
    is_writing = np.array([label["action"] == "writing_on_a_board" for label in labels])
    named = np.array([writing_posture(_hands(still[None])).max() > 0.5 for still in points])
    return _compared(
        is_writing, named, ace.five_features(points, False), np.arange(len(labels)) % 5, points[:, 0, 0] != 0
    )


def skeleton_figures(data: Path) -> dict[str, Figures]:
    """Kinect takes everyone to face it, so the turn of the body is left out."""
    truth, named, features, people = [], [], [], []
    for file in sorted(data.glob("writing/skeletons/*.csv.gz")):
        rows = np.genfromtxt(file, delimiter=",", names=True)[::KINECT_STEP]
        points = np.zeros((len(rows), JOINTS, 2))
        parts = {"shoulder": [SHOULDERS], "elbow": [ELBOWS], "hip": [HIPS], "hand": [WRISTS, FINGERS]}
        places = [("head", joint) for joint in HEAD] + [
            (f"{side}_{part}", joint)
            for part, pairs in parts.items()
            for pair in pairs
            for side, joint in zip("lr", pair, strict=True)
        ]
        for name, joint in places:
            points[:, joint] = np.column_stack([rows[f"{name}_x"], -rows[f"{name}_y"]])
        named += list(writing_posture(replace(_hands(points), facing=-np.ones(len(rows)))).max(1) > 0.5)
        features.append(ace.five_features(points))
        truth += ["writing" in file.name] * len(rows)
        people += [file.name[:2]] * len(rows)
    return _compared(np.array(truth), np.array(named), np.vstack(features), np.array(people), np.ones(len(truth), bool))


def _hands(points: np.ndarray) -> Hands:
    rows = np.zeros(len(points), path.ROW)
    rows["points"] = points
    return Hands.of(path.Path(rows, np.ones(len(rows), bool), torso_length(points)))


def _compared(
    truth: np.ndarray, named: np.ndarray, features: np.ndarray, groups: np.ndarray, is_found: np.ndarray
) -> dict[str, Figures]:
    paper = np.zeros(len(truth), bool)
    paper[is_found] = (
        ace.cross_validated(features[is_found], truth[is_found].astype(str), groups[is_found], ["True", "False"])
        == "True"
    )
    return {
        method: {f"writing ({truth.sum()} of {len(truth)})": precision_and_recall(truth, found)}
        for method, found in (("Lectern", named & is_found), ("the paper's method", paper))
    }
