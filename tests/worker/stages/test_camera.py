from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.timeline.model import Span
from worker.stages.camera.director import ZOOM_REST_MS, Director, holds
from worker.stages.camera.rendering import box_at, reframe
from worker.stages.camera.targets import Target, plan_shots


def teacher(x):
    return np.array([x, 0.3, x + 0.1, 0.6])


def test_the_camera_rests_while_the_target_is_in_the_shot():
    director = Director(closest=0.4)
    shots = {tuple(director.next_shot(step * 500, teacher(0.4 + 0.05 * np.sin(step)))) for step in range(400)}
    [(x0, _, x1, _)] = shots
    assert x1 - x0 == pytest.approx(0.4)


@given(st.lists(st.tuples(st.floats(0, 0.9), st.integers(1, 40)), min_size=1, max_size=25))
def test_live_the_shot_holds_its_target_keeps_its_shape_and_waits_to_zoom_in(stays):
    director, moves = Director(closest=0.4), []
    for step, x in enumerate(x for x, steps in stays for _ in range(steps)):
        shot = director.next_shot(step * 500, teacher(x))
        assert holds(shot, teacher(x)) and holds(np.array([0, 0, 1, 1]), shot)
        assert shot[2] - shot[0] == pytest.approx(shot[3] - shot[1])
        if not moves or moves[-1][1] is not shot:
            moves.append((step * 500, shot))
    for (earlier_ms, earlier), (later_ms, later) in pairwise(moves):
        assert later[2] - later[0] > earlier[2] - earlier[0] - 1e-6 or later_ms - earlier_ms >= ZOOM_REST_MS


def test_a_pacing_teacher_is_held_with_few_moves():
    targets = [
        Target(teacher(0.45 + 0.4 * np.sin(step / 25) * (step // 200 % 2)), "on_teacher") for step in range(1200)
    ]
    shots = plan_shots(targets, 1920, 600_000)
    assert 1 < len(shots) <= 40
    assert np.mean([holds(box_at(shots, step * 500), target.box) for step, target in enumerate(targets)]) >= 0.97


def test_rendering_moves_smoothly_to_each_shot():
    shots = [
        Span(0, 5000, "wide", box=(0, 0, 1, 1)),
        Span(5000, 5500, "wide", box=(0, 0, 0.5, 0.5)),
        Span(5500, 9000, "wide", box=(0.5, 0.5, 1, 1)),
    ]
    assert np.abs(np.diff([box_at(shots, time_ms) for time_ms in range(4000, 8000, 33)], axis=0)).max() < 0.03
    picture = np.zeros((90, 160, 3), np.uint8)
    picture[45:, 80:] = 255
    assert [reframe(shots, time_ms, picture, (160, 90)).mean() / 255 for time_ms in (0, 8000)] == pytest.approx(
        [0.25, 1], abs=0.01
    )
