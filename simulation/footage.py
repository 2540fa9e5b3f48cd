"""Recordings with known answers, composed from the public-domain portraits that two libraries ship."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from fractions import Fraction
from functools import cache, wraps
from itertools import groupby

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter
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


def _in_a_thread_of_its_own(write):
    """Under root, the AV1 encoder leaves its caller's thread with real-time priority, which starves all other work."""

    @wraps(write)
    def writing(*arguments, **options):
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(write, *arguments, **options).result()

    return writing


@_in_a_thread_of_its_own
def write_video(
    path,
    picture_at,
    seconds,
    rate=5,
    codec="libx264",
    sound=None,
    noise_from=None,
    start=0,
    rotation=0,
    is_mirrored=False,
    mux=None,
    shows=lambda second: True,
    **options,
):
    """`picture_at` takes seconds; `sound` names a codec, for a tone or for `hubbub` from a given second on."""
    with av.open(str(path), "w", container_options=mux or {}) as file:
        video = audio = None
        reformatter = VideoReformatter()  # one for all frames, since setting it up costs more than using it
        if picture_at:
            pixels = options.pop("pixels", "yuv420p")
            video = file.add_stream(codec, rate, {"g": str(2 * rate), "preset": "veryfast"} | options)
            video.height, video.width = picture_at(0).shape[:2]
            video.pix_fmt = pixels
            video.codec_context.color_trc = {"smpte2084": 16, "arib-std-b67": 18}.get(options.get("color_trc"), 2)
            if rotation or is_mirrored:
                video.set_display_rotation(rotation, hflip=is_mirrored)
        if sound:
            audio = file.add_stream(sound, 48_000, layout="mono")
        for index in range(seconds * rate):
            if video and shows(index / rate):
                frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture_at(index / rate)), "rgb24")
                frame = reformatter.reformat(frame, format=pixels, dst_color_trc=video.codec_context.color_trc)
                frame.pts, frame.time_base = start * rate + index, Fraction(1, rate)
                file.mux(video.encode(frame))
            if audio and index % rate == 0:
                tone = (0.2 * np.sin(np.arange(48_000) * 2 * np.pi / 120)).astype(np.float32)
                if noise_from is not None:
                    tone = hubbub(noise_from + index // rate)
                samples = av.AudioFrame.from_ndarray(tone[None], "flt", "mono")
                samples.sample_rate, samples.pts = 48_000, (start + index // rate) * 48_000
                file.mux(audio.encode(samples))
        for stream in filter(None, (video, audio)):
            file.mux(stream.encode(None))
    return path


def side_by_side(path, *files, dispositions=()):
    """One file with the streams of all these, as lecture recorders write it."""
    with av.open(str(path), "w") as output, ExitStack() as stack:
        inputs = [stack.enter_context(av.open(str(file))) for file in files]
        copies = {s: output.add_stream_from_template(s, opaque=True) for file in inputs for s in file.streams}
        for copy, disposition in zip(copies.values(), dispositions, strict=False):
            copy.disposition = disposition
        packets = [packet for file in inputs for packet in file.demux() if packet.size]
        for packet in sorted(packets, key=lambda packet: (packet.dts or 0) * packet.time_base):
            packet.stream = copies[packet.stream]
            output.mux(packet)
    return path


@_in_a_thread_of_its_own
def write_resizing(path, pictures, codec="libx264", pixels="yuv420p"):
    """A picture a second. The encoder starts anew at each change of size, as a browser's or a video call's does."""
    with av.open(str(path), "w") as file:
        stream = file.add_stream(codec, 5, width=pictures[0].shape[1], height=pictures[0].shape[0], pix_fmt=pixels)
        for (height, width, _), run in groupby(enumerate(pictures), lambda numbered: numbered[1].shape):
            encoder = av.CodecContext.create(codec, "w")
            encoder.width, encoder.height, encoder.pix_fmt, encoder.time_base = width, height, pixels, Fraction(1, 5)
            encoder.options = {"g": "2", "bf": "0", "deadline": "realtime", "x265-params": "log-level=none:bframes=0"}
            packets = []
            for second, picture in run:
                frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "rgb24").reformat(format=pixels)
                frame.pts = 5 * second
                packets += encoder.encode(frame)
            for packet in packets + encoder.encode(None):
                packet.stream, packet.duration = stream, 5
                file.mux(packet)
    return path


def counter(second):
    """A picture that tells the time: its left half brightens by four levels a second. The right is for orientation."""
    picture = np.zeros((96, 160, 3), np.uint8)
    picture[:, :80] = 4 * second % 256
    picture[:48, 80:] = 255
    return picture


def time_shown(picture):
    return picture[:, 8:64].mean() / 4


def hubbub(second):
    """One second of a sound with bursts like syllables, the same whenever that second is asked for."""
    random = np.random.default_rng(second)
    return (random.normal(0, 0.2, 48_000) * random.random(16).repeat(3000) ** 4).astype(np.float32)


def slide(title, *bullets):
    picture = np.full((360, 640, 3), 250, np.uint8)
    cv2.putText(picture, title, (40, 70), cv2.FONT_HERSHEY_SIMPLEX, 1.5, (20, 30, 90), 3, cv2.LINE_AA)
    for row, bullet in enumerate(bullets):
        cv2.putText(picture, bullet, (60, 140 + 50 * row), cv2.FONT_HERSHEY_SIMPLEX, 0.9, (30, 30, 30), 2, cv2.LINE_AA)
    return picture


@cache
def _teacher():
    """The astronaut, cut out roughly and given legs."""
    figure = np.zeros((620, 260, 4), np.uint8)
    figure[:300, :, :3] = cv2.resize(data.astronaut()[:480, :416], (260, 300), interpolation=cv2.INTER_AREA)
    outline = [
        (100, 25),
        (140, 8),
        (182, 30),
        (185, 100),
        (178, 135),
        (222, 165),
        (228, 300),
        (10, 300),
        (22, 170),
        (92, 132),
    ]
    mask = cv2.fillPoly(np.zeros((620, 260), np.uint8), [np.array(outline)], 255)
    figure[300:, :, :3] = figure[290, 60, :3]
    for leg in ([(35, 300), (125, 300), (108, 615), (58, 615)], [(118, 300), (208, 300), (190, 615), (140, 615)]):
        cv2.fillPoly(mask, [np.array(leg)], 255)
    figure[..., 3] = mask
    return cv2.resize(figure, None, fx=0.55, fy=0.55, interpolation=cv2.INTER_AREA)


def front_of_room(teacher_x, shown):
    """A dim room with a lit screen, and the teacher unless `teacher_x` is None."""
    picture = (_room(2) * (0.5, 0.42, 0.34)).astype(np.uint8)
    corners = np.float32([(330, 40), (750, 52), (742, 280), (336, 290)])
    placing = cv2.getPerspectiveTransform(np.float32([(0, 0), (640, 0), (640, 360), (0, 360)]), corners)
    cv2.warpPerspective(
        (shown * (0.85, 0.95, 1)).astype(np.uint8), placing, (WIDTH, HEIGHT), picture, borderMode=cv2.BORDER_TRANSPARENT
    )
    if teacher_x is not None:
        figure = cv2.warpAffine(_teacher(), np.float32([(1, 0, teacher_x), (0, 1, 185)]), (WIDTH, HEIGHT))
        picture = np.where(figure[..., 3:] > 127, figure[..., :3], picture)
    return picture


def teaching(second):
    """The teacher stands, walks past the screen from 10 s to 14 s, stands, and is away from 24 s to 32 s."""
    x = None if 24 <= second < 32 else np.interp(second, [10, 14], [130, 760]) + 2 * np.sin(second)
    return front_of_room(
        x, slide("Lenses", "Focal length", "Real images") if second < 18 else slide("Mirrors", "Angles are equal")
    )


NUMBER_BITS = 20


def numbered(picture, number):
    """The picture with a number along its top tenth, as black and white blocks."""
    bits = (number >> np.arange(NUMBER_BITS)) & 1
    height, width = picture.shape[:2]
    picture[: height // 10] = 255 * bits[np.arange(width) * NUMBER_BITS // width, None]
    return picture


def number_shown(picture):
    height, width = picture.shape[:2]
    columns = ((np.arange(NUMBER_BITS) + 0.5) * width / NUMBER_BITS).astype(int)
    return int((picture[height // 20, columns, 1] > 127) @ (1 << np.arange(NUMBER_BITS)))
