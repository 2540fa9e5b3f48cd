"""An upload is never lost, never made twice, and never larger than there is room for."""

import errno
import os
import shutil
import sqlite3
import tempfile
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import httpx2
import pytest
from sqlalchemy import event, func, select, update
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from app.store import uploads
from app.store.tables import Installation, Lecture, Recording, RecordingFile, Upload, User
from app.store.uploads import tidy_uploads
from app.uploads import receiving
from tests.helpers.loops import run_async
from tests.helpers.storage import files_of
from tests.helpers.uploads import TUS, begin, patch


def arrived(person, content=b"recording"):
    """The id of an upload that is whole."""
    url = begin(person, len(content)).headers["Location"]
    assert patch(person, url, 0, content).status_code == 204
    return url.rpartition("/")[2]


def finish(person, *ids, to="/lectures"):
    return person.act(to, params={"upload": ids})


def count(site, table):
    with site.store.session() as db:
        return db.scalar(select(func.count()).select_from(table))


def contents(site):
    return sorted((path.parent.name.partition("-")[0], path.read_bytes()) for path in files_of(site.store))


def in_pieces(site, person, pieces):
    """Uploads without a length. Unlike the usual test client, this one hands over each piece by itself."""

    async def body():
        for piece in pieces:
            yield piece

    async def send():
        transport = httpx2.ASGITransport(site.app)
        async with httpx2.AsyncClient(transport=transport, base_url=person.base_url, cookies=person.cookies) as client:
            return await client.post("/lectures", content=body(), headers={"X-CSRF-Token": token})

    token = person.token()
    return run_async(send)


@pytest.fixture
def fail_commit():
    """Makes the next commit of a recording raise, on `before_commit` or `after_commit`."""
    listeners = []

    def arm(moment):
        full = sqlite3.OperationalError("database or disk is full")
        full.sqlite_errorcode = sqlite3.SQLITE_FULL
        faults = [OperationalError("COMMIT", None, full)]

        def fail(db):
            if faults and any(isinstance(row, Recording) for row in db):
                raise faults.pop()

        listeners.append((moment, fail))
        event.listen(Session, moment, fail)

    yield arm
    for moment, listener in listeners:
        event.remove(Session, moment, listener)


