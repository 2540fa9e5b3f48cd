from dataclasses import replace

from app.findings.talk import (
    find_checks,
    find_questions,
    find_rhetorical_questions,
    find_student_questions,
    knows_questions,
    usual_wait_ms,
)
from app.timeline.model import Result, Span
from simulation.talks import talk
from tests.helpers.databases import on_sqlite

TALK = talk().timeline


def with_tracks(**tracks):
    return replace(TALK, tracks=TALK.tracks | tracks)


def test_each_kind_of_question_comes_from_the_exchange_track_with_its_reply():
    [put], [asked] = find_questions(TALK), find_student_questions(TALK)
    assert (put.wait_ms, put.is_answered, put.reply.text, put.reply.is_students) == (
        6000,
        True,
        "Towards the normal.",
        True,
    )
    assert (asked.text, asked.reply.start_ms, asked.reply.is_students) == ("Does colour matter?", 250_000, False)
    assert [question.text for question in find_rhetorical_questions(TALK)] == ["Why would that be?"]
    assert find_checks(TALK) == []


def test_behaviours_alone_give_no_count_and_a_break_holds_no_question():
    older = replace(TALK, tracks={key: spans for key, spans in TALK.tracks.items() if key != "exchange"})
    assert (knows_questions(older), find_questions(older)) == (False, [])
    assert [note.partition(".")[0] for note in older.unassessed] == ["Questions and answers: not assessed"]
    assert knows_questions(with_tracks(exchange=[]))
    assert find_questions(with_tracks(episode=[Span(190_000, 230_000, "break")])) == []


def test_a_voice_in_a_video_asks_no_question():
    in_video = [replace(span, label="video") if span.label == "student" else span for span in TALK.tracks["transcript"]]
    assert find_student_questions(with_tracks(transcript=in_video)) == []


def test_there_is_no_usual_wait_where_many_are_unknown():
    [known] = find_questions(TALK)
    unknown = replace(known, wait_ms=None)
    assert [usual_wait_ms(each) for each in ([known] * 3 + [unknown], [known, unknown], [])] == [6000, None, None]


@on_sqlite
def test_the_page_says_what_is_inferred_and_gives_no_unknown_wait(site, owner):
    inferred = Span(200_000, 204_000, "answered", text="Is <b>this</b> it?", evidence="inferred", confidence=0.6)
    page = owner.get(site.lecture_with(owner, Result(with_tracks(exchange=[inferred])))).text
    panel = page[page.index('class="questions"') :].partition("</details>")[0]
    assert "Is &lt;b&gt;this&lt;/b&gt; it?" in panel
    assert "inferred, not certain" in panel
    assert "waited" not in panel
