"""The recording becomes a lecture on a real server."""

from contextlib import closing

import httpx2
import pytest

from app.store.tables import Lecture, Upload
from simulation.clients import serving_pages, token_of
from simulation.footage import number_shown, write_video
from tests.helpers.broadcasts import RATE, STUDENT, pictures_in, room, shows_student
from tests.helpers.commands import run
from tests.helpers.databases import on_sqlite
from worker.live import controls
from worker.live.directing.analysis import Analysis
from worker.live.faults import Faults
from worker.live.folder import START, BroadcastFolder, Place
from worker.live.outputs import handover
from worker.media.probe import probe

pytestmark = on_sqlite


@pytest.fixture
def server(settings, site, owner, monkeypatch):
    monkeypatch.setattr(handover, "CHECK_SECONDS", 120)
    with serving_pages(settings) as address:
        yield "--server", address, "--token", token_of(owner)


def lectures_on(store):
    """Each one's title, and its files."""
    with store.session() as db:
        assert not db.query(Upload).count()
        return {lecture.title: store.media.originals(lecture.recordings[0]) for lecture in db.query(Lecture)}


def test_a_broadcast_becomes_a_lecture_when_it_ends_though_an_answer_is_lost(
    settings, store, server, tmp_path, monkeypatch
):
    film, out, lost = write_video(tmp_path / "film.mp4", room, 1, RATE, sound="aac"), tmp_path / "out", set()
    request = httpx2.Client.request

    def losing_answers(client, method, path, **options):
        response = request(client, method, path, **options)
        if (method == "PATCH" or path == "lectures") and method not in lost:
            lost.add(method)
            raise httpx2.ReadError("lost")
        return response

    monkeypatch.setattr(Analysis, "start", lambda analysis: None)
    monkeypatch.setattr(httpx2.Client, "request", losing_answers)
    monkeypatch.setattr(handover, "FIRST_WAIT_SECONDS", 0)
    monkeypatch.setattr(handover, "CHUNK_BYTES", 5000)
    refused = run(settings, "live", film, "--out", out, *server[:3], "lectern_wrong")
    assert refused.exit_code == 2 and "refuses" in refused.stderr and not out.exists()

    result = run(settings, "live", film, "--out", out, *server, "--title", "Optics")
    assert result.exit_code == 0 and f"The lecture is at {server[1]}/lectures/" in result.output
    [(title, [file])] = lectures_on(store).items()
    assert title == "Optics" and file.read_bytes() == (out / "wide-0001.mkv").read_bytes() and lost == {"PATCH", "POST"}
    assert "no broadcast that has not been sent" in run(settings, "send", out, *server).output


def test_blanks_are_painted_in_before_the_recording_leaves(settings, store, server, tmp_path, monkeypatch):
    monkeypatch.setattr(handover, "BLANK_MARGIN_MS", 0)
    out, place = tmp_path / "out", [START]
    with closing(BroadcastFolder(out)) as folder:
        entry = folder.begin()
        entry.parts = ["wide-0001.mkv", "wide-0002.mkv", "wide-0003.mkv"]
        write_video(out / entry.parts[0], room, 2, RATE, sound="aac")
        (out / entry.parts[1]).touch()  # as a crash leaves it
        write_video(out / entry.parts[2], lambda second: room(100 + second), 4, RATE, sound="aac")
        operator = controls.Controls(folder, entry, lambda: place[0], Faults())
        place[0] = Place(2, 1000)
        operator.add_blank(STUDENT)
        place[0] = Place(2, 2100)
        operator.add_blank((0, 0.3, 0.5, 0.5))
        place[0] = Place(2, 2900)
        operator.remove_blank(entry.blanks[1].id)  # a slip
        monkeypatch.setattr(controls, "SLIP_SECONDS", 0)
        operator.remove_blank(entry.blanks[0].id)  # the student has left
    originals = [path.read_bytes() for path in sorted(out.glob("wide*"))]

    refused = run(settings, "send", out, *server[:3], "lectern_wrong")
    assert refused.exit_code == 1 and "The recording is kept" in refused.stderr
    assert run(settings, "send", out, *server).exit_code == 0
    [[file]] = lectures_on(store).values()
    pictures = {number_shown(picture): picture for picture in pictures_in(file)}
    assert list(pictures) == [*range(10), *range(500, 520)] and probe([file], ["sent"]).media.has_sound
    assert [number for number, picture in pictures.items() if shows_student(picture)] == [*range(515, 520)]
    assert [number for number, picture in pictures.items() if picture[70, 50, 0] > 100] == [*range(511, 515)]
    assert [path.read_bytes() for path in sorted(out.glob("wide*"))] == originals and not (out / handover.COPY).exists()
    with closing(BroadcastFolder(out)) as folder:
        assert not folder.begin().parts  # what has been sent is not continued
