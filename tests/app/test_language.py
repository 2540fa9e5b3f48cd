import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.exports.formats import EXPORTS
from app.translation import LANGUAGES
from app.web.language import browser_language
from simulation.clients import token_of
from simulation.talks import talk
from tests.helpers.databases import on_sqlite

HTML = {"Accept": "text/html"}


def language_of(response):
    return re.search(r'<html lang="([\w-]+)"', response.text)[1]


@pytest.mark.parametrize(
    ("accepted", "language"),
    [
        ("", "en"),
        ("ja,en-US;q=0.9,en;q=0.8", "ja"),
        ("zh-Hans-CN, zh;q=0.9", "zh"),
        ("ZH-tw", "zh"),
        ("de-DE,de;q=0.9,ja;q=0.8,en;q=0.7", "ja"),
        ("en;q=0.2, ja; q=0.9", "ja"),
        ("en,ja", "en"),
        ("ja;q=0", "en"),
        ("jam,fr,*", "en"),
        ("ja;q=high,zh;q=0.1", "zh"),
    ],
)
def test_the_browser_gets_the_language_that_it_weighs_highest(accepted, language):
    assert browser_language(accepted) == language


@given(st.text("jazhen-;q=01., *"))
def test_any_header_gives_one_of_our_languages(accepted):
    assert browser_language(accepted) in LANGUAGES


def test_an_account_chooses_its_language_and_can_leave_it_to_the_browser(site, owner):
    colleague = site.new_user("b@example.edu")
    owner.headers["Accept-Language"] = "ja"
    assert language_of(owner.get("/")) == "ja"
    stale = owner.seen("/account", "/account/language")
    owner.save("/account", "/account/language", language="zh")
    assert [language_of(person.get("/")) for person in (owner, colleague)] == ["zh-Hans", "en"]
    assert owner.submit("/account/language", seen=stale, language="en").status_code == 409
    assert owner.save("/account", "/account/language", language="fr").status_code == 422
    owner.save("/account", "/account/language", language="")
    assert language_of(owner.get("/")) == "ja"


@on_sqlite
def test_exports_and_the_api_are_the_same_in_every_language(site, owner):
    url = site.lecture_with(owner, talk())
    cancelled = owner.upload(b"recording").json()["url"]
    owner.submit(f"{cancelled}/cancel")
    owner.headers["Authorization"] = f"Bearer {token_of(owner)}"
    paths = [f"{url}/exports/{name}" for name in EXPORTS]
    paths += ["/api/v1/lectures", f"/api/v1{url}/timeline", f"/api/v1{cancelled}/timeline", "/api/openapi.json"]

    def answers():
        return [re.sub(r'DATE="[^"]+"', "", owner.get(path).text) for path in paths]

    english = answers()
    owner.headers["Accept-Language"] = "ja"
    owner.save("/account", "/account/language", language="zh")
    assert answers() == english
