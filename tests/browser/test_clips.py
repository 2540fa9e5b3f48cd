"""Choosing a stretch on a lecture's page, to share it as a clip or to remove it."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from simulation.clients import serving_pages, sign_in
from tests.helpers.browsing import go
from tests.helpers.clips import playable_lecture
from tests.helpers.databases import on_sqlite

pytestmark = on_sqlite


def choose(page, start, end):
    page.get_by_role("button", name="Clip or cut").click()
    page.locator("#stretch [name=start]").fill(start)
    page.locator("#stretch [name=end]").fill(end)


def test_a_clip_is_previewed_and_shared_and_a_stretch_is_cut_out(settings, site, owner, new_page, tmp_path):
    url = playable_lecture(site, owner, tmp_path)
    colleague, page = site.new_user("b@example.edu"), new_page()
    with serving_pages(settings) as address:
        sign_in(page, address)
        page.goto(address + url)
        choose(page, "0:12", "0:05")
        page.get_by_role("button", name="Make a clip").click()
        expect(page.locator("#stretch [data-problem]")).to_contain_text("the earlier first")
        page.locator("#stretch [name=start]").fill("0:03")
        page.get_by_label("Title of the clip").fill("My <opening>")
        page.get_by_label("Blur").select_option("nobody")
        assert Axe().run(page, "#stretch").violations_count == 0
        page.get_by_role("button", name="Make a clip").click()
        expect(page.get_by_text("Waiting to start")).to_be_visible()
        site.work()
        go(page, "I have watched it", "button")
        page.get_by_label("Their email address").fill("b@example.edu")
        page.get_by_role("button", name="Share").click()
        expect(page.locator("#shares")).to_contain_text("b@example.edu")
        assert "My &lt;opening&gt;" in colleague.get("/").text
        assert Axe().run(page).violations_count == 0

        page.goto(address + url)
        choose(page, "7.3", "11")
        page.get_by_role("button", name="Cut out this stretch").click()
        expect(page.get_by_role("list", name="These words go")).to_contain_text("capybara")
        assert Axe().run(page).violations_count == 0
        page.get_by_label("I understand").check()
        page.get_by_role("button", name="Remove for good").click()
        expect(page.get_by_role("img", name="Removed: 0:07 to 0:11")).to_be_visible()
        page.goto("about:blank")  # or it would reload itself once the work is done, across the next visit
        owner.submit(f"{url}/cancel")
        site.work()

        page.goto(f"{address}{url}?t=7")
        page.get_by_role("button", name="Play or pause").first.click()
        page.wait_for_function("() => document.querySelector('video').currentTime > 12.5")  # past both joins
        assert page.evaluate("document.querySelector('video').error") is None
