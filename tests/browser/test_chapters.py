"""Topics and questions on a lecture's page."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from app.timeline.model import Result
from simulation.clients import serving_pages, sign_in
from tests.helpers.databases import on_sqlite
from tests.helpers.outlines import OUTLINED

pytestmark = on_sqlite


def test_chapters_play_and_a_title_and_a_question_are_corrected(settings, site, owner, new_page):
    url, page = site.lecture_with(owner, Result(OUTLINED)), new_page()
    with serving_pages(settings) as address:
        sign_in(page, address)
        page.goto(address + url)
        chapters, inspector = page.locator(".chapters"), page.locator(".inspector")

        def choose(track, seconds):
            lane = page.locator(f"[data-track={track}]")
            lane.click(position={"x": lane.bounding_box()["width"] * seconds / 600, "y": 8})

        page.get_by_role("button", name="Scenes").click()
        expect(chapters.get_by_role("link")).to_contain_text(["Lenses", "Exercise", "Part 2"])
        chapters.get_by_text("Part 2").click()
        expect(page.locator("[data-now]")).to_contain_text("Part 2")

        page.keyboard.press("e")
        choose("topic", 400)
        page.keyboard.press("t")
        page.keyboard.type("Mirrors")
        page.keyboard.press("Enter")
        expect(chapters).to_contain_text("Mirrors")
        assert Axe().run(page).violations_count == 0

        inspector.get_by_label("Title").fill("Curved mirrors")
        choose("exchange", 14)  # which ends the typing
        expect(chapters).to_contain_text("Curved mirrors")
        expect(inspector).to_contain_text("“Which way? And why?” · Wait: 2.5 s · Inferred, not heard")
        inspector.get_by_label("Label").select_option("rhetorical")
        expect(page.locator("[data-question]")).to_have_text("“Which way? And why?”")

        choose("topic", 100)
        page.keyboard.press("a")
        expect(inspector).to_contain_text("Press T to give it a title")
        expect(page.locator("[data-track=topic] .segment")).to_have_count(4)
