"""Awkward files, from the upload form to the player."""

import numpy as np
from playwright.sync_api import expect

from simulation.clients import serving_pages, sign_in, wait_until
from simulation.footage import write_video
from tests.helpers.databases import on_sqlite
from tests.helpers.media import FORMS, write_form

pytestmark = on_sqlite
# The picture's time, and the brightness of its top and bottom right, as Chromium shows them.
SHOWN = """video => {
  const pen = new OffscreenCanvas(4, 4).getContext("2d");
  pen.drawImage(video, 0, 0, 4, 4);
  const at = (x, y) => pen.getImageData(x, y, 1, 1).data[1];
  return [at(0, 1) / 4, at(3, 0), at(3, 3)];
}"""


def test_each_form_plays_upright_and_a_click_lands_on_its_moment(settings, site, owner, new_page, tmp_path):
    urls = {name: owner.upload(write_form(tmp_path, name).read_bytes()).json()["url"] for name in FORMS}
    for url in urls.values():
        owner.save(url, owner.recordings(url)[0], view="screen")  # the quickest to analyse
    site.work()
    page = new_page()
    with serving_pages(settings) as address:
        sign_in(page, address)
        for name, url in urls.items():
            owner.correct(url, "link", 30, 40, "summary")
            page.goto(address + url)
            video = page.locator("video")
            wait_until(lambda video=video: video.evaluate("video => video.readyState"), 10)
            video.evaluate("video => video.addEventListener('play', () => video.pause())")
            page.locator("[data-track=link] .segment").click()
            wait_until(lambda video=video: video.evaluate("video => !video.seeking && video.readyState > 1"), 10)
            time, top, bottom = video.evaluate(SHOWN)
            assert (abs(time - 30) <= 0.5, top > 200, bottom < 30) == (True, True, True), (name, time)


def test_an_upload_in_parts_gets_through_a_small_proxy_a_lost_connection_and_a_reload(
    settings, site, owner, new_page, tmp_path
):
    noise = np.random.default_rng(0).integers(0, 255, (360, 640, 3), np.uint8)
    parts = [
        write_video(tmp_path / f"part {n}.mp4", lambda t: np.roll(noise, int(t * 77), 1), 4, crf="10", g="1")
        for n in (10, 9)
    ]
    page, offsets, is_down = new_page(), [], [True]

    def proxy(route):
        if route.request.method != "PATCH":
            return route.continue_()
        if len(route.request.post_data_buffer) > 2**20:
            return route.fulfill(status=413)
        if offsets and is_down:
            return route.abort()
        offsets.append(int(route.request.headers["upload-offset"]))
        return route.continue_()

    with serving_pages(settings) as address:
        page.route("**/uploads/*", proxy)  # before any page loads: one that is loading can miss a new route
        sign_in(page, address)
        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_label("Choose a recording").set_input_files(parts)
        page.get_by_label("Parts of one lecture").check()
        page.get_by_role("button", name="Upload and analyse").click()
        expect(page.get_by_text("Waiting for the connection")).to_be_visible()
        page.reload()
        is_down.clear()
        page.get_by_label("Choose a recording").set_input_files(parts)
        page.get_by_label("Parts of one lecture").check()
        expect(page.get_by_text("goes on from where it stopped")).to_be_visible()
        page.get_by_role("button", name="Upload and analyse").click()
        expect(page.get_by_text("Waiting to start")).to_be_visible()
    assert offsets[:2] == [0, 2**20]
    assert [path.read_bytes() for path in sorted(site.store.media.root.rglob("original-*"))] == [
        part.read_bytes() for part in parts[::-1]
    ]
