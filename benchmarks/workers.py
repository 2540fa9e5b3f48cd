"""The wait after an upload, with one worker and with two, on one core each: python -m benchmarks.workers VIDEO"""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import typer

from app.settings import Settings
from benchmarks.figures import Figures, show
from benchmarks.servers import installation
from simulation.clients import serving

START_UP_SECONDS = 8  # given to the workers before the upload, so that their start is not timed
POLL_SECONDS = 1
# Words on the lecture's page.
ROUGH_SIGN = "A first look"
END_SIGNS = ("Download", "could not be analysed")


class Waits(NamedTuple):
    """Seconds from the upload's end. The last two are None if only the rough timeline was awaited."""

    rough: float
    whole: float | None = None
    timeline: Any = None


@contextmanager
def running_workers(settings: Settings, count: int) -> Iterator[None]:
    """Each is pinned to a core of its own."""
    environment = os.environ | settings.as_environment() | {"LECTERN_CORES": "1"}
    cores = sorted(os.sched_getaffinity(0))[:count]
    commands = [["taskset", "-c", str(core), sys.executable, "-m", "lectern", "worker"] for core in cores]
    workers = [subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) for command in commands]
    try:
        time.sleep(START_UP_SECONDS)
        yield
    finally:
        for worker in workers:
            worker.terminate()
            worker.wait()


def time_analysis(video: Path, workers: int, only_rough: bool = False) -> Waits:
    with (
        installation() as (settings, site),
        serving(settings, settings.data / "log", options=["--no-worker"]),
        running_workers(settings, workers),
    ):
        owner = site.new_user("owner@example.edu")
        with video.open("rb") as file:
            url = owner.upload(file).json()["url"]
        uploaded = time.monotonic()

        def seconds_until(*signs: str) -> float:
            while not any(sign in owner.get(url).text for sign in signs):
                time.sleep(POLL_SECONDS)
            return time.monotonic() - uploaded

        rough = seconds_until(ROUGH_SIGN, *END_SIGNS)
        if only_rough:
            return Waits(rough)
        return Waits(rough, seconds_until(*END_SIGNS), owner.timeline(url))


def main(video: Path, only_rough: bool = False) -> None:
    two = time_analysis(video, 2, only_rough)
    figures: Figures = {"rough timeline, with two": two.rough}
    if not only_rough:
        one = time_analysis(video, 1)
        assert one.whole is not None and two.whole is not None
        figures |= {"one": one.whole, "two": two.whole, "times as fast": one.whole / two.whole}
        figures["same result"] = str(one.timeline == two.timeline)
    show("Seconds", {video.name: figures})


if __name__ == "__main__":
    typer.run(main)
