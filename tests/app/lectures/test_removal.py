"""What a person removed stays removed, and nothing else is lost."""

import errno
import json

import numpy as np
import pytest
from sqlalchemy import event, select, update
from sqlalchemy.orm import Session

from app.store.sweep import sweep, tidy
from app.store.tables import Analysis, Job, Recording
from app.timeline.model import Placement, Result, Situation, Span, Timeline
from simulation.footage import counter, side_by_side, slide, write_video
from simulation.talks import spans, talk
from tests.helpers.databases import on_sqlite
from tests.helpers.storage import files_of
from worker.stages.coding.learner import MoveFeatures
from worker.stages.slides.extraction import SlideExtractor

CAPTIONS = b"WEBVTT\n\n00:01.000 --> 00:04.000\nDoes the zebrafish regrow its fins?\n"


@pytest.fixture(scope="module")
def capture(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("footage") / "a.mp4", lambda t: slide("Particles"), 6).read_bytes()


@pytest.fixture(scope="module")
def silence(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("footage") / "a.m4a", None, 6, sound="aac").read_bytes()


def stored_bytes(settings):
    return b"".join(path.read_bytes() for path in settings.data.rglob("*") if path.is_file())


def add_captions(owner, recording):
    assert owner.act(f"{recording}/captions?filename=a.vtt", content=CAPTIONS).status_code == 204


def test_a_removed_recording_is_gone_though_the_next_analysis_is_cancelled(site, owner, settings, silence, capture):
    url = owner.upload(silence).json()["url"]
    owner.upload(capture, to=f"{url}/recordings")
    second = owner.recordings(url)[1]
    add_captions(owner, second)
    site.work()
    assert all(word in json.dumps(owner.timeline(url)) for word in ("Particles", "zebrafish"))

    owner.submit(f"{second}/delete")
    owner.submit(f"{url}/cancel")
    site.work()
    assert owner.timeline(url)["tracks"] == {}
    assert [owner.get(url + page).status_code for page in ("", "/report", "/report.pdf")] == [200] * 3
    assert "zebrafish" not in owner.get(f"{url}/search?q=fins").text
    assert not [path for path in files_of(site.store) if path.suffix == ".jpg"]
    assert not any(word in stored_bytes(settings) for word in (b"Particles", b"zebrafish"))


@on_sqlite
def test_removed_captions_are_gone_though_the_next_analysis_is_cancelled(site, owner, settings, silence):
    url = owner.upload(silence).json()["url"]
    [recording] = owner.recordings(url)
    add_captions(owner, recording)
    site.work()
    owner.save(url, f"{recording}/captions/delete")
    owner.submit(f"{url}/cancel")
    assert "transcript" not in owner.timeline(url)["tracks"]
    assert b"zebrafish" not in stored_bytes(settings)


@on_sqlite
def test_deleted_text_leaves_the_database_and_its_log(site, owner, settings):
    kept = site.lecture_with(owner, talk(), title="Kept")
    owner.act(f"{kept}/notes", data={"text": "A withdrawn remark"})
    lines = [(5, "teacher", "explanation", f"The axolotl regrows limb {number}.") for number in range(300)]
    url = site.lecture_with(owner, talk(lines), title="Regeneration")
    assert b"axolotl" in stored_bytes(settings)
    owner.submit(f"{url}/delete")
    assert not any(word in stored_bytes(settings) for word in (b"axolotl", b"Regeneration"))

    note = owner.get(kept).text.partition("/notes/")[2].partition("/")[0]
    assert owner.act(f"{kept}/notes/{note}/delete").status_code == 204
    sweep(site.store)
    assert b"withdrawn remark" not in stored_bytes(settings)


