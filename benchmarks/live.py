"""The targets of a live broadcast.

python -m benchmarks.live speed DATA [--minutes M] [--height H]   frames, delay, processor and memory
python -m benchmarks.live shots DATA                              what the causal director holds
"""

import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import av
import cv2
import numpy as np
import typer

from app.timeline.labels import WIDE
from app.timeline.model import WHOLE_PICTURE, Span
from benchmarks import teacher
from benchmarks.figures import Figures, show
from benchmarks.pipeline import load_models
from simulation.clients import wait_until
from simulation.streaming import SAMPLE_RATE, free_udp_address, viewing
from worker.live.directing.direction import LivePicture
from worker.live.directing.director import LiveDirector
from worker.media.frames import read_pictures
from worker.media.probe import probe
from worker.models.boxes import sizes
from worker.models.loading import Models
from worker.room.teacher_path import STEP_MS
from worker.stages.camera.rendering import box_at

RATE, LOOP_SECONDS = 25, 60
CAMERA_ENCODING = {"preset": "veryfast", "bf": "0", "g": str(2 * RATE), "sc_threshold": "0"}
BITS_PER_PIXEL = 0.08  # 4 Mbit/s in 1080p, as a network camera is set
NOISE_LEVELS = 3  # of a sensor, without which a camera would not need those bits
FLASH_FRAMES, FLASH_LEVEL = 97, 220  # one frame in so many is white, so that its delay shows in any shot
WARM_UP_SHARE = 0.2  # of a run, before memory counts as settled
ANALYSIS_MS = 200  # from a picture to the start of the move that it causes
CLOSE_SHOT = 0.85  # of the picture's width
cli = typer.Typer(add_completion=False)


def is_flash(number: int) -> bool:
    return number % (RATE * LOOP_SECONDS) % FLASH_FRAMES == FLASH_FRAMES - 1


