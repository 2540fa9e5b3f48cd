"""Editing a report's first page, and playing its evidence."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from app.timeline.model import Result
from simulation.clients import serving_pages, sign_in
from tests.helpers.databases import on_sqlite
from tests.helpers.lessons import built_lesson

pytestmark = on_sqlite


def test_pin_reword_dismiss_add_and_play(settings, site, owner, new_page):
    url, page = site.lecture_with(owner, Result(built_lesson())), new_page()

    def line(words):
        return page.locator("#first-page li", has_text=words)

    def press(words, button):
        line(words).get_by_role("button", name=button).click()

    def save(label, words):
        page.get_by_role("dialog").get_by_label(label).fill(words)
        page.get_by_role("dialog").get_by_role("button", name="Save").click()

    with serving_pages(settings) as address:
        sign_in(page, address)
        page.goto(f"{address}{url}/report")
        line("Lectern found an exercise").get_by_role("link").click()
        expect(page.locator("[data-playing]")).to_have_text("At 10:00, scene 1 of 2")

        page.get_by_role("button", name="Edit").click()
        press("A question that drew no answer", "Dismiss")
        expect(line("A question that drew no answer")).to_be_hidden()
        press("A wait that ended", "Reword")
        save("Your words", "Worth the silence")
        expect(line("Worth the silence")).to_contain_text("In the instructor’s words")
        press("Worth the silence", "Pin")
        expect(line("Worth the silence").get_by_role("button", name="Pin")).to_have_attribute("aria-pressed", "true")

        page.get_by_role("button", name="Add your own moment").click()
        expect(page.get_by_label("Time", exact=False).first).to_have_value("10:00")
        save("Your words", "The task was clear")
        expect(line("The task was clear")).to_contain_text("Please sketch")
        assert [fault["id"] for fault in Axe().run(page).response["violations"] if fault["impact"] != "moderate"] == []

        page.get_by_role("button", name="Write next steps").click()
        save("What you will try", "Wait longer")
        expect(page.locator(".conclusion")).to_contain_text("Wait longer")

        page.goto(f"{address}{url}/report?clips=300-319,480-502&first=0")
        expect(page.locator("[data-playing]")).to_have_text("At 5:00, scene 1 of 2")

        page.set_extra_http_headers({"Accept-Language": "ja"})
        page.set_viewport_size({"width": 320, "height": 700})
        page.reload()
        expect(page.locator("[data-playing]")).to_have_text("5:00（場面 1/2）")
        page.get_by_label("ほかの言語でダウンロード").click()
        expect(page.get_by_role("link", name="简体中文")).to_have_attribute("href", f"{url}/report.pdf?language=zh")
        assert page.evaluate("document.documentElement.scrollWidth") == 320
