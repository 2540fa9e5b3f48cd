"""A student who opted out stays blank when the wide camera moves."""

from contextlib import closing

import numpy as np
import pytest

from app.settings import Settings
from simulation.cameras import filmed, wide_room
from simulation.footage import write_video
from tests.helpers.broadcasts import RATE, client_of, is_notice, on_air, pictures_in
from worker.live.broadcast import Broadcast
from worker.live.folder import BroadcastFolder
from worker.live.inputs.receiving import Arrival
from worker.live.inputs.sources import Connection, LiveSource
from worker.live.outputs.handover import hand_over
from worker.media.frames import BLANK

RED = (230, 20, 20)
START_X, TURNED_X = 480, 330


class Prompt(Arrival):
    waited_s = 0


class KeepingServer:
    def check(self):
        pass

    def add_lecture(self, paths, details, on_progress):
        self.pictures = pictures_in(paths[0])
        return "lecture"


@pytest.fixture(scope="module")
def room():
    room = wide_room()
    room[250:310, 380:430] = RED
    return room


def red_pixels(picture):
    return np.abs(picture.astype(int) - RED).max(2) < 60


def blank_student(broadcast, picture):
    rows, columns = np.nonzero(red_pixels(picture))
    corners = np.array([columns.min() - 6, rows.min() - 6, columns.max() + 6, rows.max() + 6])
    broadcast.controls.add_blank(tuple((corners / (640, 360, 640, 360)).tolist()))


def kinds_of(pictures):
    def kind(picture):
        is_grey = np.abs(picture.astype(int) - BLANK).max() < 8
        return "student" if red_pixels(picture).any() else "grey" if is_grey else "room"

    return [kind(picture) for picture in pictures if not is_notice(picture)]


def broadcast_of(folder, pictures, draws=True, paused_frames=0):
    """Shows every picture, however slow the machine is. Gives the broadcast, and what was on the air."""
    entry, part = folder.begin(), folder.new_part("mkv")
    entry.parts.append(part.name)
    write_video(part, lambda second: pictures[round(second * RATE)], len(pictures) // RATE, RATE)
    with closing(Connection(LiveSource.parse(str(part), ""))) as file:
        broadcast = Broadcast(Settings(), file, folder, entry)
        if draws:
            blank_student(broadcast, pictures[0])
        shown = on_air(broadcast)
        for packet in file._read():
            is_paused = packet.time_ms < 1000 * paused_frames / RATE
            broadcast.compositor.inbox.put(Prompt(file.tracks, packet, 0, is_paused))
        broadcast.stop()
        broadcast.compositor.run()
    entry.has_ended = True
    broadcast.controls.save()
    return broadcast, shown


def test_a_blank_follows_a_pan_on_the_air_and_in_what_is_sent_and_all_is_grey_where_it_is_lost(room, tmp_path):
    pictures = [*(filmed(room, x) for x in np.linspace(START_X, TURNED_X, 6)), *[filmed(room[:, ::-1], 1500)] * 4]
    assert kinds_of(pictures) == ["student"] * 10
    with closing(BroadcastFolder(tmp_path)) as folder:
        broadcast, shown = broadcast_of(folder, pictures)
        hand_over(folder, broadcast.entry, server := KeepingServer(), {}, lambda *_: None)
        operator = client_of(broadcast, "operate")
        assert "the whole picture is grey" in operator.get("state").text
        assert operator.post("blanks", json={"box": (0, 0, 0.1, 0.1)}).status_code == 409
    assert kinds_of(shown) == kinds_of(server.pictures) == ["room"] * 6 + ["grey"] * 4


def test_a_blank_that_was_drawn_in_a_pause_is_found_again_by_the_next_broadcast(room, tmp_path):
    first, turned = filmed(room, START_X), filmed(room, TURNED_X)
    with closing(BroadcastFolder(tmp_path)) as folder:
        broadcast, shown = broadcast_of(folder, [first, first, turned, turned, first], paused_frames=2)
        assert kinds_of(shown) == ["room"] * 3
        view = folder.view_of(broadcast.entry.blanks[0])
        assert not red_pixels(view).any() and np.median(np.abs(view.astype(int) - turned)) < 4
    with closing(BroadcastFolder(tmp_path)) as folder:
        _, shown = broadcast_of(folder, [filmed(room, 420, zoom=1.3)] * 5, draws=False)
    assert kinds_of(shown) == ["room"] * 5