def write_camera_loop(clip: Path, path: Path, height: int) -> None:
    """A real lecture at a camera's size, rate and bit rate, with noise for its sound."""
    size, random = (height * 16 // 9, height), np.random.default_rng(0)
    noises = cycle(random.integers(0, 2 * NOISE_LEVELS, (7, height, size[0], 3), np.uint8))
    times = range(0, 1000 * LOOP_SECONDS, 1000 // RATE)
    with av.open(str(path), "w") as file:
        video = file.add_stream("libx264", RATE, CAMERA_ENCODING, width=size[0], height=height)
        video.bit_rate = int(BITS_PER_PIXEL * size[0] * height * RATE)
        audio = file.add_stream("aac", SAMPLE_RATE, layout="mono")
        for number, (_, picture) in enumerate(read_pictures(probe([clip], [clip.name]), times, slack_ms=1)):
            noisy: np.ndarray = cv2.add(cv2.resize(picture, size), next(noises))
            if is_flash(number):
                noisy[:] = 255
            file.mux(video.encode(av.VideoFrame.from_ndarray(noisy, "rgb24")))
            samples = random.normal(0, 0.05, (1, SAMPLE_RATE // RATE)).astype(np.float32)
            sound = av.AudioFrame.from_ndarray(samples, "flt", "mono")
            sound.sample_rate = SAMPLE_RATE
            file.mux(audio.encode(sound))
        file.mux(video.encode(None) + audio.encode(None))


def play_as_camera(loop: Path, address: str, sent_at: list[float], stopping: threading.Event) -> None:
    """Sends the loop's packets at their pace, which costs next to nothing, and notes when each frame left."""
    options = {"pkt_size": "1316", "flush_packets": "1", "pes_payload_size": "0", "max_interleave_delta": "1"}
    with av.open(str(loop)) as file, av.open(address, "w", "mpegts", container_options=options) as output:
        copies = {stream.index: output.add_stream_from_template(stream, opaque=True) for stream in file.streams}
        began, start_s = time.monotonic(), 0
        while True:
            file.seek(0)
            for packet in file.demux():
                if packet.pts is None or not 0 <= packet.pts * packet.time_base < LOOP_SECONDS:
                    continue
                packet.pts = packet.dts = packet.pts + int(start_s / packet.time_base)
                if stopping.wait(began + float(packet.pts * packet.time_base) - time.monotonic()):
                    return
                if packet.stream.type == "video":
                    sent_at.append(time.monotonic())
                packet.stream = copies[packet.stream.index]
                output.mux(packet)
            start_s += LOOP_SECONDS


def usage(pid: int) -> dict[str, tuple[float, float]]:
    """CPU seconds and resident MiB of a broadcast's processes, by their job. Linux only."""
    found = {}
    children = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True, check=True).stdout.split()
    for member in [str(pid), *children]:
        fields = Path(f"/proc/{member}/stat").read_text().rpartition(")")[2].split()
        command = Path(f"/proc/{member}/cmdline").read_text()
        job = "analysis" if "directing" in command else "relay" if "relay" in command else "broadcast"
        seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
        found[job] = seconds, int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 2**20
    return found


def run_broadcast(loop: Path, minutes: float, scratch: Path) -> Figures:
    """A camera and a viewer, both over UDP in this process, with `lectern live` between them."""
    source, to, stopping = free_udp_address(), free_udp_address(), threading.Event()
    sent_at: list[float] = []
    flashes_at: list[float] = []

    def note(frame: av.VideoFrame | av.AudioFrame) -> None:
        if isinstance(frame, av.VideoFrame) and frame.to_ndarray()[: frame.height : 16, ::16].mean() > FLASH_LEVEL:
            flashes_at.append(time.monotonic())

    camera = threading.Thread(target=play_as_camera, args=(loop, source, sent_at, stopping))
    command = [sys.executable, "-m", "lectern", "live", source, "--out", str(scratch / "out"), "--to", to]
    camera.start()
    with viewing(to, note), subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            wait_until(lambda: flashes_at)
            flashes_at.clear()  # the first waited for this viewer's own probing
            time.sleep(60 * minutes * WARM_UP_SHARE)
            settled, first_frame = usage(process.pid), len(sent_at)
            time.sleep(60 * minutes * (1 - WARM_UP_SHARE))
            final, frames = usage(process.pid), len(sent_at) - first_frame
        finally:
            stopping.set()
            time.sleep(1)  # less than it takes for a notice to be shown
            process.send_signal(signal.SIGINT)
        [(shown, dropped)] = re.findall(r"(\d+) frames shown, (\d+) dropped", process.communicate()[0])
    camera.join()
    flashed_at = np.array([moment for number, moment in enumerate(sent_at) if is_flash(number)])
    delays = flashes_at - flashed_at[np.searchsorted(flashed_at, flashes_at) - 1]
    figures: Figures = {"frames shown": shown, "dropped": dropped}
    figures |= {"delay s, median": float(np.median(delays)), "longest": float(delays.max())}
    for job in final:
        figures[f"{job} CPU ms a frame"] = 1000 * (final[job][0] - settled[job][0]) / frames
    return figures | {"MiB": " to ".join(f"{sum(mib for _, mib in at.values()):.0f}" for at in (settled, final))}


@cli.command()
def speed(data: Path, minutes: float = 3, height: int | None = None) -> None:
    """720p and 1080p in, unless a height is given. The camera and the viewer share the machine's cores."""
    load_models()
    rows = {}
    for lines in [height] if height else [720, 1080]:
        with tempfile.TemporaryDirectory() as scratch:
            loop = Path(scratch, "camera.mp4")
            write_camera_loop(data / "teacher/hall-long.mp4", loop, lines)
            rows[f"{lines}p"] = run_broadcast(loop, minutes, Path(scratch))
    show(f"{minutes:g} minutes at {RATE} frames a second, to 720p", rows)


def live_shots(film: Path, models: Models) -> list[Span]:
    """The moves of the causal director, which sees the film two pictures a second."""
    source = probe([film], [film.name])
    assert source.media.picture_size is not None
    director, shots = LiveDirector(models, source.media.picture_size), [Span(0, 0, WIDE.key, box=WHOLE_PICTURE)]
    for time_ms, picture in read_pictures(source, range(0, source.media.duration_ms, STEP_MS), slack_ms=1):
        shot = director.direct(LivePicture(time_ms, picture)).shot
        if shot != shots[-1].box:
            shots.append(Span(time_ms + ANALYSIS_MS, 0, WIDE.key, box=shot))
    return shots


def shot_figures(cases: list[teacher.Case]) -> Figures:
    """A wide shot holds everything, so the share of close ones stands beside what is held."""
    boxes = [box_at(case.found.shots, step * STEP_MS) for case in cases for step in range(len(case.truth))]
    figures = teacher.camera_figures(cases)
    moves_after_first = sum(len(case.found.shots[2:]) for case in cases)
    figures["after closing in"] = moves_after_first / float(figures["minutes"])
    return figures | {"time closed in": float(np.mean(sizes(np.array(boxes))[:, 0] < CLOSE_SHOT))}


@cli.command()
def shots(data: Path) -> None:
    """Judged as the recorded camera is in benchmarks.teacher."""
    models = load_models()

    def find(film: Path, models: Models) -> teacher.Findings:
        return replace(teacher.run_stages(film, models), shots=live_shots(film, models))

    real = [teacher.real_case(data / "teacher" / name, models, find) for name in teacher.LABELS]
    made = teacher.composed_cases(data, models, find)
    show("Live shots", {"real clips": shot_figures(real), "composed lectures": shot_figures(made)})


if __name__ == "__main__":
    cli()
