"""A pan-tilt-zoom camera that speaks VISCA over UDP, and films a picture that is larger than its view.

It follows the makers' command lists: two command sockets, an acknowledgement and then a completion, the units and
limits of a common camera, motors that take their time, and a picture that trails them. It shares no code with Lectern.
"""

import socket
import threading
import time
from collections import deque
from contextlib import suppress
from fractions import Fraction

import av
import cv2
import numpy as np

UNITS_PER_DEGREE = 14.4
LIMITS = np.array([(-0x0990, 0x0990), (-0x01B0, 0x0510), (0, 0x4000)])  # pan, tilt, zoom
DEGREES_PER_SECOND = {0x0A: 15, 0x14: 60}  # at two speeds, between and beyond which it interpolates
ZOOM_SECONDS = 2.5  # from one end to the other
WIDEST_DEGREES, MAX_ZOOM = 58, 12
SCENE_DEGREES = 66  # across the larger picture
ANSWER_SECONDS, LAG_SECONDS = 0.02, 0.15
SYNTAX_ERROR = b"\x90\x60\x02\xff"


class PtzCamera:
    """A context manager. `scene` takes seconds and gives the larger picture; `video_to` is a udp:// address."""

    def __init__(self, scene, video_to=None, has_header=True, digits=(4, 4), is_hung=False, size=(640, 360), rate=10):
        self.scene, self.video_to, self.size, self.rate = scene, video_to, size, rate
        self.has_header, self.digits = has_header, digits
        self.sign = -1 if is_hung else 1  # from a ceiling, both axes turn the other way
        self.loses = lambda payload: False  # whether the network loses this message
        self.received = []
        self._sequence = None  # none is accepted before a reset
        self._start = self._goal = np.zeros(3)
        self._speeds, self._since = np.ones(3), np.zeros(3)
        self._completions = {}  # by command socket: (axes, sequence number, address)
        self._lock, self._stopping = threading.Lock(), threading.Event()
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        self._socket.bind(("127.0.0.1", 0))
        self._socket.settimeout(ANSWER_SECONDS)
        self.address = f"{'visca' if has_header else 'visca-raw'}://127.0.0.1:{self._socket.getsockname()[1]}"

    def __enter__(self):
        jobs = [self._serve, self._film] if self.video_to else [self._serve]
        self._threads = [threading.Thread(target=job, daemon=True) for job in jobs]
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._stopping.set()
        for thread in self._threads:
            thread.join()
        self._socket.close()

    @property
    def position(self):
        with self._lock:
            reach = (time.monotonic() - self._since) * self._speeds
            return self._start + np.clip(self._goal - self._start, -reach, reach)

    def drive(self, axes, goals, speeds):
        """As a command or a remote control does. Speeds are in units a second."""
        position = self.position
        with self._lock:
            self._start, self._goal = self._start.copy(), self._goal.copy()
            self._start[axes], self._goal[axes] = position[axes], np.clip(goals, *LIMITS[axes].T)
            self._speeds[axes], self._since[axes] = speeds, time.monotonic()

    def restart(self):
        self._sequence = None

    def to_scene(self, position):
        """The homography from fractions of its picture to fractions of the larger one."""
        pan, tilt = np.radians(self.sign * np.array(position[:2]) / UNITS_PER_DEGREE)
        magnification = MAX_ZOOM ** ((position[2] / LIMITS[2, 1]) ** 1.4)  # a zoom gathers pace
        turn = cv2.Rodrigues(np.array([0, pan, 0]))[0] @ cv2.Rodrigues(np.array([tilt, 0, 0]))[0]
        return _lens(SCENE_DEGREES, 1) @ turn @ np.linalg.inv(_lens(WIDEST_DEGREES, magnification))

    def view(self):
        """The box that it shows now, in fractions of the larger picture."""
        corners = cv2.perspectiveTransform(
            np.array([[(0, 0), (1, 0), (1, 1), (0, 1)]], float), self.to_scene(self.position)
        )[0]
        return np.r_[corners.min(0), corners.max(0)]

    def _film(self):
        options = {"preset": "ultrafast", "tune": "zerolatency", "crf": "20", "g": str(self.rate), "threads": "1"}
        began, positions = time.monotonic(), deque(maxlen=1 + round(LAG_SECONDS * self.rate))
        with av.open(self.video_to, "w", "mpegts", container_options={"pkt_size": "1316", "flush_packets": "1"}) as out:
            stream = out.add_stream("libx264", self.rate, options, width=self.size[0], height=self.size[1])
            number = -1
            while not self._stopping.wait(max(0, began + (number + 1) / self.rate - time.monotonic())):
                number = max(number + 1, int((time.monotonic() - began) * self.rate))
                positions.append(self.position)
                frame = av.VideoFrame.from_ndarray(self._render(number / self.rate, positions[0]), "rgb24")
                frame.pts, frame.time_base = number, Fraction(1, self.rate)
                out.mux(stream.encode(frame.reformat(format="yuv420p", threads=1)))

    def _render(self, seconds, position):
        scene = self.scene(seconds)
        in_pixels = (
            np.diag([*scene.shape[1::-1], 1]) @ self.to_scene(position) @ np.diag([*(1 / np.array(self.size)), 1])
        )
        return cv2.warpPerspective(scene, in_pixels, self.size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)

    def _serve(self):
        while not self._stopping.is_set():
            with suppress(TimeoutError):
                datagram, sender = self._socket.recvfrom(64)
                if not self.loses(datagram[8:] if self.has_header else datagram):
                    time.sleep(ANSWER_SECONDS)
                    self._take(datagram, sender)
            for number, (axes, sequence, sender) in list(self._completions.items()):
                if np.allclose(self.position[axes], self._goal[axes]):
                    del self._completions[number]
                    self._reply(bytes([0x90, 0x50 + number, 0xFF]), sequence, sender)

    def _take(self, datagram, sender):
        if not self.has_header:
            return self._obey(datagram, 0, sender)
        kind, length, sequence = datagram[:2].hex(), int.from_bytes(datagram[2:4]), int.from_bytes(datagram[4:8])
        payload = datagram[8:]
        if kind == "0200" and payload == b"\x01":
            self._sequence = 0
            self._reply(b"\x01", sequence, sender, "0201")
        elif length != len(payload) or kind != {b"\x01": "0100", b"\x09": "0110"}.get(payload[1:2]):
            self._reply(b"\x0f\x02", sequence, sender, "0200")
        elif self._sequence is None or sequence <= self._sequence:
            self._reply(b"\x0f\x01", sequence, sender, "0200")
        else:
            self._sequence = sequence
            self._obey(payload, sequence, sender)
        return None

    def _obey(self, payload, sequence, sender):
        self.received.append(payload)
        name, values, (pan_digits, tilt_digits) = payload[:4].hex(), payload[4:-1], self.digits
        pan, tilt, zoom = self.position.round().astype(int).tolist()
        if payload == bytes.fromhex("81090612ff"):
            self._reply(b"\x90\x50" + _spread(pan, pan_digits) + _spread(tilt, tilt_digits) + b"\xff", sequence, sender)
        elif payload == bytes.fromhex("81090447ff"):
            self._reply(b"\x90\x50" + _spread(zoom, 4) + b"\xff", sequence, sender)
        elif name == "81010602" and len(values) == 2 + sum(self.digits):
            degrees = np.interp([values[0], values[1] or values[0]], *zip(*DEGREES_PER_SECOND.items(), strict=True))
            goals = _gather(values[2 : 2 + pan_digits]), _gather(values[2 + pan_digits :])
            self._begin(1, [0, 1], goals, degrees * UNITS_PER_DEGREE, sequence, sender)
        elif name == "81010447" and len(values) == 4:
            self._begin(2, [2], [_gather(values)], LIMITS[2, 1] / ZOOM_SECONDS, sequence, sender)
        else:
            self._reply(SYNTAX_ERROR, sequence, sender)

    def _begin(self, number, axes, goals, speeds, sequence, sender):
        if number in self._completions:
            self._reply(bytes([0x90, 0x60 + number, 0x04, 0xFF]), *self._completions[number][1:])  # cancelled
        self.drive(axes, goals, speeds)
        self._completions[number] = axes, sequence, sender
        self._reply(bytes([0x90, 0x40 + number, 0xFF]), sequence, sender)

    def _reply(self, payload, sequence, sender, kind="0111"):
        header = bytes.fromhex(kind) + len(payload).to_bytes(2) + sequence.to_bytes(4) if self.has_header else b""
        self._socket.sendto(header + payload, sender)


def _lens(degrees, magnification):
    """From directions to fractions of a picture of 16 by 9."""
    focal = magnification / (2 * np.tan(np.radians(degrees / 2)))
    return np.array([(focal, 0, 0.5), (0, focal * 16 / 9, 0.5), (0, 0, 1)])


def _spread(value, count):
    return bytes(int(digit, 16) for digit in f"{value % 16**count:0{count}x}")


def _gather(digits):
    value = int("".join(f"{digit:x}" for digit in digits), 16)
    return value - 16 ** len(digits) * (digits[0] >= 8)
