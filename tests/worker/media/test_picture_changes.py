"""Frames that are stored turned or mirrored, or that change size midway, in the analysis and in the playback copy."""

from collections import Counter
from itertools import product

import av
import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulation.footage import counter, time_shown, write_resizing, write_video
from tests.helpers.media import assert_tells_the_time, playback_copy, source_of
from worker.media import frame_sizes
from worker.media.frames import read_pictures
from worker.media.geometry import common_size, fitted
from worker.media.playback import needs_transcoding
from worker.media.probe import NotARecording

CODECS = {
    "h264.ts": ("libx264",),
    "h264.mkv": ("libx264",),
    "hevc.ts": ("libx265",),
    "vp8.webm": ("libvpx",),
    "vp9.webm": ("libvpx-vp9",),
    "av1.mkv": ("libsvtav1",),
    "mjpeg.mkv": ("mjpeg", "yuvj420p"),
}
sizes = st.tuples(st.integers(16, 4096), st.integers(16, 2304))


@pytest.mark.parametrize(("turns", "is_mirrored"), list(product(range(4), (False, True))))
def test_all_eight_orientations_come_upright(tmp_path, turns, is_mirrored):
    def stored(second):
        return np.rot90(counter(second)[:, :: -1 if is_mirrored else 1], -turns)

    source = source_of(write_video(tmp_path / "a.mp4", stored, 8, rotation=90 * turns, is_mirrored=is_mirrored))
    assert needs_transcoding(source) == is_mirrored
    for each in (source, playback_copy(source)):
        assert_tells_the_time(each, (0, 7000))


@pytest.mark.parametrize("name", CODECS)
def test_a_picture_that_starts_small_is_read_and_played_at_its_full_size(tmp_path, name):
    large = [cv2.resize(counter(second), (320, 192), interpolation=cv2.INTER_NEAREST) for second in range(12)]
    for picture in large:
        picture[150:, 200::2] = 255  # detail that the small size cannot hold
    pictures = [picture if 7 <= second < 10 else counter(second) for second, picture in enumerate(large)]
    source = source_of(write_resizing(tmp_path / name, pictures, *CODECS[name]))
    for each in (source, playback_copy(source)):
        found = dict(read_pictures(each, range(0, 11_000, 1000), slack_ms=1))
        assert {picture.shape for picture in found.values()} == {(192, 320, 3)}
        assert [time_shown(picture) for picture in found.values()] == pytest.approx(range(11), abs=0.9)
        assert found[8000][160:, 210:].std() > 80


@pytest.mark.parametrize("is_split", [False, True], ids=["midway", "in a second file"])
def test_another_shape_goes_between_bars_unstretched(tmp_path, is_split):
    wide, tall = [np.full((96, 160, 3), 200, np.uint8)] * 6, [np.full((160, 96, 3), 200, np.uint8)] * 2
    files = [tall, wide] if is_split else [tall + wide]
    source = source_of(*(write_resizing(tmp_path / f"{n}.mkv", pictures) for n, pictures in enumerate(files)))
    for each in (source, playback_copy(source), playback_copy(source, reframe=lambda time, picture, size: picture)):
        (_, first), (_, later) = read_pictures(each, [1000, 5000], slack_ms=1)
        assert first.shape == later.shape == (96, 160, 3)
        assert np.flatnonzero(first[48, :, 0] > 100)[[0, -1]] == pytest.approx([51, 108], abs=2)
        assert later.min() > 180


@given(st.dictionaries(sizes, st.integers(0, 10_000), min_size=1, max_size=5))
def test_every_size_fits_the_common_one_which_has_the_pixels_of_the_largest(shown_ms):
    canvas = common_size(Counter(shown_ms))
    assert np.prod(canvas) == pytest.approx(max(map(np.prod, shown_ms)), rel=0.05)
    for size in shown_ms:
        spare = np.subtract(canvas, fitted(size, canvas))
        assert spare.min() == 0


@pytest.mark.parametrize("name", ["h264.ts", "vp8.webm", "vp9.webm", "mjpeg.mkv"])
def test_frames_that_grow_past_4k_are_refused_from_their_headers(tmp_path, monkeypatch, name):
    pictures = [*map(counter, range(40)), np.zeros((2400, 4200, 3), np.uint8), counter(41)]
    path = write_resizing(tmp_path / name, pictures, *CODECS[name])
    decoded, decode = [], frame_sizes.decode
    monkeypatch.setattr(frame_sizes, "decode", lambda *arguments: decoded.extend(f := decode(*arguments)) or f)
    with pytest.raises(NotARecording, match=f"{name}: its picture of 4200 x 2400 is larger than 4K"):
        source_of(path)
    assert len(decoded) <= 2


def test_vp9_is_copied_unless_h264_is_asked_for(tmp_path):
    source = source_of(write_video(tmp_path / "a.webm", counter, 2, codec="libvpx-vp9"))
    for must_be_h264, codec in [(False, "vp9"), (True, "h264")]:
        assert needs_transcoding(source, must_be_h264) == must_be_h264
        with av.open(playback_copy(source, must_be_h264=must_be_h264).paths[0]) as copy:
            assert copy.streams.video[0].codec_context.codec.canonical_name == codec
