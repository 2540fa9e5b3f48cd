import re
from urllib.parse import urlsplit

import httpx2
import pytest
from sqlalchemy import update
from typer.testing import CliRunner

from app.settings import Settings
from app.store import Store
from app.store.sweep import tidy
from app.store.tables import Lecture
from lectern.main import cli
from tests.clients import PASSWORD, Site
from tests.provider import providing
from tests.talks import spans, talk
from tests.test_access import token_of
from tests.test_lectures import files_of


def run(settings, *arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), env=settings.as_environment())


def signed_in(settings, models):
    visitor = Site(settings, Store.open(settings), models).visitor()
    assert visitor.submit("/login", email="a@example.edu", password=PASSWORD).status_code == 303
    return visitor


def test_moving_backing_up_and_restoring_lose_nothing(settings, store, models, tmp_path):
    """From SQLite into the set-up under test, out into a backup, and into a new installation."""
    first = settings.model_copy(update={"database_url": f"sqlite:///{tmp_path / 'first.db'}"})
    assert run(first, "check").exit_code == 0
    site = Site(first, Store.open(first), models)
    owner = site.new_user("a@example.edu")
    url = site.lecture_with(owner, talk(), title="光学")
    owner.correct(url, "behavior", 0, 10, "praise")
    owner.submit(f"{url}/notes", text="Too fast", start_ms=5000)

    assert "Copied 1 lecture" in run(first, "move-database", settings.database).output
    assert "has accounts already" in run(first, "move-database", settings.database).output
    moved = signed_in(settings, models)
    assert moved.timeline(url) == owner.timeline(url)
    assert moved.correct(url, "behavior", 10, 20, "emphasis").status_code == 204

    assert "Backed up 1 lecture" in run(settings, "backup", tmp_path / "backup").output
    fresh = Settings(data=tmp_path / "fresh")
    refused = [
        run(settings, "backup", tmp_path / "backup"),
        run(fresh, "backup", tmp_path / "b"),
        run(fresh, "restore", tmp_path),
    ]
    assert [result.exit_code for result in [*refused, run(settings, "restore", tmp_path / "backup")]] == [2] * 4
    assert "Restored 1 lecture" in run(fresh, "restore", tmp_path / "backup").output
    restored = signed_in(fresh, models)
    assert restored.timeline(url) == moved.timeline(url)
    assert all(text in restored.get(url).text for text in ("光学", "Too fast"))
    assert [path.read_bytes() for path in files_of(Store.open(fresh))] == [b"recording"]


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
    assert all(text in page for text in ("1 lecture", "9 Bytes", "Looking at a recording", "No worker"))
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


@pytest.fixture
def provider():
    with providing() as server:
        yield server


def test_single_sign_on(settings, store, models, provider):
    sso = {
        "oidc_issuer": provider.issuer,
        "oidc_client_id": "lectern",
        "oidc_client_secret": "secret",
        "oidc_domains": "example.edu",
    }
    site = Site(settings.model_copy(update=sso), store, models)
    owner = site.new_user("owner@example.edu")

    def callback(visitor, subject, email, start="/sso?next=/account", **claims):
        provider.person = {"sub": subject, "email": email} | claims
        back = urlsplit(httpx2.get(visitor.get(start).headers["Location"], trust_env=False).json()["location"])
        return f"{back.path}?{back.query}"

    def sign_on(*identity, **claims):
        visitor = site.visitor()
        status = visitor.get(callback(visitor, *identity, **claims)).status_code
        return status, re.findall(r"\w+@example\.\w+", visitor.get("/account").text)[:1]

    assert sign_on("1", "new@example.edu") == sign_on("1", "renamed@example.edu") == (303, ["new@example.edu"])
    assert (
        sign_on("2", "outsider@example.com") == sign_on("3", "claimed@example.edu", email_verified=False) == (403, [])
    )
    assert sign_on("4", "owner@example.edu") == (409, []), "an address alone opens no account"
    for forged in ({"aud": "another-client"}, {"nonce": "replayed"}, {"iss": "https://example.com"}, {"exp": 1}):
        assert sign_on("1", "new@example.edu", **forged) == (400, [])
    assert site.visitor().get(callback(site.visitor(), "1", "new@example.edu")).status_code == 400
    assert site.visitor().submit("/login", email="new@example.edu", password=PASSWORD).status_code == 400

    connect = re.search(r'href="(/sso[^"]+)">Connect', owner.get("/account").text)[1].replace("&amp;", "&")
    owner.get(callback(owner, "4", "owner@example.edu", connect))
    assert sign_on("4", "owner@example.edu") == (303, ["owner@example.edu"])
    site.app.state.store.engine.dispose()
