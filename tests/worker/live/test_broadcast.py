"""What a broadcast shows, sends and records. These tests assert order and content, which no machine's speed changes."""

import errno
import io
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import groupby

import av
import httpx2
import numpy as np
import pytest

from app.settings import Settings
from simulation.clients import wait_until
from simulation.footage import number_shown, write_video
from simulation.streaming import PASSWORD, MediaMtx, free_port, free_udp_address, streaming_camera, viewing
from tests.helpers.broadcasts import (
    RATE,
    STUDENT,
    broadcasting,
    client_of,
    is_notice,
    on_air,
    pictures_in,
    rgb,
    room,
    shows_student,
    tone,
)
from tests.helpers.commands import run
from tests.helpers.requirements import lacking
from worker.live import pages
from worker.live.addresses import Address
from worker.live.broadcast import Broadcast
from worker.live.directing.direction import Direction
from worker.live.folder import BroadcastFolder
from worker.live.inputs import capture
from worker.live.inputs.capture import Capture, Device
from worker.live.inputs.receiving import Arrival
from worker.live.inputs.sources import Connection, LiveSource
from worker.live.outputs import recording, relay
from worker.live.outputs.programme import KEPT_PACKETS, Programme
from worker.media.probe import probe


@pytest.fixture(autouse=True)
def _no_notice_when_the_machine_stalls(monkeypatch):
    monkeypatch.setattr("worker.live.compositor.NO_SIGNAL_SECONDS", 600)


@pytest.fixture
def mediamtx_program():
    if not shutil.which("mediamtx"):
        lacking("MediaMTX on the PATH")


@pytest.fixture
def mediamtx(mediamtx_program, tmp_path):
    with MediaMtx(tmp_path) as server:
        yield server


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("live") / "rehearsal.mp4", room, 2, RATE, sound="aac")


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


def recorded(out):
    """The numbers of the frames in each part that has any yet."""
    parts = []
    for path in sorted(out.glob("wide*")):
        with suppress(av.FFmpegError, IndexError):
            parts.append([number_shown(picture) for picture in pictures_in(path)])
    return [part for part in parts if part]


def kind_of(picture):
    return "notice" if is_notice(picture) else "student" if shows_student(picture) else "blanked"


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


