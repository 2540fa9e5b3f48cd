"""A local camera and microphone. Their raw output would fill a disk, so it is encoded as a network camera's is."""

import queue
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial

import av
from av.container import InputContainer

from worker.live.addresses import CannotBroadcast, cause_of
from worker.live.outputs.programme import Programme
from worker.live.stream_reader import open_stream
from worker.media.writers import MAX_RATE

AS_GOOD_AS_RAW = {"preset": "ultrafast", "crf": "22", "maxrate": "12M", "bufsize": "12M"}
SILENT_SECONDS = 5  # after which a device counts as unplugged
SOUND_LAG_MS = 500  # at most, behind the picture, before silence takes its place
WAITING_FRAMES = 100  # of both devices; after that their own drivers drop what comes


@dataclass(frozen=True)
class Device:
    """A camera's and a microphone's times must be on one clock."""

    format: str  # FFmpeg's name
    name: str
    modes: Sequence[dict[str, str]] = ({},)  # options to try, the best first


def local_camera(path: str) -> Device:
    """The driver gives its nearest size and rate. USB 2 carries these only as JPEG, which a capture card may lack."""
    wanted = {"video_size": "1920x1080", "framerate": "25", "timestamps": "abs"}
    return Device("v4l2", path, (wanted | {"input_format": "mjpeg"}, wanted))


def local_microphone(name: str) -> Device:
    return Device("alsa", name, ({"channels": "2"}, {"channels": "1"}))


@dataclass(frozen=True)
class Capture:
    camera: Device
    microphone: Device | None

    def open(self, stack: ExitStack) -> InputContainer:
        """The devices as one stream, until the stack closes."""
        frames: queue.Queue[av.VideoFrame | av.AudioFrame] = queue.Queue(WAITING_FRAMES)
        has_closed = threading.Event()
        stack.callback(has_closed.set)
        camera = _open_device(self.camera)
        video = camera.streams.video[0]
        rate = round(video.guessed_rate or MAX_RATE)
        programme = Programme(rate, (video.width // 2 * 2, video.height // 2 * 2), AS_GOOD_AS_RAW)

        def read(container: InputContainer) -> None:
            threading.Thread(target=_read, args=(container, frames, has_closed), name="capture", daemon=True).start()

        read(camera)
        if self.microphone:
            try:
                read(_open_device(self.microphone))
            except av.FFmpegError as error:
                cause = f"the microphone {self.microphone.name} does not open ({cause_of(error)})"
                raise CannotBroadcast(f"{cause}. Name another with --microphone, or give --microphone none") from None
        return stack.enter_context(open_stream(self._encoded(frames, programme)))

    def _encoded(self, frames: "queue.Queue[av.VideoFrame | av.AudioFrame]", programme: Programme) -> Iterator[bytes]:
        """Ends when either device has fallen silent, so that both are opened again."""
        subscription = programme.subscribe("flv")
        origin_ms, sound_ms = None, 0.0
        with suppress(queue.Empty):
            for frame in iter(partial(frames.get, timeout=SILENT_SECONDS), None):
                taken_ms = 1000 * (frame.time or 0)
                origin_ms = taken_ms if origin_ms is None else origin_ms
                time_ms = taken_ms - origin_ms
                if isinstance(frame, av.AudioFrame):
                    programme.add_sound(frame, sound_ms := time_ms)
                elif round(time_ms) > programme.picture_ms:
                    programme.add_picture(frame, round(time_ms))
                    programme.add_silence(time_ms - SOUND_LAG_MS if self.microphone else time_ms)
                if self.microphone and abs(sound_ms - programme.picture_ms) > 1000 * SILENT_SECONDS:
                    return
                yield subscription.take() or b""


def _open_device(device: Device) -> InputContainer:
    *preferred, last = device.modes
    for options in preferred:
        with suppress(av.FFmpegError):
            return av.open(device.name, "r", device.format, container_options=options)
    return av.open(device.name, "r", device.format, container_options=last)


def _read(container: InputContainer, frames: queue.Queue, has_closed: threading.Event) -> None:
    with container, suppress(av.FFmpegError):
        for packet in container.demux():
            if has_closed.is_set():
                return
            with suppress(av.InvalidDataError, queue.Full):  # a camera's first JPEG is often damaged
                for frame in packet.decode():
                    frames.put(frame, timeout=1)
