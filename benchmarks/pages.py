"""Times labelling, pages and the report on a simulated lecture: python -m benchmarks.pages [--minutes N]"""

import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import typer

from app.settings import Settings
from app.store import Store
from app.store.database import migrate
from app.timeline.labels import TEACHER
from app.timeline.model import Span
from benchmarks.film import Figures, load_models, show
from tests.clients import Site
from tests.lessons import analyse, script

ACTION_MS = 5000


def best_ms(call: Callable[[], object]) -> str:
    times = []
    for _ in range(3):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return f"{1000 * min(times):.0f}"


def main(minutes: int = 90, seats: int = 30, lectures: int = 100) -> None:
    random, models = np.random.default_rng(0), load_models()
    postures = script(*((60, random.choice(4, p=[0.5, 0.3, 0.1, 0.1])) for _ in range(minutes)), seats=seats)
    figures: Figures = {"label": best_ms(lambda: analyse(postures))}
    result = analyse(postures)
    starts = range(0, result.timeline.duration_ms, ACTION_MS)
    actions = [Span(start, start + ACTION_MS, TEACHER.labels[start // ACTION_MS % 4].key) for start in starts]
    result = replace(result, timeline=replace(result.timeline, tracks=result.timeline.tracks | {TEACHER.key: actions}))
    with tempfile.TemporaryDirectory() as data:
        settings = Settings(data=Path(data), database_url=None, broker_url=None)
        migrate((store := Store.open(settings)).engine)
        site = Site(settings, store, models)
        owner = site.new_user("owner@example.edu")
        url = [site.lecture_with(owner, result) for _ in range(lectures)][-1]
        for name, path in {
            "list": "/",
            "review": url,
            "JSON": f"{url}/exports/analysis.json",
            "PDF": f"{url}/report.pdf",
        }.items():
            figures[name] = best_ms(lambda path=path: owner.get(path).raise_for_status())  # type: ignore[misc]
        figures["more or fewer"] = best_ms(lambda: owner.submit(f"{url}/situations/count", count=3))
    show("Milliseconds, the best of three", {f"{minutes} min, {seats} seats, {lectures} lectures": figures})


if __name__ == "__main__":
    typer.run(main)