@pytest.mark.parametrize("has_hard_links", [True, False])
def test_a_failed_commit_leaves_the_uploads_whole(site, owner, fail_commit, monkeypatch, has_hard_links):
    def refuse(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    if not has_hard_links:
        monkeypatch.setattr(os, "link", refuse)
    ids = [arrived(owner, b"one"), arrived(owner, b"two")]
    fail_commit("before_commit")
    refused = finish(owner, *ids)
    assert (refused.status_code, "no room" in refused.text) == (507, True)
    assert contents(site) == [("uploads", b"one"), ("uploads", b"two")]
    assert list(site.store.media.lectures.iterdir()) == []

    assert finish(owner, *ids).status_code == 201
    fail_commit("before_commit")
    assert owner.upload(b"in one request").status_code == 507
    assert (contents(site), count(site, Upload)) == ([("recording", b"one"), ("recording", b"two")], 0)


@pytest.mark.parametrize(("moment", "place"), [("before_commit", "uploads"), ("after_commit", "recording")])
def test_a_crash_around_the_commit_loses_nothing_and_leaves_nothing(site, owner, fail_commit, moment, place):
    upload = arrived(owner)
    fail_commit(moment)
    with pytest.MonkeyPatch.context() as patched:
        patched.setattr(uploads, "_settle", lambda *_: False)  # a process that has died clears nothing away
        assert finish(owner, upload).status_code == 507
    [marker] = site.store.media.uploads.glob("*.placing")
    os.utime(marker, (0, 0))
    tidy_uploads(site.store)
    assert contents(site) == [(place, b"recording")]
    assert finish(owner, upload).status_code == 201
    assert (contents(site), count(site, Lecture)) == ([("recording", b"recording")], 1)


def test_finishing_again_or_at_once_gives_the_same_recording(site, owner):
    ids = [arrived(owner, b"one"), arrived(owner, b"two")]
    with ThreadPoolExecutor(4) as pool:
        answers = [answer.json() for answer in pool.map(lambda _: finish(owner, *ids), range(4))]
    assert answers == [finish(owner, *ids).json()] * 4
    assert (contents(site), count(site, Lecture)) == ([("recording", b"one"), ("recording", b"two")], 1)
    assert owner.head(f"/uploads/{ids[0]}", headers=TUS).headers["Upload-Offset"] == "3"

    views = f"{answers[0]['url']}/recordings"
    others = [arrived(owner) for _ in range(4)]
    assert [finish(owner, upload, to=views).status_code for upload in others] == [201, 201, 201, 409]
    assert finish(owner, others[2], to=views).status_code == 201
    assert count(site, Recording) == 4
    assert [finish(owner, *other).status_code for other in (ids[:1], ids[::-1], others[:1])] == [410] * 3
    stranger = site.new_user("b@example.edu")
    assert finish(stranger, *ids).status_code == stranger.head(f"/uploads/{ids[0]}", headers=TUS).status_code == 404


def test_the_quota_holds_for_every_way_of_uploading(site, owner):
    with site.store.session() as db, db.begin():
        installation = db.scalar(select(Installation)) or Installation()
        installation.quota_bytes = 100
        db.add(installation)
    lecture = owner.upload(b"x" * 30).json()["url"]
    with ThreadPoolExecutor(6) as pool:
        begun = list(pool.map(lambda _: begin(owner, 30), range(6)))
    assert sorted(answer.status_code for answer in begun) == [201] * 2 + [413] * 4
    for refused in (
        owner.upload(b"x" * 11),
        owner.upload(b"x" * 11, to=f"{lecture}/recordings"),
        in_pieces(site, owner, [b"x" * 4] * 3),
    ):
        assert (refused.status_code, "storage limit" in refused.text) == (413, True)
    assert in_pieces(site, owner, [b"x" * 5] * 2).status_code == 201
    assert (begin(owner, 1).status_code, count(site, Upload)) == (413, 2)
    assert begin(site.new_user("b@example.edu"), 100).status_code == 201

    owner.submit(f"{lecture}/delete")
    assert begin(owner, 30).status_code == 201
    with site.store.session() as db, db.begin():
        db.execute(update(User).values(quota_bytes=101))
    assert [begin(owner, 1).status_code for _ in range(2)] == [201, 413]


def test_an_upload_without_a_length_stops_before_the_disk_is_full(site, owner, monkeypatch):
    def disk_of_1000_bytes(_path):
        return SimpleNamespace(free=1000 - sum(path.stat().st_size for path in files_of(site.store)))

    def counted(pieces):
        for piece in pieces:
            taken.append(piece)
            yield piece

    taken = []
    monkeypatch.setattr(shutil, "disk_usage", disk_of_1000_bytes)
    monkeypatch.setattr(receiving, "CLAIM_STEP_BYTES", 150)
    assert in_pieces(site, owner, counted([b"x" * 100] * 20)).status_code == 507
    assert (len(taken), files_of(site.store), count(site, Upload)) == (6, [], 0)
    assert in_pieces(site, owner, [b"x" * 100] * 3).status_code == 201
    with site.store.session() as db:
        assert db.scalar(select(RecordingFile.size)) == 300


def test_the_health_check_fails_on_a_full_disk(site, monkeypatch):
    def refuse(**_):
        raise OSError(errno.EDQUOT, "Disk quota exceeded")

    visitor = site.visitor()
    assert visitor.get("/healthz").status_code == 200
    for module, name, fault, cause in [
        (shutil, "disk_usage", lambda path: SimpleNamespace(free=100_000), "full"),
        (tempfile, "TemporaryFile", refuse, "quota"),
    ]:
        with monkeypatch.context() as patched:
            patched.setattr(module, name, fault)
            answer = visitor.get("/healthz")
        assert (answer.status_code, cause in answer.text) == (503, True)