def test_a_pause_holds_for_the_picture_the_sound_the_board_the_preview_and_the_recording(tmp_path, monkeypatch):
    monkeypatch.setattr("worker.live.outputs.programme.KEPT_PACKETS", None)  # all, for the stream to be read at the end
    camera, filmed, secret = free_udp_address(), [0], set()

    def filming(second):
        filmed[0] = round(second * RATE)
        return room(second)

    with streaming_camera(camera, filming, RATE, tone), broadcasting(camera, tmp_path) as broadcast:
        shown, subscription = on_air(broadcast), broadcast.programme.subscribe("mp4")
        operator, distant = client_of(broadcast, "operate"), client_of(broadcast, "operate", host="192.0.2.1")
        viewer = client_of(broadcast, "watch")
        broadcast.analysis.direction = Direction(board_picture=b"ink", is_board_written_on=True)
        wait_until(lambda: len(shown) > 2 * RATE and recorded(tmp_path))  # so the subscriber has had some sound
        assert viewer.get("board.jpg").content == b"ink" and distant.get("wide.jpg").status_code == 200

        operator.post("pause")
        first = filmed[0] + 1
        wait_until(lambda: number_shown(broadcast.compositor.wide) > first + RATE)
        secret = set(range(first, number_shown(broadcast.compositor.wide)))
        assert viewer.get("state?language=ja").json() == {
            "notice": "配信を一時停止しています。",
            "hasEnded": False,
            "board": None,
        }
        assert viewer.get("board.jpg").status_code == distant.get("wide.jpg").status_code == 404
        assert operator.get("wide.jpg").status_code == 200
        assert operator.get("wide.jpg", headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 404
        assert operator.post("resume", json={"pauses": 0}).status_code == 409

        operator.post("blanks", json={"box": STUDENT})
        assert operator.post("resume", json={"pauses": 1}).status_code == 204
        wait_until(lambda: recorded(tmp_path)[-1][0] > first and not is_notice(shown[-1]))
        assert viewer.get("board.jpg").status_code == 404  # it was drawn before the blank

    kinds = [kind for kind, _ in groupby(map(kind_of, shown))]
    assert kinds[-1] == "blanked" and "student" not in kinds[kinds.index("blanked") :]
    assert secret.isdisjoint(number_shown(picture) for picture in shown if not is_notice(picture))
    assert secret.isdisjoint(number for part in recorded(tmp_path) for number in part)
    assert recorded(tmp_path)[0][0] < first < recorded(tmp_path)[-1][0]
    assert_silent_during_notices(b"".join(iter(subscription.take, None)))


def assert_silent_during_notices(stream):
    with av.open(io.BytesIO(stream)) as container:
        frames = list(container.decode())
    pictures = [(frame.time, is_notice(rgb(frame))) for frame in frames if isinstance(frame, av.VideoFrame)]
    loud = [frame.time for frame in frames if isinstance(frame, av.AudioFrame) and frame.to_ndarray().max() > 0.1]
    notices = max(
        ([time_s for time_s, _ in run] for is_paused, run in groupby(pictures, lambda shown: shown[1]) if is_paused),
        key=len,
    )
    assert loud and not [time_s for time_s in loud if notices[-1] - 1 < time_s < notices[-1] - 0.1]


def test_an_output_that_hangs_holds_up_nothing_and_a_second_rehearsal_keeps_the_first(film, tmp_path, monkeypatch):
    monkeypatch.setattr("worker.live.outputs.publishing.END_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        to = Address.parse(f"rtmp://127.0.0.1:{mute.getsockname()[1]}/live/key", "--to", relay.FORMATS)
        with broadcasting(film, tmp_path, to=to) as broadcast:
            wait_until(lambda: broadcast.programme.has_ended)
    counts = broadcast.compositor
    assert counts.shown_frames + counts.dropped_frames == 2 * RATE and not broadcast.publisher.is_connected

    with broadcasting(film, tmp_path) as second:
        wait_until(lambda: second.programme.has_ended)
    assert recorded(tmp_path) == [list(range(2 * RATE))] * 2 and second.entry.watch_key != broadcast.entry.watch_key
    assert {path.stat().st_mode & 0o077 for path in tmp_path.glob("[wb]*")} == {0}


def test_when_packets_wait_the_analysis_gets_no_pictures_before_any_frame_is_dropped(film, tmp_path):
    def play(waited_s):
        with closing(BroadcastFolder(tmp_path)) as folder, closing(Connection(LiveSource.parse(str(film), ""))) as file:
            broadcast, offered = Broadcast(Settings(), file, folder, folder.begin()), []
            broadcast.analysis.offer = offered.append
            late = type("Late", (Arrival,), {"waited_s": waited_s})
            for packet in file._read():
                broadcast.compositor.inbox.put(late(file.tracks, packet, 0, False))
            broadcast.stop()
            broadcast.compositor.run()
            return len(offered), broadcast.compositor.dropped_frames

    assert play(0) == (2 * RATE, 0) and play(1) == (0, 0)
    offered, dropped = play(2)
    assert offered == 0 < dropped < 2 * RATE


def test_a_viewer_who_stops_reading_is_dropped_and_the_others_go_on():
    programme = Programme(25, (64, 36))
    stalled, reading, stream = programme.subscribe("mp4"), programme.subscribe("mp4"), b""
    for number in range(KEPT_PACKETS // 2):
        programme.add_picture(av.VideoFrame.from_ndarray(room(0), "rgb24"), 40 * number)
        programme.add_silence(40 * number)
        stream += reading.take()
    programme.end()
    stream += b"".join(iter(reading.take, None))
    assert len(pictures_in(io.BytesIO(stream))) == KEPT_PACKETS // 2
    assert [stalled.take(), stalled.take()] == [b"", None]


def test_a_disk_that_fails_is_reported_and_tried_again_while_the_broadcast_goes_on(tmp_path, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(recording, "RETRY_SECONDS", 0)
    camera = free_udp_address()
    with streaming_camera(camera, room, RATE), broadcasting(camera, tmp_path) as broadcast:
        shown, operator = on_air(broadcast), client_of(broadcast, "operate")
        with monkeypatch.context() as disk:
            disk.setattr(os, "fsync", full)
            wait_until(
                lambda: "The recording cannot be written. Check the disk." in operator.get("state").json()["faults"]
            )
            assert operator.post("blanks", json={"box": STUDENT}).status_code == 204
            wait_until(lambda: shown and kind_of(shown[-1]) == "blanked")
        wait_until(lambda: "recording" not in broadcast.faults.parts)
    assert json.loads((tmp_path / "broadcasts.json").read_text())["broadcasts"][0]["blanks"][0]["box"] == list(STUDENT)
    assert recorded(tmp_path)[-1]


def test_a_local_camera_and_microphone_are_recorded_as_one_stream(tmp_path, monkeypatch):
    """FFmpeg's test sources stand in for the devices' drivers. Unlike those, each counts from its own opening."""
    monkeypatch.setattr(capture, "SOUND_LAG_MS", 600_000)
    monkeypatch.setattr(capture, "SILENT_SECONDS", 600)
    camera = Device("lavfi", "color=red:size=320x180:rate=5,realtime")
    source = LiveSource("camera", Capture(camera, Device("lavfi", "sine=sample_rate=44100,arealtime")).open)

    def has_sound():
        with suppress(av.FFmpegError), av.open(str(tmp_path / "wide-0001.mkv")) as part:
            return any(frame.to_ndarray().max() > 0.05 for frame in part.decode(audio=0))

    with broadcasting(source, tmp_path):
        wait_until(has_sound)
    assert {shows_student(picture) for picture in pictures_in(tmp_path / "wide-0001.mkv")} == {True}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (
            "rtsp://admin:s3cret@127.0.0.1:{port}/one?password=s3cret",
            "No picture from rtsp://127.0.0.1:{port}: Connection refused",
        ),
        ("rtsp://admin:s3cret/x@127.0.0.1:{port}/one", "no valid host and port"),
        ("admin:s3cret@127.0.0.1/one", "SOURCE is no file"),
        ("http://admin:s3cret@127.0.0.1:{port}/one", "SOURCE must begin with one of rtsp://"),
        ("udp://127.0.0.1", "needs a port"),
        ("missing.mp4", "missing.mp4 is no file"),
        ("{playlist}", "No picture from"),
        ("/dev/null", "No picture from /dev/null"),
        ("{film} --to ftp://127.0.0.1:{port}/s3cret", "--to must begin with one of rtmp://"),
        ("{film} --to rtmp:///s3cret", "--to names no host"),
        ("{film} --ptz visca://127.0.0.1:{port}", "needs both --ptz and --ptz-source"),
        ("{film} --server http://127.0.0.1:{port}", "needs a token"),
    ],
)
def test_a_wrong_address_gives_one_clear_line_without_its_password(arguments, cause, film, tmp_path, models):
    playlist = tmp_path / "list.ffconcat"
    playlist.write_text("ffconcat version 1.0\nfile rehearsal.mp4\n")
    (tmp_path / "rehearsal.mp4").symlink_to(film)
    places = {"port": free_port(), "film": film, "playlist": playlist}
    result = run(Settings(), "live", *arguments.format(**places).split(), "--out", tmp_path / "out")
    [line] = result.stderr.strip().splitlines()
    assert result.exit_code == 2 and cause.format(**places) in line and "s3cret" not in result.output
    assert not (tmp_path / "out").exists()


def test_an_address_that_hides_its_host_in_a_password_is_not_shown():
    assert str(Address.parse("rtsp://admin:123/4@127.0.0.1/one", "SOURCE", ["rtsp"])) == "rtsp://…"


def test_each_link_opens_only_its_own_page(film, tmp_path):
    with broadcasting(film, tmp_path) as broadcast:
        viewer, operator = client_of(broadcast, "watch"), client_of(broadcast, "operate")
        keys = {"watch": broadcast.entry.operator_key, "operate": broadcast.entry.watch_key}
        for role, router in (("watch", pages.watch), ("operate", pages.operate)):
            for route in router.routes:
                for key in (keys[role], "鍵"):
                    [method] = route.methods
                    assert viewer.request(method, f"http://room/{role}/{key}{route.path}").status_code == 404
        page = viewer.get(f"http://room/watch/{broadcast.entry.watch_key}", headers={"Accept-Language": "zh-CN"})
        assert "课堂直播" in page.text and broadcast.entry.operator_key not in page.text
        assert page.headers["Referrer-Policy"] == "no-referrer"
        for box in ([0.5, 0.5, 0.4, 0.9], [0, 0, 2, 1], "all"):
            assert operator.post("blanks", json={"box": box}).status_code == 422
        assert not broadcast.controls.blanks
        busy = run(Settings(), "live", film, "--out", tmp_path)
        assert busy.exit_code == 2 and "Another broadcast is using" in busy.stderr
