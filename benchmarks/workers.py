"""The wait after an upload, with one worker and with two, on one core each: python -m benchmarks.workers VIDEO"""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

import typer

from benchmarks.figures import Figures, show
from benchmarks.servers import installation
from simulation.clients import serving

START_UP_SECONDS = 8
ENDED = ("Download", "could not be analysed")  # words on the lecture's page


class Waits(NamedTuple):
    """Seconds from the upload's end."""

    rough: float
    whole: float
    timeline: Any


def analyse(video: Path, count: int, only_rough: bool = False) -> Waits:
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
            with video.open("rb") as file:
                url, started = owner.upload(file).json()["url"], time.monotonic()

            def wait_for(*signs: str) -> float:
                while not any(sign in owner.get(url).text for sign in signs):
                    time.sleep(1)
                return time.monotonic() - started

            rough = wait_for("A first look", *ENDED)
            return Waits(rough, 0, None) if only_rough else Waits(rough, wait_for(*ENDED), owner.timeline(url))
        finally:
            for worker in workers:
                worker.terminate()
                worker.wait()


def main(video: Path, only_rough: bool = False) -> None:
    two = analyse(video, 2, only_rough)
    figures: Figures = {"rough timeline, with two": two.rough}
    if not only_rough:
        one = analyse(video, 1)
        figures |= {"one": one.whole, "two": two.whole, "times as fast": one.whole / two.whole}
        figures["same result"] = str(one.timeline == two.timeline)
    show("Seconds", {video.name: figures})


if __name__ == "__main__":
    typer.run(main)