def test_a_stale_form_overwrites_nothing(site, owner):
    url = site.lecture_with(owner, talk(), title="First")
    [recording] = owner.recordings(url)
    forms = [
        (url, f"{url}/details", {"title": "Newer"}, {"title": "Stale"}),
        (f"{url}/report", f"{url}/goal", {"goal": "Newer"}, {"goal": "Stale"}),
        (url, recording, {"language": "ja"}, {"view": "screen"}),
    ]
    for page, action, newer, stale in forms:
        seen = owner.seen(page, action)
        assert owner.submit(action, seen=seen, **newer).status_code == 303
        refused = owner.submit(action, seen=seen, **stale)
        assert (refused.status_code, "nothing was saved" in refused.text) == (409, True)
        assert "Stale" not in owner.get(page).text

    other_tab = owner.get(f"{recording}/areas").text.partition('"seen":"')[2][:64]
    assert owner.draw(recording, excluded=[[0.1, 0.1, 0.3, 0.3]]).status_code == 204
    for stale in ({"seen": other_tab}, {}):
        assert owner.act(f"{recording}/areas", json=stale | {"excluded": []}).status_code == 409
    with site.store.session() as db:
        stored = db.scalars(select(Recording)).one()
    assert (stored.areas["excluded"], stored.settings) == ([[0.1, 0.1, 0.3, 0.3]], (None, "ja", None))


@on_sqlite
def test_files_go_only_with_their_rows_and_a_crash_does_not_save_them(site, owner, monkeypatch):
    url = site.lecture_with(owner, talk())
    owner.upload(b"second", to=f"{url}/recordings")
    second = owner.recordings(url)[1]
    token = {"csrf_token": owner.token()}

    def full_disk(_session):
        raise OSError(errno.ENOSPC, "No space left on device")

    event.listen(Session, "before_commit", full_disk)
    try:
        assert owner.post(f"{second}/delete", data=token).status_code == 507
    finally:
        event.remove(Session, "before_commit", full_disk)
    assert (len(owner.recordings(url)), len(files_of(site.store))) == (2, 2)

    with monkeypatch.context() as crashed:
        crashed.setattr("app.lectures.reanalysis.finish_erasures", lambda store: None)
        owner.submit(f"{second}/delete")
    assert (len(owner.recordings(url)), len(files_of(site.store))) == (1, 2)
    sweep(site.store)
    assert [path.read_bytes() for path in files_of(site.store)] == [b"recording"]


@pytest.mark.parametrize("bad_is_first", [False, True])
def test_a_file_that_is_no_recording_blocks_no_other(site, owner, silence, bad_is_first):
    files = [(silence, "good.m4a"), (b"Week 3 notes\n" * 400, "notes.mp4")][:: -1 if bad_is_first else 1]
    url = owner.upload(*files[0]).json()["url"]
    owner.upload(*files[1], to=f"{url}/recordings")
    site.work()
    page = owner.get(url).text
    assert "notes.mp4: it is not a video or sound recording" in page
    assert ("Delete it" in page, "Remove this file" in page) == (False, True)
    assert len(owner.timeline(url)["recordings"]) == 1

    owner.submit(f"{owner.recordings(url)[1]}/delete")
    assert "notes.mp4" not in owner.get(url).text
    assert [path.read_bytes() for path in site.store.media.root.rglob("original-*")] == [silence]


