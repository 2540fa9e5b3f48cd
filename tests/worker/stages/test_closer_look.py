"""The closer look for hands is taken only where two samples in a row may show one, and misses none that they do."""

from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from worker.models.dino import CHANNELS, COLUMNS, ROWS
from worker.stages.students.classifier import HANDS, HIGH_HAND, SCORES
from worker.stages.students.features import POINTS
from worker.stages.students.hand_search import FOUND, HandSearch
from worker.stages.students.reading import Moment, Reading, ScoreKeeper, SeatReader

SEAT, BOX = (0, 0), np.array([[20.0, 40, 60, 80]])


def follow(is_up, samples=None, is_still=False):
    """Whether a hand is found in each sample of one seat, and the number of looks. A hand is a white picture."""
    looks = []

    def read(crops):
        looks.extend(crops)
        patches = np.zeros((len(crops), ROWS, COLUMNS, CHANNELS))
        patches[:, 2, 2, 0] = [crop.max() == 255 for crop in crops]
        return patches

    reader = SeatReader(SimpleNamespace(patches=SimpleNamespace(read=read)))
    reader._search = HandSearch(np.full((CHANNELS, 2), 16.0), np.full((ROWS, COLUMNS, 2), -12.0))
    keeper, readings, rows = ScoreKeeper(reader), {}, []
    for sample, up in zip(samples or range(len(is_up)), is_up, strict=True):
        scores = np.zeros(SCORES)
        scores[HANDS] = 2 if up else -4
        reading = Reading(np.zeros((POINTS, 2)), scores, True)
        reading = readings.setdefault(up, reading) if is_still else reading
        rows += keeper.advance(Moment(sample, np.full((100, 100, 3), 255 * up, np.uint8), {SEAT: reading}, BOX))
    rows += keeper.advance(None)
    assert [sample for sample, *_ in rows] == list(samples or range(len(is_up)))
    return [scores[HIGH_HAND] > FOUND for *_, scores in rows], len(looks)


@given(st.lists(st.booleans(), min_size=1, max_size=12))
def test_just_the_hands_that_may_have_stayed_up_are_looked_at(is_up):
    beside = [True, *is_up, True]  # what lies beyond a piece is not known
    lasts = [up and (before or after) for up, before, after in zip(is_up, beside, beside[2:], strict=False)]
    assert follow(is_up) == (lasts, sum(lasts))


def test_a_hand_beside_a_sample_that_was_not_read_is_looked_at():
    assert follow([False, True, False], samples=[0, 1, 3]) == ([False, True, False], 1)


def test_a_seat_that_has_not_changed_is_looked_at_once():
    assert follow([False, True, True, True], is_still=True) == ([False, True, True, True], 1)
