"""Recognising a room through sway, pans and zooms, and keeping excluded areas over their place in it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.timeline.areas import DrawnAreas
from simulation.cameras import filmed, wide_room
from simulation.footage import write_video
from tests.helpers.media import source_of
from worker.media.exclusion import share_all_blank, with_exclusions
from worker.media.frames import BLANK, read_pictures
from worker.media.homography import moved_points
from worker.media.landmarks import Landmarks, SmallPicture
from worker.media.playback import write_playback_copy
from worker.media.vantages import CameraFollower, Vantage, find_vantages

RED = (230, 20, 20)


def landmarks_of(picture):
    return SmallPicture(picture).landmarks()


def red_pixels(picture):
    return np.abs(picture.astype(int) - RED).max(2) < 60


@pytest.fixture(scope="module")
def room():
    """The red patch stands for a student who opted out."""
    room = wide_room()
    room[250:310, 380:430] = RED
    return room


@settings(max_examples=5, derandomize=True, deadline=None)
@given(x=st.floats(330, 600), y=st.floats(230, 300), zoom=st.floats(1, 1.7), roll=st.floats(-5, 5))
def test_a_place_is_found_again_wherever_the_camera_turns(room, x, y, zoom, roll):
    first, later = filmed(room, 480), filmed(room, x, y, zoom, roll)
    stored = Landmarks.from_text(landmarks_of(first).to_text())
    placed = CameraFollower([Vantage([stored])]).place(0, later)
    before, after = (np.argwhere(red_pixels(picture)).mean(0)[::-1] / (640, 360) for picture in (first, later))
    assert np.abs(moved_points(before, placed.placement) - after).max() < 0.01


def test_a_long_pan_is_one_vantage_and_a_logo_does_not_join_two_rooms(room):
    pictures = [*(filmed(room, x) for x in (1500, 1100, 750, 400)), filmed(wide_room(1), 400)]
    for picture in pictures:
        picture[10:50, 540:630] = room[100:140, 100:190]
    found = find_vantages(dict(enumerate(map(landmarks_of, pictures))), 3, SmallPicture(pictures[0]).size, 8)
    assert [sorted(placements) for _, placements in found] == [[0, 1, 2, 3], [4]]


def test_an_excluded_student_stays_blank_through_sway_a_pan_a_zoom_and_a_cut(room, tmp_path):
    def camera(second):
        if 5 <= second < 6:
            return filmed(room[:, ::-1], 1500)  # another camera, which also shows them
        x = np.interp(second, [0, 1, 3, 7, 9], [480, 480, 330, 330, 1400]) + 8 * np.sin(5 * second)
        return filmed(room, x, zoom=np.interp(second, [3, 5], [1, 1.4]))

    plain = source_of(write_video(tmp_path / "a.mp4", camera, 10, rate=3))
    rows, columns = np.nonzero(red_pixels(camera(1)))
    box = ((columns.min() - 6) / 640, (rows.min() - 6) / 360, (columns.max() + 6) / 640, (rows.max() + 6) / 360)
    source = with_exclusions(plain, DrawnAreas([box], excluded_at_ms=[1000]))
    write_playback_copy(source, tmp_path / "copy.mp4", lambda done: None)

    times = range(0, 10_000, 334)
    assert sum(red_pixels(picture).any() for _, picture in read_pictures(plain, times, 1)) > 20
    for blanked in (source, source_of(tmp_path / "copy.mp4")):
        pictures = dict(read_pictures(blanked, times, 1))
        assert not any(red_pixels(picture).any() for picture in pictures.values())
        all_blank = [time for time, picture in pictures.items() if np.abs(picture.astype(int) - BLANK).max() < 8]
        assert [time // 1000 for time in all_blank] == [5, 5, 5]
    assert 0 < share_all_blank(source) < 0.3

    in_capture = with_exclusions(plain, DrawnAreas([box], excluded_at_ms=[1000], are_in_room=False))
    assert share_all_blank(in_capture) == 0
