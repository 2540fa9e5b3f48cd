"""The rough timeline of a long recording."""

from functools import cache

import numpy as np
from playwright.sync_api import expect
from sqlalchemy import select

from app.store.tables import Analysis
from simulation import voices
from simulation.clients import serving_pages, sign_in
from simulation.footage import classroom, front_of_room, slide, write_video
from tests.helpers.databases import on_sqlite
from tests.helpers.player import player_time
from worker.media.probe import probe
from worker.media.sound import RATE
from worker.pipeline import sketch
from worker.pipeline.sketch import sketch_recording

EXPLAINING = "Light that passes from air into glass slows down, and so the ray bends towards the normal."


def minutes(spans):
    return [(round(span.start_ms / 60_000), span.label) for span in spans]


def test_who_speaks_is_sketched_from_sound_alone(models, tmp_path):
    talk = np.resize(voices.teacher(EXPLAINING), 6 * 60 * RATE)
    path = voices.save(tmp_path / "a.wav", voices.in_a_room(talk, voices.quiet(8 * 60), talk)[0])
    timeline = sketch_recording(probe([path], ["a"]), None, models, lambda done: None)
    assert list(timeline.tracks) == ["speaker"]
    assert minutes(timeline.tracks["speaker"]) == [(0, "teacher"), (6, "silence"), (14, "teacher")]


def test_a_silent_teacher_view_is_sketched_from_what_the_teacher_does(models, tmp_path, monkeypatch):
    for name, value in {"SHORTEST_MS": 0, "GLANCES": 3, "MAX_SNAPSHOTS": 2}.items():
        monkeypatch.setattr(sketch, name, value)

    def room_at(second):
        teacher_x = None if second >= 20 else np.interp(second, [9, 13], [130, 560])
        return front_of_room(teacher_x, slide("Lenses"))

    video = write_video(tmp_path / "a.mp4", room_at, 30, 2, preset="ultrafast")
    timeline = sketch_recording(probe([video], ["a"]), "teacher", models, lambda done: None)
    spans = [(span.start_ms, span.label) for span in timeline.tracks["teacher"]]
    assert spans == [(0, "explaining"), (10_000, "moving"), (20_000, "out_of_view")]


@on_sqlite
def test_a_long_lecture_shows_a_first_look_that_plays(settings, site, owner, new_page, tmp_path):
    picture_at = cache(lambda second, is_empty: classroom(second, () if is_empty else range(3)))
    video = write_video(tmp_path / "a.mp4", lambda t: picture_at(t % 37, 240 <= t < 360), 720, 1, preset="ultrafast")
    url, page = owner.upload(video.read_bytes()).json()["url"], new_page()
    with serving_pages(settings) as address:
        sign_in(page, address)
        page.goto(address + url)
        for _ in ("survey", "sketch", "remux"):
            site.runner.run_next_job()
        expect(page.get_by_role("heading", name="A first look")).to_be_visible()
        expect(page.locator(".strips .key")).to_contain_text("Looking ahead")
        page.locator("[data-seeks]").click()
        expect(page.locator("[data-playing]")).to_contain_text("At 6:0")
        assert abs(player_time(page) - 360) < 10
    with site.store.session() as db:
        spans = db.scalar(select(Analysis.sketch))["tracks"]["situation"]
    assert [(span["start_ms"] // 1000, span["label"]) for span in spans] == [
        (0, "looking_ahead"),
        (240, "not_visible"),
        (360, "looking_ahead"),
    ]
    owner.submit(f"{url}/cancel")
    assert "A first look" not in owner.get(url).text
