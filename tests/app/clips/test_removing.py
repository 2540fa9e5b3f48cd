"""A removed stretch is gone from everything stored, and nothing else is."""

import json
import zipfile
from pathlib import Path

import cv2
import numpy as np
import pytest

from app.store.backups import back_up
from app.store.retention import expire_recordings
from app.store.tables import Import, Job, Lecture, Mark, Observation, RecordingFile, Step
from app.timeline.messages import Message
from app.timeline.model import Span
from simulation import voices
from simulation.footage import counter, slide, write_video
from tests.helpers.clips import make_clip, playable_lecture, remove
from tests.helpers.databases import on_sqlite
from tests.helpers.decoding import assert_blank, frames_of, loudness_of
from tests.helpers.storage import files_of
from worker.jobs import cutting

CAPTIONS = b"""WEBVTT

00:01.000 --> 00:04.000
Light is made of particles.

00:05.500 --> 00:08.000
Is your zebrafish still ill?

00:08.500 --> 00:11.000
Yes, the zebrafish has a fever.

00:13.000 --> 00:16.000
It also travels in waves.
"""
MAGENTA = (255, 0, 255)


def screen_at(second):
    """From 6 s to 12 s it shows something private, with a colour that nothing else has."""
    if not 6 <= second < 12:
        return slide("Particles" if second < 6 else "Waves")
    return cv2.rectangle(slide("Zebrafish"), (100, 150), (540, 330), MAGENTA, cv2.FILLED)


def traces(settings, word="zebrafish"):
    """The files of the data folder that hold the word, compressed or in any of NumPy's encodings, or show magenta."""
    found = []
    for path in (path for path in settings.data.rglob("*") if path.is_file()):
        content = path.read_bytes()
        if path.suffix == ".npz":
            with zipfile.ZipFile(path) as arrays:
                content = b"".join(map(arrays.read, arrays.namelist()))
        is_shown = path.suffix == ".jpg" and cv2.inRange(cv2.imread(str(path)), (200, 0, 200), (255, 80, 255)).any()
        if is_shown or any(word.encode(encoding) in content.lower() for encoding in ("utf-8", "utf-32-le")):
            found.append(path.name)
    return found


def videos_of(store):
    return sorted(path for path in files_of(store) if path.name.startswith(("original", "playback")))


