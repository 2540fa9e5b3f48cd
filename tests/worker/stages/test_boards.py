"""A drawn teacher with a known skeleton stands in for the pose model, so that ink and timing are what is tested."""

import cv2
import numpy as np
import pytest

from tests.helpers.boards import (
    BOARD,
    LINES,
    SECONDS,
    SIZE,
    SPEED,
    read_boards,
    skeleton,
)
from worker.media.source import Media
from worker.pipeline.stage import Frame
from worker.pipeline.survey import RoomLayout, Survey
from worker.room.quads import bounds
from worker.room.teacher_path import TeacherPose
from worker.stages.boards.extraction import BoardExtractor

LESSONS = {
    "chalk, right hand": (True, 1),
    "marker, left hand": (False, -1),
    "chalk, a corner excluded": (True, 1, [(0.65, 0.35, 0.95, 0.8)]),
    "marker, a band excluded": (False, 1, [(0.6, 0.05, 0.7, 0.9)]),
}


@pytest.fixture(scope="module", params=LESSONS)
def result(request):
    return read_boards(*LESSONS[request.param])


def test_the_board_is_found_without_an_empty_room(result):
    [board] = result.timeline.boards
    assert np.array(board.box) * (SIZE * 2) == pytest.approx(bounds(BOARD), abs=12)


def test_writing_is_told_from_pointing_at_old_writing(result):
    spans = result.timeline.tracks["teacher"]
    found = [next(span.label for span in spans if span.end_ms > t * 1000) for t in (3, 9, 15, 23, 31, 39, 62)]
    assert found == ["explaining", "writing", "writing", "explaining", "pointing", "explaining", "writing"]


def test_each_board_is_kept_whole_and_clean_before_its_erasure(result, models):
    states, reader = result.timeline.board_states, models.text
    assert [state.time_ms / 1000 for state in states] == pytest.approx([45, SECONDS], abs=3)
    for state, (text, *_) in zip(states, LINES, strict=True):
        picture = cv2.imdecode(np.frombuffer(result.pictures[state.picture], np.uint8), cv2.IMREAD_COLOR_RGB)
        read = "".join(line for line, _ in reader.read(picture))
        assert read.replace(" ", "").startswith(text.replace(" ", "")[:12])
        assert picture[len(picture) // 2 :].min() > 200, "the teacher or the light left a trace"


def test_writing_is_timed_by_when_the_hand_was_there(result):
    for state, (_, (x, _), start, _) in zip(result.timeline.board_states, LINES, strict=True):
        assert state.writings
        for writing in state.writings:
            left = BOARD[0, 0] + writing.box[0] * (BOARD[1, 0] - BOARD[0, 0])
            assert writing.time_ms / 1000 == pytest.approx(start + (left - x) / SPEED, abs=1.5)


@pytest.mark.parametrize(("chest", "seen_ms"), [((500.0, 200), 14_000), ((500.0, 2000), 21_000)])
def test_a_board_is_looked_at_less_often_while_the_teacher_is_far_from_it(chest, seen_ms):
    layout = RoomLayout(boards=[(BOARD / SIZE).tolist()])
    extractor = BoardExtractor(Survey(Media((), ()), scenery=[layout]))
    pose = TeacherPose(skeleton(np.array(chest)))
    for second in range(30):
        picture = np.full((*SIZE[::-1], 3), 230, np.uint8)
        picture[100:104, 150:200] = 0 if second >= 13 else 230
        extractor.add(Frame(1000 * second, picture, 0, {TeacherPose: pose}))
    changes = extractor.finish().sightings
    assert set(changes["time_ms"][changes["has_ink"]]) == {seen_ms}
