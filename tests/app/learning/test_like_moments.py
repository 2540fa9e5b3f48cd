from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.timeline.corrections.applying import with_corrections
from app.timeline.corrections.like_moments import example_of, like_moments, overruled_label
from app.timeline.corrections.strokes import Correction, Stroke
from app.timeline.spans import clipped
from tests.helpers.rooms import AHEAD, AT_LAPTOPS, RESTLESS, class_in, place


def stroke(start, end, label):
    return Stroke("situation", 1000 * start, 1000 * end, label)


def after(machine, *strokes):
    """The timeline as corrected, and what the last stroke teaches."""
    shown = with_corrections(machine, [each.to_correction(machine.first_clock) for each in strokes])
    old_label = overruled_label(strokes[-1], machine)
    return shown, old_label and example_of(strokes[-1], old_label, machine, shown)


def offered(machine, *strokes):
    shown, example = after(machine, *strokes)
    return [(each.start_ms / 1000, each.end_ms / 1000) for each in like_moments(example, shown)] if example else []


def test_a_like_moment_is_near_the_example_and_favours_the_new_label_as_much():
    more, less, far = [40, 49, 11, 0, 0], [48, 40, 12, 0, 0], [0, 49, 11, 40, 0]
    machine = class_in(scenes=[AT_LAPTOPS, less, more, far, RESTLESS]).timeline
    [found] = offered(machine, stroke(0, 60, "heads_down"))
    assert found == pytest.approx((120, 180), abs=5)


def test_the_like_part_of_a_scene_is_found_on_a_later_recordings_clock():
    machine = class_in(scenes=[AT_LAPTOPS, AHEAD, RESTLESS, AT_LAPTOPS], start_ms=30_500).timeline
    [(start, end)] = offered(machine, stroke(31, 90, "heads_down"))
    assert (210 < start <= 215, end) == (True, 270.5)


def test_one_correction_of_a_clear_reading_is_an_exception_and_two_are_not():
    machine = class_in().timeline
    assert offered(machine, stroke(0, 60, "looking_away")) == []
    assert offered(machine, stroke(0, 60, "hands_raised"), stroke(120, 180, "looking_away")) == []
    assert offered(machine, stroke(0, 60, "looking_away"), stroke(120, 180, "looking_away")) == [(240, 300), (360, 420)]


def test_nothing_is_learned_of_what_is_not_seen_or_not_changed():
    machine = class_in().timeline
    assert offered(machine, stroke(60, 120, "not_visible")) == offered(machine, stroke(60, 120, "mixed")) == []
    machine.room.moments[150:180] = [None] * 30
    assert offered(machine, stroke(60, 120, "heads_down")) == [(420, 480)]
    assert offered(machine, stroke(300, 360, "heads_down")) == []


def test_only_the_moments_filmed_from_the_examples_place_are_carried_to():
    _, example = after(class_in().timeline, stroke(60, 120, "heads_down"))
    later = class_in().timeline
    room = replace(later.room, places=[place("Corner"), place("Hall")], filmed_from=[0] * 120 + [1] * 90 + [-1] * 30)
    assert like_moments(example, replace(later, room=room), needs_same_place=True) == [stroke(300, 360, "heads_down")]


def test_a_carried_change_gives_no_label_where_there_is_none():
    carried = Correction("situation", 0, 60_000, "heads_down", action="carry")
    assert with_corrections(replace(class_in().timeline, tracks={}), [carried]).tracks == {}


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.integers(0, 5000), st.integers(0, 470), st.integers(1, 90))
def test_an_offer_touches_only_uncorrected_time_of_the_old_label(seed, start_ms, start, length):
    random, machine = np.random.default_rng(seed), class_in(start_ms=start_ms).timeline
    for step, moment in enumerate(machine.room.moments):
        machine.room.moments[step] = (moment + random.integers(0, 4, 5)).tolist() if random.random() > 0.02 else None
    shown, example = after(machine, stroke(310, 325, "mixed"), stroke(start, start + length, "heads_down"))
    for each in like_moments(example, shown) if example else []:
        under = clipped(shown.tracks["situation"], each.start_ms, each.end_ms)
        assert {(scene.label, scene.corrected) for scene in under} == {(example.old_label, None)}
        assert sum(scene.length_ms for scene in under) == each.end_ms - each.start_ms
