import re

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from simulation.clients import PASSWORD, serving, serving_pages, wait_until
from simulation.footage import slide, write_video
from tests.helpers.browsing import wait_until_drawn
from tests.helpers.databases import on_sqlite
from tests.helpers.player import player_time

pytestmark = on_sqlite


@pytest.fixture
def page(new_page):
    return new_page()


def join(page, printed):
    page.goto(re.search(r"http\S+/join/\S+", printed)[0])
    page.get_by_label("Email").fill("owner@example.edu")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.wait_for_url(re.compile(r"/$"))


def test_upload_review_and_download(settings, page, lecture_video, tmp_path):
    with serving(settings, tmp_path / "log") as (_, _address, printed):
        join(page, printed)
        page.get_by_label("Choose a recording").set_input_files(lecture_video)
        expect(page.get_by_label("Title")).to_have_value("Week 3")
        page.get_by_role("button", name="Upload and analyse").click()

        segments = page.locator("[data-track=situation] .segment")
        expect(segments).to_have_count(3, timeout=180_000)
        wait_until(lambda: page.locator("video").evaluate("video => video.readyState"))
        segments.nth(2).click()
        assert 40 <= player_time(page) < 45
        wait_until(lambda: player_time(page) > 40.5)
        expect(page.locator(".preview")).to_contain_text("Looking ahead")
        picture = page.locator(".preview .picture").evaluate("element => element.style.backgroundImage")
        assert page.request.get(page.url.partition("/lectures")[0] + picture[5:-2]).ok

        page.keyboard.press("k")
        page.goto(f"{page.url}?t=30")
        wait_until(lambda: player_time(page) == 30)
        for key, time in [("p", 20), ("p", 0), ("n", 20), ("l", 30)]:
            page.keyboard.press(key)
            assert player_time(page) == time
        width = segments.first.bounding_box()["width"]
        page.keyboard.press("+")
        assert segments.first.bounding_box()["width"] == pytest.approx(2 * width, abs=2)

        page.get_by_role("button", name="Scenes").click()
        card = page.locator(".scene-card").first
        card.get_by_role("button", name="Play only these").click()
        page.locator("video").evaluate("video => { video.currentTime = 19.5 }")
        wait_until(lambda: player_time(page) >= 40, seconds=10)

        card.get_by_role("button", name="Rename").click()
        card.get_by_role("textbox").fill("Listening")
        page.keyboard.press("Enter")
        expect(page.locator(".scene-card h3").first).to_contain_text("Listening")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
            page.get_by_role("link", name="Report PDF").click()
        page.keyboard.press("Escape")
        assert download.value.suggested_filename.endswith("Week 3 report.pdf")
        assert "Listening" in "".join(sheet.extract_text() for sheet in PdfReader(download.value.path()).pages)

        page.set_viewport_size({"width": 360, "height": 740})
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.locator("summary", has_text="More").click()
        page.get_by_role("button", name="Delete lecture").click()
        page.get_by_role("button", name="Delete", exact=True).click()
        expect(page.get_by_text("Upload a recording.")).to_be_visible()


def test_a_second_view_and_the_auto_camera(settings, site, page, teacher_video, tmp_path):
    capture = write_video(tmp_path / "capture.mp4", lambda t: slide("Waves"), 30, sound="aac", noise_from=15)
    with serving_pages(settings) as address:
        join(page, address + site.invitation())
        for video in (teacher_video, capture):
            if video is capture:
                page.locator("summary", has_text="More").click()
                page.get_by_role("button", name="Recordings").click()
            page.get_by_label("Choose a recording").set_input_files(video)
            with page.expect_navigation():
                page.get_by_role("button", name="Upload and analyse").click()
        site.work()
        expect(page.get_by_role("button", name="Screen", exact=True)).to_be_visible()

        page.goto(f"{page.url}?t=8")
        wait_until(lambda: player_time(page) == 8)
        page.get_by_role("button", name="Screen", exact=True).click()
        wait_until(lambda: player_time(page) == pytest.approx(3, abs=0.1))
        expect(page.locator("[data-clock]")).to_have_text("0:08")

        page.get_by_label("Auto camera", exact=True).first.check()
        wait_until(lambda: player_time(page) == pytest.approx(8, abs=0.1))
        shots = page.request.get(page.url.partition("?")[0] + "/exports/analysis.json").json()["tracks"]["camera"]
        x0, _, x1, _ = next(shot["box"] for shot in shots if shot["end_ms"] > 8000)
        shown = page.locator(".frame").bounding_box()["width"] / page.locator("video").bounding_box()["width"]
        assert shown == pytest.approx(x1 - x0, abs=0.005)
        assert shown < 0.97
        page.get_by_role("button", name="Scenes").click()
        page.get_by_role("button", name="Slides").click()
        page.get_by_role("link", name="Waves").first.click()
        screen = page.get_by_role("button", name="Screen", exact=True)
        expect(screen).to_have_attribute("aria-pressed", "true")

        page.goto(page.url.partition("?")[0])
        expect(screen).to_have_attribute("aria-pressed", "false")
        wait_until_drawn(page)
        page.keyboard.press("/")
        page.keyboard.type("waves")
        page.locator("[data-hits] li", has_text="Slide").get_by_role("link").first.click()
        expect(screen).to_have_attribute("aria-pressed", "true")
        page.goto(f"{address}/search?q=waves")
        page.locator("li", has_text="Slide").get_by_role("link").first.click()
        expect(screen).to_have_attribute("aria-pressed", "true")
        expect(page.locator("[data-clock]")).to_have_text("0:05")
