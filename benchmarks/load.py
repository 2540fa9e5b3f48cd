"""Fifty people browse and seek on loopback while a video is analysed: python -m benchmarks.load VIDEO"""

import random
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import httpx2
import numpy as np
import typer

from app.store.tables import Lecture
from benchmarks.figures import Figures, show
from benchmarks.servers import installation, simulated_lecture
from simulation.clients import Site, Visitor, serving

LECTURE_MINUTES = 90
THINKING_SECONDS = 2  # between two things that one person does, on average
FREQUENCIES = {"list": 2, "review": 2, "report": 1, "search": 1, "seek": 14}  # assumed: people mostly watch
SEEK_BYTES = 1_000_000
TIMEOUT_SECONDS = 60


class Request(NamedTuple):
    kind: str
    elapsed_ms: float | None  # None if it failed


def browse(visitor: Visitor, url: str, address: str, video_bytes: int, seconds: int) -> list[Request]:
    """One person's requests about the lecture at `url`, to the server at `address`."""
    chance, deadline = random.Random(url), time.monotonic() + seconds
    paths = {
        "list": "/",
        "review": url,
        "report": f"{url}/report",
        "search": "/search?q=light",
        "seek": f"{visitor.recordings(url)[0]}/video",
    }
    requests, cookies = [], dict(visitor.cookies)
    with httpx2.Client(base_url=address, cookies=cookies, timeout=TIMEOUT_SECONDS, trust_env=False) as client:
        while time.monotonic() < deadline:
            time.sleep(chance.uniform(0, 2 * THINKING_SECONDS))
            [kind] = chance.choices(list(FREQUENCIES), list(FREQUENCIES.values()))
            first_byte = chance.randrange(video_bytes)
            try:
                response = client.get(paths[kind], headers={"Range": f"bytes={first_byte}-{first_byte + SEEK_BYTES}"})
                requests.append(Request(kind, 1000 * response.raise_for_status().elapsed.total_seconds()))
            except httpx2.HTTPError:
                requests.append(Request(kind, None))
    return requests


def add_lectures(site: Site, visitors: list[Visitor], video: Path) -> list[str]:
    """Gives each visitor a simulated lecture that plays `video`, and returns their URLs."""
    lecture = simulated_lecture(LECTURE_MINUTES, site.runner.models)
    urls = [site.lecture_with(visitor, lecture) for visitor in visitors]
    with site.store.session() as db:
        for url in urls:
            [recording] = db.get_one(Lecture, url.rpartition("/")[2]).recordings
            site.store.media.playback(recording).symlink_to(video.resolve())
    return urls


def latency_figures(requests: list[Request]) -> dict[str, Figures]:
    by_kind = defaultdict(list)
    for request in requests:
        if request.elapsed_ms is not None:
            by_kind[request.kind].append(request.elapsed_ms)
    return {
        kind: {
            "requests": str(len(times_ms)),
            "median ms": f"{np.median(times_ms):.0f}",
            "95th percentile": f"{np.percentile(times_ms, 95):.0f}",
        }
        for kind, times_ms in by_kind.items()
    }


def main(video: Path, people: int = 50, seconds: int = 60) -> None:
    with installation() as (settings, site):
        visitors = [site.new_user(f"{index}@example.edu") for index in range(people)]
        urls = add_lectures(site, visitors, video)
        uploaded_url = visitors[0].upload(video.read_bytes()).json()["url"]
        with serving(settings, settings.data / "log") as (_, address, _), ThreadPoolExecutor(people) as pool:
            visit = partial(browse, address=address, video_bytes=video.stat().st_size, seconds=seconds)
            requests = [request for made in pool.map(visit, visitors, urls) for request in made]
            is_still_analysing = "working" in visitors[0].get(f"{uploaded_url}/status").text
    failures = sum(request.elapsed_ms is None for request in requests)
    analysis = "ran throughout" if is_still_analysing else "ENDED EARLY"
    show(f"{failures} failed requests; the analysis {analysis}", latency_figures(requests))


if __name__ == "__main__":
    typer.run(main)
