"""The pages around a lecture, as a reader of Japanese has them on a small, dark phone."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from app.store.tables import TEXT_LIMIT
from simulation.clients import PASSWORD, serving_pages, sign_in, wait_until
from simulation.talks import talk
from tests.helpers.databases import on_sqlite

pytestmark = on_sqlite
LONG_NAME = "W" * TEXT_LIMIT
ENGLISH = re.compile(r"[A-Za-z]+ [a-z]+ [a-z]+")


def test_every_page_is_translated_accessible_and_fits(settings, site, new_page):
    admin = site.visitor()
    admin.submit(site.invitation(is_admin=True), email="owner@example.edu", name=LONG_NAME, password=PASSWORD)
    admin.submit("/account/tokens", name=LONG_NAME)
    admin.submit("/admin/invitations", invitee=LONG_NAME)
    url = site.lecture_with(admin, talk(), title=LONG_NAME, course=LONG_NAME)
    admin.upload(b"recording", title=LONG_NAME)
    coding = admin.upload(b"start,end,behaviour\n0,250,explanation\n", f"{LONG_NAME}.csv", f"{url}/imports")
    areas = f"{admin.recordings(url)[0]}/areas"
    admin.save("/account", "/account/language", language="ja")
    page, faults = new_page(), []
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 320, "height": 640})

    with serving_pages(settings) as address:
        sign_in(page, address)
        for path in ("/", "/account", "/admin", "/api/docs", coding.json()["url"], areas, "/nowhere"):
            page.goto(address + path)
            if path == "/":
                page.get_by_text("録画のこつとサンプル授業").click()
                page.get_by_label("録画を選択").set_input_files(
                    {"name": f"{LONG_NAME}.vtt", "mimeType": "text/vtt", "buffer": b"WEBVTT"}
                )
                expect(page.locator("[data-chosen]")).to_contain_text("に対応する録画")
            faults += [
                (path, own["id"], own["nodes"][0]["html"][:90]) for own in Axe().run(page).response["violations"]
            ]
            faults += [(path, words) for words in ENGLISH.findall(page.locator("body").inner_text())]
            if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
                faults.append((path, "overflows"))
    assert faults == []


def test_an_uploads_progress_moves_within_a_chunk(settings, site, owner, new_page, tmp_path):
    video, page = tmp_path / "a.mp4", new_page()
    video.write_bytes(bytes(15 * 10**6))
    with serving_pages(settings) as address:
        sign_in(page, address)
        slow_line = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": 50_000}
        browser = page.context.new_cdp_session(page)
        browser.send("Network.enable")
        browser.send("Network.emulateNetworkConditions", slow_line)
        page.get_by_label("Choose a recording").set_input_files(video)
        page.get_by_role("button", name="Upload and analyse").click()
        assert wait_until(lambda: page.locator(".sending progress").evaluate("bar => bar.value")) < 1
        page.get_by_role("button", name="Cancel").click()
        expect(page.locator(".sending")).to_be_hidden()
