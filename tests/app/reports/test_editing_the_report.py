"""The instructor's changes to a first page."""

import html
import io
import re
from dataclasses import replace

import pytest
from pypdf import PdfReader
from sqlalchemy import create_engine, func, select
from sqlalchemy.orm import Session

from app.store.copying import copy_database
from app.store.results import save_result
from app.store.retention import expire_recordings
from app.store.tables import Lecture, ReportEdit
from app.timeline.model import Result
from tests.helpers.databases import on_sqlite
from tests.helpers.lessons import built_lesson, delayed, with_track

POLL = "commit to an answer"  # words of that moment


@pytest.fixture
def url(site, owner):
    return site.lecture_with(owner, Result(built_lesson()))


def form_of(person, url, words):
    """The hidden fields of the first entry that has these words."""
    lines = html.unescape(person.get(f"{url}/report").text).split('<li id="')[1:]
    line = next(line for line in lines if words in line.partition("</li>")[0])
    return dict(re.findall(r'name="(name|seen)" value="([^"]+)"', line.partition("</li>")[0]))


def change(person, url, words, action, **fields):
    return person.submit(f"{url}/report/entries", change=action, **form_of(person, url, words), **fields)


def add(person, url, **fields):
    return person.save(f"{url}/report", f"{url}/report/additions", **fields)


def first_page(person, url):
    pdf = PdfReader(io.BytesIO(person.get(f"{url}/report.pdf").content))
    return " ".join(pdf.pages[0].extract_text().split())


def analyse_again(site, url, timeline):
    with site.store.session() as db, db.begin():
        save_result(db, db.get(Lecture, url.rpartition("/")[2]).shown, Result(timeline))


def count_edits(db):
    return db.scalar(select(func.count()).select_from(ReportEdit))


def test_changes_reach_the_pdf_and_survive_a_new_analysis_on_another_clock(site, owner, url):
    answers = [
        change(owner, url, "A question that drew no answer", "dismiss"),
        change(owner, url, "longest unbroken stretch", "pin"),
        change(owner, url, POLL, "reword", title="The vote", text="Closer than I expected"),
        add(owner, url, heading="moments", time="21:00", title="#[Mine]", text="<b>The telescope</b>"),
        add(owner, url, heading="structure", text="I skipped prisms"),
        owner.save(f"{url}/report", f"{url}/report/strengths", strengths="Good pace"),
    ]
    owner.save(f"{url}/report", f"{url}/goal", goal="Wait longer")
    assert [answer.status_code for answer in answers] == [200] * 6
    assert "&lt;b&gt;The telescope" in answers[-1].text
    wanted = ["longest unbroken", "The vote", "Closer than", "<b>The telescope</b>", "prisms", "Good pace", "Wait long"]

    printed = first_page(owner, url)
    assert [words for words in [*wanted, "21:00 #[Mine]"] if words not in printed] == []
    assert "drew no answer" not in printed

    analyse_again(site, url, delayed(built_lesson(), 90_000))
    printed = first_page(owner, url)
    assert [words for words in [*wanted, "22:30 #[Mine]", "29:30 The vote"] if words not in printed] == []
    assert not any(words in printed for words in ("drew no answer", POLL, "Written "))

    change(owner, url, "A question that drew no answer", "restore")
    change(owner, url, "longest unbroken stretch", "unpin")
    change(owner, url, "The vote", "revert")
    change(owner, url, "prisms", "revert")
    with site.store.session() as db:
        assert count_edits(db) == 1


@on_sqlite
def test_a_rewording_says_when_its_finding_has_changed_or_gone(site, owner, url):
    change(owner, url, "4 questions to the class", "reword", text="Two of my four questions were answered.")
    change(owner, url, POLL, "reword", text="A close vote")
    change(owner, url, "set the task", "pin")
    assert "were answered. · In the instructor’s words" in first_page(owner, url)

    lesson = with_track(built_lesson(), "situation", [])
    analyse_again(site, url, with_track(with_track(lesson, "episode", []), "exchange", lesson.tracks["exchange"][1:]))
    printed = first_page(owner, url)
    assert "Written before Lectern’s finding changed. It now reads: Lectern found 3 questions" in printed
    assert re.search("A close vote .* a finding that Lectern no longer makes", printed)
    assert "10:00 A pinned moment “Please sketch the second lens" in printed

    change(owner, url, "Two of my four", "reword", text="One of my three questions was answered.")
    assert "finding changed" not in first_page(owner, url)


@on_sqlite
def test_no_form_overwrites_what_it_has_not_seen(site, owner, url):
    entries, strengths, additions = (f"{url}/report/{name}" for name in ("entries", "strengths", "additions"))
    poll, count = form_of(owner, url, POLL), form_of(owner, url, "4 questions")
    seen = {action: owner.seen(f"{url}/report", action) for action in (strengths, additions)}
    change(owner, url, POLL, "reword", text="Newer")
    owner.save(f"{url}/report", strengths, strengths="Newer too")
    stale = [owner.submit(entries, change="reword", text="Stale", **poll)]
    lesson = delayed(built_lesson(), 5000)
    analyse_again(site, url, with_track(lesson, "exchange", lesson.tracks["exchange"][1:]))
    stale += [
        owner.submit(entries, change="dismiss", **poll),
        owner.submit(entries, change="reword", text="Stale", **count),
        owner.submit(strengths, seen=seen[strengths], strengths="Stale"),
        owner.submit(additions, seen=seen[additions], heading="moments", time="1:00", text="Stale"),
    ]
    assert [answer.status_code for answer in stale] == [409] * 5
    page = owner.get(f"{url}/report").text
    assert ("Newer" in page, "Newer too" in page, "Stale" in page) == (True, True, False)


@on_sqlite
def test_bad_additions_are_refused_with_their_cause(owner, url):
    for fields, cause in (
        ({"time": "", "text": "A"}, "such as 12:30"),
        ({"time": "12:75", "text": "A"}, "such as 12:30"),
        ({"time": "1:00:00", "text": "A"}, "ends at 30:00"),
        ({"time": "1:00", "text": " "}, "Write something"),
    ):
        answer = add(owner, url, heading="moments", **fields)
        assert (answer.status_code, cause in answer.text) == (422, True)


@on_sqlite
def test_a_colleague_sees_the_edited_page_and_nothing_that_was_set_aside(site, owner, url):
    colleague = site.new_user("b@example.edu")
    owner.submit(f"{url}/shares", email="b@example.edu", role="coder")
    change(owner, url, POLL, "dismiss")
    add(owner, url, heading="room", text="The room was cold")
    page = colleague.get(f"{url}/report").text
    assert "The room was cold" in page
    assert not any(words in page for words in (POLL, "Dismiss", "longest unbroken"))


@on_sqlite
def test_edits_hold_no_words_of_the_recording_and_are_kept_copied_and_deleted_as_notes_are(site, owner, url, tmp_path):
    change(owner, url, "A wait that ended", "pin")
    change(owner, url, POLL, "reword", text="A close vote")
    analyse_again(site, url, replace(built_lesson(), tracks={}, link_cues=None))
    expire_recordings(site.store, keep_days=-1)
    page = owner.get(f"{url}/report").text
    assert ("A close vote" in page, "A pinned moment" in page, "Which colour" in page) == (True, True, False)

    copy = create_engine(f"sqlite:///{tmp_path}/copy.db")
    copy_database(site.store.engine, copy)
    owner.submit(f"{url}/delete")
    with Session(copy) as copied, site.store.session() as db:
        assert (count_edits(copied), count_edits(db)) == (2, 0)
    copy.dispose()
