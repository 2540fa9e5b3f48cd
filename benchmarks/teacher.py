"""Accuracy of the teacher's actions, the boards and the camera: python -m benchmarks.teacher DATA"""

import json
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import typer

from app.timeline.labels import CAMERA
from app.timeline.model import Span
from benchmarks import ace, composed
from benchmarks.composed import EXPLAINING, OUT_OF_VIEW, UNCLEAR
from benchmarks.cut_outs import TORSO, cut_outs
from benchmarks.figures import Figures, precision_and_recall, show
from benchmarks.pipeline import load_models, measured
from benchmarks.writing_poses import kinect_figures, photograph_figures
from worker.models.loading import Models
from worker.pipeline.labelling import RecordingLabels
from worker.pipeline.stage import AnalysisOptions, Inputs
from worker.pipeline.stages import recording_stages
from worker.pipeline.survey import Survey
from worker.room.boards import WrittenBoards
from worker.room.hands import Hands
from worker.room.teacher_path import STEP_MS, TeacherActions
from worker.stages.boards.history import written_objects
from worker.stages.camera import AUTO_CAMERA
from worker.stages.camera.director import holds
from worker.stages.camera.rendering import box_at
from worker.stages.camera.targets import find_targets
from worker.stages.teacher.actions import ACTIONS

LABELS = json.loads(Path(__file__).with_name("teacher_labels.json").read_bytes())["clips"]
LEFT_HANDED_LECTURE, BLACKBOARD_LECTURE = 1, 2  # of the composed ones
TIMING_TOLERANCE_MS = 3000
PEN_TOLERANCE_PIXELS = 35  # around a written object: half a line
HEAD_TO_WAIST_TORSOS = 1.4


@dataclass(frozen=True)
class Findings:
    """What the stages make of one recording."""

    survey: Survey
    hands: Hands
    actions: np.ndarray  # (steps,) keys
    written: WrittenBoards
    shots: list[Span]


@dataclass(frozen=True)
class Case:
    found: Findings
    truth: np.ndarray  # (steps,) keys of actions, or UNCLEAR
    frames: list[composed.Frame]  # of a composed lecture, one for each step; a real clip has none


def run_stages(film: Path, models: Models) -> Findings:
    options = AnalysisOptions("teacher")
    with measured(film, options, models) as folder:
        labels = RecordingLabels(folder, options)
        outputs = {stage: labels.outcome(stage).output for stage in recording_stages()}
    by_type = {type(result): result for output in outputs.values() for result in output.results}
    results = Inputs(labels.survey.media.duration_ms, by_type)
    shots = outputs[AUTO_CAMERA].tracks[CAMERA.key]
    return Findings(labels.survey, results[Hands], results[TeacherActions].labels, results[WrittenBoards], shots)


def real_case(clip: Path, models: Models, find: Callable[[Path, Models], Findings] = run_stages) -> Case:
    found = find(clip, models)
    truth = np.full(len(found.actions), EXPLAINING, ACTIONS.dtype)
    for start_s, end_s, action in LABELS[clip.name]:
        truth[int(start_s * 1000 / STEP_MS) : int(end_s * 1000 / STEP_MS)] = action
    return Case(found, truth, [])


