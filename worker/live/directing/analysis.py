"""Hands pictures to the analysing process whenever it is free. It gets only the processor time that is left over."""

import os
import queue
import threading
from contextlib import closing, suppress

from app.settings import Settings
from worker.live.child import GONE, Child
from worker.live.directing.direction import Direction, LivePicture
from worker.live.faults import Faults
from worker.room.teacher_path import STEP_MS

PROCESS = "worker.live.directing.process"  # by name, so that the broadcast itself loads no model
NICENESS = 15  # against a thread of the broadcast, it gets a thirtieth of a core
RESTART_SECONDS = 5


class Analysis:
    def __init__(self, settings: Settings, has_second_camera: bool, faults: Faults) -> None:
        self._options, self._faults = (settings, has_second_camera), faults
        self._pictures: queue.SimpleQueue[LivePicture | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="analysis", daemon=True)
        self._is_stopping = threading.Event()
        self._child: Child | None = None
        self._is_free, self._step = False, -1
        self.direction = Direction()
        self.analysed = 0  # pictures

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._is_stopping.set()
        self._pictures.put(None)
        if self._child:
            self._child.process.kill()

    def offer(self, live: LivePicture) -> None:
        """Never waits: the picture is passed over if its step has had one, or the last is still being analysed."""
        if self._is_free and live.time_ms // STEP_MS > self._step:
            self._is_free, self._step = False, live.time_ms // STEP_MS
            self._pictures.put(live)

    def _run(self) -> None:
        while not self._is_stopping.is_set():
            with closing(Child(PROCESS)) as self._child, suppress(*GONE):
                os.setpriority(os.PRIO_PROCESS, self._child.process.pid, max(NICENESS, os.nice(0)))
                self._converse(self._child)
            self._is_free, self.direction = False, Direction()
            if not self._is_stopping.is_set():
                self._faults.report("analysis", "The analysis has stopped. The shot is wide while it starts again.")
                self._is_stopping.wait(RESTART_SECONDS)

    def _converse(self, child: Child) -> None:
        child.connection.send(self._options)
        child.connection.recv()
        self._is_free = True
        while live := self._pictures.get():
            child.connection.send(live)
            self.direction = child.connection.recv()
            self.analysed += 1
            self._is_free = True
            if self.direction.has_found_room:
                self._faults.clear("analysis", "The analysis is running again.")
