"""Keeps the programme going to the address of --to, and connects again when that fails."""

import threading
from contextlib import closing, suppress

from worker.live.addresses import Address
from worker.live.child import GONE, Child
from worker.live.faults import Faults
from worker.live.outputs import relay
from worker.live.outputs.programme import Programme

RETRY_SECONDS = 2
POLL_SECONDS = 0.2  # for the relay's news, while the programme has none
START_SECONDS = 3  # for which the broadcast waits, so that the output has its first picture
END_SECONDS = 5  # for the last packets to go out


class Publisher:
    def __init__(self, address: Address, programme: Programme, faults: Faults) -> None:
        self._address, self._programme, self._faults = address, programme, faults
        self._thread = threading.Thread(target=self._run, name="publisher", daemon=True)
        self._is_subscribed, self._is_stopping = threading.Event(), threading.Event()
        self._child: Child | None = None
        self.is_connected = False

    def start(self) -> None:
        self._thread.start()
        self._is_subscribed.wait(START_SECONDS)

    def stop(self) -> None:
        """After the programme has ended."""
        self._is_stopping.set()
        self._thread.join(END_SECONDS)
        if self._child:
            self._child.process.kill()

    def _run(self) -> None:
        while True:
            with closing(Child(relay.__name__)) as self._child:
                cause = self._feed(self._child)
            self.is_connected = False
            if cause:
                line = f"Cannot send to {self._address}: {cause}. The recording goes on, and Lectern keeps trying."
                self._faults.report("output", line)
            if self._is_stopping.wait(RETRY_SECONDS):
                return

    def _feed(self, child: Child) -> str | None:
        """Until the programme or the relay ends. Gives the cause of a failure."""
        connection = child.connection
        with suppress(*GONE):
            connection.recv()  # that it is ready: what is sent before would arrive late
            connection.send(self._address)
            subscription = self._programme.subscribe("flv")
            self._is_subscribed.set()
            while (chunk := subscription.take(POLL_SECONDS)) is not None:
                if connection.poll() and (cause := self._hear(child)):
                    return cause
                if chunk:
                    connection.send_bytes(chunk)
            if not self._programme.has_ended:
                return "it takes the stream too slowly"
            connection.send_bytes(b"")
        with suppress(*GONE):
            while not (cause := self._hear(child)):
                pass
            return cause
        return None if self._programme.has_ended and self.is_connected else "it does not answer"

    def _hear(self, child: Child) -> str | None:
        if (news := child.connection.recv()) != relay.CONNECTED:
            return news
        self.is_connected = True
        self._faults.clear("output", f"Sending to {self._address} again.")
        return None
