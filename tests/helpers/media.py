"""Recordings in the forms that cameras and recorders write, and ways to read them back."""

import av
import numpy as np
import pytest

from simulation.footage import counter, time_shown, write_video
from worker.media.frames import read_pictures
from worker.media.playback import write_playback_copy
from worker.media.probe import probe
from worker.media.sound import RATE

SECONDS = 50
# File name: how it is written, and whether browsers need it encoded again.
FORMS = {
    "plain.mp4": ({"sound": "aac"}, False),
    "one-keyframe.mp4": ({"g": "9999", "sc_threshold": "0"}, False),
    "late-clock.ts": ({"start": 600, "sound": "ac3"}, False),
    "pcm.mkv": ({"sound": "pcm_s16le"}, False),
    "turned.mp4": ({"rotation": 90}, False),
    "turned-hevc.mov": ({"rotation": 90, "codec": "libx265", "x265-params": "log-level=none"}, True),
    "ten-bit.mov": ({"pixels": "yuv420p10le"}, True),
    "browser.webm": ({"codec": "libvpx", "deadline": "realtime", "sound": "libopus", "mux": {"live": "1"}}, True),
    "old.avi": ({"codec": "mpeg4", "sound": "mp3"}, True),
    "variable-rate.mp4": ({"shows": lambda second: second < 8 or second >= 29 or second % 5 == 0}, False),
    "camcorder.mts": ({"flags": "+ilme+ildct", "x264-params": "tff=1", "sound": "ac3"}, True),
    "phone-hlg.mov": ({"pixels": "yuv420p10le", "color_trc": "arib-std-b67"}, True),
    "phone-pq.mov": ({"pixels": "yuv420p10le", "color_trc": "smpte2084"}, True),
}


def source_of(*paths):
    return probe(paths, [path.name for path in paths])


def assert_tells_the_time(source, times=(0, 1000, 7400, 45_000, 49_000)):
    pictures = dict(read_pictures(source, times, slack_ms=1))
    assert list(pictures) == list(times)
    for time, picture in pictures.items():
        assert picture.shape == (96, 160, 3)
        assert picture[:40, 90:].mean() > 240 > 15 > picture[56:, 90:].mean(), "not upright"
        assert time_shown(picture) == pytest.approx(time / 1000, abs=0.75)


def write_form(folder, name):
    options, _ = FORMS[name]
    turns = options.get("rotation", 0) // 90
    return write_video(folder / name, lambda t: np.rot90(counter(t), -turns), SECONDS, **options)


def playback_copy(source, **options):
    write_playback_copy(source, copy := source.paths[0].with_name("copy.mp4"), lambda done: None, **options)
    return source_of(copy)


def write_tracks(path, tracks, kept=lambda second: True):
    with av.open(str(path), "w") as file:
        streams = [file.add_stream("pcm_s16le", RATE, layout=("mono", "stereo")[len(track) - 1]) for track in tracks]
        video = file.add_stream("mpeg4", 1, width=16, height=16)
        for second in range(tracks[0].shape[1] // RATE):
            file.mux(video.encode(av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8), "rgb24")))
            for stream, track in zip(streams, tracks, strict=True) if kept(second) else ():
                frame = av.AudioFrame.from_ndarray(
                    track[:, second * RATE :][:, :RATE].copy(), "fltp", stream.layout.name
                )
                frame.sample_rate, frame.pts = RATE, second * RATE
                file.mux(stream.encode(frame))
    return path
