"""Where the class faces is found from the recording, and a raised hand is told from what looks like one."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from simulation.postures import HAND_AT_FACE, analyse, scenes, script
from worker.models.dino import COLUMNS, PATCH, PICTURES_AT_ONCE, ROWS
from worker.stages.students.classifier import AHEAD, AWAY, DOWN, HAND
from worker.stages.students.hand_search import (
    ANYWHERE,
    FOUND,
    FRUITLESS_LOOKS,
    HIGH,
    PATCH_SIDE,
    ROWS_ABOVE_HEAD,
    HandSearch,
    around_head,
)
from worker.stages.students.raised_hands import hands_track

FROM_A_CORNER = np.resize(np.linspace(0.4, 1.6, 10), 20)  # each row is seen more and more in profile


def hands(result):
    return [(span.start_ms // 1000, span.end_ms // 1000, span.count) for span in result.timeline.tracks["hands"]]


def some(count, posture):
    return [posture] * count + [AHEAD] * (20 - count)


@pytest.mark.parametrize("seconds", [12, 200])
def test_a_class_in_profile_looks_ahead(seconds):
    result = analyse(script((seconds, AHEAD)), facing=FROM_A_CORNER)
    assert scenes(result) == [(0, "looking_ahead")]
    assert max(result.timeline.band.counts["looking_away"]) <= 1


def test_a_class_that_turns_to_a_camera_in_the_corner_looks_away():
    result = analyse(script((160, AHEAD), (40, AWAY)), facing=FROM_A_CORNER, turns=-1)
    assert scenes(result) == [(0, "looking_ahead"), (160, "looking_away")]


def test_the_few_who_look_up_from_their_work_do_not_say_where_ahead_is():
    result = analyse(script((20, AHEAD), (180, [AWAY] * 5 + [DOWN] * 15)), facing=FROM_A_CORNER, turns=-1)
    assert scenes(result) == [(0, "looking_ahead"), (20, "heads_down")]


def test_a_low_camera_sees_heads_go_down_in_a_short_shot():
    result = analyse(script((10, AHEAD), (10, DOWN)), lowered=-3)
    assert scenes(result) == [(0, "looking_ahead"), (10, "heads_down")]


@pytest.mark.parametrize("seconds", [12, 200])
def test_a_class_that_never_looks_up_is_not_taken_to_look_ahead(seconds):
    assert scenes(analyse(script((seconds, DOWN)), lowered=-0.5)) == [(0, "heads_down")]


def test_one_high_hand_is_a_moment_and_no_situation():
    result = analyse(script((60, AHEAD), (6, some(1, HAND)), (40, AHEAD), (2, some(1, HAND)), (40, AHEAD)))
    assert hands(result) == [(60, 66, 1)], "an arm that is up in one picture only has just passed"
    assert scenes(result) == [(0, "looking_ahead")]
    assert sum(result.timeline.band.counts["hands_raised"]) == 3


def test_hands_beside_the_face_count_only_when_many_rise_together():
    postures = script((60, AHEAD), (20, some(2, HAND_AT_FACE)), (60, AHEAD), (8, some(7, HAND_AT_FACE)), (60, AHEAD))
    assert hands(analyse(postures)) == [(140, 148, 7)]


@pytest.mark.parametrize("posture", [HAND_AT_FACE, HAND])
def test_what_a_seat_shows_for_minutes_is_no_raised_hand(posture):
    postures = script((60, AHEAD), (200, some(6, posture)), (60, AHEAD))
    postures[80:83, -1] = HAND
    assert hands(analyse(postures)) == [(160, 166, 1)]


@given(arrays(int, st.integers(1, 30), elements=st.integers(0, 3)))
def test_the_track_covers_every_hand_and_no_more_than_the_recording(counts):
    duration_ms = 2000 * len(counts) - 500
    covered = np.zeros(len(counts), int)
    for span in hands_track(counts, duration_ms):
        first, end = span.start_ms // 2000, -(-span.end_ms // 2000)
        assert span.end_ms <= duration_ms
        assert min(counts[first], counts[end - 1]) > 0
        assert span.count == counts[first:end].max()
        covered[first:end] += 1
    assert covered.max() <= 1
    assert covered[counts > 0].all()


def search(hand_places, students=12, by_pose=0.0, apart=1.0):
    """Students sit in a row, a body's width apart, and a patch's one feature says whether it holds a hand."""
    heads, looked_at = np.column_stack([apart * np.arange(students), np.zeros(students)]), []
    rows, columns = np.indices((ROWS, COLUMNS))

    def look(seats):
        looked_at.extend(seats)
        patches = np.zeros((len(seats), ROWS, COLUMNS, 1))
        for index, seat in enumerate(seats):
            for x, y in (np.array(hand_places).reshape(-1, 2) - heads[seat]) // PATCH_SIDE:
                patches[index, (rows == y + ROWS_ABOVE_HEAD) & (columns == x + COLUMNS // 2)] = 1
        return patches

    places = np.stack([-9 - np.abs(columns - 3.5)] * 2, -1)
    poses = np.broadcast_to(by_pose, students)[:, None] * np.ones(2)
    return HandSearch(np.full((1, 2), 16.0), places).log_odds(poses, heads, np.ones(students), look), looked_at


def test_a_hand_between_two_seats_is_counted_once():
    log_odds, _ = search([(1.3, -0.7)], students=4)
    assert np.flatnonzero(log_odds[:, HIGH] > FOUND).tolist() == [1]


def test_a_student_whom_two_seats_read_has_one_hand_up():
    """Each seat may take another patch of the arm for the hand."""
    log_odds, _ = search([(-0.5, -0.7), (0.7, 0.3)], students=2, by_pose=[1, 0.9], apart=0.2)
    assert (log_odds[:, ANYWHERE] > FOUND).sum() == 1


def test_two_arms_of_one_student_are_a_stretch_and_those_of_neighbours_are_not():
    stretching, _ = search([(0.7, -0.7), (1.3, -0.7)], students=4)
    assert (stretching[:, HIGH] < FOUND).all()
    neighbours, _ = search([(0.7, -0.7), (1.7, -0.7)], students=4)
    assert np.flatnonzero(neighbours[:, HIGH] > FOUND).tolist() == [1, 2]


def test_the_search_goes_on_only_while_it_finds_hands():
    likelihoods = np.linspace(0, 1, 40)
    _, looked_at = search([], 40, likelihoods)
    assert looked_at == list(range(39, 39 - FRUITLESS_LOOKS, -1))
    log_odds, looked_at = search([(seat + 0.1, -0.7) for seat in range(40)], 40, likelihoods)
    assert (log_odds[:, ANYWHERE] > FOUND).all()
    assert search([], by_pose=-4)[1] == []


def test_doubtful_seats_are_searched_only_among_several_hands():
    likelihoods = np.array([1, 0.9, 0.8, -1, -1.1, -3])
    hand_places = [(seat + 0.1, -0.7) for seat in range(6)]
    assert search(hand_places, 6, likelihoods)[1] == [0, 1, 2, 3, 4]
    assert search(hand_places[:2], 6, likelihoods)[1] == [0, 1, 2]


def test_the_shipped_search_finds_no_hand_in_noise_or_beyond_the_picture(models):
    picture = np.random.default_rng(0).integers(0, 256, (90, 160, 3), np.uint8)
    heads = np.array([(80, 50), (0, 0), (500, 500), (159, 89), (30, 60)], float)
    crops = [around_head(picture, head, 40) for head in heads]
    assert {crop.shape for crop in crops} == {(ROWS * PATCH, COLUMNS * PATCH, 3)}
    patches = models.patches.read(crops * PICTURES_AT_ONCE)
    np.testing.assert_allclose(patches[-1], models.patches.read(crops[-1:])[0], atol=0.05)
    log_odds = HandSearch.load().log_odds(np.zeros((5, 2)), heads, np.full(5, 40), patches.__getitem__)
    assert (log_odds < FOUND).all()
