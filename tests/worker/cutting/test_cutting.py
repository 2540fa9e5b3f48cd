import logging

import av
import numpy as np
import pytest

from simulation.footage import counter, side_by_side, write_video
from tests.helpers.decoding import assert_blank, frames_of, loudness_of
from tests.helpers.media import FORMS, source_of
from worker.cutting import splicing
from worker.cutting.files import cut_file
from worker.cutting.splicing import Splicer
from worker.media.frames import read_pictures
from worker.media.packets import decode
from worker.media.sound import power_by_step, read_sound

SECONDS = 12
EVEN_GROUPS = {"sc_threshold": "0"}
LEFT_OUT = {"variable-rate.mp4", "phone-pq.mov", "phone-hlg.mov"}  # one has its own test; ten-bit.mov stands for two
OPTIONS = {name: options for name, (options, _) in FORMS.items() if name not in LEFT_OUT} | {
    "open-groups.mp4": {"x264-params": "open-gop=1:b-adapt=0:scenecut=0", "sound": "aac"},
    "iphone.mov": {"codec": "libx265", "x265-params": "log-level=none:open-gop=0"},
    "vp9.webm": {"codec": "libvpx-vp9", "deadline": "realtime"},
    "av1.mp4": {"codec": "libsvtav1", "preset": "12"},
    "broadcast.ts": {"codec": "mpeg2video", "bf": "2", "rate": 25, "sound": "mp2"},
    "prores.mov": {"codec": "prores", "pixels": "yuv422p10le"},
}
ENCODED_WHOLE = {"old.avi"}


def cut(path, start, end):
    cut_file(path, target := path.with_name(f"cut-{path.name}"), round(1000 * start), round(1000 * end), lambda _: None)
    return target


def written(folder, name, **more):
    options = OPTIONS.get(name, {}) | more
    turns = options.get("rotation", 0) // 90
    return write_video(folder / name, lambda t: np.rot90(counter(t), -turns), SECONDS, **options)


def packets_of(path, kind):
    with av.open(str(path)) as file:
        return [bytes(packet) for packet in file.demux(**{kind: 0}) if packet.size]


@pytest.mark.parametrize("name", OPTIONS)
def test_a_stretch_goes_and_the_rest_stays_at_its_time(tmp_path, name, caplog):
    caplog.set_level(logging.INFO)
    before = source_of(path := written(tmp_path, name))
    after = source_of(target := cut(path, 4.5, 7.3))
    assert ("encoded whole" in caplog.text) == (name in ENCODED_WHOLE), caplog.text
    assert_blank(target, 4.5, 7.3)
    kept, original = (dict(read_pictures(each, (100, 4100, 7700, 8300, 11_700), 1)) for each in (after, before))
    assert max(np.abs(kept[time] - original[time].astype(int)).mean() for time in original) < 3
    assert after.media.duration_ms == pytest.approx(before.media.duration_ms, abs=250)
    if before.media.has_sound:
        power = power_by_step(read_sound(after, 0, 12_000), 100)
        assert power[np.r_[2:44, 75:118]].min() > 0.005


@pytest.mark.parametrize("name", ["plain.mp4", "open-groups.mp4", "iphone.mov", "vp9.webm", "broadcast.ts"])
def test_the_middle_of_a_long_stretch_is_not_decoded(tmp_path, name, caplog, monkeypatch):
    caplog.set_level(logging.INFO)
    path, decoded = written(tmp_path, name, g=str(OPTIONS[name].get("rate", 5))), []

    def noting(stream, packet):
        frames = decode(stream, packet)
        decoded.extend(frame.time for frame in frames)
        return frames

    monkeypatch.setattr(splicing, "decode", noting)
    target = cut(path, 1.5, 10.5)
    assert "encoded whole" not in caplog.text and np.diff(decoded).max() > 4
    assert_blank(target, 1.5, 10.5)


def test_trimming_both_ends_copies_all_between_and_keeps_the_clock(tmp_path):
    path = written(tmp_path, "plain.mp4", noise_from=0, **EVEN_GROUPS)
    target = cut(cut(path, 0, 1.5), 10.5, 99)
    assert_blank(target, 0, 1.5)
    assert_blank(target, 10.5, 12)
    assert source_of(target).media.duration_ms == source_of(path).media.duration_ms
    kept, original = (
        {round(second, 3): picture.tobytes() for second, picture in frames_of(each) if 2 <= second < 10}
        for each in (target, path)
    )
    assert kept == original and len(kept) == 40
    assert packets_of(target, "audio")[80:480] == packets_of(path, "audio")[80:480]
    assert np.allclose(loudness_of(target)[:, 0], loudness_of(path)[:, 0])


def test_a_frame_that_lasts_through_the_stretch_comes_back_after_it(tmp_path):
    path = written(tmp_path, "screen.mp4", shows=lambda second: second < 3 or second >= 11)
    target = cut(path, 5, 8)
    assert_blank(target, 5, 8)
    shown = {round(second, 1): picture.mean() for second, picture in frames_of(target)}
    assert shown[8] == pytest.approx(shown[2.8], abs=1)


def test_every_track_is_cut_and_a_file_of_sound_alone(tmp_path):
    other = write_video(tmp_path / "b.mp4", lambda t: 255 - counter(t), SECONDS, sound="aac", noise_from=0)
    target = cut(side_by_side(tmp_path / "both.mkv", written(tmp_path, "plain.mp4"), other), 4, 7)
    assert_blank(target, 4.05, 7)
    assert source_of(target).media.picture_tracks == 2
    assert_blank(cut(write_video(tmp_path / "voice.wav", None, SECONDS, sound="pcm_s16le"), 4, 7), 4, 7)


def test_a_splice_that_does_not_play_is_never_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(Splicer, "_shown_for", lambda _self, frame, _part: [frame])
    assert_blank(cut(written(tmp_path, "plain.mp4"), 4, 7), 4, 7)
