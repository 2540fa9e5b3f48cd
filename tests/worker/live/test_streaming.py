"""A broadcast between a streaming camera and a streaming server."""

import re
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import av
import httpx2
import numpy as np
import pytest

from app.settings import Settings
from simulation.clients import wait_until
from simulation.streaming import PASSWORD, MediaMtx, free_udp_address, streaming_camera, viewing
from tests.helpers.broadcasts import (
    RATE,
    STUDENT,
    broadcasting,
    kind_of,
    pictures_in,
    recorded,
    rgb,
    room,
    shows_student,
    tone,
)
from tests.helpers.commands import run
from tests.helpers.requirements import lacking
from worker.live.addresses import Address
from worker.live.outputs import relay
from worker.media.probe import probe


@pytest.fixture
def mediamtx_program():
    if not shutil.which("mediamtx"):
        lacking("MediaMTX on the PATH")


@pytest.fixture
def mediamtx(mediamtx_program, tmp_path):
    with MediaMtx(tmp_path) as server:
        yield server


@contextmanager
def command(log, *arguments):
    """Runs `lectern live`, and gives its process and a client of the operator's page."""
    with log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", "lectern", "live", *map(str, arguments)], stdout=output, stderr=output
        )
    try:
        wait_until(lambda: "Ctrl-C" in log.read_text() or process.poll() is not None)
        [link] = re.findall(r"Operate: (\S+)", log.read_text())
        with httpx2.Client(base_url=link, trust_env=False, timeout=120) as operator:
            yield process, operator
    finally:
        process.kill()
        process.wait()


def test_a_lecture_goes_through_a_streaming_server_and_outlasts_a_lost_camera_and_a_crash(mediamtx, tmp_path, models):
    out, log, seen = tmp_path / "out", tmp_path / "log", []
    arguments = (mediamtx.rtsp("camera"), "--out", out, "--to", mediamtx.rtmp("hall"))

    def note(frame):
        if isinstance(frame, av.VideoFrame):
            seen.append(kind_of(rgb(frame)))

    def wait_to_see(kind):
        earlier = len(seen)
        wait_until(lambda: kind in seen[earlier:])

    def camera(first_second, codec):
        return streaming_camera(mediamtx.rtsp("camera"), lambda second: room(first_second + second), RATE, tone, codec)

    with viewing(mediamtx.rtsp("hall"), note), ExitStack() as first_camera:
        first_camera.enter_context(camera(0, "aac"))
        wait_until(lambda: mediamtx.times_published("camera"))
        refused = run(Settings(), "live", mediamtx.rtsp("camera", "wrong-word"), "--out", out)
        assert refused.exit_code == 2 and "401" in refused.stderr and "wrong-word" not in refused.output

        with command(log, *arguments) as (process, operator):
            wait_to_see("student")
            before_blank = len(seen)
            assert operator.post("blanks", json={"box": STUDENT}).status_code == 204
            wait_to_see("blanked")
            first_camera.close()
            wait_to_see("notice")
            wait_until(lambda: "No picture is coming from the camera" in operator.get("state").text)
            state = operator.get("state").text
            first_camera.enter_context(camera(1000, "pcm_alaw"))
            wait_to_see("blanked")
            wait_until(lambda: recorded(out)[-1][0] >= 1000 * RATE and len(recorded(out)[-1]) > RATE)
            process.kill()
        before_crash, lines = recorded(out), log.read_text()

        with command(log, *arguments) as (process, again):
            assert again.base_url == operator.base_url  # so the distant room's page finds it again
            wait_until(lambda: mediamtx.times_published("hall") > 1)
            wait_until(lambda: len(recorded(out)) > len(before_crash))
            wait_to_see("blanked")
            process.send_signal(signal.SIGINT)
            assert process.wait(120) == 0

    assert "student" not in seen[seen.index("blanked", before_blank) :]
    assert before_crash[0][0] < 1000 * RATE <= before_crash[-1][0]
    assert all(part == list(range(part[0], part[0] + len(part))) for part in before_crash)
    assert recorded(out)[: len(before_crash)] == before_crash
    for part in (min(out.glob("wide*.mkv")), min(out.glob("wide*.mov"))):
        assert probe([part], ["part"]).media.has_sound and shows_student(pictures_in(part)[-1])
    assert "No picture from rtsp://127.0.0.1" in lines and "Traceback" not in lines + log.read_text()
    stored = b"".join(path.read_bytes() for path in out.iterdir())
    assert PASSWORD not in lines + log.read_text() + state and PASSWORD.encode() not in stored


def test_an_rtsp_server_that_comes_up_late_gets_the_picture_and_the_sound(mediamtx_program, tmp_path, monkeypatch):
    monkeypatch.setattr("worker.live.outputs.publishing.RETRY_SECONDS", 0)
    camera, server, kinds = free_udp_address(), MediaMtx(tmp_path), set()
    to = Address.parse(server.rtsp("hall"), "--to", relay.FORMATS)
    with streaming_camera(camera, room, RATE, tone), broadcasting(camera, tmp_path / "out", to=to) as broadcast:
        wait_until(lambda: "output" in broadcast.faults.parts and broadcast.entry.parts)
        with server, viewing(server.rtsp("hall"), lambda frame: kinds.add(type(frame))):
            wait_until(lambda: kinds == {av.VideoFrame, av.AudioFrame} and "output" not in broadcast.faults.parts)


def test_the_sound_stays_in_step_with_the_picture(tmp_path):
    address, camera, flashes, beeps = free_udp_address(), free_udp_address(), [], []

    def flashing(second):
        return np.full((180, 320, 3), 255 if round(second * RATE) % RATE == 0 else 90, np.uint8)

    def note(frame):
        if frame.time is None:
            return
        if isinstance(frame, av.VideoFrame):
            flashes.extend([frame.time] if rgb(frame).mean() > 200 else [])
        elif np.abs(frame.to_ndarray()).max() > 0.1:
            beeps.append(frame.time)

    def is_in_step():
        """Of the newest flash whose sound has come."""
        heard = [flash for flash in flashes[1:] if beeps and flash < beeps[-1]]
        return heard and np.abs(np.subtract(beeps, heard[-1])).min() < 0.06

    to = Address.parse(address, "--to", relay.FORMATS)
    with (
        streaming_camera(camera, flashing, RATE, lambda seconds: tone(seconds) * (seconds % 1 < 0.02)),
        viewing(address, note),
        broadcasting(camera, tmp_path / "out", to=to),
    ):
        wait_until(is_in_step)
    assert all(path.suffix == ".ts" for path in (tmp_path / "out").glob("wide*"))
