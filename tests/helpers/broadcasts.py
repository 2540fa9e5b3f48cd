"""A broadcast in this process, and footage in which each frame tells its number."""

import threading
from contextlib import closing, contextmanager, suppress

import av
import numpy as np
from fastapi.testclient import TestClient

from app.settings import Settings
from simulation.footage import number_shown, numbered
from worker.live.broadcast import Broadcast
from worker.live.folder import BroadcastFolder
from worker.live.inputs.sources import Connection, LiveSource
from worker.live.pages import create_pages

RATE = 5
STUDENT = (0.6, 0.6, 0.9, 0.9)  # a red patch, well within this box


def room(second):
    picture = numbered(np.full((180, 320, 3), (60, 140, 60), np.uint8), round(second * RATE))
    picture[116:154, 200:280] = (255, 0, 0)
    return picture


def tone(seconds):
    return 0.3 * np.sin(2 * np.pi * 440 * seconds)


def rgb(frame):
    return frame.to_ndarray(width=320, height=180, format="rgb24")


def shows_student(picture):
    return bool(((picture[..., 0] > 180) & (picture[..., 1] < 80)).any())


def is_notice(picture):
    return bool(np.median(picture) < 35)


def pictures_in(file):
    with av.open(file if hasattr(file, "read") else str(file)) as container:
        return [rgb(frame) for frame in container.decode(video=0)]


def recorded(out):
    """The numbers of the frames in each part that has any yet."""
    parts = []
    for path in sorted(out.glob("wide*")):
        with suppress(av.FFmpegError, IndexError):
            parts.append([number_shown(picture) for picture in pictures_in(path)])
    return [part for part in parts if part]


def kind_of(picture):
    return "notice" if is_notice(picture) else "student" if shows_student(picture) else "blanked"


@contextmanager
def broadcasting(source, out, analyses=False, **options):
    """Gives the running Broadcast. Unless it `analyses`, its direction stays as the test sets it."""
    source = source if isinstance(source, LiveSource) else LiveSource.parse(str(source), "SOURCE")
    with closing(BroadcastFolder(out)) as folder:
        broadcast = Broadcast(Settings(), Connection(source), folder, folder.begin(), **options)
        if not analyses:
            broadcast.analysis.start = lambda: None
        thread = threading.Thread(target=broadcast.run, daemon=True)
        thread.start()
        try:
            yield broadcast
        finally:
            broadcast.stop()
            thread.join()


def client_of(broadcast, role, host="127.0.0.1"):
    key = broadcast.entry.watch_key if role == "watch" else broadcast.entry.operator_key
    return TestClient(create_pages(broadcast, Settings()), f"http://room/{role}/{key}", client=(host, 1))


def on_air(broadcast):
    """A list that grows by each picture of the programme, as it goes to the encoder."""
    pictures, add = [], broadcast.programme.add_picture

    def noting(frame, time_ms):
        pictures.append(rgb(frame))
        add(frame, time_ms)

    broadcast.programme.add_picture = noting
    return pictures
