"""Every frame and sample that a media file holds, read with nothing of Lectern's."""

import av
import numpy as np


def frames_of(path, track=0):
    """Each one's second and its grey picture."""
    with av.open(str(path)) as file:
        return [(frame.time, frame.to_ndarray(format="gray")) for frame in file.decode(video=track)]


def loudness_of(path, track=0):
    """The second and the peak of each packet of sound."""
    with av.open(str(path)) as file:
        return np.array([(frame.time, np.abs(frame.to_ndarray()).max()) for frame in file.decode(audio=track)])


def assert_blank(path, start, end):
    """Black and silent between two seconds, in all of its tracks."""
    with av.open(str(path)) as file:
        pictures, sounds = len(file.streams.video), len(file.streams.audio)
        assert pictures + sounds == len(file.streams)
    for track in range(pictures):
        within = [picture.max() for second, picture in frames_of(path, track) if start <= second < end]
        assert within and max(within) < 20, path
    for track in range(sounds):
        seconds, peaks = loudness_of(path, track).T
        assert peaks[(start <= seconds) & (seconds < end - 0.03)].max() < 1e-4, path
