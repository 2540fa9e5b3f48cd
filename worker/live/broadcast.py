"""Joins the parts of a broadcast, starts them and ends them in order.

    source -> receiver -+-> recorder
                        +-> compositor -> switcher -> programme -+-> watch pages
                              |             ^   ^                +-> publisher -> relay process -> --to
                              +-> analysis -+   +-- steering <-> second camera

No arrow waits for what it points at, so nothing further down can hold up the recording.
"""

import cv2

from app.settings import Settings
from worker.live.addresses import Address
from worker.live.blanks import BlankFollower
from worker.live.compositor import Compositor
from worker.live.controls import Controls
from worker.live.directing.analysis import Analysis
from worker.live.faults import Faults
from worker.live.folder import BroadcastFolder, Entry
from worker.live.inputs.receiving import Receiver
from worker.live.inputs.sources import Connection
from worker.live.outputs.programme import Programme
from worker.live.outputs.publishing import Publisher
from worker.live.outputs.recording import Recorder
from worker.live.ptz.steering import SecondCamera, Steering
from worker.live.switcher import Switcher


class Broadcast:
    def __init__(
        self,
        settings: Settings,
        connection: Connection,
        folder: BroadcastFolder,
        entry: Entry,
        to: Address | None = None,
        second_camera: SecondCamera | None = None,
    ) -> None:
        cv2.setNumThreads(0)  # its pool would spin on the core that the analysis needs
        self._connection, self.entry = connection, entry
        self.faults = faults = Faults()
        self.recorder = recorder = Recorder(folder, entry, faults)
        self.controls = controls = Controls(folder, entry, lambda: recorder.place, faults)
        self.programme = Programme(connection.tracks.rate)
        self.analysis = Analysis(settings, second_camera is not None, faults)
        self.steering = Steering(second_camera, controls.is_paused, faults) if second_camera else None
        self.switcher = Switcher(controls, self.analysis, self.steering)
        self.compositor = Compositor(
            self.programme, controls, BlankFollower(folder), self.analysis, self.switcher, faults
        )
        self.publisher = Publisher(to, self.programme, faults) if to else None
        inboxes = [recorder.inbox, self.compositor.inbox]
        self._receiver = Receiver(connection.source, inboxes, controls.is_paused, faults, "source")

    def run(self) -> None:
        """Until a file has been played to its end, or `stop` is called."""
        self.controls.save()
        self.recorder.start()
        try:
            if self.publisher:
                self.publisher.start()
            self._receiver.start(self._connection)
            self.analysis.start()
            if self.steering:
                self.steering.start(lambda: self.compositor.wide)
            self.compositor.run()
            self.entry.has_ended = True
        finally:
            self.stop()
            self.recorder.join()
            self.controls.save()
            for part in (self.analysis, self.steering, self.publisher):
                if part:
                    part.stop()

    def stop(self) -> None:
        """What has arrived is still recorded and shown."""
        self._receiver.stop()

    @property
    def board_picture(self) -> bytes | None:
        """None during a pause, and until the analysis has heard of the newest blank."""
        direction = self.analysis.direction
        is_board = direction.is_board_written_on or self.controls.hold == "board"
        blanks = {*self.controls.blanks, *self.compositor.blanks}
        is_allowed = not self.controls.is_paused() and set(direction.blanks) >= blanks
        return direction.board_picture if is_board and is_allowed else None
