"""The second camera, against a simulated one."""

from contextlib import closing
from functools import cache

import cv2
import numpy as np
import pytest

from simulation.clients import wait_until
from simulation.footage import front_of_room, slide
from simulation.ptz_camera import PtzCamera
from simulation.streaming import free_udp_address, streaming_camera
from tests.helpers.broadcasts import broadcasting, client_of, is_notice, on_air, shows_student
from worker.live.addresses import Address
from worker.live.directing.direction import Direction, LivePicture
from worker.live.inputs.sources import LiveSource
from worker.live.ptz import steering, visca
from worker.live.ptz.rig import is_near
from worker.live.ptz.steering import SecondCamera
from worker.live.ptz.visca import CameraLost, Position, ViscaCamera
from worker.stages.camera.director import holds

SCREEN_SHOT, STUDENT = (0.32, 0.05, 0.82, 0.55), (0.58, 0.36, 0.72, 0.54)
FAR_CORNER = (0.0, 0.85, 0.1, 1.0)


def control_of(camera):
    return Address.parse(camera.address, "--ptz", visca.PORTS)


@pytest.mark.parametrize(
    ("has_header", "digits", "move"),
    [
        (True, (4, 4), "81 01 06 02 14 14 0f 0f 0d 08 00 00 01 0e ff"),
        (False, (4, 4), "81 01 06 02 14 14 0f 0f 0d 08 00 00 01 0e ff"),
        (True, (5, 4), "81 01 06 02 14 00 0f 0f 0f 0d 08 00 00 01 0e ff"),
    ],
)
def test_moves_are_absolute_and_survive_a_lost_packet_and_a_restart(has_header, digits, move, monkeypatch):
    monkeypatch.setattr(visca, "TRIES", 100)  # however late a loaded machine answers
    goal, lost = Position(-40, 30, 0x200), []
    with (
        PtzCamera(None, has_header=has_header, digits=digits) as camera,
        closing(ViscaCamera(control_of(camera))) as ours,
    ):
        assert ours.position() == (0, 0, 0)
        camera.loses = lambda payload: payload.startswith(visca.MOVE_TO) and not lost and not lost.append(payload)
        ours.move_to(goal)
        assert lost == [bytes.fromhex(move)] and bytes.fromhex("81 01 04 47 00 02 00 00 ff") in camera.received
        wait_until(lambda: ours.position() == goal)
        if digits == (5, 4):
            camera.restart()
            assert ours.position() == goal


def test_a_camera_that_does_not_answer_is_lost(monkeypatch):
    monkeypatch.setattr(visca, "ANSWER_SECONDS", 0.01)
    with PtzCamera(None) as camera, closing(ViscaCamera(control_of(camera))) as ours:
        camera.loses = lambda payload: True
        with pytest.raises(CameraLost, match="does not answer"):
            ours.position()


@cache
def wide_picture():
    picture = front_of_room(130, slide("Lenses", "Focal length", "Real images"))
    picture[210:275, 575:675] = (255, 0, 0)
    return cv2.resize(picture, (640, 360), interpolation=cv2.INTER_AREA)


@cache
def scene():
    """Bluer than the wide camera has it, which tells their pictures apart."""
    return cv2.add(cv2.resize(wide_picture(), (960, 540), interpolation=cv2.INTER_CUBIC), (0, 0, 70, 0))


def is_from_second_camera(picture):
    return bool(np.quantile(picture[..., 2], 0.02) > 60)


def test_the_second_camera_calibrates_itself_takes_the_shot_and_never_shows_a_blanked_area(tmp_path, monkeypatch):
    monkeypatch.setattr(steering, "RETRY_SECONDS", 0.1)
    monkeypatch.setattr(steering, "FRESH_SECONDS", 60)
    monkeypatch.setattr(visca, "TRIES", 100)
    wide, close = free_udp_address(), free_udp_address()
    camera = PtzCamera(lambda second: scene(), close, is_hung=True, size=(480, 270))
    second = SecondCamera(control_of(camera), LiveSource.parse(close, "--ptz-source"), is_beside=True)
    with (
        camera,
        streaming_camera(wide, lambda _: wide_picture()),
        broadcasting(wide, tmp_path, second_camera=second) as live,
    ):
        shown, operator = on_air(live), client_of(live, "operate")

        def next_pictures(count=2):
            """Those that were begun after now."""
            first = len(shown) + 1
            wait_until(lambda: len(shown) >= first + count)
            return shown[first:]

        def wait_for_second_camera():
            wait_until(lambda: is_from_second_camera(next_pictures(1)[-1]), 300)

        wait_until(lambda: live.steering.is_calibrated, 300)
        assert not any(map(is_from_second_camera, shown))
        during_moves = []

        def note_what_is_on_the_air(payload):
            if payload.startswith(visca.MOVE_TO):
                during_moves.append(live.steering.follow(SCREEN_SHOT, LivePicture(0, wide_picture())))

        camera.loses = note_what_is_on_the_air
        live.analysis.direction = Direction(screen_shot=SCREEN_SHOT)
        operator.post("hold", json={"hold": "screen"})
        wait_for_second_camera()
        camera.loses = lambda payload: False
        assert during_moves[0] == "wide"
        view = camera.view()
        assert holds(view + 0.02 * np.array([-1, -1, 1, 1]), np.array(SCREEN_SHOT)) and view[2] - view[0] < 0.62
        assert shows_student(next(picture for picture in shown if is_from_second_camera(picture)))

        aimed = Position(*camera.position)
        camera.drive([0], [aimed.pan + 80], 1e6)  # by its remote control
        wait_until(lambda: is_near(Position(*camera.position), aimed))

        operator.post("blanks", json={"box": FAR_CORNER})
        wait_for_second_camera()
        operator.post("blanks", json={"box": STUDENT})
        assert not any(shows_student(picture) or is_from_second_camera(picture) for picture in next_pictures(8))
        operator.post(f"blanks/{live.entry.blanks[1].id}/remove")
        wait_for_second_camera()
        operator.post("pause")
        assert all(map(is_notice, next_pictures()))

    moves = {message[:4] for message in camera.received if message[1] == 0x01}
    assert moves == {visca.MOVE_TO, visca.ZOOM_TO}
    apart = steering.Steering(SecondCamera(second.control, second.source), lambda: False, live.faults)
    assert apart.is_barred_by((FAR_CORNER,)) and not apart.is_barred_by(())
