"""Fifty people browse and seek on loopback while a video is analysed: python -m benchmarks.load VIDEO"""

import random
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
import numpy as np
import typer

from app.store.tables import Lecture
from benchmarks.figures import show
from benchmarks.servers import installation, simulated_lecture
from simulation.clients import Visitor, serving

THINKING_SECONDS = 2  # between two things that one person does, on average
SEEK_BYTES = 1_000_000


def main(video: Path, people: int = 50, seconds: int = 60) -> None:
    times: dict[str, list[float]] = defaultdict(list)
    failures: list[object] = []
    with installation() as (settings, site):
        lecture = simulated_lecture(90, site.runner.models)
        visitors = [site.new_user(f"{index}@example.edu") for index in range(people)]
        urls = [site.lecture_with(visitor, lecture) for visitor in visitors]
        with site.store.session() as db:
            for url in urls:
                [recording] = db.get_one(Lecture, url.rpartition("/")[2]).recordings
                site.store.media.playback(recording).symlink_to(video.resolve())
        analysed = visitors[0].upload(video.read_bytes()).json()["url"]

        def browse(visitor: Visitor, url: str) -> None:
            chance, until = random.Random(url), time.monotonic() + seconds
            paths = {
                "list": "/",
                "review": url,
                "report": f"{url}/report",
                "search": "/search?q=light",
                "seek": f"{visitor.recordings(url)[0]}/video",
            }
            with httpx2.Client(base_url=address, cookies=dict(visitor.cookies), timeout=60, trust_env=False) as client:
                while time.monotonic() < until:
                    time.sleep(chance.uniform(0, 2 * THINKING_SECONDS))
                    [name] = chance.choices(list(paths), [2, 2, 1, 1, 14])
                    first = chance.randrange(video.stat().st_size)
                    try:
                        response = client.get(paths[name], headers={"Range": f"bytes={first}-{first + SEEK_BYTES}"})
                        times[name].append(1000 * response.raise_for_status().elapsed.total_seconds())
                    except httpx2.HTTPError as error:
                        failures.append(error)

        with serving(settings, settings.data / "log") as (_, address, _), ThreadPoolExecutor(people) as pool:
            list(pool.map(browse, visitors, urls))
            still_analysing = "working" in visitors[0].get(f"{analysed}/status").text
    title = f"{len(failures)} failed requests; the analysis {'ran throughout' if still_analysing else 'ENDED EARLY'}"
    show(
        title,
        {
            name: {
                "requests": str(len(own)),
                "median ms": f"{np.median(own):.0f}",
                "95th percentile": f"{np.percentile(own, 95):.0f}",
            }
            for name, own in times.items()
        },
    )


if __name__ == "__main__":
    typer.run(main)
