"""A program that reads the sample's scenes as JSON from standard input, and writes a film with its pictures beside it.

It is a process of its own, so that the web server keeps neither Typst's caches nor a video encoder in its memory.
"""

import io
import json
import sys
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
import typst
from PIL import Image

from app import ROOT
from app.reports.typesetting import font_paths
from app.timeline import previews

TEMPLATE = ROOT / "templates/sample/film.typ"
FRAME_MS = previews.STEP_MS  # nothing moves within a scene, so each preview is one frame
PREVIEW_SIZE = (256, 144)
ENCODING = {
    "preset": "ultrafast",
    "crf": "24",
    "g": "30",
}  # a keyframe each minute, since a frame costs little to decode


def draw_scenes(content: str) -> list[bytes]:
    """A PNG for each."""
    options = {"sys_inputs": {"content": content}, "font_paths": font_paths(), "ignore_system_fonts": True}
    return typst.compile(TEMPLATE.read_bytes(), format="png", ppi=72, **options)  # type: ignore[call-overload]


def make_film(content: str, path: Path) -> None:
    scenes = json.loads(content)["scenes"]
    small_frames: list[Image.Image] = []
    with av.open(path, "w", options={"movflags": "faststart"}) as film:
        stream = film.add_stream("libx264", rate=Fraction(1000, FRAME_MS), options=ENCODING)
        for scene, drawn in zip(scenes, draw_scenes(content), strict=True):
            picture = Image.open(io.BytesIO(drawn)).convert("RGB")
            _save_stills(picture, scene["stills"], path.parent)
            if not small_frames:
                stream.width, stream.height = picture.size
            frame = av.VideoFrame.from_ndarray(np.asarray(picture), "rgb24").reformat(format="yuv420p")
            small = picture.resize(PREVIEW_SIZE, Image.Resampling.BOX)
            for _step in range(scene["length_ms"] // FRAME_MS):
                frame.pts = len(small_frames)
                film.mux(stream.encode(frame))
                small_frames.append(small)
        film.mux(stream.encode())
    _save_previews(small_frames, path.parent)


def _save_stills(picture: Image.Image, boxes: dict[str, Any], folder: Path) -> None:
    width, height = picture.size
    for name, (x0, y0, x1, y1) in boxes.items():
        picture.crop((x0 * width, y0 * height, x1 * width, y1 * height)).save(folder / name, quality=90)


def _save_previews(frames: list[Image.Image], folder: Path) -> None:
    width, height = PREVIEW_SIZE
    per_sheet = previews.COLUMNS * previews.ROWS
    for number, first in enumerate(range(0, len(frames), per_sheet)):
        sheet = Image.new("RGB", (previews.COLUMNS * width, previews.ROWS * height))
        for place, frame in enumerate(frames[first : first + per_sheet]):
            row, column = divmod(place, previews.COLUMNS)
            sheet.paste(frame, (column * width, row * height))
        sheet.save(folder / previews.sheet_name(number))


if __name__ == "__main__":
    make_film(sys.stdin.read(), Path(sys.argv[1]))
