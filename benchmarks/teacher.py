"""Accuracy of the teacher's actions, the boards and the camera: python -m benchmarks.teacher DATA"""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import typer

from benchmarks import ace, composed
from benchmarks.figures import Figures, precision_and_recall, show
from benchmarks.pipeline import load_models, measured
from benchmarks.writing_poses import skeleton_figures, still_figures
from worker.models.loading import Models
from worker.pipeline.measuring import gather_pictured
from worker.pipeline.survey import Survey
from worker.room.teacher_path import STEP_MS
from worker.stages.boards.history import written_objects
from worker.stages.camera.director import holds
from worker.stages.camera.rendering import box_at
from worker.stages.camera.targets import direct
from worker.stages.teacher import TEACHING, Teaching
from worker.stages.teacher.actions import ACTIONS

LABELS = json.loads(Path(__file__).with_name("teacher_labels.json").read_bytes())["clips"]
UNCLEAR = "unclear"


@dataclass(frozen=True)
class Case:
    teaching: Teaching
    truth: np.ndarray
    frames: list[composed.Frame]  # of a composed lecture, one for each step


def read(film: Path, models: Models) -> Teaching:
    with measured(film, "teacher", models) as folder:
        survey = Survey.load(folder)
        return Teaching.read(survey, gather_pictured(folder, TEACHING, survey)[0])


def real_case(clip: Path, models: Models) -> Case:
    teaching = read(clip, models)
    truth = np.full(len(teaching.actions), "explaining", ACTIONS.dtype)
    for start, end, action in LABELS[clip.name]:
        truth[int(start * 1000 / STEP_MS) : int(end * 1000 / STEP_MS)] = action
    return Case(teaching, truth, [])


def composed_cases(data: Path, models: Models) -> list[Case]:
    """A whiteboard, a whiteboard with a left-handed teacher, and a blackboard."""
    facing, writing = composed.cut_outs(data / "teacher/whiteboard.mp4", models)
    cases = []
    for index, lecture in enumerate(sorted(data.glob("writing/boards/*/"))):
        teacher = (facing, writing.mirrored() if index == 1 else writing)
        with tempfile.TemporaryDirectory() as scratch:
            film = Path(scratch, "lecture.mp4")
            frames = composed.compose(sorted(lecture.glob("*.jpg"))[1::2], teacher, film, is_chalk=index == 2)
            frames = frames[:: composed.RATE * STEP_MS // 1000]
            cases.append(Case(read(film, models), np.array([frame.action for frame in frames], ACTIONS.dtype), frames))
    return cases


def action_figures(truth: np.ndarray, named: np.ndarray) -> Figures:
    return {
        f"{action} ({(truth == action).sum()})": precision_and_recall(
            truth[truth != UNCLEAR] == action, named[truth != UNCLEAR] == action
        )
        for action in ACTIONS
        if (truth == action).any()
    }


def compare_actions(title: str, cases: list[Case]) -> None:
    truth = np.concatenate([case.truth for case in cases])
    features = np.vstack([ace.five_features(case.teaching.hands.path.points) for case in cases])
    groups = np.repeat(np.arange(len(cases)), [len(case.truth) for case in cases])
    is_seen = np.concatenate([case.teaching.hands.path.is_seen for case in cases])
    paper = np.where(is_seen, ace.cross_validated(features, truth, groups, list(ACTIONS[:-1])), ACTIONS[-1])
    lectern = np.concatenate([case.teaching.actions for case in cases])
    show(
        f"{title}: precision / recall (half-seconds)",
        {"Lectern": action_figures(truth, lectern), "the paper's method": action_figures(truth, paper)},
    )


def camera_figures(cases: list[Case]) -> Figures:
    """A composed lecture knows where the teacher and the pen are; a real clip is judged on Lectern's own targets."""
    held, moves = [], 0
    for case in cases:
        targets = case.teaching.targets
        shots = direct(targets, case.teaching.picture_width, len(targets) * STEP_MS)
        moves += len(shots) - 1
        for step in np.flatnonzero(case.truth != ACTIONS[-1]).tolist():
            wanted = _true_target(case.frames[step]) if case.frames else targets[step].box
            held.append(holds(box_at(shots, step * STEP_MS), wanted))
    minutes = sum(len(case.truth) for case in cases) * STEP_MS / 60_000
    return {"minutes": minutes, "holds teacher and target": float(np.mean(held)), "moves a minute": moves / minutes}


def board_figures(cases: list[Case]) -> Figures:
    """An object's time is right if the pen was in its box then."""
    is_timed, states = [], 0
    for case in cases:
        for board in case.teaching.boards:
            states += len(board.states)
            origin, size = board.quad[0] * composed.SIZE, (board.quad[2] - board.quad[0]) * composed.SIZE
            for box, time_ms in (found for state in board.states for found in written_objects(state)):
                corners = origin + box.reshape(2, 2) * size + [[-35], [35]]
                nearby = case.frames[max(0, (time_ms - 3000) // STEP_MS) : (time_ms + 3000) // STEP_MS + 1]
                is_timed.append(any(f.pen is not None and holds(corners.ravel(), np.tile(f.pen, 2)) for f in nearby))
    return {
        "full boards": f"{states} of {len(cases) * composed.STATES}",
        "objects": len(is_timed),
        "timed within 3 s": float(np.mean(is_timed)),
    }


def _true_target(frame: composed.Frame) -> np.ndarray:
    """The teacher from the head to the waist, with the hand."""
    columns = np.flatnonzero(frame.teacher.pixels[: composed.TORSO, :, 3].any(0))
    box = np.r_[columns[0], 0, columns[-1], 1.4 * composed.TORSO] + np.tile(frame.corner, 2)
    return np.clip(box / np.tile(composed.SIZE, 2), 0, 1)


def report(real: list[Case], made: list[Case]) -> None:
    compare_actions("Real clips, model-labelled", real)
    compare_actions("Composed lectures", made)
    show("Camera", {"real clips": camera_figures(real), "composed lectures": camera_figures(made)})
    show("Boards", {"composed lectures": board_figures(made)})


def main(data: Path) -> None:
    models = load_models()
    report([real_case(data / "teacher" / name, models) for name in LABELS], composed_cases(data, models))
    show("Writing stills: posture alone, precision / recall", still_figures(data, models))
    show("Kinect skeletons: arms alone, precision / recall", skeleton_figures(data))


if __name__ == "__main__":
    typer.run(main)
