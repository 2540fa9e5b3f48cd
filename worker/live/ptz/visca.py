"""VISCA over IP, with Sony's header or bare. It sends only absolute moves, which end by themselves.

The library visca-over-ip has only the form with the header, and takes a move that got no answer for done.
"""

import socket
import struct
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from worker.live.addresses import Address, cause_of

PORTS = {"visca": 52381, "visca-raw": 1259}  # of UDP, by scheme: with Sony's header, and without
HEADER = struct.Struct(">HHI")  # the payload's type, its length, and a sequence number
COMMAND, INQUIRY, REPLY, CONTROL = 0x0100, 0x0110, 0x0111, 0x0200  # payload types
RESET_SEQUENCE = b"\x01"
END = b"\xff"
MOVE_TO, ZOOM_TO = bytes.fromhex("81 01 06 02"), bytes.fromhex("81 01 04 47")
ASK_PAN_TILT, ASK_ZOOM = bytes.fromhex("81 09 06 12"), bytes.fromhex("81 09 04 47")
ACCEPTED, COMPLETED, ERROR = 0x4, 0x5, 0x6  # the high half of a reply's second byte
CANCELLED = b"\x04"  # the error of an earlier move, which a new one has replaced
FAST, SLOW = 0x14, 0x0A  # speeds that both pan and tilt take
DIGITS = 4  # of a position. Some of Sony's cameras give five for the pan, or for both, as their answer shows
TRIES, ANSWER_SECONDS = 5, 0.5


class Position(NamedTuple):
    """In the camera's own units."""

    pan: int
    tilt: int
    zoom: int


class CameraLost(Exception):
    """Its message is the cause."""


class Refused(Exception):
    """The camera is busy, or the position lies beyond its limits."""


class ViscaCamera:
    def __init__(self, address: Address) -> None:
        """Raises CameraLost, as each method does."""
        self._has_header, self._sequence = address.scheme == "visca", 0
        self._pan_digits = self._tilt_digits = DIGITS
        try:
            found = socket.getaddrinfo(address.host, address.port or PORTS[address.scheme], type=socket.SOCK_DGRAM)
        except OSError as error:
            raise CameraLost(cause_of(error)) from None
        family, kind, _, _, peer = found[0]
        self._peer: tuple = peer
        self._socket = socket.socket(family, kind)
        if self._has_header and self._peer[1] == PORTS["visca"]:
            with suppress(OSError):  # some cameras answer to this port, whichever port has asked
                self._socket.bind(("", PORTS["visca"]))
        self._is_in_sequence = False

    def close(self) -> None:
        self._socket.close()

    def position(self) -> Position:
        try:
            both = self._inquire(ASK_PAN_TILT, range(2 * DIGITS, 2 * DIGITS + 3))
            zoom = self._inquire(ASK_ZOOM, range(DIGITS, DIGITS + 1))
        except Refused:
            raise CameraLost("it does not tell its position, and may be on standby") from None
        self._tilt_digits = len(both) // 2
        self._pan_digits = len(both) - self._tilt_digits
        return Position(_signed(both[: self._pan_digits]), _signed(both[self._pan_digits :]), _unsigned(zoom))

    def move_to(self, position: Position, speed: int = FAST) -> None:
        """Returns once the camera has taken or refused it. Only its position tells whether it gets there."""
        has_one_speed = self._pan_digits != self._tilt_digits
        speeds = bytes([speed, 0 if has_one_speed else speed])
        pan_tilt = _digits(position.pan, self._pan_digits) + _digits(position.tilt, self._tilt_digits)
        for message in (MOVE_TO + speeds + pan_tilt, ZOOM_TO + _digits(position.zoom, DIGITS)):
            with suppress(Refused):
                self._exchange(COMMAND, message, lambda kind, content: kind in (ACCEPTED, COMPLETED) and not content)

    def _inquire(self, message: bytes, lengths: range) -> bytes:
        return self._exchange(INQUIRY, message, lambda kind, content: kind == COMPLETED and len(content) in lengths)

    def _exchange(self, payload_type: int, message: bytes, is_answer: Callable[[int, bytes], bool]) -> bytes:
        """The answer's content. Every message here may be sent twice, since none is relative."""
        cause = "it does not answer"
        for _ in range(TRIES):
            try:
                if self._has_header and not self._is_in_sequence:
                    self._reset_sequence()
                self._send(payload_type, message + END)
                for kind, content in self._replies():
                    if is_answer(kind, content):
                        return content
                    if kind == ERROR and content != CANCELLED:
                        raise Refused
            except OSError as error:
                cause = cause_of(error)
            self._is_in_sequence = False  # the camera may have started again
        raise CameraLost(cause)

    def _reset_sequence(self) -> None:
        self._send(CONTROL, RESET_SEQUENCE)
        next(self._datagrams(ANSWER_SECONDS), None)
        self._sequence, self._is_in_sequence = 0, True

    def _send(self, payload_type: int, payload: bytes) -> None:
        for _ in self._datagrams(0):  # late answers, and the ends of earlier moves
            pass
        self._sequence = (self._sequence + 1) % 2**32
        header = HEADER.pack(payload_type, len(payload), self._sequence) if self._has_header else b""
        self._socket.sendto(header + payload, self._peer)

    def _replies(self) -> Iterator[tuple[int, bytes]]:
        """The kind and the content of each, until it is too late for one."""
        for datagram in self._datagrams(ANSWER_SECONDS):
            if self._has_header:
                if len(datagram) < HEADER.size or HEADER.unpack_from(datagram)[::2] != (REPLY, self._sequence):
                    continue
                datagram = datagram[HEADER.size :]
            yield from ((reply[1] >> 4, reply[2:]) for reply in datagram.split(END) if len(reply) >= 2)

    def _datagrams(self, within_s: float) -> Iterator[bytes]:
        deadline = time.monotonic() + within_s
        with suppress(TimeoutError, BlockingIOError):
            while True:
                self._socket.settimeout(max(0, deadline - time.monotonic()))
                datagram, sender = self._socket.recvfrom(256)
                if sender[0] == self._peer[0]:
                    yield datagram


def _digits(value: int, count: int) -> bytes:
    """Half a byte in each byte, in two's complement."""
    return bytes((value >> 4 * place) & 0xF for place in reversed(range(count)))


def _unsigned(digits: bytes) -> int:
    return sum((digit & 0xF) << 4 * place for place, digit in enumerate(reversed(digits)))


def _signed(digits: bytes) -> int:
    value, span = _unsigned(digits), 16 ** len(digits)
    return value - span if 2 * value >= span else value
