"""Recordings with known answers, composed from the public-domain portraits that two libraries ship."""

from fractions import Fraction
from functools import cache

import av
import cv2
import numpy as np
from matplotlib import cbook
from skimage import data

WIDTH, HEIGHT = 960, 540
SEAT_SIZE = (150, 176)
SEATS = [(x, y) for y in (130, 340) for x in (110, 400, 690)]


@cache
def portrait(index):
    hopper = cv2.imread(str(cbook.get_sample_data("grace_hopper.jpg", asfileobj=False)), cv2.IMREAD_COLOR_RGB)
    picture = (hopper, data.astronaut()[:410, 40:390])[index % 2]
    return cv2.resize(picture[:, :: -1 if index % 4 > 1 else 1], SEAT_SIZE, interpolation=cv2.INTER_AREA)


@cache
def _room(seed):
    random = np.random.default_rng(seed)
    room = np.full((HEIGHT, WIDTH, 3), (196, 190, 176), np.uint8)
    for _ in range(130):
        x, y = random.integers(0, WIDTH), random.integers(0, HEIGHT)
        room[y : y + random.integers(12, 50), x : x + random.integers(12, 70)] = random.integers(130, 240) + np.array(
            [6, 0, -12]
        )
    return room


def classroom(second, present=range(6), room=0, poster=False):
    """Students sway a little from one second to the next; a poster does not."""
    picture = _room(room).copy()
    for index in present:
        x, y = SEATS[index] + np.random.default_rng([int(second), index]).integers(-7, 8, 2)
        picture[y : y + SEAT_SIZE[1], x : x + SEAT_SIZE[0]] = portrait(index)
    if poster:
        picture[10:151, 270:390] = cv2.resize(portrait(0), (120, 141))
    return picture


def write_video(
    path, picture_at, seconds, rate=5, codec="libx264", sound=None, start=0, rotation=0, mux=None, **options
):
    """`picture_at` takes seconds; `sound` names a codec for a steady tone."""
    with av.open(str(path), "w", container_options=mux or {}) as file:
        video = audio = None
        if picture_at:
            pixels = options.pop("pixels", "yuv420p")
            video = file.add_stream(codec, rate, {"g": str(2 * rate), "preset": "veryfast"} | options)
            video.height, video.width = picture_at(0).shape[:2]
            video.pix_fmt = pixels
            if rotation:
                video.set_display_rotation(rotation)
        if sound:
            audio = file.add_stream(sound, 48_000, layout="mono")
        for index in range(seconds * rate):
            if video:
                frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture_at(index / rate)), "rgb24")
                frame.pts, frame.time_base = start * rate + index, Fraction(1, rate)
                file.mux(video.encode(frame))
            if audio and index % rate == 0:
                tone = (0.2 * np.sin(np.arange(48_000) * 2 * np.pi / 120)).astype(np.float32)
                samples = av.AudioFrame.from_ndarray(tone[None], "flt", "mono")
                samples.sample_rate, samples.pts = 48_000, (start + index // rate) * 48_000
                file.mux(audio.encode(samples))
        for stream in filter(None, (video, audio)):
            file.mux(stream.encode(None))
    return path


def counter(second):
    """A picture that tells the time: its left half brightens by four levels a second. The right is for orientation."""
    picture = np.zeros((96, 160, 3), np.uint8)
    picture[:, :80] = 4 * second % 256
    picture[:48, 80:] = 255
    return picture


def time_shown(picture):
    return picture[:, 8:64].mean() / 4
