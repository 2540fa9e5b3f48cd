"""Times pages, calls and exports on simulated lectures: python -m benchmarks.pages [--lectures N]"""

import gc
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path

import typer
from playwright.sync_api import sync_playwright

from app.exports.formats import EXPORTS
from app.findings.copus import INTERVAL_MS
from app.settings import Settings
from app.store.backups import back_up
from app.timeline.labels import TEACHER
from app.timeline.model import Result
from benchmarks.figures import Figures, show
from benchmarks.servers import installation, simulated_lecture
from simulation.clients import Site, Visitor, serving, sign_in, token_of

REPEATS = 3
TIMED_MINUTES = {"1 minute": 1, "3 hours": 180}
USUAL_MINUTES, COURSES = 60, 30  # of the lectures that fill the account
ACCOUNT_PATHS = (
    *("/", "/search?q=the+light", "/search?q=nowhere+said", "/course?name=Course+1"),
    *("/api/v1/lectures", "/admin"),
)
LECTURE_PATHS = (
    *("", "/status", "/search?q=the", "/report", "/report.pdf", "/removals?start_ms=0&end_ms=30000"),
    *(f"/exports/{name}" for name in EXPORTS),
)
COLLEAGUE = "colleague@example.edu"

FIRST_PAINT_MS = "() => new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
SCRUBBING_FRAME_MS = """async () => {
  const steps = 120;
  const ruler = document.querySelector(".ruler");
  const { left, width } = ruler.getBoundingClientRect();
  const frames = [];
  for (let step = 0; step < steps; step++) {
    const clientX = left + (width * step) / steps;
    ruler.dispatchEvent(new PointerEvent("pointermove", { buttons: 1, bubbles: true, clientX }));
    frames.push(await new Promise(requestAnimationFrame));
  }
  return (frames.at(-1) - frames[0]) / (steps - 1);
}"""


def best_ms(call: Callable[[], object]) -> float:
    seconds = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - started)
    return 1000 * min(seconds)


def fetch_ms(owner: Visitor, path: str) -> float:
    return best_ms(lambda: owner.get(path).raise_for_status())


def recoding_ms(site: Site, owner: Visitor, result: Result) -> float:
    """Without the teacher's actions: simulated ones have no measurements, and coding refuses those."""
    tracks = {key: spans for key, spans in result.timeline.tracks.items() if key != TEACHER.key}
    url = site.lecture_with(owner, replace(result, timeline=replace(result.timeline, tracks=tracks)))

    def correct_and_code() -> None:
        owner.correct(url, "speaker", 0, 5, "student")
        site.work()

    return best_ms(correct_and_code)


def server_times(owner: Visitor, url: str) -> dict[str, float]:
    """Milliseconds for each of a lecture's pages and exports, and for changes to it."""
    times_ms = {f"lecture{path}": fetch_ms(owner, url + path) for path in LECTURE_PATHS}
    elan = owner.get(f"{url}/exports/timeline.eaf").content
    return times_ms | {
        "a correction": best_ms(partial(owner.correct, url, "behavior", 0, 10, "praise")),
        "more or fewer": best_ms(partial(owner.submit, f"{url}/situations/count", count=3)),
        "importing its own ELAN file": best_ms(lambda: owner.upload(elan, to=f"{url}/imports").raise_for_status()),
    }


def observation_times(owner: Visitor, colleague: Visitor, url: str, duration_ms: int) -> dict[str, float]:
    """Milliseconds for the pages of a COPUS observation that has a tick in every interval."""
    asked = owner.submit(f"{url}/observations", email=COLLEAGUE, form_id="copus", focus="My questions")
    address = asked.headers["Location"]
    colleague.submit(f"{address}/accept")
    for start_ms, tag in zip(range(0, duration_ms, INTERVAL_MS), cycle("l12as")):
        colleague.act(f"{address}/ticks", data={"start_ms": start_ms, "tag": tag, "is_ticked": True}).raise_for_status()
    times_ms = {"an observer's page": fetch_ms(colleague, address)}
    colleague.save(f"{address}/preview", f"{address}/release")
    return times_ms | {
        "a released observation": fetch_ms(owner, address),
        "its PDF": fetch_ms(owner, f"{address}/observation.pdf"),
    }


def account_times(site: Site, owner: Visitor, colleague: Visitor) -> dict[str, float]:
    """Milliseconds for all that spans an account's lectures. The backup is of their rows: they have no media."""
    for number in range(COURSES):
        owner.submit("/course/shares", name=f"Course {number}", email=COLLEAGUE, role="viewer")
    times_ms = {path: fetch_ms(owner, path) for path in ACCOUNT_PATHS}
    times_ms["/, where they are all shared"] = fetch_ms(colleague, "/")
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        back_up(site.store, Path(folder))
        return times_ms | {"a backup, once": 1000 * (time.perf_counter() - started)}


def browser_times(settings: Settings, url: str) -> dict[str, float]:
    """Milliseconds to draw a lecture's review page, and for a frame while scrubbing it."""
    with (
        serving(settings, settings.data / "log", options=["--no-worker"]) as (_, address, _),
        sync_playwright() as driver,
    ):
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        sign_in(page, address)
        drawn_ms = []
        for _ in range(REPEATS):
            page.goto(address + url)
            drawn_ms.append(page.evaluate(FIRST_PAINT_MS))
        page.get_by_role("button", name="Transcript").click()
        frame_ms = page.evaluate(SCRUBBING_FRAME_MS)
    return {"review, drawn in Chromium": min(drawn_ms), "a frame while scrubbing": frame_ms}


def main(lectures: int = 500) -> None:
    rows: dict[str, Figures] = defaultdict(dict)
    with installation() as (settings, site):
        owner, models = site.new_user("owner@example.edu", is_admin=True), site.runner.models
        colleague = site.new_user(COLLEAGUE)
        owner.headers["Authorization"] = f"Bearer {token_of(owner)}"
        usual = simulated_lecture(USUAL_MINUTES, models)
        for index in range(lectures):
            site.lecture_with(owner, usual, course=f"Course {index % COURSES}")
        gc.freeze()  # as the server does, which also has no models for a collection to walk
        for name, time_ms in account_times(site, owner, colleague).items():
            rows[name][f"{lectures} lectures"] = f"{time_ms:.0f}"

        for column, minutes in TIMED_MINUTES.items():
            result = simulated_lecture(minutes, models)
            url = site.lecture_with(owner, result, course="Course 1")
            rows["spans"][column] = str(sum(map(len, result.timeline.tracks.values())))
            times_ms = server_times(owner, url) | browser_times(settings, url)
            times_ms |= observation_times(owner, colleague, url, result.timeline.duration_ms)
            times_ms["coding again after a correction"] = recoding_ms(site, owner, result)
            for name, time_ms in times_ms.items():
                rows[name][column] = f"{time_ms:.0f}"
    show(f"Milliseconds, the best of {REPEATS}", rows)


if __name__ == "__main__":
    typer.run(main)
