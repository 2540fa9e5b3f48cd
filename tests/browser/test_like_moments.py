"""Applying a correction to like moments, on a lecture's page."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from simulation.clients import serving_pages, sign_in
from tests.helpers.browsing import wait_until_drawn
from tests.helpers.databases import on_sqlite
from tests.helpers.rooms import class_in

pytestmark = on_sqlite


def test_an_offer_is_accepted_and_undone_without_a_reload(settings, site, owner, new_page):
    url = site.lecture_with(owner, class_in(), title="Week 1", date="2026-10-01")
    site.lecture_with(owner, class_in(), title="Week 2", date="2026-10-08")
    page = new_page()
    with serving_pages(settings) as address:
        sign_in(page, address)
        page.goto(f"{address}{url}?t=90")
        panel, heads_down = page.locator(".like-moments"), page.locator("[data-track=situation] .label-heads_down")
        wait_until_drawn(page)
        page.keyboard.press("e")
        page.locator(".editor [name=label]").select_option("heads_down")
        expect(panel.get_by_role("link")).to_contain_text(["5:00", "7:00"])
        assert Axe().run(page, ".like-moments").violations_count == 0

        panel.get_by_role("button", name="Change 2 moments").click()
        expect(heads_down).to_have_count(3)
        with page.expect_navigation():
            panel.get_by_role("link", name="Week 2").click()
        expect(panel).to_contain_text("3 moments were changed from “Mixed” to “Heads down”")
        panel.get_by_role("button", name="Undo").click()
        expect(heads_down).to_have_count(0)
        panel.get_by_role("button", name="Apply again").click()
        expect(heads_down).to_have_count(3)
