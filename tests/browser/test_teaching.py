"""The Boards tab and the auto camera, in the browser and in the video that is made for students."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from app.store.tables import Lecture, State
from app.timeline.model import Placement
from simulation.clients import serving_pages, sign_in, wait_until
from simulation.footage import front_of_room, slide, write_video
from tests.helpers import boards as board
from tests.helpers.databases import on_sqlite
from tests.helpers.media import source_of
from tests.helpers.player import player_time
from worker.media.frames import read_pictures

pytestmark = on_sqlite
SUIT_HSV = ((4, 130, 130), (14, 255, 255))  # the orange that the teacher wears, and the room has not


def ready_video(page):
    video = page.locator("video")
    wait_until(lambda: video.evaluate("video => !video.seeking && video.readyState > 1"), 30)
    return video


def lecture_at_a_board(site, owner):
    def picture_at(second):
        return board.room_at(second, board.teacher_at(second, 1), is_chalk=True)[::2, ::2]

    result = board.read_boards(is_chalk=True, side=1)
    placed = Placement(0, result.timeline.duration_ms, 16 / 9, "teacher", tracks=list(result.timeline.tracks))
    url = site.lecture_with(owner, replace(result, timeline=replace(result.timeline, recordings=[placed])))
    with site.store.session() as db, db.begin():
        lecture = db.get(Lecture, url.rpartition("/")[2])
        site.store.media.analysis(lecture.latest).mkdir(parents=True)
        result.save_pictures(site.store.media.pictures(lecture.latest))
        [recording] = lecture.recordings
        write_video(site.store.media.playback(recording), picture_at, board.SECONDS, rate=1)
        recording.playback = State.DONE
    return url


def test_a_click_on_writing_plays_the_moment_when_it_was_written(settings, site, owner, new_page, tmp_path):
    url, page = lecture_at_a_board(site, owner), new_page()
    with serving_pages(settings) as address:
        sign_in(page, address)
        page.goto(address + url)
        ready_video(page).evaluate("video => video.addEventListener('play', () => video.pause())")
        page.get_by_role("button", name="Scenes").click()
        page.get_by_role("button", name="Boards", exact=True).click()
        pictures = page.get_by_alt_text("The writing on board")
        expect(pictures).to_have_count(2)
        (left, top), (width, height) = board.BOARD[0], board.BOARD[2] - board.BOARD[0]
        for picture, (_, (x, y), start, _) in zip(pictures.all(), board.LINES, strict=True):
            picture.scroll_into_view_if_needed()
            wait_until(lambda picture=picture: picture.evaluate("picture => picture.naturalWidth"), 30)
            before, box = player_time(page), picture.bounding_box()
            first_word = (box["width"] * (x + 30 - left) / width, box["height"] * (y - 8 - top) / height)
            picture.click(position=dict(zip("xy", first_word, strict=True)), force=True)
            wait_until(lambda before=before: abs(player_time(page) - before) > 1, 30)
            assert player_time(page) == pytest.approx(start, abs=2)


def walking(second):
    """The teacher crosses the room from 10 s to 14 s, further than a close shot reaches. The screen is off."""
    return front_of_room(np.interp(second, [10, 14], [130, 760]) + 2 * np.sin(second), slide("") // 8)


def suit_in(picture):
    """The share of the picture that the teacher's suit fills, and how far across it lies."""
    is_suit = cv2.inRange(cv2.cvtColor(picture, cv2.COLOR_RGB2HSV), *SUIT_HSV) > 0
    assert is_suit.mean() > 0.005, "the teacher is out of the shot"
    return is_suit.mean(), np.nonzero(is_suit)[1].mean() / picture.shape[1]


def test_the_auto_camera_follows_a_walking_teacher_in_the_player_and_the_video(
    settings, site, owner, new_page, tmp_path
):
    url = owner.upload(write_video(tmp_path / "front.mp4", walking, 22, rate=4).read_bytes()).json()["url"]
    site.work()
    owner.submit(f"{url}/auto-camera")
    site.work()
    (rendered := tmp_path / "camera.mp4").write_bytes(owner.get(f"{url}/auto-camera.mp4").content)
    pictures = read_pictures(source_of(rendered), range(0, 22_000, 1000), slack_ms=1)
    suit = {time // 1000: suit_in(picture) for time, picture in pictures}
    assert len(suit) == 22
    assert suit[1][0] > 2 * suit_in(walking(1))[0], "the camera is no closer than the recording"

    owner.correct(url, "transcript", 19, 22, "teacher", text="Here is the <board>.")
    page = new_page()
    with serving_pages(settings) as address:
        sign_in(page, address)
        page.goto(address + url)
        video = ready_video(page)
        frame = video.bounding_box()
        page.get_by_role("switch", name="Auto camera").check()
        for second in (1, 12, 20):
            video.evaluate("(video, second) => video.currentTime = second", second)
            ready_video(page)

            def shows_the_same(second=second):
                page.evaluate("scrollTo(0, 0)")
                shot = cv2.imdecode(np.frombuffer(page.screenshot(clip=frame), np.uint8), cv2.IMREAD_COLOR_RGB)
                return suit_in(shot)[1] == pytest.approx(suit[second][1], abs=0.03)

            wait_until(shows_the_same, 30)

        page.get_by_role("button", name="Captions", exact=True).click()
        expect(page.locator(".caption")).to_have_text("Here is the <board>.")
        expect(page.locator(".caption")).to_be_in_viewport(ratio=1)
        page.get_by_label("Volume").fill("0.3")
        page.get_by_role("button", name="Mute").click()
        assert video.evaluate("video => [video.volume, video.muted]") == [0.3, True]
        page.get_by_role("button", name="Full screen").click()
        expect(page.locator(":fullscreen .caption")).to_be_visible()
        assert "scale" in video.evaluate("video => video.style.transform")
        page.keyboard.press("f")
        expect(page.locator(":fullscreen")).to_have_count(0)

        page.get_by_role("switch", name="Auto camera").uncheck()
        assert video.evaluate("video => [video.style.transform, video.controls]") == ["", True]
