"""The teacher's stage of the pipeline: their actions, their boards, and the automatic camera."""

from dataclasses import dataclass, replace

import numpy as np

from app.timeline.labels import CAMERA, TEACHER
from app.timeline.model import Area, BoardState, Result, Span, Writing
from app.timeline.segmentation import runs
from worker.media.pictures import jpeg
from worker.models.loading import Models
from worker.pipeline.stage import Columns, Frame, Stage, picture_name
from worker.pipeline.survey import Survey
from worker.room.body import torso_length
from worker.room.hands import Hands
from worker.room.quads import bounds
from worker.room.teacher_path import STEP_MS, PathExtractor, TeacherPath
from worker.stages.boards.extraction import BoardExtractor
from worker.stages.boards.history import Board, clean_picture, find_boards, written_objects
from worker.stages.camera.targets import Target, direct, find_targets
from worker.stages.teacher.actions import name_actions
from worker.stages.teacher.stance import measure_stance

NAME = "The teacher's actions"


class TeacherGauge:
    def __init__(self, survey: Survey, models: Models) -> None:
        self._path, self._boards = PathExtractor(survey, models), BoardExtractor(survey)

    def add(self, sample: Frame) -> None:
        self._path.add(sample)
        self._boards.add(sample)

    def columns(self) -> Columns:
        return {"path": self._path.rows()} | self._boards.columns()


@dataclass(frozen=True)
class Teaching:
    hands: Hands
    boards: list[Board]
    actions: np.ndarray
    targets: list[Target]

    @classmethod
    def read(cls, survey: Survey, columns: Columns) -> "Teaching":
        hands = Hands.of(TeacherPath.from_rows(columns["path"], survey.media.duration_ms))
        boards = find_boards(survey, columns, hands)
        actions = name_actions(hands, boards, survey)
        return cls(hands, boards, actions, find_targets(hands, actions, boards, survey))

    @property
    def picture_width(self) -> float:
        row = self.hands.path.rows[0]
        return float(row["torso_pixels"] / torso_length(row["points"]))


def label_teacher(survey: Survey, columns: Columns, result: Result) -> Result:
    timeline, duration_ms = result.timeline, survey.media.duration_ms
    if not len(columns.get("path", ())):
        return replace(result, timeline=timeline.without(NAME, "No teacher was found in the picture."))
    teaching = Teaching.read(survey, columns)
    actions = [
        Span(a * STEP_MS, min(b * STEP_MS, duration_ms), str(teaching.actions[a])) for a, b in runs(teaching.actions)
    ]
    shots = direct(teaching.targets, teaching.picture_width, duration_ms)
    states, pictures = _board_states(teaching.boards)
    timeline = replace(
        timeline,
        tracks=timeline.tracks | {TEACHER.key: actions, CAMERA.key: shots},
        boards=[Area(tuple(bounds(board.quad).tolist())) for board in teaching.boards],
        board_states=states,
        stance=measure_stance(teaching.hands, survey),
    )
    return replace(result, timeline=timeline, pictures=result.pictures | pictures)


def _board_states(boards: list[Board]) -> tuple[list[BoardState], dict[str, bytes]]:
    states, pictures = [], {}
    for state in sorted((state for board in boards for state in board.states), key=lambda state: state.time_ms):
        picture = jpeg(clean_picture(state.contrast), quality=88)
        pictures[name := picture_name("board", picture)] = picture
        writings = [Writing(tuple(box.round(4).tolist()), time_ms) for box, time_ms in written_objects(state)]
        states.append(BoardState(state.time_ms, name, sorted(writings, key=lambda writing: writing.time_ms)))
    return states, pictures


TEACHING = Stage("teacher", NAME, ("teacher", "both"), lambda survey: None, STEP_MS, TeacherGauge, label_teacher)
