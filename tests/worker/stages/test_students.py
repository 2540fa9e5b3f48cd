from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from app.timeline.segmentation import best_path, runs
from simulation.postures import ABSENT, analyse, scenes, script
from worker.stages.students.classifier import AHEAD, AWAY, DOWN, HAND
from worker.stages.students.clustering import k_means
from worker.stages.students.postures import representative_postures


def test_situations_are_found_and_named(lesson):
    names = ["looking_ahead", "heads_down", "hands_raised", "looking_ahead", "heads_down"]
    assert scenes(lesson) == list(zip([0, 300, 500, 540, 780], names, strict=True))
    assert [len(situation.skeletons) for situation in lesson.timeline.situations] == [20] * 3


@pytest.mark.parametrize(("posture", "label"), [(AHEAD, "looking_ahead"), (DOWN, "heads_down")])
def test_a_class_that_does_one_thing_has_one_situation(posture, label):
    assert scenes(analyse(script((600, posture)))) == [(0, label)]


def test_a_divided_class_is_mixed():
    result = analyse(script((200, AHEAD), (40, np.resize([AHEAD, DOWN, HAND], 20))))
    assert scenes(result) == [(0, "looking_ahead"), (200, "mixed")]


def test_students_who_change_at_different_moments_make_one_change():
    postures = script((200, AHEAD), (200, DOWN))
    for seat, delay in enumerate(np.random.default_rng(0).integers(0, 8, 20)):
        postures[100 : 100 + delay, seat] = AHEAD
    assert [label for _, label in scenes(analyse(postures))] == ["looking_ahead", "heads_down"]


def test_missing_students_are_no_posture():
    result = analyse(script((200, AHEAD), (60, [ABSENT] * 14 + [DOWN] * 6), (60, [ABSENT] * 19 + [HAND])))
    assert scenes(result) == [(0, "looking_ahead"), (200, "heads_down"), (260, "not_visible")]
    assert [sum(counts[step] for counts in result.timeline.band.counts.values()) for step in (0, 110, 150)] == [
        20,
        6,
        1,
    ]


@pytest.mark.parametrize(("turns", "label"), [(1, "looking_away"), (np.resize([1, -1], 20), "group_work")])
def test_turning_one_way_is_not_turning_to_each_other(turns, label):
    assert scenes(analyse(script((200, AHEAD), (100, AWAY)), turns=turns)) == [(0, "looking_ahead"), (200, label)]


@pytest.mark.parametrize(("shows_hands", "expected"), [(True, [None, False, True]), (False, [None, None])])
def test_note_taking_is_named_only_where_hands_show(shows_hands, expected):
    writing = script((300, -2), (100, 2))
    result = analyse(script((200, AHEAD), (200, DOWN)), writing=writing, shows_hands=shows_hands)
    assert [span.note_taking for span in result.timeline.tracks["situation"]] == expected


def test_clearly_different_postures_of_one_kind_are_two_situations():
    leans = script((200, 0), (200, 0), (200, 0.2))
    result = analyse(script((200, AHEAD), (400, DOWN)), leans=leans)
    assert [situation.label for situation in result.timeline.situations] == ["looking_ahead"] + ["heads_down"] * 2


def test_a_restless_lecture_has_tens_of_scenes():
    random = np.random.default_rng(0)
    postures = script(*((2 * random.integers(3, 16), random.integers(0, 2)) for _ in range(300)), seats=6)
    assert 20 <= len(scenes(analyse(postures))) < 100


def test_every_grouping_covers_the_recording(lesson):
    assert [len(grouping.situations) for grouping in lesson.groupings] == list(range(1, len(lesson.groupings) + 1))
    for grouping in lesson.groupings:
        assert (grouping.spans[0].start_ms, grouping.spans[-1].end_ms) == (0, lesson.timeline.duration_ms)
        assert all(a.end_ms == b.start_ms for a, b in pairwise(grouping.spans))


@pytest.mark.parametrize("count", [2, 5, 8])
def test_a_student_gets_as_many_representative_postures_as_they_hold(count):
    held = np.arange(400) % count
    observed = np.eye(8)[held] + np.random.default_rng(0).normal(0, 0.05, (400, 8))
    found = representative_postures(observed, np.arange(400) >= 10)
    assert len(found.centres) == len(set(zip(held[10:], found.held[10:], strict=True))) == count
    assert set(found.held[:10]) == {-1}


@given(arrays(float, (7, 3), elements=st.integers(-4, 4)), st.integers(0, 3), st.integers(1, 3))
def test_no_path_beats_the_best_path(scores, cost, min_length):
    def worth(path):
        lengths = [end - start for start, end in runs(np.array(path))]
        return scores[range(7), path].sum() - cost * len(lengths) if min(lengths) >= min_length else -np.inf

    assert worth(best_path(scores, cost, min_length)) == max(map(worth, product(range(3), repeat=7)))


def test_postures_that_differ_by_less_than_32_bits_can_measure_are_still_parted():
    """With such distances lost in rounding, the clustering of a long, still class never ended."""
    points = np.full((60, 38), 30, np.float32)
    points[::2, 0] += 0.01
    assert sorted(k_means(points, 2)[:, 0]) == pytest.approx([30, 30.01])
