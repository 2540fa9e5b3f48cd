# /// script
# requires-python = ">=3.10,<3.13"
# dependencies = ["mediapipe==0.10.21"]
# ///
"""What benchmarks.speed compares with. It needs an environment of its own, since this MediaPipe pins NumPy 1."""

import itertools
import json
import sys
import time
from pathlib import Path

import cv2
from mediapipe.python.solutions.pose import Pose


def cpu_per_second(video: str, analysis: Path, seconds: int = 60) -> float:
    """OpenCV decodes, and MediaPipe Pose reads each of Lectern's seats every two seconds."""
    boxes = [seat["box"] for seat in json.loads(analysis.read_bytes())["seats"]] or [[0, 0, 1, 1]]
    capture, pose = cv2.VideoCapture(video), Pose(static_image_mode=True)
    rate, started = capture.get(cv2.CAP_PROP_FPS), time.process_time()
    for count in itertools.count():
        if count >= seconds * rate or not capture.grab():
            break
        if count % round(2 * rate) == 0:
            picture = capture.retrieve()[1][..., ::-1]
            for box in boxes:
                x0, y0, x1, y1 = (
                    round(share * side) for share, side in zip(box, picture.shape[1::-1] * 2, strict=True)
                )
                pose.process(picture[y0:y1, x0:x1].copy())
    return (time.process_time() - started) * rate / count


if __name__ == "__main__":
    print(cpu_per_second(sys.argv[1], Path(sys.argv[2])))
