"""Opens a file safely, and reads and decodes it as far as it is whole."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Stream

from app.settings import MAX_PIXELS
from app.timeline.messages import Message

# FFmpeg follows playlists to other files and to URLs, so only self-contained formats may open.
FORMATS = "mov,matroska,avi,mpegts,mpeg,asf,flv,ogg,mxf,dv,wav,w64,aiff,flac,mp3,aac,caf,amr"
SEEK_BACK_MS = 2000  # the first step back after a seek that landed late; the steps then double
PACKETS_TO_TRY = 300  # a stream that starts between two keyframes still yields a frame within these


class NotARecording(Exception):
    """The file cannot be analysed. The message names the file and the cause."""

    def __init__(self, name: str, cause: Message) -> None:
        self.cause, self.message = cause, Message("not_a_recording", name=name, cause=cause)
        super().__init__(self.message)


class FrameTooLarge(NotARecording):
    """Raised where the file's name is not known."""


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise FrameTooLarge("The recording", Message("file_too_large", width=width, height=height))


def open_media(path: Path) -> InputContainer:
    options = {"format_whitelist": FORMATS, "protocol_whitelist": "file", "fflags": "+genpts"}
    return av.open(f"file:{path.resolve()}", container_options=options, metadata_errors="replace")


def read_packets(container: InputContainer, *streams: Stream) -> Iterator[av.Packet]:
    """Packets that have a time, as far as the file can be read."""
    try:
        yield from (packet for packet in container.demux(*streams) if packet.size and packet.pts is not None)
    except (av.InvalidDataError, av.EOFError):
        return


def decode(stream: Stream, packet: av.Packet | None) -> list:
    """The frames that a packet completes; None drains the decoder. A damaged packet costs only its own frames."""
    try:
        frames = stream.decode(packet)  # type: ignore[attr-defined]
    except av.FFmpegError:
        return []
    if stream.type == "video":
        for frame in frames:  # VP9 may grow between two keyframes, where probing does not look
            check_size(frame.width, frame.height)
    return frames


def first_frame(container: InputContainer, stream: Stream) -> Any:
    """The stream's first frame that decodes, or None."""
    packets = chain(islice(read_packets(container, stream), PACKETS_TO_TRY), [None])
    return next((frame for packet in packets for frame in decode(stream, packet)), None)


def milliseconds(stream: Stream, timestamp: int) -> int:
    """A timestamp in the stream's time base, on the file's own clock."""
    base = stream.time_base
    assert base is not None
    return timestamp * 1000 * base.numerator // base.denominator
