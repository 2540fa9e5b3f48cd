"""One worker against two, on one core each: python -m benchmarks.workers VIDEO"""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import typer

from benchmarks.film import show
from benchmarks.servers import installation
from tests.clients import serving, wait_until

START_UP_SECONDS = 8


def analyse(video: Path, count: int) -> tuple[float, Any]:
    """Seconds from the upload's end to the timeline, and that timeline."""
    with installation() as (settings, site), serving(settings, settings.data / "log", options=["--no-worker"]):
        environment = os.environ | settings.as_environment() | {"LECTERN_CORES": "1"}
        commands = [
            ["taskset", "-c", str(core), sys.executable, "-m", "lectern", "worker"]
            for core in sorted(os.sched_getaffinity(0))[:count]
        ]
        workers = [subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) for command in commands]
        try:
            time.sleep(START_UP_SECONDS)
            owner = site.new_user("owner@example.edu")
            url, started = owner.upload(video.read_bytes()).json()["url"], time.monotonic()
            wait_until(lambda: time.sleep(0.5) or owner.get(f"{url}/exports/chapters.vtt").is_success, 6 * 3600)  # type: ignore[func-returns-value]
            return time.monotonic() - started, owner.timeline(url)
        finally:
            for worker in workers:
                worker.terminate()
                worker.wait()


def main(video: Path) -> None:
    (alone, first), (together, second) = analyse(video, 1), analyse(video, 2)
    show(
        "Seconds",
        {
            video.name: {
                "one": alone,
                "two": together,
                "times as fast": alone / together,
                "same result": str(first == second),
            }
        },
    )


if __name__ == "__main__":
    typer.run(main)
