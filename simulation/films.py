"""Writes pictures as a video file."""

from collections.abc import Iterable
from pathlib import Path

import av
import numpy as np

KEYFRAME_SECONDS = 2


def write_film(path: Path, pictures: Iterable[np.ndarray], rate: int) -> None:
    """Encodes (height, width, 3) RGB pictures as H.264, `rate` of them a second."""
    options = {"preset": "ultrafast", "crf": "20", "g": str(KEYFRAME_SECONDS * rate)}
    with av.open(str(path), "w") as video:
        stream = video.add_stream("libx264", rate, options)
        for index, picture in enumerate(pictures):
            if index == 0:
                stream.height, stream.width = picture.shape[:2]
            video.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        video.mux(stream.encode(None))
