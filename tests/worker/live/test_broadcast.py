"""What a broadcast shows, sends and records. These tests assert order and content, which no machine's speed changes."""

import errno
import io
import json
import os
import socket
from contextlib import closing, suppress
from itertools import groupby

import av

from app.settings import Settings
from simulation.clients import wait_until
from simulation.footage import number_shown
from simulation.streaming import free_udp_address, streaming_camera
from tests.helpers.broadcasts import (
    RATE,
    STUDENT,
    broadcasting,
    client_of,
    is_notice,
    kind_of,
    on_air,
    pictures_in,
    recorded,
    rgb,
    room,
    shows_student,
    tone,
)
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
