"""A real server and its workers, under each fault in turn."""

import os
import signal
import subprocess
from contextlib import suppress

import pytest
from sqlalchemy import select
from sqlalchemy.exc import OperationalError

from app.store.jobs import MAX_FAILURES
from app.store.queue import wake_workers
from app.store.tables import Analysis, Job, State, Step
from simulation.clients import serving, wait_until
from simulation.footage import classroom, write_video
from tests.helpers.commands import analyze
from tests.helpers.databases import on_sqlite
from tests.helpers.requirements import lacking
from tests.helpers.storage import files_of


@pytest.fixture(scope="module")
def long_lecture(tmp_path_factory):
    """Eight pieces, and what `lectern analyze` makes of them undisturbed."""
    folder = tmp_path_factory.mktemp("long")

    def picture_at(second):
        return classroom(second % 20, () if 200 <= second < 260 else range(3))

    # Pictures that repeat to the last bit are read only once in this process.
    video = write_video(folder / "a.mp4", picture_at, 480, rate=1, g="1", qp="26", preset="ultrafast")
    return video, analyze(folder, video)


@pytest.fixture
def hasty(settings):
    return settings.model_copy(update={"lease_seconds": 6})


def rows(store, query):
    with suppress(OperationalError), store.session() as db:
        return db.scalars(query).all()
    return []


def in_hand(store, step):
    return wait_until(lambda: rows(store, select(Job).filter_by(step=step).where(Job.lease.is_not(None))))


def restart(name):
    subprocess.run(os.environ.get(f"TEST_{name}_RESTART") or lacking(f"TEST_{name}_RESTART"), shell=True, check=True)


def test_a_lecture_comes_through_every_fault_with_the_same_result(hasty, site, owner, long_lecture, tmp_path):
    store, (video, undisturbed) = site.store, long_lecture
    url = owner.upload(video.read_bytes()).json()["url"]
    with serving(hasty, tmp_path / "log") as (server, _, _):
        wake_workers(store.queue, 6)  # tasks delivered again and again
        os.kill(in_hand(store, Step.MEASURE)[0].process, signal.SIGKILL)
        wait_until(lambda: rows(store, select(Job).filter_by(step=Step.MEASURE, state=State.DONE)))
        in_hand(store, Step.MEASURE)
        server.kill()
    with serving(hasty, tmp_path / "log"):
        if hasty.broker_url:
            restart("REDIS")
            done = len(rows(store, select(Job).filter_by(state=State.DONE)))
            wait_until(lambda: len(rows(store, select(Job).filter_by(state=State.DONE))) > done)
            restart("POSTGRES")
        wait_until(lambda: rows(store, select(Analysis).filter_by(state=State.DONE)))
        wait_until(
            lambda: (
                not rows(store, select(Job).filter_by(state=State.PENDING)) and not any(store.media.scratch.iterdir())
            )
        )

    assert owner.timeline(url) == undisturbed
    redone = sum(job.tries - 1 for job in rows(store, select(Job)))
    assert 1 <= redone <= 2 * (3 if hasty.broker_url else 2), "at most the two pieces in hand, for each fault"
    assert len(list(store.media.lectures.glob("*/*"))) == 2


def test_a_crashing_file_fails_alone_and_a_stopped_server_costs_no_try(hasty, site, owner, lecture_video, tmp_path):
    store = site.store
    fatal = owner.upload(lecture_video.read_bytes()).json()["url"]
    with serving(hasty, tmp_path / "log"):
        in_hand(store, Step.SURVEY)
    assert [(job.tries, job.lease) for job in rows(store, select(Job).filter_by(step=Step.SURVEY))] == [(0, None)]

    with serving(hasty, tmp_path / "log"):
        for attempt in range(1, MAX_FAILURES + 1):
            [job] = wait_until(
                lambda attempt=attempt: rows(store, select(Job).filter_by(step=Step.SURVEY, tries=attempt))
            )
            os.kill(job.process, signal.SIGSEGV)
        wait_until(lambda: "stopped on this recording several times" in owner.get(fatal).text)
        sound = owner.upload(write_video(tmp_path / "a.m4a", None, 3, sound="aac").read_bytes()).json()["url"]
        wait_until(lambda: "The recording has no picture" in owner.get(sound).text)
    assert "survey 0 was given up" in (tmp_path / "log").read_text()


def test_cancelling_keeps_the_recording_and_nothing_else(site, owner, short_lecture_video):
    url = owner.upload(short_lecture_video.read_bytes()).json()["url"]
    site.runner.run_next_job()
    owner.submit(f"{url}/cancel")
    site.work()
    assert "The analysis was cancelled" in owner.get(url).text
    assert {path.name for path in files_of(site.store)} == {"original-0", "playback.mp4", "cover.jpg"}
    owner.submit(f"{url}/analyse")
    site.work()
    assert len(owner.timeline(url)["seats"]) == 4


@on_sqlite
def test_a_killed_server_takes_its_worker_along(settings, tmp_path):
    def found(*options):
        return subprocess.run(["pgrep", *options], capture_output=True, text=True, check=False).stdout.split()

    with serving(settings, tmp_path / "log") as (server, _, _):
        processes = wait_until(lambda: found("-P", str(server.pid)))
        server.kill()
    wait_until(lambda: not found("-g", ",".join(processes), "-r", "R,S,D"), seconds=20)
