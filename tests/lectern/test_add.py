import datetime
import os
import shutil
import time
import wave

import av
import numpy as np
import pytest
from sqlalchemy import delete, select, update

from app.settings import Settings
from app.store.retention import expire_recordings
from app.store.tables import KnownFile, Lecture, Removal, Upload, User
from lectern.adding import command, importing, settling
from lectern.adding.finding import list_lectures
from simulation.footage import write_video
from tests.helpers.clips import playable_lecture, remove
from tests.helpers.commands import run
from tests.helpers.databases import on_sqlite
from worker.media.probe import probe
from worker.pipeline.survey import Survey

OWNER = "owner@example.edu"
CAPTIONS = "WEBVTT\n\n00:00.100 --> 00:01.000\nGood morning.\n"


@pytest.fixture
def folder(tmp_path, monkeypatch, owner):
    """Its files count as whole once they are seen unchanged twice."""
    monkeypatch.setattr(settling, "QUIET_SECONDS", 0)
    monkeypatch.setattr(settling, "OPEN_ENDED_QUIET_SECONDS", 0)
    monkeypatch.setattr(command, "LOOK_SECONDS", 0)
    (tmp_path / "room").mkdir()
    return tmp_path / "room"


@pytest.fixture
def look(settings, site, folder):
    """One look of a running `--watch`, or several. Gives the stored lectures."""
    with site.store.session() as db:
        intake = command.Intake(importing.Importer(site.store, settings, db.scalar(select(User.id)), ""))

    def look(times=2):
        for _ in range(times):
            intake.look(list_lectures([folder], settings.data))
        return lectures_of(site)

    return look


def film(path, seed, seconds=2, **options):
    picture = np.random.default_rng(seed).integers(0, 255, (64, 64, 3), np.uint8)
    return write_video(path, lambda t: np.roll(picture, int(7 * t), 0), seconds, **options)


def add(settings, *arguments):
    return run(settings, "add", *arguments, "--owner", OWNER)


def lectures_of(site):
    """By title: the date, the captions' name and the files' sizes."""
    with site.store.session() as db:
        return {
            lecture.title: (str(lecture.date), first.captions_name, [file.size for file in first.files])
            for lecture in db.scalars(select(Lecture))
            for first in lecture.recordings[:1]
        }


def state_of(folder):
    return {path: (path.read_bytes(), settling.signature(path)) for path in folder.rglob("*") if path.is_file()}


