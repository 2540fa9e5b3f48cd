"""What the operator has set: the shot that is held, the blanked areas and the pause. The last two outlast a crash."""

import threading
import time
from collections.abc import Callable
from typing import Literal

from app.timeline.model import Box
from worker.live.addresses import cause_of
from worker.live.faults import Faults
from worker.live.folder import Blank, BroadcastFolder, Entry, Place

Hold = Literal["auto", "wide", "board", "screen"]
RESUME_SECONDS = 1  # for which a pause lasts on: what arrives just after it was filmed during it
SLIP_SECONDS = 60  # an area that is shown again so soon was drawn by mistake


class Controls:
    def __init__(self, folder: BroadcastFolder, entry: Entry, place: Callable[[], Place], faults: Faults) -> None:
        """`place` tells how far the recording has come."""
        self._folder, self.entry, self._place, self._faults = folder, entry, place, faults
        self._lock = threading.Lock()
        self._added: dict[str, tuple[float, Place]] = {}  # when and where each blank was, by its id
        self._resumes_at = 0.0
        self.hold: Hold = "auto"
        self.pauses = 0  # how many there have been, so that a page can end only the one that it has seen

    @property
    def blanks(self) -> tuple[Box, ...]:
        return tuple(blank.box for blank in self.entry.standing_blanks)

    def is_paused(self) -> bool:
        return self.entry.is_paused or time.monotonic() < self._resumes_at

    def pause(self) -> None:
        with self._lock:
            self.entry.is_paused = True
            self.pauses += 1
        self.save()

    def resume(self, seen_pauses: int) -> bool:
        """False if someone has paused since."""
        with self._lock:
            if seen_pauses != self.pauses:
                return False
            if self.entry.is_paused:
                self._resumes_at, self.entry.is_paused = time.monotonic() + RESUME_SECONDS, False
        self.save()
        return True

    def add_blank(self, box: Box) -> None:
        """In the recording it holds from the start, since the student was there before anyone drew it."""
        blank = Blank(box=box)
        self._added[blank.id] = time.monotonic(), self._place()
        self.entry.blanks.append(blank)
        self.save()

    def remove_blank(self, blank_id: str) -> None:
        for blank in self.entry.standing_blanks:
            if blank.id == blank_id:
                blank.until = self._place()
                if (added := self._added.get(blank_id)) and time.monotonic() - added[0] < SLIP_SECONDS:
                    blank.since = added[1]
        self.save()

    def save(self) -> None:
        """A full disk must not keep a pause or a blank from taking effect."""
        try:
            self._folder.save()
        except OSError as error:
            self._faults.report("recording", f"Cannot write in {self._folder.path}: {cause_of(error)}.")
