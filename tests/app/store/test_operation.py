import re
import socket

import pytest
from sqlalchemy import update

from app.admin.overview import STEP_NAMES
from app.settings import Settings
from app.store import Store, database, queue
from app.store.sweep import tidy
from app.store.tables import Lecture, Step
from app.web.staleness import fingerprint
from simulation.clients import PASSWORD, Site, token_of
from simulation.talks import spans, talk
from tests.helpers.commands import run
from tests.helpers.storage import files_of


def test_after_the_retention_period_the_video_goes_and_the_timeline_stays(site, owner, teacher_video):
    url = owner.upload(teacher_video.read_bytes()).json()["url"]
    site.work()
    timeline, count = owner.timeline(url), len(files_of(site.store))
    tidy(site.store, keep_days=30)
    assert len(files_of(site.store)) == count
    with site.store.session() as db, db.begin():
        db.execute(update(Lecture).values(created_at=Lecture.created_at - 31 * 86_400))
    tidy(site.store, keep_days=30)
    assert [path.name for path in files_of(site.store)] == ["moves.npz"]
    assert (owner.timeline(url), owner.get(f"{url}/report.pdf").status_code) == (timeline, 200)
    assert ('value="expired"' in owner.get(url).text, owner.submit(f"{url}/analyse").status_code) == (True, 409)
    owner.correct(url, "teacher", 0, 4, "writing")
    site.work()
    assert spans(owner.timeline(url), "behavior")[0] == (0, 4, "explanation")


def test_an_administrator_counts_suspends_and_erases_but_sees_nothing(site, owner):
    admin = site.new_user("admin@example.edu", is_admin=True)
    theirs = site.lecture_with(admin, talk())
    admin.submit(f"{theirs}/shares", email="owner@example.edu", role="coder")
    owner.submit(f"{theirs}/notes", text="Well paced")
    url = owner.upload(b"recording", "Private name.mp4", title="Private title").json()["url"]
    page = admin.get("/admin").text
    assert all(text in page for text in ("1 lecture", "9 B", "Looking at the room", "No worker"))
    assert not re.search(f"Private|{url}", page)

    def change(action, email="owner@example.edu"):
        return admin.submit("/admin/accounts", email=email, action=action).status_code

    bearer = {"Authorization": f"Bearer {token_of(owner)}"}
    assert [change("erase"), change("suspend", "admin@example.edu"), change("suspend")] == [409, 409, 303]
    assert [owner.get(url).status_code, owner.get("/api/v1/lectures", headers=bearer).status_code] == [401, 401]
    assert "suspended" in owner.submit("/login", email="owner@example.edu", password=PASSWORD).text
    assert change("erase") == 303
    assert len(files_of(site.store)) == 1
    assert re.search("A former colleague.*Well paced", admin.get(theirs).text, re.S)


def test_the_erase_dialog_erases_its_own_row_only(site, owner):
    admin, other = site.new_user("admin@example.edu", is_admin=True), site.new_user("other@example.edu")
    for person, email in ((owner, "owner@example.edu"), (other, "other@example.edu")):
        person.upload(b"recording")
        admin.submit("/admin/accounts", email=email, action="suspend")
    _, owners_row = re.findall(r'data-opens="erase-(\w+)"', admin.get("/admin").text)

    def erase(typed):
        return admin.submit("/admin/accounts", account_id=owners_row, email=typed, action="erase").status_code

    assert (erase("other@example.edu"), len(files_of(site.store))) == (422, 2)
    assert (erase("Owner@example.edu"), len(files_of(site.store))) == (303, 1)
    assert set(re.findall(r"(\w+)@example.edu", admin.get("/admin").text)) == {"admin", "other"}


def test_quotas_for_all_and_for_one(site, owner):
    admin = site.new_user("admin@example.edu", is_admin=True)
    owner.upload(b"recording")
    assert "take 9 B. Your account has no limit" in owner.get("/account").text
    owners_row = re.findall(r'data-opens="quota-(\w+)"', admin.get("/admin").text)[1]

    def set_quota(quota, was, **account):
        return admin.submit("/admin/quota", quota=quota, seen=fingerprint(was), **account).status_code

    def quota_of(person):
        return re.findall(r"of your ([\d.]+ \w+)", person.get("/account").text)

    assert set_quota("2.5", None) == set_quota("0", None, account_id=owners_row) == 303
    assert (quota_of(admin), quota_of(owner)) == (["2.5 GB"], ["0 B"])
    assert re.findall(r'name="quota" value="(.*?)"', admin.get("/admin").text) == ["2.5", "", "0"]
    assert set_quota("9", None) == 409, "a page that has not seen the new quota"
    assert {set_quota(bad, 0, account_id=owners_row) for bad in ("-1", "nan", "1e30", "plenty")} == {422}
    assert (set_quota("", 0, account_id=owners_row), quota_of(owner)) == (303, ["2.5 GB"])
    assert (set_quota("", 2_500_000_000), quota_of(owner)) == (303, [])


@pytest.fixture
def silent_port(monkeypatch):
    """Of a server that accepts connections and never answers."""
    monkeypatch.setitem(queue.REDIS_OPTIONS, "socket_timeout", 0.1)
    monkeypatch.setattr(database, "CONNECT_SECONDS", 2)  # the least that the driver takes
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]


def test_a_silent_queue_holds_up_neither_an_upload_nor_the_check(tmp_path, models, silent_port):
    settings = Settings(data=tmp_path, broker_url=f"redis://127.0.0.1:{silent_port}/0")
    result = run(settings, "check")
    assert (result.exit_code, "The queue cannot be reached" in result.output) == (1, True)
    site = Site(settings, Store.open(settings), models)
    assert site.new_user("a@example.edu").upload(b"recording").status_code == 201


def test_a_silent_database_is_given_up(tmp_path, silent_port):
    url = f"postgresql+psycopg://lectern@127.0.0.1:{silent_port}/lectern"
    result = run(Settings(data=tmp_path, database_url=url), "check")
    assert (result.exit_code, "timeout" in result.output) == (1, True)


def test_the_queue_has_a_name_for_every_step():
    assert STEP_NAMES.keys() == set(Step)
