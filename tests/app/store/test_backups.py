import errno
import os
import shutil

import pytest
from sqlalchemy import select, update

from app.settings import Settings
from app.store import Store, backups
from app.store.installation import open_installation
from app.store.tables import Installation
from simulation.clients import PASSWORD, Site
from simulation.talks import talk
from tests.helpers.commands import run
from tests.helpers.storage import ROWS, files_of, store_as_released


def signed_in(settings, models):
    visitor = Site(settings, Store.open(settings), models).visitor()
    assert visitor.submit("/login", email="a@example.edu", password=PASSWORD).status_code == 303
    return visitor


def original_in(folder):
    return next(folder.rglob("original-0"))


def test_moving_backing_up_and_restoring_lose_nothing(settings, models, tmp_path):
    """From SQLite into the set-up under test, out into a backup, and into a new installation."""
    first = settings.model_copy(update={"database_url": f"sqlite:///{tmp_path / 'first.db'}"})
    site = Site(first, open_installation(first), models)
    owner = site.new_user("a@example.edu")
    url = site.lecture_with(owner, talk(), title="光学")
    owner.correct(url, "behavior", 0, 10, "praise")
    owner.submit(f"{url}/notes", text="Too fast", start_ms=5000)
    with site.store.session() as db, db.begin():
        db.execute(update(Installation).values(quota_bytes=10**9))
    timeline = owner.timeline(url)

    assert "Copied 1 lecture" in run(first, "move-database", settings.database).output
    moved = signed_in(settings, models)
    assert moved.timeline(url) == timeline
    assert moved.correct(url, "behavior", 10, 20, "emphasis").is_success

    backup, fresh = tmp_path / "backup", Settings(data=tmp_path / "fresh")
    assert "Backed up 1 lecture" in run(settings, "backup", backup).output
    refused = [
        run(settings, "backup", backup),
        run(fresh, "backup", tmp_path / "b"),
        run(fresh, "restore", tmp_path),
        run(settings, "restore", backup),
    ]
    assert {result.exit_code for result in refused} == {2}
    assert "Restored 1 lecture" in run(fresh, "restore", backup).output
    restored, store = signed_in(fresh, models), open_installation(fresh)
    assert restored.timeline(url) == moved.timeline(url) == signed_in(Settings(data=backup), models).timeline(url)
    assert all(text in restored.get(url).text for text in ("光学", "Too fast"))
    assert [path.read_bytes() for path in files_of(store)] == [b"recording"]
    with store.session() as db:
        assert db.scalar(select(Installation.quota_bytes)) == 10**9


def test_copies_are_private_and_keep_hard_links(settings, site, owner, tmp_path):
    site.lecture_with(owner, talk())
    original = original_in(settings.data)
    original.with_name("twin").hardlink_to(original)
    backup, fresh = tmp_path / "backup", Settings(data=tmp_path / "fresh")
    backup.mkdir(mode=0o755)
    assert run(settings, "backup", backup).exit_code == run(fresh, "restore", backup).exit_code == 0
    for folder in (backup, fresh.data):
        assert [path for path in (folder, *folder.rglob("*")) if path.stat().st_mode & 0o077] == []
        assert original_in(folder).stat().st_nlink == 2


@pytest.mark.parametrize(("module", "step"), [(shutil, "copyfileobj"), (backups, "copy_database")])
def test_a_backup_outlives_a_deletion_and_an_upload(settings, site, owner, tmp_path, monkeypatch, module, step):
    doomed = [site.lecture_with(owner, talk()) for _ in range(2)]
    real_step = getattr(module, step)

    def step_then_change(*arguments):
        result = real_step(*arguments)
        if doomed:
            owner.upload(b"newer recording")
        while doomed:
            owner.submit(f"{doomed.pop()}/delete")
        return result

    monkeypatch.setattr(module, step, step_then_change)
    monkeypatch.setattr(backups, "PAUSE_SECONDS", 0)
    assert "Backed up 1 lecture" in run(settings, "backup", tmp_path / "backup").output
    [lecture] = (tmp_path / "backup/media/lectures").iterdir()
    assert original_in(lecture).read_bytes() == b"newer recording"


def test_a_backup_that_is_not_whole_fails(settings, site, owner, tmp_path, monkeypatch):
    site.lecture_with(owner, talk())

    def fill_the_disk(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "copyfileobj", fill_the_disk)
        assert run(settings, "backup", tmp_path / "backup").exit_code == 1
    assert list((tmp_path / "backup").iterdir()) == []
    original_in(settings.data).unlink()
    result = run(settings, "backup", tmp_path / "backup")
    assert (result.exit_code, "original-0" in result.output) == (2, True)


def test_a_damaged_backup_is_not_restored(settings, site, owner, tmp_path):
    site.lecture_with(owner, talk())
    original_in(settings.data).with_name("cover.jpg").write_bytes(b"picture")
    backup, fresh = tmp_path / "backup", Settings(data=tmp_path / "fresh")
    run(settings, "backup", backup)
    for name in ("original-0", "cover.jpg", "lectern.db", "files.json"):
        file = next(backup.rglob(name))
        whole = file.read_bytes()
        for content in (b"", whole[: len(whole) // 2]):
            file.write_bytes(content)
            result = run(fresh, "restore", backup)
            assert (result.exit_code, name in result.output) == (2, True)
        file.write_bytes(whole)
    assert files_of(Store.open(fresh)) == []
    assert run(fresh, "restore", backup).exit_code == 0


def test_a_released_versions_backup_is_restored_only_with_its_media(settings, tmp_path):
    backup = tmp_path / "backup"
    recording = store_as_released(Settings(data=backup), ROWS).media.lectures / "l/recording-r"
    recording.mkdir(parents=True)
    for name in ("original-0", "playback.mp4"):
        assert name in run(settings, "restore", backup).output
        (recording / name).write_bytes(b"x")
    assert "Restored 1 lecture" in run(settings, "restore", backup).output
