import numpy as np
import pytest

from simulation.footage import HEIGHT, WIDTH
from tests.helpers.commands import analyze
from worker.models.boxes import overlaps
from worker.room.snapshots import Snapshot
from worker.room.teacher_choice import is_pictured, is_seated
from worker.room.views import view_of


@pytest.fixture(scope="module")
def analysis(teacher_video, tmp_path_factory):
    return analyze(tmp_path_factory.mktemp("out"), teacher_video)


def label_at(analysis, track, second):
    return next(span["label"] for span in analysis["tracks"][track] if span["end_ms"] > second * 1000)


def test_the_teacher_is_followed_walking_leaving_and_returning(analysis):
    assert analysis["view"] == "teacher"
    found = [label_at(analysis, "teacher", second) for second in (2, 8, 12, 20, 28, 38)]
    assert found == ["explaining", "explaining", "moving", "explaining", "out_of_view", "explaining"]
    places = np.array(analysis["stance"]["places"])
    assert places[:8].sum() > 0.25 < places[16:].sum()


def test_a_teacher_who_walks_past_the_screen_makes_no_new_slide(analysis):
    [screen] = analysis["screens"]
    assert overlaps(np.array([screen["box"]]), np.array([[330, 40, 750, 290]]) / ([WIDTH, HEIGHT] * 2)) > 0.9
    slides = [(span["start_ms"], span["text"].split("\n")[0]) for span in analysis["tracks"]["slide"]]
    assert slides == [(0, "Lenses"), (18_000, "Mirrors")]


def test_the_camera_keeps_the_teacher_and_the_screen(analysis):
    for second, teacher_x in [(5, 200), (20, 830)]:
        x0, y0, x1, _ = next(span["box"] for span in analysis["tracks"]["camera"] if span["end_ms"] > second * 1000)
        assert x0 * WIDTH <= min(teacher_x, 335) and x1 * WIDTH >= max(teacher_x, 745) and y0 * HEIGHT <= 45
    assert analysis["tracks"]["camera"][0]["box"] != [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("faces_camera", "stander", "view"),
    [
        (True, [], "students"),
        (False, [], "teacher"),
        (True, [(500, 60, 560, 260)], "both"),
        (True, [(20, 250, 100, 530)], "students"),
    ],
)
def test_the_view_follows_from_who_faces_the_camera_and_who_stands_at_the_board(faces_camera, stander, view):
    people = np.array([*[(x, 300, x + 80, 390) for x in range(150, 800, 100)], *stander], float)
    look = Snapshot.of(np.zeros((540, 960, 3), np.uint8), people, (faces_camera,) * 5)
    assert view_of([look], 7, [np.array([(0.4, 0.05), (0.9, 0.05), (0.9, 0.4), (0.4, 0.4)])]) == view


def test_students_and_people_on_slides_are_not_the_teacher():
    people = np.array([(0.1, 0.61, 0.2, 0.8), (0.1, 0.4, 0.2, 0.8), (0.55, 0.15, 0.6, 0.35)])
    assert is_seated(people, np.array([(0.1, 0.6, 0.2, 0.8)])).tolist() == [True, False, False]
    assert is_pictured(people, [np.array([(0.5, 0.1), (0.9, 0.1), (0.9, 0.4), (0.5, 0.4)])]).tolist() == [
        False,
        False,
        True,
    ]
