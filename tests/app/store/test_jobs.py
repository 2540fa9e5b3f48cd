import os
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, update

from app.store.jobs import MAX_FAILURES, MAX_TRIES, claim
from app.store.sweep import sweep, tidy
from app.store.tables import Job, Lecture, State, Step, Table
from simulation.footage import write_video
from worker.jobs.lease import Lease, LeaseLost


def take(site, worker="one"):
    with site.store.session() as db, db.begin():
        if job := claim(db, worker, 30):
            db.refresh(job, ["analysis", "recording"])
        return job


def let_leases_run_out(site):
    with site.store.session() as db, db.begin():
        db.execute(update(Job).values(leased_until=0))


def test_the_migrations_build_the_tables(store):
    with store.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Table.metadata) == []


def test_only_the_latest_lease_may_write(site, owner):
    owner.upload(b"recording")
    first = take(site)
    assert (first.step, take(site).step, take(site)) == (Step.SURVEY, Step.SKETCH, None)
    let_leases_run_out(site)
    assert take(site, "two").id == first.id
    with closing(Lease(site.store, first)) as lease, pytest.raises(LeaseLost), lease.ending(state=State.DONE):
        pass


def test_restarts_are_not_held_against_the_job_in_hand(site, owner, tmp_path):
    url = owner.upload(write_video(tmp_path / "a.m4a", None, 3, sound="aac").read_bytes()).json()["url"]
    for _ in range(2 * MAX_FAILURES):
        take(site)
        let_leases_run_out(site)
    site.work()
    assert "The recording has no picture" in owner.get(url).text


def test_a_job_that_keeps_bringing_its_machine_down_fails_alone(site, owner, tmp_path):
    fatal = owner.upload(b"recording").json()["url"]
    for _ in range(MAX_TRIES):
        take(site)
        let_leases_run_out(site)
    sound = owner.upload(write_video(tmp_path / "a.m4a", None, 3, sound="aac").read_bytes()).json()["url"]
    site.work()
    assert "stopped on this recording several times" in owner.get(fatal).text
    assert "The recording has no picture" in owner.get(sound).text


def test_lectures_take_turns_and_transcoding_never_fills_a_worker(site, owner, lesson):
    ids = [site.lecture_with(owner, lesson).rpartition("/")[2] for _ in range(2)]
    with site.store.session() as db, db.begin():
        for lecture_id, pieces in zip(ids, (3, 1), strict=True):
            lecture = db.get(Lecture, lecture_id)
            recording = lecture.recordings[0]
            db.add(Job(recording=recording, step=Step.TRANSCODE))
            db.add_all(
                Job(analysis=lecture.latest, recording=recording, step=Step.MEASURE, piece=i) for i in range(pieces)
            )
    order = [(job.step, job.piece) for job in iter(lambda: take(site), None)]
    assert order == [(Step.MEASURE, piece) for piece in (0, 0, 1, 2)] + [(Step.TRANSCODE, 0)]
    assert take(site, "two").step == Step.TRANSCODE


def test_owners_take_turns_however_many_lectures_one_has_queued(site, owner, lesson):
    colleague = site.new_user("b@example.edu")
    queued = [(owner, Step.MEASURE)] * 5 + [(colleague, Step.MEASURE), (colleague, Step.TRANSCODE)]
    ids = [site.lecture_with(person, lesson).rpartition("/")[2] for person, _ in queued]
    with site.store.session() as db, db.begin():
        for lecture_id, (_, step) in zip(ids, queued, strict=True):
            recording = (lecture := db.get(Lecture, lecture_id)).recordings[0]
            if step == Step.TRANSCODE:
                db.add(Job(recording=recording, step=step))
            else:
                db.add_all(Job(analysis=lecture.latest, recording=recording, step=step, piece=i) for i in range(2))
    is_colleagues = [job.lecture_id in ids[5:] for job in iter(lambda: take(site), None)]
    assert is_colleagues[:7] == [False, True, False, True, False, True, False]


def test_deleting_a_lecture_during_its_analysis_leaves_nothing(site, owner, lecture_video, monkeypatch):
    url = owner.upload(lecture_video.read_bytes()).json()["url"]
    deletions = []
    monkeypatch.setattr(Lease, "report", lambda *_: deletions or deletions.append(owner.submit(f"{url}/delete")))
    site.work()
    assert deletions[0].status_code == 303
    assert [*site.store.media.lectures.iterdir(), *site.store.media.scratch.iterdir()] == []


def test_the_sweep_removes_only_stranded_files(site, owner):
    owner.upload(b"recording")
    take(site)
    with site.store.session() as db:
        live = db.scalar(select(Job.lease).where(Job.lease.is_not(None)))
    scratch = site.store.media.scratch
    for name in (live, "an-ended-lease"):
        (scratch / name).mkdir()
    [lecture] = site.store.media.lectures.iterdir()
    strays = [lecture / "analysis-gone", lecture.with_name("of-another-database") / "analysis-x"]
    for stray in strays:
        stray.mkdir(parents=True)
        os.utime(stray, (0, 0))
    sweep(site.store)
    tidy(site.store, None)
    assert ([path.name for path in scratch.iterdir()], [stray.exists() for stray in strays]) == ([live], [False, True])