@on_sqlite
def test_a_stage_that_fails_keeps_what_it_gave_before(site, owner, silence, capture, monkeypatch):
    def fail(*_):
        raise RuntimeError("broken")

    url = owner.upload(silence).json()["url"]
    owner.upload(capture, to=f"{url}/recordings")
    first, second = owner.recordings(url)
    add_captions(owner, first)
    owner.save(url, second, offset="-2")
    site.work()
    before = owner.timeline(url)
    assert before["tracks"].keys() >= {"slide", "behavior", "transcript"}

    with monkeypatch.context() as broken:
        broken.setattr(SlideExtractor, "add", fail)
        broken.setattr("worker.stages.coding.code_lecture", fail)
        owner.correct(url, "speaker", 0, 1, "silence")
        site.work()
        assert owner.timeline(url)["tracks"]["behavior"] == before["tracks"]["behavior"]
        owner.submit(f"{url}/analyse")
        site.work()
    after = owner.timeline(url)
    assert [after["tracks"][key] for key in ("slide", "behavior")] == [
        before["tracks"][key] for key in ("slide", "behavior")
    ]
    assert (after["screens"], after["not_assessed"]) == (before["screens"], before["not_assessed"])
    assert sum("shown as it was before" in warning for warning in after["warnings"]) == 2
    assert owner.get(f"{url}/pictures/{after['tracks']['slide'][0]['picture']}").status_code == 200

    owner.save(url, second, offset="-1")  # which would only label again, had nothing failed
    site.work()
    assert owner.timeline(url)["warnings"] == []


@on_sqlite
def test_a_full_disk_makes_a_job_wait_and_is_not_held_against_it(site, owner, silence, monkeypatch):
    def full_disk(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    url = owner.upload(silence).json()["url"]
    with monkeypatch.context() as full:
        full.setattr("numpy.savez_compressed", full_disk)
        for _ in range(15):
            site.work()
            with site.store.session() as db, db.begin():
                db.execute(update(Job).values(leased_until=0))
    assert "Watching and listening" in owner.get(url).text
    site.work()
    assert owner.timeline(url)["warnings"] == []


@on_sqlite
def test_each_picture_track_is_a_view_and_one_that_is_removed_stays_removed(site, owner, tmp_path):
    deck = write_video(tmp_path / "deck.mp4", lambda t: slide("Waves" if t < 3 else "Particles"), 6)
    other = write_video(tmp_path / "counter.mp4", counter, 6)
    url = owner.upload(side_by_side(tmp_path / "both.mp4", other, deck).read_bytes(), "both.mp4").json()["url"]
    site.work()
    first, second = owner.recordings(url)
    assert [place["start_ms"] for place in owner.timeline(url)["recordings"]] == [0, 0]
    assert (owner.timeline(url)["warnings"], "both.mp4, picture 2" in owner.get(url).text) == ([], True)
    assert owner.get(f"{first}/video").content != owner.get(f"{second}/video").content
    assert len(list(site.store.media.root.rglob("original-*"))) == 1

    owner.submit(f"{second}/delete")
    owner.submit(f"{url}/analyse")
    site.work()
    assert (owner.recordings(url), len(owner.timeline(url)["recordings"])) == ([first], 1)


@on_sqlite
@pytest.mark.parametrize("is_from_earlier_version", [False, True])
def test_a_correction_after_the_retention_period_keeps_what_the_picture_gave(site, owner, is_from_earlier_version):
    tracks = {"teacher": [Span(0, 60_000, "moving")], "situation": [Span(0, 60_000, "group_work", 0)]}
    tracks["behavior"] = [Span(10_000, 30_000, "coaching")]
    situations, placed = (
        [Situation(0, "group_work", {}, [])],
        [Placement(0, 60_000, 1.5, tracks=["teacher", "situation"])],
    )
    timeline = Timeline("both", 60_000, tracks=tracks, situations=situations, recordings=placed)
    url = site.lecture_with(owner, Result(timeline))
    among_seats = None if is_from_earlier_version else np.array([[10_000, 30_000, 0]])
    with site.store.session() as db:
        moves = site.store.media.described_moves(db.scalars(select(Analysis)).one())
    moves.parent.mkdir()
    MoveFeatures(np.array([[0, 60_000]]), np.zeros(1, int), np.zeros((1, 1000)), among_seats).save(moves)
    tidy(site.store, keep_days=1e-9)

    owner.correct(url, "teacher", 40, 50, "writing")
    site.work()
    followed = [] if is_from_earlier_version else [(40, 50, "explanation")]
    assert spans(owner.timeline(url), "behavior") == [(10, 30, "coaching"), *followed]
