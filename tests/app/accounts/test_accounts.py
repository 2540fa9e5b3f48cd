import re
import time
from urllib.parse import quote

import pytest
from sqlalchemy import select, update
from typer.testing import CliRunner

from app.accounts.service import ATTEMPTS_PER_ACCOUNT, invite_first_account
from app.store.tables import Invitation, Login, LoginAttempt, User
from lectern.main import cli
from simulation.clients import PASSWORD


def log_in(site, password=PASSWORD, path="/login", email="owner@example.edu"):
    visitor = site.visitor()
    return visitor, visitor.submit(path, email=email, password=password)


def test_the_first_link_works_once_and_only_until_there_is_an_account(site):
    with site.store.session() as db, db.begin():
        replaced, token = invite_first_account(db), invite_first_account(db)
    visitor = site.visitor()
    assert visitor.get(f"/join/{replaced}").status_code == 404
    assert visitor.submit(f"/join/{token}", email="first@example.edu", password=PASSWORD).status_code == 303
    assert visitor.get("/admin").status_code == 200
    assert site.visitor().submit(f"/join/{token}", email="second@example.edu", password=PASSWORD).status_code == 404
    with site.store.session() as db:
        assert invite_first_account(db) is None
        assert db.scalar(select(User.password_hash)).startswith("$argon2id$")


def test_only_an_administrator_invites(site, owner):
    assert owner.submit("/admin/invitations").status_code == 403
    page = site.new_user("admin@example.edu", is_admin=True).submit("/admin/invitations")
    colleague = site.visitor()
    colleague.submit(re.search(r"/join/[\w-]+", page.text)[0], email="new@example.edu", password=PASSWORD)
    assert (colleague.get("/").status_code, colleague.get("/admin").status_code) == (200, 403)


def link_from(admin, **fields):
    return re.search(r"/join/[\w-]+", admin.submit("/admin/invitations", **fields).text)[0]


def open_links(admin):
    return re.findall(r'name="invitation" value="(\w+)"', admin.get("/admin").text)


@pytest.mark.parametrize("actions", [("suspend", "resume"), ("demote", "promote"), ("suspend", "erase")])
def test_invitations_end_with_their_makers_standing(site, actions):
    admin, leaver = (site.new_user(f"{name}@example.edu", is_admin=True) for name in ("admin", "leaver"))
    links = [link_from(admin), link_from(leaver, is_admin="true"), site.invitation()]  # the last has no known maker
    for action in actions:
        assert admin.submit("/admin/accounts", email="leaver@example.edu", action=action).status_code == 303
        assert [site.visitor().get(link).status_code for link in links] == [200, 404, 404]


def test_invitations_are_listed_and_revoked(site):
    admin = site.new_user("admin@example.edu", is_admin=True)
    links = [link_from(admin, invitee=name) for name in ("Ada", "<b>Grace")]
    assert re.search("&lt;b&gt;Grace.*Made by admin.*7 days.*Ada", admin.get("/admin").text, re.S)
    newest, oldest = open_links(admin)
    assert [admin.submit("/admin/invitations/revoke", invitation=newest).status_code for _ in range(2)] == [303, 409]
    assert ([site.visitor().get(link).status_code for link in links], open_links(admin)) == ([200, 404], [oldest])


@pytest.mark.parametrize(
    ("page", "path", "field"),
    [("/admin", "/admin/invitations", "invitation"), ("/account", "/account/tokens", "token_id")],
)
def test_reloading_makes_no_second_secret(site, page, path, field):
    admin = site.new_user("admin@example.edu", is_admin=True)

    def key_in(response):
        return re.search(r'name="form_key" value="(\w+)"', response.text)[1]

    def listed():
        return re.findall(rf'name="{field}" value="(\w+)"', admin.get(page).text)

    key = key_in(admin.get(page))
    answer, reloaded = admin.submit(path, form_key=key), admin.submit(path, form_key=key)
    assert "was made already" in admin.get(reloaded.headers["Location"]).text
    [made] = listed()
    admin.submit(f"{path}/revoke", **{field: made})
    admin.submit(path, form_key=key)
    assert listed() == [], "nor does it bring a revoked one back"
    admin.submit(path, form_key=key_in(answer))
    assert len(listed()) == 1


