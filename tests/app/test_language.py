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


@on_sqlite
def test_refusals_are_whole_sentences_in_the_accounts_language(site, owner):
    url = site.lecture_with(owner, talk())
    captions = f"{owner.recordings(url)[0]}/captions"
    owner.save("/account", "/account/language", language="zh")
    refusals = {
        "“标题”过长，最多为200个字符。": owner.submit(f"{url}/details", title="x" * 201),
        "“日期”必须是日期": owner.submit(f"{url}/details", date="soon"),
        "请填写“邮箱”。": owner.submit(f"{url}/shares", role="viewer"),
        "Lectern 不支持该语言。": owner.submit(captions.removesuffix("/captions"), language="xx"),
        "a.vtt：文件中没有找到字幕。": owner.upload(b"nothing", "a.vtt", captions),
        "a.csv：第2行的结束时间早于开始时间。": owner.upload(
            b"start,end,label\n9,5,praise\n", "a.csv", f"{url}/imports"
        ),
        "a.mp4：文件为空。": owner.upload(b"", "a.mp4"),
        "此地址没有页面。": owner.get("/nowhere", headers=HTML),
        "页面已过期": owner.post("/logout", headers=HTML),
    }
    assert [words for words, answer in refusals.items() if words not in answer.text] == []


@on_sqlite
def test_a_stored_failure_is_worded_for_whoever_reads_it(site, owner):
    owner.headers["Accept-Language"] = "ja"
    owner.upload(b"no video", "a.mp4")
    assert "開始待ち" in owner.get("/").text
    site.work()
    english = "it is not a video or sound recording"
    assert re.search(r'class="failure small">a\.mp4.*[ぁ-ん]', owner.get("/").text)
    assert english in owner.get("/", headers={"Accept-Language": "en"}).text.lower()
