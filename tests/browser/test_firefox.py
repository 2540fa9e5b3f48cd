import io

import av
import pytest

from simulation.clients import PASSWORD, serving_pages, wait_until
from simulation.footage import counter, write_video
from tests.helpers.databases import on_sqlite
from tests.helpers.firefox import firefox

VIDEO = "document.querySelector('video')"


def codec_of(response):
    with av.open(io.BytesIO(response.content)) as file:
        return file.streams.video[0].codec.canonical_name


@on_sqlite
def test_the_video_plays_in_firefox_and_a_click_on_the_timeline_seeks(settings, site, owner, tmp_path):
    video = write_video(tmp_path / "a.mp4", counter, 20, sound="aac")
    url = owner.upload(video.read_bytes()).json()["url"]
    unplayable = write_video(tmp_path / "b.mp4", counter, 4, codec="libsvtav1", preset="12", sound="aac")
    in_av1 = owner.upload(unplayable.read_bytes()).json()["url"]
    site.work()
    [recording] = owner.recordings(in_av1)
    assert codec_of(owner.get(f"{recording}/video")) == "av1"
    # Firefox decodes AV1 whatever its preferences say, so the copy's codec gets a name that no browser knows.
    [copy] = site.store.media.lectures.glob(f"{in_av1.rpartition('/')[2]}/*/playback.mp4")
    copy.write_bytes(copy.read_bytes().replace(b"av01", b"zz01"))
    owner.correct(url, "link", 12, 18, "summary")
    with (
        firefox(tmp_path / "profile") as tab,
        serving_pages(settings) as address,
    ):
        tab.open(f"{address}/login")
        for field, text in (("email", "owner@example.edu"), ("password", PASSWORD)):
            tab.click(f"[name={field}]")
            tab.type(text)
        tab.click("form button")
        wait_until(lambda: tab.command("browsingContext.getTree")["contexts"][0]["url"] == f"{address}/", 30)

        tab.open(address + url)
        wait_until(lambda: tab.evaluate(f"{VIDEO}.readyState"), 30)
        tab.click("[data-play]")
        wait_until(lambda: tab.evaluate(f"{VIDEO}.currentTime") > 0.5, 30)
        tab.click("[data-play]")
        assert tab.evaluate(f"[{VIDEO}.paused, {VIDEO}.error, {VIDEO}.videoWidth > 0]") == [True, None, True]

        tab.evaluate(f"{VIDEO}.addEventListener('seeked', () => (window.soughtTo ??= {VIDEO}.currentTime))")
        tab.click("[data-track=link] .segment")
        sought_to = wait_until(lambda: tab.evaluate("window.soughtTo"), 30)
        assert sought_to == pytest.approx(12, abs=1)
        wait_until(lambda: tab.evaluate(f"{VIDEO}.currentTime") > sought_to + 0.3, 30)

        tab.open(address + in_av1)
        wait_until(lambda: tab.evaluate("!document.querySelector('[data-when=converting]').hidden"), 30)
        site.work()
        wait_until(lambda: tab.evaluate(f"{VIDEO}.videoWidth"), 30)
        assert tab.evaluate("document.querySelector('[data-when]:not([hidden])')") is None
        assert codec_of(owner.get(f"{recording}/fallback")) == "h264"
        assert tab.script_errors == []