@on_sqlite
def test_a_private_conversation_is_gone_from_everything_stored(site, owner, settings, tmp_path):
    first = write_video(tmp_path / "a.mp4", screen_at, 18, sound="aac")
    url = owner.upload(first.read_bytes()).json()["url"]
    recording = owner.recordings(url)[0]
    owner.act(f"{recording}/captions?filename=a.vtt", content=CAPTIONS)
    site.work()
    owner.correct(url, "transcript", 8.5, 11, "teacher", text="Yes, my zebrafish has a fever.")
    owner.correct(url, "transcript", 1, 4, "teacher", text="Light is made of photons.")
    owner.correct(url, "topic", 0, 18, "topic", text="Zebrafish health")
    owner.act(f"{url}/corrections/undo")
    for second, text in ((7, "About the zebrafish"), (2, "A clear opening")):
        owner.submit(f"{url}/notes", start_ms=1000 * second, text=text)
    private, other = make_clip(site, owner, url, 5, 12), make_clip(site, owner, url, 12, 17)
    assert {"lectern.db-wal", "previews-0.jpg", "slides-0.npz"} <= set(traces(settings))
    page = owner.get(f"{url}/removals?start_ms=6000&end_ms=12000").text
    assert all(said in page for said in ("still ill?", "1 note that touches", "Clip from 0:05 to 0:12"))
    assert "written answers, and notes at other moments, stay" in page
    assert owner.submit(f"{url}/removals", start_ms=6000, end_ms=12_000).status_code == 422

    assert remove(owner, url, 6, 12).status_code == 303
    assert traces(settings) == [], "before any worker has run"
    for address in (f"{recording}/video", f"{recording}/cover", f"{recording}/previews/0", private):
        assert owner.get(address).status_code == 404
    assert [owner.get(url + page).status_code for page in ("", "/report", "/report.pdf")] == [200] * 3
    assert "photons" in owner.get(f"{url}/search?q=light").text

    site.work()
    timeline = owner.timeline(url)
    assert traces(settings) == [] and len(videos_of(site.store)) == 2
    for path in videos_of(site.store):
        assert_blank(path, 6, 12)
        assert all(picture.max() > 200 for second, picture in frames_of(path) if not 6 <= second < 12)
        seconds, peaks = loudness_of(path).T
        assert peaks[(seconds > 0.1) & (np.abs(seconds - 9) > 3.2) & (seconds < 17.9)].min() > 0.1
    assert (timeline["duration_ms"], timeline["view"], timeline["warnings"]) == (18_000, "screen", [])
    assert [(span["start_ms"], span["end_ms"]) for span in timeline["removed"]] == [(6000, 12_000)]
    assert all(s["end_ms"] <= 6000 or s["start_ms"] >= 12_000 for track in timeline["tracks"].values() for s in track)
    said = [(span["start_ms"], span["text"]) for span in timeline["tracks"]["transcript"]]
    assert said == [(1000, "Light is made of photons."), (13_000, "It also travels in waves.")]
    assert all(title in json.dumps(timeline["tracks"]["slide"]) for title in ("Particles", "Waves"))
    assert "A clear opening" in owner.get(url).text and "0:06 to 0:12" in owner.get(f"{url}/report").text
    assert [owner.get(address).status_code for address in (f"{recording}/video", f"{other}/download")] == [200, 200]

    # What arrives later is cut too: the same captions, and a second recording once its start is known.
    owner.act(f"{recording}/captions?filename=a.vtt", content=CAPTIONS)
    assert traces(settings) == []
    later = write_video(tmp_path / "b.mp4", lambda second: screen_at(second + 2), 14)
    owner.upload(later.read_bytes(), "b.mp4", to=f"{url}/recordings")
    second = owner.recordings(url)[1]
    assert "where this stretch lies in b.mp4" in remove(owner, url, 0, 1).text
    owner.save(url, second, offset=2)
    site.work()
    assert traces(settings) == [] and owner.get(f"{second}/video").status_code == 200
    for path in (path for path in videos_of(site.store) if second.rpartition("/")[2] in path.parent.name):
        assert_blank(path, 4, 10)


@on_sqlite
def test_a_later_recording_that_cannot_be_aligned_is_withheld_until_its_start_is_set(site, owner, settings, tmp_path):
    url = owner.upload(voices.save(tmp_path / "a.wav", voices.quiet(18)).read_bytes(), "a.wav").json()["url"]
    site.work()
    remove(owner, url, 6, 12)
    later = write_video(tmp_path / "b.mp4", lambda second: screen_at(second + 4), 12, rate=1, sound="aac")
    owner.upload(later.read_bytes(), "b.mp4", to=f"{url}/recordings")
    second = owner.recordings(url)[1]
    owner.act(f"{second}/captions?filename=b.vtt", content=b"WEBVTT\n\n00:03.000 --> 00:05.000\nMy zebrafish is ill.\n")
    site.work()
    timeline = owner.timeline(url)
    assert any("b.mp4" in warning and "nothing of it is shown" in warning for warning in timeline["warnings"])
    assert "zebrafish" not in (json.dumps(timeline) + owner.get(url).text).lower()
    assert not list(settings.data.rglob("slide-*.jpg")) and owner.get(f"{second}/video").status_code == 404

    owner.save(url, second, offset=4)
    site.work()
    assert "Waves" in json.dumps(owner.timeline(url)["tracks"]["slide"]) and traces(settings) == []


