"""The recordings that the releases were given. They are written again here, so that no media is kept in git."""

import sys
from pathlib import Path

import numpy as np

from simulation.footage import classroom, slide, teaching, write_video

RED, BLUE = (255, 0, 0), (0, 0, 255)


def red_and_blue(second):
    """The red patch stands for a person who is to be excluded. The blue one shows which way round the picture is."""
    picture = np.full((180, 320, 3), 128, np.uint8)
    picture[20:60, 30:90] = RED
    picture[70:110, 0:40] = BLUE
    return picture


def write_recording(path):
    """Writes the recording that has this file's name."""
    match path.name:
        case "class.mp4":
            return write_video(path, lambda t: classroom(t, () if t >= 20 else range(4)), 30, rate=1)
        case "front.mp4":
            return write_video(path, lambda t: teaching(t + 8), 16, rate=2, sound="aac", noise_from=10)
        case "capture.mp4":  # began 4 s before front.mp4
            titles = ["Waves"] * 10 + ["Particles"] * 10
            return write_video(path, lambda t: slide(titles[int(t)]), 20, rate=1, sound="aac", noise_from=6)
        case "mirrored.mp4":
            return write_video(path, red_and_blue, 4, rate=1, is_mirrored=True)
        case "notes.mp4":
            path.write_text("This is no recording.\n" * 100)
            return path
    raise KeyError(path.name)


if __name__ == "__main__":
    for name in ("class.mp4", "front.mp4", "capture.mp4", "mirrored.mp4", "notes.mp4"):
        write_recording(Path(sys.argv[1]) / name)
