"""The kinds of source, and one connection to any of them."""

import io
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import av
from av.container import InputContainer

from worker.live.addresses import Address, CannotBroadcast, cause_of
from worker.live.inputs.capture import Capture, local_camera, local_microphone
from worker.live.packets import Packet
from worker.media.packets import FrameTooLarge, check_size, open_media
from worker.media.picture_tracks import NO_PICTURE

SCHEMES = ("rtsp", "rtsps", "udp")
OPEN_SECONDS, READ_SECONDS = 12, 5  # of silence from a camera: while joining, and once joined
RTSP_OPTIONS = {"rtsp_flags": "prefer_tcp", "protocol_whitelist": "rtp,udp,tcp,tls,srtp,crypto"}
UDP_OPTIONS = {
    "overrun_nonfatal": "1",
    "buffer_size": "4000000",  # bytes, for the burst of a keyframe
    "analyzeduration": "11000000",  # µs: a stream states its size only at a keyframe, and those may be 10 s apart
    "probesize": "30000000",  # bytes, likewise
}
QUICK_START = {"fpsprobesize": "5"}  # frames, from which the rate is told
MAX_JUMP_MS = 5000  # of a camera's clock: more means that it has started again
USUAL_RATE = 25  # frames a second, where a stream states none


class SourceLost(Exception):
    """Its message is the cause, without the address."""


@dataclass(frozen=True)
class LiveSource:
    name: str  # fit for a log
    open: Callable[[ExitStack], InputContainer]
    is_file: bool = False

    @classmethod
    def parse(cls, text: str, role: str, microphone: str | None = None) -> "LiveSource":
        """`microphone` is the ALSA device that goes with a local camera."""
        if "://" in text:
            address = Address.parse(text, role, SCHEMES)
            return cls(str(address), lambda stack: stack.enter_context(_open_address(address)))
        path = Path(text)
        if path.is_char_device():
            capture = Capture(local_camera(text), local_microphone(microphone) if microphone else None)
            return cls(text, capture.open)
        if not path.is_file():
            name = role if any(sign in text for sign in "@:?=") else text  # it may be an address without its start
            raise CannotBroadcast(
                f"{name} is no file, no camera such as /dev/video0, and no rtsp:// or udp:// address."
            )
        return cls(text, lambda stack: stack.enter_context(open_media(path)), is_file=True)


def _open_address(address: Address) -> InputContainer:
    container, options = ("mpegts", UDP_OPTIONS) if address.scheme == "udp" else ("rtsp", RTSP_OPTIONS)
    timeouts = (OPEN_SECONDS, READ_SECONDS)
    return av.open(
        address.url,
        "r",
        container,
        container_options=options | QUICK_START,
        timeout=timeouts,
        metadata_errors="replace",
    )


class Tracks:
    """Copies of a connection's streams, which can be decoded and recorded after it has closed."""

    def __init__(self, container: InputContainer) -> None:
        usable = [stream for stream in container.streams if stream.codec_context is not None]
        videos = [s for s in usable if isinstance(s, av.VideoStream) and s.width and not s.disposition & NO_PICTURE]
        audios = [s for s in usable if isinstance(s, av.AudioStream) and s.sample_rate]
        if not videos:
            raise SourceLost("it has no picture")
        check_size(videos[0].width, videos[0].height)
        self._holder = av.open(io.BytesIO(), "w", "null")
        self.by_index = {s.index: self._holder.add_stream_from_template(s, opaque=True) for s in (*videos, *audios)}
        self.video = self._holder.streams.video[0]
        self.video.codec_context.thread_count = 1  # each further thread holds a frame back
        self.audio = self._holder.streams.audio[0] if audios else None
        self.rate = round(videos[0].guessed_rate or USUAL_RATE) or 1
        self.is_transport_stream = container.format.name == "mpegts"


class Connection:
    def __init__(self, source: LiveSource) -> None:
        """Raises SourceLost."""
        self.source = source
        try:
            with ExitStack() as stack:
                self._container = source.open(stack)
                self.tracks = Tracks(self._container)
                self._stack = stack.pop_all()
        except FrameTooLarge as error:
            raise SourceLost(str(error.cause).rstrip(".")) from None
        except CannotBroadcast as error:
            raise SourceLost(str(error)) from None
        except (av.FFmpegError, OSError) as error:
            raise SourceLost(cause_of(error)) from None

    def close(self) -> None:
        self._stack.close()

    def packets(self) -> Iterator[Packet]:
        """From the first keyframe on. A file comes at its own pace and ends; anything else raises SourceLost."""
        try:
            yield from _paced(self._read()) if self.source.is_file else self._unbroken(self._read())
        except av.FFmpegError as error:
            if not self.source.is_file:
                raise SourceLost(cause_of(error)) from None

    def _read(self) -> Iterator[Packet]:
        has_begun = False
        for read in self._container.demux():
            stream = self.tracks.by_index.get(read.stream.index)
            if stream is None or not read.size:
                continue
            if read.pts is None:
                if has_begun or not read.is_keyframe:
                    continue
                read.pts = 0  # RTSP leaves its first packet untimed, and counts from it
            has_begun = has_begun or (stream is self.tracks.video and read.is_keyframe)
            if has_begun:
                yield Packet.of(read, stream)

    def _unbroken(self, packets: Iterator[Packet]) -> Iterator[Packet]:
        last_ms = None
        for packet in packets:
            if packet.stream is self.tracks.video:
                if last_ms is not None and abs(packet.time_ms - last_ms) > MAX_JUMP_MS:
                    raise SourceLost("its clock has jumped")
                last_ms = packet.time_ms
            yield packet
        raise SourceLost("it has ended")


def _paced(packets: Iterator[Packet]) -> Iterator[Packet]:
    origin = None
    for packet in packets:
        seconds = float((packet.pts if packet.dts is None else packet.dts) * packet.time_base)
        origin = time.monotonic() - seconds if origin is None else origin
        time.sleep(max(0, origin + seconds - time.monotonic()))
        yield packet
