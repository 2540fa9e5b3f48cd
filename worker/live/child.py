"""A process of the broadcast's own, for work that may hang or crash. It ends when its parent does."""

import subprocess
import sys
from multiprocessing import Pipe
from multiprocessing.connection import Connection

GONE = (EOFError, OSError)  # what a connection raises once the other side has ended


class Child:
    def __init__(self, module: str) -> None:
        """Runs the module, which talks back through `parent_connection`."""
        self.connection, theirs = Pipe()
        with theirs:
            # In a group of its own, so that Ctrl-C reaches only the parent, which ends things in order.
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", module], stdin=theirs.fileno(), process_group=0
            )

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        self.connection.close()


def parent_connection() -> Connection:
    return Connection(sys.stdin.fileno())