def composed_cases(data: Path, models: Models, find: Callable[[Path, Models], Findings] = run_stages) -> list[Case]:
    """A whiteboard, a whiteboard with a left-handed teacher, and a blackboard."""
    facing, right_handed = cut_outs(data / "teacher/whiteboard.mp4", models)
    cases = []
    for index, lecture in enumerate(sorted(data.glob("writing/boards/*/"))):
        writing = right_handed.mirrored() if index == LEFT_HANDED_LECTURE else right_handed
        board_states = sorted(lecture.glob("*.jpg"))[1::2]
        with tempfile.TemporaryDirectory() as scratch:
            film = Path(scratch, "lecture.mp4")
            frames = composed.compose(board_states, facing, writing, film, is_chalk=index == BLACKBOARD_LECTURE)
            found = find(film, models)
        at_steps = frames[:: composed.RATE * STEP_MS // 1000]
        cases.append(Case(found, np.array([frame.action for frame in at_steps], ACTIONS.dtype), at_steps))
    return cases


def action_figures(truth: np.ndarray, found: np.ndarray) -> Figures:
    is_clear = truth != UNCLEAR
    truth, found = truth[is_clear], found[is_clear]
    return {
        f"{action} ({(truth == action).sum()})": precision_and_recall(truth == action, found == action)
        for action in ACTIONS
        if action in truth
    }


def compare_actions(title: str, cases: list[Case]) -> None:
    paths = [case.found.hands.path for case in cases]
    truth = np.concatenate([case.truth for case in cases])
    features = np.vstack([ace.five_features(path.points) for path in paths])
    recordings = np.repeat(np.arange(len(cases)), [len(case.truth) for case in cases])
    is_seen = np.concatenate([path.is_seen for path in paths])
    visible_actions = [action for action in ACTIONS if action != OUT_OF_VIEW]
    paper = np.where(is_seen, ace.cross_validated(features, truth, recordings, visible_actions), OUT_OF_VIEW)
    lectern = np.concatenate([case.found.actions for case in cases])
    rows = {"Lectern": action_figures(truth, lectern), "the paper's method": action_figures(truth, paper)}
    show(f"{title}: precision / recall (half-seconds)", rows)


def camera_figures(cases: list[Case]) -> Figures:
    is_held = []
    for case in cases:
        targets = _target_boxes(case)
        for step in np.flatnonzero(case.truth != OUT_OF_VIEW).tolist():
            is_held.append(holds(box_at(case.found.shots, step * STEP_MS), targets[step]))
    moves = sum(len(case.found.shots) - 1 for case in cases)
    minutes = sum(len(case.truth) for case in cases) * STEP_MS / 60_000
    return {"minutes": minutes, "holds teacher and target": float(np.mean(is_held)), "moves a minute": moves / minutes}


def _target_boxes(case: Case) -> list[np.ndarray]:
    """A composed lecture knows where the teacher and the pen are; a real clip is judged on Lectern's own targets."""
    if case.frames:
        return [_upper_body(frame) for frame in case.frames]
    found = case.found
    return [target.box for target in find_targets(found.hands, found.actions, found.written.boards, found.survey)]


def _upper_body(frame: composed.Frame) -> np.ndarray:
    """The teacher from the head to the waist, with the hand, as fractions of the picture."""
    opacity = frame.teacher.pixels[:TORSO, :, 3]
    columns = np.flatnonzero(opacity.any(0))
    box = np.r_[columns[0], 0, columns[-1], HEAD_TO_WAIST_TORSOS * TORSO] + np.tile(frame.corner, 2)
    return np.clip(box / np.tile(composed.SIZE, 2), 0, 1)


def board_figures(cases: list[Case]) -> Figures:
    """An object's time is right if the pen was in its box then."""
    is_timed, full_boards = [], 0
    for case in cases:
        for board in case.found.written.boards:
            full_boards += len(board.states)
            origin, size = board.quad[0] * composed.SIZE, (board.quad[2] - board.quad[0]) * composed.SIZE
            objects = [found for state in board.states for found in written_objects(state)]
            is_timed += [_pen_was_in(origin + box.reshape(2, 2) * size, time_ms, case) for box, time_ms in objects]
    return {
        "full boards": f"{full_boards} of {len(cases) * composed.STATES}",
        "objects": len(is_timed),
        f"timed within {TIMING_TOLERANCE_MS // 1000} s": float(np.mean(is_timed)),
    }


def _pen_was_in(corners: np.ndarray, time_ms: int, case: Case) -> bool:
    """`corners` are the top left and the bottom right, in pixels."""
    box = np.r_[corners[0] - PEN_TOLERANCE_PIXELS, corners[1] + PEN_TOLERANCE_PIXELS]
    first = max(0, (time_ms - TIMING_TOLERANCE_MS) // STEP_MS)
    last = (time_ms + TIMING_TOLERANCE_MS) // STEP_MS
    pens = [frame.pen for frame in case.frames[first : last + 1] if frame.pen is not None]
    return any(holds(box, np.tile(pen, 2)) for pen in pens)


def main(data: Path) -> None:
    models = load_models()
    real = [real_case(data / "teacher" / name, models) for name in LABELS]
    compare_actions("Real clips, model-labelled", real)
    made = composed_cases(data, models)
    compare_actions("Composed lectures", made)
    show("Camera", {"real clips": camera_figures(real), "composed lectures": camera_figures(made)})
    show("Boards", {"composed lectures": board_figures(made)})
    show("Writing stills: posture alone, precision / recall", photograph_figures(data, models))
    show("Kinect skeletons: arms alone, precision / recall", kinect_figures(data))


if __name__ == "__main__":
    typer.run(main)