def test_a_folder_becomes_lectures_once_and_the_rest_is_listed(settings, site, owner, folder, monkeypatch):
    (folder / "more").mkdir()
    named = film(folder / "2026年3月4日.mp4", 1)
    named.with_suffix(".vtt").write_text(CAPTIONS, "utf-16")
    shutil.copy(named, folder / "more" / "copy.mp4")
    undated = film(folder / "03-04-2026.mp4", 2)
    noon = datetime.datetime(2026, 5, 6, 12).astimezone().timestamp()
    os.utime(undated, (noon, noon))
    undated.with_suffix(".srt").write_text("no captions")
    owner.upload(film(folder / "uploaded.mp4", 3).read_bytes(), "By hand.mp4")
    whole = film(folder / "half.mp4", 4, seconds=12, mux={"movflags": "faststart"}).read_bytes()
    (folder / "half.mp4").write_bytes(whole[: len(whole) // 2])
    for name in ("notes.txt", "broken.mp4", "._half.mp4", "stray.vtt", os.fsdecode(b"\xff\n.mp4")):
        (folder / name).write_text("text")
    (folder / "link.mp4").symlink_to(next(site.store.media.lectures.rglob("original-0")))
    before = state_of(folder)

    result = add(settings, folder, "--course", "Optics")
    lectures = lectures_of(site)
    assert (result.exit_code, len(lectures)) == (0, 3), result.output
    assert lectures["2026年3月4日"][:2] == ("2026-03-04", "2026年3月4日.vtt")
    assert lectures["03-04-2026"][:2] == ("2026-05-06", None)
    for line in (
        *("copy.mp4: it was added before", "uploaded.mp4: it was added before", "half.mp4: it is cut short"),
        *("notes.txt: it is not a recording", "broken.mp4: it is not a video", "._half.mp4: it is a hidden"),
        *("stray.vtt: by their name", "2026.srt: No captions", "link.mp4: it lies in", "2 added"),
    ):
        assert line in result.output
    assert state_of(folder) == before

    with site.store.session() as db:
        assert db.scalar(select(Upload)) is None
        for lecture in db.scalars(select(Lecture).where(Lecture.title != "03-04-2026")).all():
            owner.submit(f"/lectures/{lecture.id}/delete")
    monkeypatch.setattr(importing, "probe", None)  # what is known is not read through again
    again = add(settings, named, undated, folder / "uploaded.mp4")
    assert (again.exit_code, again.output.count("has been deleted since"), len(lectures_of(site))) == (0, 2, 1)


@on_sqlite
def test_dates_come_from_metadata_and_parts_are_joined(settings, site, folder):
    with av.open(str(film(folder / "plain.mp4", 1))) as source, av.open(str(folder / "b.mov"), "w") as target:
        target.metadata["creation_time"] = datetime.datetime(2026, 2, 3, 12).astimezone().isoformat()
        stream = target.add_stream_from_template(source.streams.video[0])
        for packet in source.demux():
            if packet.dts is not None:
                packet.stream = stream
                target.mux(packet)
    parts = [folder / "b.mov", film(folder / "a.mov", 2)]
    assert "by its metadata" in add(settings, *parts, "--parts").output
    assert lectures_of(site) == {"b": ("2026-02-03", None, [part.stat().st_size for part in parts])}
    assert "0 added" in add(settings, *parts).output


def test_a_watched_recording_waits_until_it_is_whole_and_gets_late_captions(site, owner, folder, look):
    path = film(folder / "room.ts", 1, seconds=20)
    whole = path.read_bytes()
    third = len(whole) // 188 // 3 * 188
    for size in (third // 2, third):
        path.write_bytes(whole[:size])
        assert look(1) == {}, "it has grown since the last look"
    with path.open("ab") as recorder:
        assert look() == {}, "its recorder has only paused"
        recorder.write(whole[third : 2 * third])
    assert look()["room"][1:] == (None, [2 * third])

    path.write_bytes(whole)  # a recorder on another machine goes on after all
    path.with_suffix(".vtt").write_text(CAPTIONS)
    assert [lecture[1:] for lecture in look().values()] == [("room.vtt", [len(whole)])]
    assert [file.read_bytes() for file in site.store.media.lectures.rglob("original-*")] == [whole]

    with site.store.session() as db:
        url = f"/lectures/{db.scalar(select(Lecture.id))}"
    owner.save(url, f"{owner.recordings(url)[0]}/captions/delete")
    path.with_suffix(".vtt").write_text(CAPTIONS + "\n")
    assert look()["room"][1] is None, "the owner has removed them"


@on_sqlite
def test_a_shorter_copy_never_replaces_the_whole_recording(site, owner, folder, look, capsys):
    path = film(folder / "room.ts", 1, seconds=20)
    whole = path.read_bytes()
    quarter = len(whole) // 188 // 4 * 188
    for size in (quarter, 3 * quarter):
        path.write_bytes(whole[:size])
        look()
    (folder / "stalled copy.ts").write_bytes(whole[: 2 * quarter])
    assert [sizes for *_, sizes in look().values()] == [[3 * quarter]]

    with site.store.session() as db:
        owner.submit(f"/lectures/{db.scalar(select(Lecture.id))}/delete")
    path.write_bytes(whole)
    assert (look(), "room.ts: its beginning was added" in capsys.readouterr().out) == ({}, True)


def record_sound(path, samples):
    """As a recorder does, whose header gives the length so far."""
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes(samples.tobytes())
    return path.stat().st_size


@on_sqlite
def test_a_recording_whose_header_changes_as_it_grows_stays_one_lecture(site, folder, look):
    noise = np.random.default_rng(1).integers(-9000, 9000, 10 * 16_000, np.int16)
    for samples in (noise[: len(noise) // 2], noise):
        size = record_sound(folder / "room.wav", samples)
        assert [sizes for *_, sizes in look().values()] == [[size]]
        assert len(list(site.store.media.lectures.rglob("original-*"))) == 1

    silence = np.zeros_like(noise)
    record_sound(folder / "muted.wav", silence)
    record_sound(folder / "unmuted later.wav", np.concatenate([silence, noise]))
    assert look().keys() == {"room", "muted", "unmuted later"}


@on_sqlite
def test_what_was_cut_out_does_not_come_back(site, folder, look, capsys):
    path = film(folder / "room.ts", 1, seconds=20)
    whole = path.read_bytes()
    path.write_bytes(whole[: len(whole) // 2])
    before = look()
    with site.store.session() as db, db.begin():
        db.add(Removal(lecture_id=db.scalar(select(Lecture.id)), start_ms=0, end_ms=1000, stretches={}, is_done=True))
    path.with_suffix(".vtt").write_text(CAPTIONS)
    assert look() == before
    path.write_bytes(whole)
    assert (look(), "lacks the end" in capsys.readouterr().out) == (before, True)


@on_sqlite
def test_the_source_of_a_cut_lecture_from_an_earlier_release_is_not_added_again(settings, site, owner, tmp_path):
    url = playable_lecture(site, owner, tmp_path)
    with site.store.session() as db, db.begin():
        db.execute(delete(KnownFile))
    remove(owner, url, 7, 10)
    owner.submit(f"{url}/cancel")
    site.work()
    assert "it was added before" in add(settings, tmp_path / "lecture.mp4").output


@on_sqlite
@pytest.mark.parametrize("is_surveyed", [False, True])
def test_no_converted_or_shorter_copy_brings_a_removed_stretch_back(settings, site, owner, folder, is_surveyed):
    random = np.random.default_rng(1)
    loudness = np.repeat(random.uniform(0, 1, (2, 300)) ** 3, 1600, axis=1)  # ten changes a second, as in speech
    lecture, other = (loudness * random.integers(-9000, 9000, loudness.shape)).astype(np.int16)
    url = playable_lecture(site, owner, folder.parent, seconds=30)
    record_sound(source := folder.parent / "source.wav", lecture)
    with site.store.session() as db, db.begin():
        [recording] = db.get(Lecture, url.rpartition("/")[2]).recordings
        stretches = {recording.id: (12_000, 16_000)}
        db.add(Removal(lecture_id=recording.lecture_id, start_ms=12_000, end_ms=16_000, stretches=stretches))
        silenced = np.where(np.arange(len(lecture)) // 64_000 == 3, 0, lecture)
        record_sound(site.store.media.originals(recording)[0], silenced)
        if is_surveyed:
            (measurements := site.store.media.measurements(recording.lecture.shown, recording)).mkdir()
            Survey(probe([source], [source.name]).media).save(measurements, outlines=[])
            recording.is_measured = True

    with av.open(str(source)) as whole, av.open(str(folder / "converted.m4a"), "w") as converted:
        stream = converted.add_stream("aac", 44_100)
        for frame in (*whole.decode(audio=0), None):
            converted.mux(stream.encode(frame))
    record_sound(folder / "beginning.wav", lecture[: 14 * 16_000])
    record_sound(folder / "end.wav", lecture[13 * 16_000 :])
    record_sound(folder / "same jingle.wav", np.concatenate([lecture[: 4 * 16_000], other]))
    result = add(settings, folder)
    assert (result.exit_code, result.output.count("from which a stretch has been removed")) == (0, 3), result.output
    assert lectures_of(site).keys() == {"Private title", "same jingle"}


def test_a_file_must_be_quiet_for_a_while(tmp_path, monkeypatch):
    now = 0
    monkeypatch.setattr(settling.time, "monotonic", lambda: now)
    files, old = settling.Settling(), int((time.time() - 3600) * 1e9)
    answers = []
    for now, size in ((0, 1), (2, 1), (4, 2), (20, 2), (34, 2)):  # noqa: B007
        answers.append(files.is_quiet(tmp_path / "a.ts", (size, old, old)))
    assert answers == [False, True, False, False, True]


@on_sqlite
def test_bad_input_and_a_full_account_add_nothing(settings, site, folder, tmp_path):
    video = film(folder / "a.mp4", 1)
    (folder / "notes.txt").write_text("text")
    refused = {
        "no such file": add(settings, video, folder / "missing"),
        "no account": run(settings, "add", video, "--owner", "nobody@example.edu"),
        "not a video": add(settings, folder / "notes.txt"),
        "--parts takes": add(settings, folder, "--parts"),
        "not a Lectern data folder": add(Settings(data=tmp_path / "typo"), video),
    }
    assert {cause: (result.exit_code, cause in result.output) for cause, result in refused.items()} == dict.fromkeys(
        refused, (2, True)
    )
    with site.store.session() as db, db.begin():
        db.execute(update(User).values(quota_bytes=10))
    full = add(settings, video)
    assert (full.exit_code, "storage limit" in full.output, lectures_of(site)) == (1, True, {})
    with site.store.session() as db, db.begin():
        db.execute(update(User).values(is_suspended=True))
    assert "suspended" in add(settings, video).output


@on_sqlite
def test_what_is_known_outlasts_retention_and_a_backup_but_not_the_account(settings, site, owner, folder, tmp_path):
    video = film(folder / "a.mp4", 1)
    url = owner.upload(video.read_bytes()).json()["url"]
    with site.store.session() as db, db.begin():
        db.execute(delete(KnownFile))  # as an earlier release stored it
    assert "added before" in add(settings, video).output
    owner.submit(f"{url}/cancel")
    expire_recordings(site.store, 1e-9)
    admin = site.new_user("admin@example.edu", is_admin=True)
    owner.submit("/course/shares", name="Optics", email="admin@example.edu", role="viewer")

    fresh = Settings(data=tmp_path / "fresh")
    assert (
        run(settings, "backup", tmp_path / "backup").exit_code
        == run(fresh, "restore", tmp_path / "backup").exit_code
        == 0
    )
    output = add(fresh, video, "--course", "optics").output
    assert ("added before" in output, "shared with admin@example.edu" in output) == (True, True)

    for action in ("suspend", "erase"):
        admin.submit("/admin/accounts", email=OWNER, action=action)
    with site.store.session() as db:
        assert db.scalar(select(KnownFile)) is None
