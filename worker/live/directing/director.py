"""Runs the stages on the last minute of the teacher's path, and takes the last step of what they give."""

from dataclasses import replace

import numpy as np

from app.timeline.model import Box
from worker.live.directing.boards import LiveBoards
from worker.live.directing.direction import Direction, LivePicture
from worker.live.directing.room import RoomSurveyor, steadied
from worker.media.source import Media
from worker.models.loading import Models
from worker.pipeline.stage import Frame
from worker.pipeline.survey import RoomLayout, Survey
from worker.room.hands import Hands
from worker.room.quads import bounds
from worker.room.teacher_path import ROW, STEP_MS, TeacherPath, TeacherPose
from worker.stages.camera.director import WHOLE, Director
from worker.stages.camera.targets import STILL_THE_SUBJECT_MS, closest_shot, extrapolated, find_targets
from worker.stages.teacher.actions import estimate_actions
from worker.stages.teacher.extraction import PathExtractor

WINDOW_STEPS = STILL_THE_SUBJECT_MS // STEP_MS  # as far as a target looks back
SURFACE_ROOM = 1.06  # a held shot's side over that of its board or screen, which does not move
SECOND_CAMERA_WIDTH = 3840  # pixels: its zoom is worth at least a wide picture of this width


class LiveDirector:
    """Takes pictures of one size, at most one in each step. Steps may be left out."""

    def __init__(self, models: Models, size: tuple[int, int], has_second_camera: bool = False) -> None:
        width, height = size
        self._survey = Survey(Media((), ()), "teacher", width / height, scenery=[RoomLayout()])
        self._surveyor, self._has_found_room = RoomSurveyor(models), False
        self._path, self._rows = PathExtractor(self._survey, models), np.zeros(0, ROW)
        self._boards = LiveBoards(self._survey)
        self._director = Director(closest_shot(SECOND_CAMERA_WIDTH if has_second_camera else width), is_causal=True)

    def direct(self, live: LivePicture) -> Direction:
        self._survey_room(live)
        if not self._has_found_room:
            return Direction(live.time_ms)
        step = live.time_ms // STEP_MS
        first_step = max(0, step - WINDOW_STEPS)
        frame = Frame(step * STEP_MS, live.picture, 0)
        pose = self._path.add(frame)
        hands = self._recent_hands(first_step, step)
        self._boards.add(replace(frame, found={TeacherPose: pose}), hands, first_step)
        shot = self._director.next_shot(frame.time_ms, *self._target(hands, first_step))

        board, board_picture = self._boards.current() or (None, None)
        return Direction(
            live.time_ms,
            _as_box(shot),
            has_found_room=True,
            board_shot=None if board is None else self._shot_of(board),
            screen_shot=self._screen_shot(),
            board_picture=board_picture,
            is_board_written_on=bool(self._written_on()),
            blanks=live.blanks,
        )

    def _survey_room(self, live: LivePicture) -> None:
        layout = self._survey.scenery[0]
        if found := self._surveyor.add(live.time_ms, live.picture, live.blanks):
            layout, self._has_found_room = steadied(found, layout, self._written_on()), True
        before, self._survey = self._survey, replace(self._survey, scenery=[layout], excluded=list(live.blanks))
        self._path.survey = self._survey
        if _surfaces(before) != _surfaces(self._survey):
            self._boards.use(self._survey)

    def _recent_hands(self, first_step: int, step: int) -> Hands | None:
        """On a clock that begins at `first_step`. None if the teacher has not been seen since."""
        self._rows = np.concatenate([self._rows[self._rows["step"] >= first_step], self._path.finish().path])
        if not len(self._rows):
            return None
        rows = self._rows.copy()
        rows["step"] -= first_step
        return Hands.of(TeacherPath.from_rows(rows, (step - first_step + 1) * STEP_MS, is_causal=True))

    def _target(self, hands: Hands | None, first_step: int) -> tuple[np.ndarray, np.ndarray]:
        """What the shot must hold, and what it should allow for."""
        if hands is None:
            return WHOLE, WHOLE
        boards = self._boards.written_on(first_step)
        actions = estimate_actions(hands, boards, self._survey)
        [target] = find_targets(hands, actions, boards, self._survey, first_step=len(actions) - 1)
        return extrapolated(target.box, hands.path)

    def _written_on(self) -> list[list[list[float]]]:
        return [board.quad.tolist() for board in self._boards.written_on(0)]

    def _screen_shot(self) -> Box | None:
        """Of the brightest screen. What was written on is none."""
        written_on = self._written_on()
        screens = [quad for quad in self._survey.scenery[0].screens if quad not in written_on]
        return self._shot_of(np.array(screens[0])) if screens else None

    def _shot_of(self, quad: np.ndarray) -> Box:
        return _as_box(self._director.shot_around(bounds(quad), room=SURFACE_ROOM))


def _surfaces(survey: Survey) -> tuple[list, ...]:
    return survey.scenery[0].boards, survey.scenery[0].screens, survey.excluded


def _as_box(shot: np.ndarray) -> Box:
    left, top, right, bottom = shot.tolist()
    return left, top, right, bottom
