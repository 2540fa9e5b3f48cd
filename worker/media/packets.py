"""Opens a file safely, and reads and decodes it as far as it is whole."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Stream

# FFmpeg follows playlists to other files and to URLs, so only self-contained formats may open.
FORMATS = "mov,matroska,avi,mpegts,mpeg,asf,flv,ogg,mxf,dv,wav,w64,aiff,flac,mp3,aac,caf,amr"
PACKETS_TO_TRY = 300  # a stream that starts between two keyframes still yields a frame within these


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
        return stream.decode(packet)  # type: ignore[attr-defined]
    except av.FFmpegError:
        return []


def first_frame(container: InputContainer, stream: Stream) -> Any:
    packets = chain(islice(read_packets(container, stream), PACKETS_TO_TRY), [None])
    return next((frame for packet in packets for frame in decode(stream, packet)), None)


def milliseconds(stream: Stream, timestamp: int) -> int:
    base = stream.time_base
    assert base is not None
    return timestamp * 1000 * base.numerator // base.denominator
