# /// script
# requires-python = ">=3.10,<3.13"
# dependencies = ["mediapipe==0.10.21"]
# ///
"""What benchmarks.speed compares with. It needs an environment of its own, since this MediaPipe pins NumPy 1."""

import json
import sys
import time
from pathlib import Path

import cv2
from mediapipe.python.solutions.pose import Pose

TIMED_SECONDS = 60  # from the video's start
SAMPLE_SECONDS = 2  # as often as Lectern reads a seat
WHOLE_PICTURE = [0, 0, 1, 1]


def cpu_per_second(video: str, analysis: Path) -> float:
    """CPU-seconds for a second of video, when OpenCV decodes and MediaPipe Pose reads each of Lectern's seats."""
    boxes = [seat["box"] for seat in json.loads(analysis.read_bytes())["seats"]] or [WHOLE_PICTURE]
    capture, pose = cv2.VideoCapture(video), Pose(static_image_mode=True)
    rate, started = capture.get(cv2.CAP_PROP_FPS), time.process_time()
    frames = 0
    while frames < TIMED_SECONDS * rate and capture.grab():
        if frames % round(SAMPLE_SECONDS * rate) == 0:
            _, bgr = capture.retrieve()
            height, width = bgr.shape[:2]
            for left, top, right, bottom in boxes:
                crop = bgr[round(top * height) : round(bottom * height), round(left * width) : round(right * width)]
                pose.process(crop[..., ::-1].copy())
        frames += 1
    return (time.process_time() - started) * rate / frames


if __name__ == "__main__":
    print(cpu_per_second(sys.argv[1], Path(sys.argv[2])))
