from fractions import Fraction

import av
import numpy as np
from av.video.reformatter import Colorspace

from tests.helpers.media import source_of
from worker.clips.writing import ClipContent, write_clip
from worker.media.playback import write_playback_copy

GREEN = (32, 192, 64)


def write_as_a_camera_does(path):
    """In BT.709, which the file states."""
    with av.open(str(path), "w") as file:
        stream = file.add_stream("libx264", 5, width=64, height=36)
        stream.codec_context.colorspace = Colorspace.ITU709
        for number in range(5):
            frame = av.VideoFrame.from_ndarray(np.full((36, 64, 3), GREEN, np.uint8), "rgb24")
            frame = frame.reformat(format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=1)
            frame.pts, frame.time_base = number, Fraction(1, 5)
            file.mux(stream.encode(frame))
        file.mux(stream.encode(None))
    return path


def test_a_clip_and_the_other_copies_state_the_colour_matrix_that_they_use(tmp_path):
    source = source_of(write_as_a_camera_does(tmp_path / "camera.mp4"))
    write_clip(ClipContent(source, 0, 800, None, 0, [], None), tmp_path / "clip.mp4", 100_000, lambda _: None)
    write_playback_copy(source, tmp_path / "copy.mp4", lambda _: None, must_encode=True)
    write_playback_copy(source, tmp_path / "framed.mp4", lambda _: None, lambda _time, picture, _size: picture)
    for name in ("clip", "copy", "framed"):
        with av.open(str(tmp_path / f"{name}.mp4")) as file:
            frame = next(file.decode(video=0))
        assert frame.colorspace == Colorspace.ITU601
        assert np.abs(frame.to_ndarray(format="rgb24").astype(int) - GREEN).max() < 6