def test_a_crash_or_a_failure_loses_nothing_and_reveals_nothing(site, owner, tmp_path, monkeypatch):
    url = playable_lecture(site, owner, tmp_path)
    video = f"{owner.recordings(url)[0]}/video"
    remove(owner, url, 0, 3)
    remove(owner, url, 15, 20)
    before = [path.read_bytes() for path in videos_of(site.store)]
    with monkeypatch.context() as patch:
        patch.setattr(cutting, "cut_file", lambda *_: 1 / 0)
        site.work()
    assert [path.read_bytes() for path in videos_of(site.store)] == before
    assert owner.get(video).status_code == 404 and "could not be erased" in owner.get(url).text
    assert 'value="pending" hidden' in owner.get(f"{url}/report").text, "or the player would blame the browser"

    owner.submit(f"{url}/analyse")
    owner.submit(f"{url}/cancel")
    rename = Path.replace

    def stop_between_files(path, target):
        if target.name == "playback.mp4":
            raise KeyboardInterrupt
        return rename(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", stop_between_files)
        site.work()
    assert owner.get(video).status_code == 404
    back_up(site.store, tmp_path / "backup")
    with site.store.session() as db, db.begin():
        db.query(Job).filter_by(step=Step.CUT).update({"leased_until": 0})
    site.work()
    assert owner.get(video).status_code == 200
    for path in videos_of(site.store):
        assert_blank(path, 0, 3)
        assert_blank(path, 15, 20)
        assert [round(second, 1) for second, picture in frames_of(path) if picture.max() > 200] == [
            number / 5 for number in range(15, 75)
        ]
    back_up(site.store, tmp_path / "later backup")


@on_sqlite
def test_a_stretch_across_two_files_of_one_recording(site, owner, tmp_path):
    url = playable_lecture(site, owner, tmp_path)
    with site.store.session() as db, db.begin():
        [recording] = db.query(Lecture).one().recordings
        recording.files.append(RecordingFile(position=1, name="second.mp4", size=1))
        parts = site.store.media.originals(recording)
    for path in parts:
        write_video(tmp_path / "part.mp4", counter, 10, sound="aac").replace(path)
    remove(owner, url, 8, 13)
    owner.submit(f"{url}/cancel")
    site.work()
    for path, (start, end) in zip(parts, ((8, 10), (0, 3)), strict=True):
        assert_blank(path, start, end)
        assert sum(picture.max() > 200 for _, picture in frames_of(path)) == 50 - 5 * (end - start)


@on_sqlite
def test_quotations_imports_and_marks_go_even_after_the_recording_has_expired(site, owner, settings, tmp_path):
    tracks = {
        "topic": [Span(0, 20_000, "topic", text="Capybara")],
        "behavior": [Span(15_000, 18_000, "explanation", why=Message("It follows “capybara”."))],
        "exchange": [
            Span(1000, 4000, "unanswered", text="Who?", wait_ms=9000),
            Span(7000, 9000, "check", text="capybara?"),
        ],
    }
    url = playable_lecture(site, owner, tmp_path, tracks=tracks)
    rows = [("code", 0, "lecturing"), ("code", 7, "lecturing"), ("code", 8, "capybara"), ("code", 15, "poll")]
    with site.store.session() as db, db.begin():
        lecture_id = db.query(Lecture).one().id
        coded = [{"tier": tier, "start_ms": 1000 * at, "end_ms": 1000 * at + 900, "value": v} for tier, at, v in rows]
        db.add(Import(lecture_id=lecture_id, name="a.eaf", rows=coded, targets=["", "link:summary", "episode:poll"]))
        db.add(Observation(id="o", lecture_id=lecture_id, focus="", form_id="general", form={}))
        db.flush()
        db.add_all(Mark(observation_id="o", start_ms=8000, tag=tag, text="capybara") for tag in (None, "Lec"))
    expire_recordings(site.store, 1e-9)
    for start, end, refusal in ((5, 5.5, "at least one second"), (0, 20, "leave nothing"), (30, 40, "within")):
        assert refusal in remove(owner, url, start, end).text

    assert remove(owner, url, 7, 10).status_code == 303
    assert traces(settings, "capybara") == []
    with site.store.session() as db:
        assert db.query(Import).one().targets == ["link:summary", "episode:poll"]
        assert [mark.tag for mark in db.query(Mark)] == ["Lec"]
        assert db.query(Lecture).one().shown.digest["duration_ms"] == 17_000
    owner.correct(url, "speaker", 0, 20, "student")
    timeline = owner.timeline(url)["tracks"]
    assert [(span["start_ms"], span["end_ms"]) for span in timeline["speaker"]] == [(0, 7000), (10_000, 20_000)]
    assert [(span["label"], span["wait_ms"]) for span in timeline["exchange"]] == [("answer_unknown", None)]
    assert len(timeline["transcript"]) == 4
