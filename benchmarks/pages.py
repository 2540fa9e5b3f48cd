"""Times pages, calls and exports on simulated lectures: python -m benchmarks.pages [--lectures N]"""

import shutil
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial

import typer
from playwright.sync_api import sync_playwright

from app.exports.formats import EXPORTS
from app.settings import Settings
from benchmarks.figures import Figures, show
from benchmarks.servers import installation, simulated_lecture
from simulation.clients import serving, sign_in, token_of

MINUTES = {"1 minute": 1, "3 hours": 180}
OPENED = "() => new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
SCRUB = """async () => {
  const ruler = document.querySelector(".ruler"), { left, width } = ruler.getBoundingClientRect(), frames = [];
  for (let step = 0; step < 120; step++) {
    const clientX = left + (width * step) / 120;
    ruler.dispatchEvent(new PointerEvent("pointermove", { buttons: 1, bubbles: true, clientX }));
    frames.push(await new Promise(requestAnimationFrame));
  }
  return (frames.at(-1) - frames[0]) / 119;
}"""


def best_ms(call: Callable[[], object]) -> str:
    times = []
    for _ in range(3):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return f"{1000 * min(times):.0f}"


def in_browser(settings: Settings, url: str) -> dict[str, str]:
    with (
        serving(settings, settings.data / "log", options=["--no-worker"]) as (_, address, _),
        sync_playwright() as driver,
    ):
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        sign_in(page, address)
        opened = []
        for _ in range(3):
            page.goto(address + url)
            opened.append(page.evaluate(OPENED))
        page.get_by_role("button", name="Transcript").click()
        return {
            "review, drawn in Chromium": f"{min(opened):.0f}",
            "a frame while scrubbing": f"{page.evaluate(SCRUB):.0f}",
        }


def main(lectures: int = 500) -> None:
    rows: dict[str, Figures] = defaultdict(dict)
    with installation() as (settings, site):
        owner, models = site.new_user("owner@example.edu"), site.runner.models
        owner.headers["Authorization"] = f"Bearer {token_of(owner)}"
        usual = simulated_lecture(60, models)
        for index in range(lectures):
            site.lecture_with(owner, usual, course=f"Course {index % 30}")

        def fetch(path: str) -> None:
            owner.get(path).raise_for_status()

        def correct_and_code(url: str) -> None:
            owner.correct(url, "speaker", 0, 5, "student")
            site.work()

        for path in ("/", "/search?q=the+light", "/search?q=nowhere+said", "/course?name=Course+1", "/api/v1/lectures"):
            rows[path][f"{lectures} lectures"] = best_ms(partial(fetch, path))
        for column, minutes in MINUTES.items():
            result = simulated_lecture(minutes, models)
            url = site.lecture_with(owner, result, course="Course 1")
            rows["spans"][column] = str(sum(map(len, result.timeline.tracks.values())))
            for path in (
                "",
                "/status",
                "/search?q=the",
                "/report",
                "/report.pdf",
                *(f"/exports/{name}" for name in EXPORTS),
            ):
                rows[f"lecture{path}"][column] = best_ms(partial(fetch, url + path))
            rows["a correction"][column] = best_ms(partial(owner.correct, url, "behavior", 0, 10, "praise"))
            rows["more or fewer"][column] = best_ms(partial(owner.submit, f"{url}/situations/count", count=3))
            rows["coding again after a correction"][column] = best_ms(partial(correct_and_code, url))
            for name, figure in in_browser(settings, url).items():
                rows[name][column] = figure
    show("Milliseconds, the best of three", rows)


if __name__ == "__main__":
    typer.run(main)