def test_a_refused_form_says_why_and_keeps_the_invitation(site, owner):
    link, visitor = site.invitation(), site.visitor()
    for email, password, cause in [
        ("new@example.edu", "short", "at least 10 characters"),
        ("no address", PASSWORD, "Enter an email address"),
        (" OWNER@example.edu", PASSWORD, "already has an account"),
    ]:
        response = visitor.submit(link, email=email, password=password)
        assert response.status_code == 400
        assert cause in re.search(r'role="alert">(.*)</p>', response.text)[1]
    assert visitor.submit(link, email="new@example.edu", password=PASSWORD).status_code == 303


def test_invitations_and_logins_expire(site, owner):
    link = site.invitation()
    with site.store.session() as db, db.begin():
        for table in (Invitation, Login):
            db.execute(update(table).values(expires_at=time.time() - 1))
    assert site.visitor().get(link).status_code == 404
    assert owner.get("/").status_code == 401


def test_signing_out_ends_the_cookie_on_the_server(site, owner):
    copy = site.visitor()
    copy.cookies.update(owner.cookies)
    assert copy.get("/").status_code == 200
    owner.submit("/logout")
    assert copy.get("/").status_code == 401


def test_signing_in_replaces_the_cookie_and_hides_it_from_scripts(site, owner):
    visitor = site.visitor()
    visitor.get("/login")
    before = visitor.cookies["lectern"]
    response = visitor.submit("/login", email="Owner@Example.edu", password=PASSWORD)
    assert visitor.cookies["lectern"] != before
    assert "HttpOnly" in response.headers["set-cookie"]


def test_guessing_is_stopped_for_a_while(site, owner):
    guesses = [log_in(site, "a wrong guess")[1].status_code for _ in range(ATTEMPTS_PER_ACCOUNT)]
    assert guesses == [400] * ATTEMPTS_PER_ACCOUNT
    assert log_in(site)[1].status_code == 429
    with site.store.session() as db, db.begin():
        db.execute(update(LoginAttempt).values(made_at=time.time() - 16 * 60))
    assert log_in(site)[1].status_code == 303


def test_signing_in_returns_only_to_this_site(site, owner):
    for asked in ("/lectures/a?t=5", "/course?name=CS+101%E5%85%89"):
        assert log_in(site, path=f"/login?next={quote(asked)}")[1].headers["location"] == asked
    for asked in ("//example.org", "/\\example.org", "/%09/example.org"):
        assert log_in(site, path=f"/login?next={quote(asked)}")[1].headers["location"] == "/"


def test_a_form_from_elsewhere_is_refused(site, owner):
    assert owner.post("/logout").status_code == 403
    assert owner.post("/logout", data={"csrf_token": site.visitor().token()}).status_code == 403
    sibling = {"Sec-Fetch-Site": "same-site"}
    assert owner.post("/logout", data={"csrf_token": owner.token()}, headers=sibling).status_code == 403
    assert owner.get("/").status_code == 200


def test_changing_the_password_signs_other_browsers_out(site, owner):
    other, _ = log_in(site)
    assert owner.submit("/account", current="not the password", password="a new password").status_code == 400
    assert owner.submit("/account", current=PASSWORD, password="a new password").status_code == 200
    assert (owner.get("/").status_code, other.get("/").status_code) == (200, 401)
    assert log_in(site, "a new password")[1].status_code == 303


@pytest.mark.parametrize(("email", "status"), [("owner@example.edu", 0), ("nobody@example.edu", 2)])
def test_the_reset_command(site, owner, settings, email, status):
    typed = "a new password\n" * 2
    result = CliRunner().invoke(cli, ["reset-password", email], input=typed, env=settings.as_environment())
    assert result.exit_code == status
    assert (log_in(site, "a new password")[1].status_code, owner.get("/").status_code) == (
        (400, 200) if status else (303, 401)
    )
