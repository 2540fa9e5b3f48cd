"""`lectern worker`: a Celery process for each core, each started again if it dies.

Celery's own pool is not used: on the embedded queue it hangs for good if one of its idle processes is killed.
"""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlalchemy.exc import OperationalError

from app.settings import Settings
from app.store import Store
from app.store.installation import in_use
from app.store.jobs import hand_back, record_crash, worker_name
from lectern.terminal import ensure_models, open_store, start_logging

RESTART_SECONDS = 1
log = logging.getLogger("worker")


def run_worker(settings: Settings) -> None:
    start_logging()
    store = open_store(settings, despite_doubt=True)
    ensure_models(settings)
    with in_use(store.media), working(settings, store):
        threading.Event().wait()


@contextmanager
def working(settings: Settings, store: Store) -> Iterator[None]:
    """Until Ctrl-C or SIGTERM. The processes are then killed, not waited for, and their pieces handed back."""
    stop, name = threading.Event(), worker_name(os.getpid())
    environment = os.environ | settings.as_environment()

    def supervise() -> None:
        while not stop.is_set():
            command = [sys.executable, "-P", "-m", "lectern", "worker", "--one-process"]
            # Its own group, away from Ctrl-C, but not its own session, between which Linux ignores niceness.
            with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, process_group=0) as process:
                while not stop.wait(RESTART_SECONDS) and process.poll() is None:
                    pass
                if not stop.is_set():
                    log.warning("A process ended with status %d, and is started again", process.returncode)
                    with suppress(OperationalError), store.session() as db, db.begin():
                        record_crash(db, name, process.pid)
                process.kill()

    # Two at least, so that transcoding never holds up results.
    supervisors = [threading.Thread(target=supervise) for _ in range(max(2, settings.cores))]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for supervisor in supervisors:
        supervisor.start()
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        stop.set()
        for supervisor in supervisors:
            supervisor.join()
        with suppress(OperationalError), store.session() as db, db.begin():
            hand_back(db, name)


def run_process(settings: Settings) -> None:
    threading.Thread(target=_end_with_input, daemon=True).start()  # first, since the import takes seconds
    from worker.jobs.tasks import create_worker

    start_logging()
    os.nice(10)  # pages come first
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    create_worker(settings).worker_main(["--quiet", "worker", "--pool=solo", "--loglevel=WARNING", *alone])


def _end_with_input() -> None:
    """The supervisor holds the other end, so this process ends even if that is killed outright."""
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGKILL)
