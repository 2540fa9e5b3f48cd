"""The stages in their causal mode."""

from dataclasses import replace

import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from app.settings import Settings
from app.timeline.model import WHOLE_PICTURE
from simulation.clients import wait_until
from simulation.footage import HEIGHT, WIDTH, teaching
from tests.helpers import boards as drawn
from worker.live.directing import analysis
from worker.live.directing.boards import LiveBoards
from worker.live.directing.direction import LivePicture
from worker.live.directing.director import LiveDirector
from worker.live.directing.room import steadied
from worker.live.faults import Faults
from worker.media.source import Media
from worker.pipeline.stage import Frame
from worker.pipeline.survey import RoomLayout, Survey
from worker.room.hands import Hands
from worker.room.teacher_path import ROW, STEP_MS, TeacherPath, TeacherPose
from worker.stages.camera.director import CALM_MOVES, MEMORY_MS, Director, holds


def test_the_shot_is_wide_until_the_room_is_found_then_holds_the_teacher_and_the_screen(models):
    director = LiveDirector(models, (WIDTH, HEIGHT))
    seconds = [0, 1, 2, 3, 11, 12, 12.5, 14, 15, 25, 25.5, 28]  # as a busy computer leaves them
    at = {second: director.direct(LivePicture(int(1000 * second), teaching(second))) for second in seconds}
    screen = np.array([336, 52, 742, 280]) / np.tile([WIDTH, HEIGHT], 2)

    assert (at[1].shot, at[1].has_found_room) == (WHOLE_PICTURE, False)
    assert at[3].has_found_room and at[3].shot != WHOLE_PICTURE
    for second, teacher_x in ((3, 130), (15, 760)):
        chest = np.array([teacher_x + 30, 200, teacher_x + 110, 320]) / np.tile([WIDTH, HEIGHT], 2)
        assert holds(np.array(at[second].shot), chest) and holds(np.array(at[second].shot), screen)
    assert at[28].shot == WHOLE_PICTURE  # the teacher has left
    held = np.array(at[28].screen_shot)
    assert holds(held, screen) and held[2] - held[0] < 0.6 and not at[28].is_board_written_on


@given(st.lists(st.tuples(st.floats(0, 0.9), st.integers(1, 60)), min_size=1, max_size=25))
def test_a_causal_director_holds_any_target_with_three_moves_a_minute(stays):
    director, moves_ms, shot = Director(closest=0.4, is_causal=True), [], None
    for step, x in enumerate(x for x, steps in stays for _ in range(steps)):
        target = np.array([x, 0.3, x + 0.1, 0.6])
        before, shot = shot, director.next_shot(step * STEP_MS, target)
        assert holds(shot, target)
        if shot is not before:
            moves_ms.append(step * STEP_MS)
    assert all(later - first >= MEMORY_MS for first, later in zip(moves_ms, moves_ms[CALM_MOVES:], strict=False))


def test_the_board_shows_its_present_ink_without_the_teacher_and_forgets_what_is_blanked():
    quad = (drawn.BOARD / drawn.SIZE).tolist()
    survey = Survey(Media((), ()), "teacher", scenery=[RoomLayout(boards=[quad])])
    boards, rows, inked = LiveBoards(survey), np.zeros(2 * drawn.SECONDS, ROW), {}

    def ink_columns():
        picture = cv2.imdecode(np.frombuffer(boards.current()[1], np.uint8), cv2.IMREAD_GRAYSCALE)
        assert not (picture[100:] < 128).any()  # where only the teacher has been
        return np.flatnonzero((picture < 128).any(0))

    for step in range(len(rows)):
        points = drawn.teacher_at(step / 2, 1)
        rows[step] = (step, 0, points / drawn.SIZE[0], 5, 0, 0, 0, drawn.TORSO)
        if step % 2 == 0:
            first_step = max(0, step - 40)
            recent = rows[first_step : step + 1].copy()
            recent["step"] -= first_step
            hands = Hands.of(TeacherPath.from_rows(recent, len(recent) * STEP_MS, is_causal=True))
            picture = drawn.room_at(step / 2, points, is_chalk=True)
            boards.add(Frame(step * STEP_MS, picture, 0, {TeacherPose: TeacherPose(points)}), hands, first_step)
            inked[step // 2] = ink_columns() if step // 2 in (4, 26, 32, 54, 78) else None

    assert not len(inked[4]) and not len(inked[54])  # before the writing, and after the wiping
    assert np.ptp(inked[26]) > 250 and np.ptp(inked[78]) > 250
    assert len(inked[32]) == len(inked[26])  # the teacher now stands before it
    [board] = boards.written_on(0)
    assert min(mark.time_ms for mark in board.marks) > 40_000  # the first line's marks are forgotten

    boards.use(replace(survey, excluded=[(0, 0, 0.35, 1)]))
    assert ink_columns().min() > 0.35 * drawn.SIZE[0] - drawn.BOARD[0, 0]


def test_a_new_survey_keeps_the_corners_of_a_board_and_one_that_was_written_on():
    left, right = (np.array([[0, 0.1], [0.4, 0.1], [0.4, 0.5], [0, 0.5]]) + np.array([x, 0]) for x in (0, 0.5))
    before, found = RoomLayout(boards=[left.tolist(), right.tolist()]), RoomLayout(boards=[(left + 0.004).tolist()])
    assert steadied(found, before, written_on=[right.tolist()]) == before
    assert steadied(found, before, written_on=[]).boards == [left.tolist()]


def test_the_analysis_answers_from_its_own_process_and_starts_again_if_that_dies(models, monkeypatch):
    monkeypatch.setattr(analysis, "NICENESS", 0)  # or the other tests would starve it
    monkeypatch.setattr(analysis, "RESTART_SECONDS", 0)
    faults = Faults()
    running = analysis.Analysis(Settings(), False, faults)
    running.start()
    try:
        wait_until(lambda: running._child).process.kill()
        wait_until(lambda: faults.parts == ["analysis"])
        wait_until(lambda: running.offer(LivePicture(7000, teaching(0))) or running.analysed, 300)
        assert running.direction.time_ms == 7000
    finally:
        running.stop()
