"""Opens a subscription's bytes as a container again."""

from collections.abc import Iterator

import av
from av.container import InputContainer


class _ChunkFile:
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest = filter(None, chunks), b""

    def read(self, size: int) -> bytes:
        chunk = self._rest or next(self._chunks, b"")
        self._rest = chunk[size:]
        return chunk[:size]


def open_stream(chunks: Iterator[bytes]) -> InputContainer:
    """Of FLV, whose header says all that is needed, so that no time goes into probing."""
    return av.open(_ChunkFile(chunks), "r", "flv", container_options={"fpsprobesize": "0"})
