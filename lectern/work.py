"""`lectern worker`."""

import os
import signal
import sys
import threading

from app.settings import Settings
from lectern.terminal import ensure_models, open_store, start_logging
from worker.tasks import create_worker


def run_worker(settings: Settings, ends_with_input: bool) -> None:
    start_logging()
    ensure_models(settings)
    open_store(settings).engine.dispose()
    if ends_with_input:
        threading.Thread(target=_end_with_input, daemon=True).start()
    # Two at least, so that transcoding never holds up results.
    options = [f"--concurrency={max(2, settings.cores)}", "--loglevel=WARNING", "--optimization=fair"]
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    create_worker(settings).worker_main(["--quiet", "worker", *options, *alone])


def _end_with_input() -> None:
    """`serve` holds the other end, so this worker and its children end even if `serve` is killed outright."""
    os.read(sys.stdin.fileno(), 1)
    os.killpg(0, signal.SIGKILL)
