"""Topics and exchanges are corrected, exported and imported with their words."""

import csv
import io
from dataclasses import replace

import pytest

from app.exports.elan import as_elan
from app.exports.formats import as_chapters, as_csv
from app.timeline.corrections.applying import Correction, corrected
from app.timeline.model import Result
from tests.helpers.codings import apply_file
from tests.helpers.databases import on_sqlite
from tests.helpers.outlines import OUTLINED, QUESTION
from tests.helpers.scripts import in_seconds, lecturing, scripted
from worker.pipeline.lecture import label_lecture

WORDS = QUESTION.text


@pytest.mark.parametrize(
    ("stroke", "expected"),
    [
        ((10_000, 18_000, "unanswered"), [(10, 18, "unanswered", WORDS, None, 2500)]),
        ((10_000, 18_000, "rhetorical"), [(10, 18, "rhetorical", WORDS, None, None)]),
        ((11_000, 17_000, "check"), [(10, 18, "check", WORDS, None, 2500)]),  # made before another analysis
        ((10_000, 18_000, "answered", "Whither?"), [(10, 18, "answered", "Whither?", "inferred", 2500)]),
        ((8000, 10_000, "answered", None, "grow", 12_000), [(8, 18, "answered", WORDS, "inferred", 2500)]),
        ((18_000, 20_000, "answered", None, "grow", 12_000), [(10, 20, "answered", WORDS, "inferred", None)]),
        ((16_000, 18_000, None), [(10, 16, "answered", WORDS, "inferred", None)]),
        (
            (14_000, 14_000, None, None, "split"),
            [(10, 14, "answered", "Which way?", None, None), (14, 18, "answered", "And why?", "inferred", 2500)],
        ),
        (
            (49_000, 55_000, "check"),
            [(10, 18, "answered", WORDS, "inferred", 2500), (49, 55, "check", "Is it real?", None, None)],
        ),
    ],
)
def test_a_corrected_question_keeps_what_still_holds(stroke, expected):
    spans = corrected(OUTLINED, [Correction("exchange", *stroke)]).tracks["exchange"]
    assert [(*in_seconds([span])[0], span.text, span.evidence, span.wait_ms) for span in spans] == expected


def test_a_fixed_sentence_shows_in_its_question_unless_that_was_reworded():
    fix = Correction("transcript", 14_000, 18_000, None, "And how?")
    assert corrected(OUTLINED, [fix]).tracks["exchange"] == [replace(QUESTION, text="Which way? And how?")]
    rewording = Correction("exchange", 10_000, 18_000, "answered", "Whither?")
    assert corrected(OUTLINED, [rewording, fix]).tracks["exchange"][0].text == "Whither?"


def test_a_reworded_topic_leaves_no_sliver_of_one_that_has_moved_a_little():
    spans = corrected(OUTLINED, [Correction("topic", 0, 290_000, "topic", "Optics")]).tracks["topic"]
    assert in_seconds(spans, "text") == [(0, 300, "Optics"), (300, 600, None)]


def test_chapters_are_the_topics_or_else_the_links():
    assert as_chapters(OUTLINED).decode().splitlines()[3::3] == ["Lenses", "Part 2"]
    without_topics = replace(OUTLINED, tracks=OUTLINED.tracks | {"topic": []})
    assert as_chapters(without_topics).decode().splitlines()[3::3] == ["Knowledge teaching", "Summary"]


def test_later_stages_follow_corrections_and_store_none(models):
    lenses, waves = lecturing(300, "So the focal length is small."), lecturing(300, "Then the sound wave is slow.")
    machine = Result(scripted(*lenses, "Hold on.", 200, *waves))

    def tracks(*corrections):
        return label_lecture(machine, [], [models], corrections=corrections).result.timeline.tracks

    assert tracks()["episode"] == []
    reworded = tracks(Correction("transcript", 300_000, 304_000, None, "Let's have a break."))
    assert in_seconds(reworded["episode"]) == [(304, 504, "break")]
    marked = tracks(Correction("episode", 304_000, 504_000, "break"))
    assert (marked["episode"], in_seconds(marked["topic"])) == ([], [(0, 304, "topic"), (504, 804, "topic")])


@on_sqlite
def test_titles_and_questions_come_back_from_a_spreadsheet_and_from_elan(site, owner):
    url = site.lecture_with(owner, Result(OUTLINED))

    def stored(track, *parts):
        return [tuple(span.get(part) for part in parts) for span in owner.timeline(url)["tracks"][track]]

    rows = list(csv.DictReader(io.StringIO(as_csv(OUTLINED).decode("utf-8-sig"))))
    untitled, question = rows[1], next(row for row in rows if row["track"] == "exchange")
    assert (untitled["name"], question["evidence"], question["wait_ms"]) == ("Part 2", "inferred", "2500")
    untitled["name"], question["label"] = "Mirrors & <b>", "unanswered"
    writer = csv.DictWriter(sheet := io.StringIO(), list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    apply_file(owner, url, sheet.getvalue().encode())
    assert stored("topic", "text", "corrected") == [("Lenses", None), ("Mirrors & <b>", True)]
    assert stored("exchange", "label", "text", "evidence") == [("unanswered", WORDS, None)]
    assert "Mirrors &amp; &lt;b&gt;" in owner.get(url).text
    assert "Topic" in owner.get(f"{url}/search", params={"q": "mirrors"}).text

    elan = as_elan(OUTLINED, "a.mp4").replace(b">Lenses<", b">Thin lenses<")
    apply_file(owner, url, elan, "timeline.eaf")
    assert stored("topic", "text") == [("Thin lenses",), ("Mirrors & <b>",)]

    apply_file(owner, url, b"track,start,end,label\ntopics,0:00,10:00,Optics\nnotes,0:00,0:05,demonstration\n")
    assert (stored("topic", "text"), stored("behavior", "label")) == ([("Optics",)], [("demonstration",)])
