"""The surroundings of a live broadcast, on loopback: a camera that streams, a streaming server, and a viewer."""

import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from fractions import Fraction

import av
import numpy as np

from simulation.clients import wait_until

SAMPLE_RATE = 48_000
PASSWORD = "s3cret-word"  # of the user "room", who alone may use the streaming server
SERVER_SETTINGS = """
logLevel: info
rtspAddress: 127.0.0.1:{rtsp}
rtspTransports: [tcp]
rtmpAddress: 127.0.0.1:{rtmp}
hls: no
webrtc: no
srt: no
readTimeout: 60s
writeTimeout: 60s
authInternalUsers:
- {{user: room, pass: {password}, permissions: [{{action: publish}}, {{action: read}}]}}
paths:
  all_others:
"""


def free_port(kind=socket.SOCK_STREAM):
    with socket.socket(type=kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def free_udp_address():
    return f"udp://127.0.0.1:{free_port(socket.SOCK_DGRAM)}"


class MediaMtx:
    def __init__(self, folder):
        self._folder, self._ports = folder, {"rtsp": free_port(), "rtmp": free_port()}
        (folder / "mediamtx.yml").write_text(SERVER_SETTINGS.format(**self._ports, password=PASSWORD))

    def __enter__(self):
        log = self._folder / "mediamtx.log"
        with log.open("w") as output:
            self._process = subprocess.Popen(["mediamtx", "mediamtx.yml"], cwd=self._folder, stdout=output)
        wait_until(lambda: "[RTMP] listener opened" in log.read_text() or self._process.poll() is not None)
        assert self._process.poll() is None, log.read_text()
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()

    def rtsp(self, path, password=PASSWORD):
        return f"rtsp://room:{password}@127.0.0.1:{self._ports['rtsp']}/{path}"

    def rtmp(self, path):
        return f"rtmp://127.0.0.1:{self._ports['rtmp']}/{path}?user=room&pass={PASSWORD}"

    def times_published(self, path):
        return (self._folder / "mediamtx.log").read_text().count(f"is publishing to path '{path}'")


@contextmanager
def _running(job):
    """`job` takes an event, and ends when that is set."""
    stopping = threading.Event()
    thread = threading.Thread(target=job, args=(stopping,), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


def streaming_camera(address, picture_at, rate=5, sound_at=None, sound_codec="aac"):
    """Sends to an rtsp:// or udp:// address. `picture_at` takes seconds, and `sound_at` an array of them."""
    is_udp = address.startswith("udp")
    container, options = ("mpegts", {"pkt_size": "1316"}) if is_udp else ("rtsp", {"rtsp_transport": "tcp"})
    sample_rate = SAMPLE_RATE if sound_codec == "aac" else 8000
    encoding = {"preset": "ultrafast", "tune": "zerolatency", "g": str(rate), "threads": "1"}

    def send(stopping):
        with av.open(address, "w", container, container_options=options | {"flush_packets": "1"}) as output:
            height, width = picture_at(0).shape[:2]
            video = output.add_stream("libx264", rate, encoding, width=width, height=height)
            audio = output.add_stream(sound_codec, sample_rate, layout="mono") if sound_at else None
            began, number = time.monotonic(), 0
            while not stopping.wait(max(0, began + number / rate - time.monotonic())):
                frame = av.VideoFrame.from_ndarray(picture_at(number / rate), "rgb24")
                frame.pts, frame.time_base = number, Fraction(1, rate)
                output.mux(video.encode(frame.reformat(format="yuv420p", threads=1)))
                if audio:
                    samples = np.arange(sample_rate // rate) + number * (sample_rate // rate)
                    sound = av.AudioFrame.from_ndarray(np.float32(sound_at(samples / sample_rate))[None], "flt", "mono")
                    sound.sample_rate, sound.pts = sample_rate, int(samples[0])
                    output.mux(audio.encode(sound))
                number += 1

    return _running(send)


def viewing(address, on_frame):
    """Decodes what an rtsp:// or udp:// address gives, and joins it again whenever it fails."""
    options = {"rtsp_transport": "tcp"} if address.startswith("rtsp") else {"buffer_size": "4000000"}
    options["fpsprobesize"] = "0"

    def view(stopping):
        while not stopping.wait(0.1):
            with suppress(av.FFmpegError), av.open(address, container_options=options, timeout=(10, 2)) as container:
                container.streams.video[0].codec_context.thread_count = 1
                for frame in container.decode():
                    if stopping.is_set():
                        return
                    on_frame(frame)

    return _running(view)
