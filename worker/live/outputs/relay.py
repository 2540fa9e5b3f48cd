"""The process that copies the programme to a streaming server.

PyAV holds Python's lock while it connects, so a server that hangs would stop every thread of the broadcast itself.
"""

import signal
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import Connection

import av

from worker.live.addresses import Address, cause_of
from worker.live.child import GONE, parent_connection
from worker.live.stream_reader import open_stream

READY, CONNECTED = "ready", "connected"  # any other message is the cause of its end
PATIENCE_SECONDS = 10  # with a server, after which the alarm ends this process wherever it waits
OVER_RTMP = ("flv", {"flvflags": "no_duration_filesize", "tcp_nodelay": "1"})
OVER_RTSP = ("rtsp", {"rtsp_transport": "tcp"})
OVER_UDP = ("mpegts", {"pkt_size": "1316", "pes_payload_size": "0"})  # seven packets of the stream, within one frame
FORMATS = {"rtmp": OVER_RTMP, "rtmps": OVER_RTMP, "rtsp": OVER_RTSP, "rtsps": OVER_RTSP, "udp": OVER_UDP}
AT_ONCE = {"flush_packets": "1", "max_interleave_delta": "1"}  # the packets come in order


def relay(address: Address, parent: Connection) -> None:
    programme = open_stream(_chunks(parent))
    container, options = FORMATS[address.scheme]
    output = av.open(address.url, "w", container, container_options=options | AT_ONCE)
    copies = {stream.index: output.add_stream_from_template(stream, opaque=True) for stream in programme.streams}
    signal.alarm(PATIENCE_SECONDS)
    output.start_encoding()
    parent.send(CONNECTED)
    for packet in programme.demux():
        signal.alarm(PATIENCE_SECONDS)
        if packet.size:
            packet.stream = copies[packet.stream.index]
            output.mux(packet)
    output.close()


def _chunks(parent: Connection) -> Iterator[bytes]:
    """Until an empty one, or the parent's end."""
    with suppress(*GONE):
        yield from iter(parent.recv_bytes, b"")


def main() -> None:
    parent = parent_connection()
    with suppress(*GONE):
        parent.send(READY)
        try:
            relay(parent.recv(), parent)
        except av.FFmpegError as error:
            parent.send(cause_of(error))


if __name__ == "__main__":
    main()
