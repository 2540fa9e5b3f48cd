"""Raised hands are corrected, exported and imported with their count, and set beside the questions."""

import csv
import io
import re
from dataclasses import replace

import pytest

from app.exports.elan import as_elan
from app.findings.hands import find_raisings, hands_findings
from app.reports.hands_section import hands_sections
from app.timeline.corrections.applying import Correction, corrected
from app.timeline.model import Result, Span, Timeline
from simulation.talks import talk
from tests.helpers.codings import apply_file
from tests.helpers.databases import on_sqlite

# The lesson asks "Which way does it bend?" from 200 to 204 s, and a student asks from 240 to 250 s.
HANDS = [
    Span(100_000, 106_000, "raised", count=1),
    Span(202_000, 208_000, "raised", count=3),
    Span(212_000, 216_000, "raised", count=1),
    Span(252_000, 256_000, "raised", count=1),
]


def lesson_with(**tracks):
    timeline = talk().timeline
    timeline.tracks["exchange"][0] = replace(timeline.tracks["exchange"][0], text="Which way does the light travel?")
    without_words = {key: spans for key, spans in timeline.tracks.items() if key != "transcript"}
    return replace(timeline, tracks=without_words | tracks)


@pytest.mark.parametrize(
    ("stroke", "expected"),
    [
        ((202_000, 208_000, "raised", "5"), [(202, 208, 5), (212, 216, 1)]),
        ((202_000, 208_000, "raised"), [(202, 208, 3), (212, 216, 1)]),
        ((202_000, 208_000, "raised", "many"), [(202, 208, None), (212, 216, 1)]),  # as an import may say
        ((202_000, 208_000, None), [(212, 216, 1)]),
        ((220_000, 224_000, "raised"), [(202, 208, 3), (212, 216, 1), (220, 224, None)]),
        ((202_000, 212_000, "raised", None, "grow", 214_000), [(202, 216, 3)]),
        ((204_000, 204_000, None, None, "split"), [(202, 204, None), (204, 208, None), (212, 216, 1)]),
        ((214_000, 214_000, None, None, "split"), [(202, 208, 3), (212, 214, 1), (214, 216, 1)]),
    ],
)
def test_a_corrected_span_keeps_its_count_only_while_it_holds(stroke, expected):
    spans = corrected(lesson_with(hands=HANDS[1:3]), [Correction("hands", *stroke)]).tracks["hands"]
    assert [(span.start_ms // 1000, span.end_ms // 1000, span.count) for span in spans] == expected
    assert all(span.text is None for span in spans)


def test_hands_follow_only_the_teachers_latest_question():
    raisings = find_raisings(lesson_with(hands=HANDS))
    assert [raising.question and raising.question.start_ms for raising in raisings] == [None, 200_000, 200_000, None]
    summary, example = hands_findings(lesson_with(hands=HANDS))
    assert summary.text == "Hands were seen to go up 4 times. 1 of your questions was followed by a raised hand."
    assert (example.quotation, example.time_ms) == ("Which way does the light travel?", 200_000)
    assert example.text == "3 hands were seen to go up after this question."


def test_nothing_is_said_of_what_is_not_known():
    assert hands_findings(lesson_with(hands=[])) == []
    in_a_break = lesson_with(hands=HANDS[:1], episode=[Span(90_000, 190_000, "break")])
    assert hands_findings(in_a_break) == []
    silent = Timeline("students", 300_000, tracks={"hands": HANDS[:1]})
    assert [finding.text for finding in hands_findings(silent)] == ["Hands were seen to go up once."]
    [section] = hands_sections(silent)
    assert [cell.text for cell in section.blocks[0].rows[0]] == ["1:40", "1"]


@on_sqlite
def test_a_count_goes_through_the_pages_and_the_exports(site, owner):
    timeline = lesson_with(hands=HANDS)
    url = site.lecture_with(owner, Result(timeline))

    def counts():
        return [span.get("count") for span in owner.timeline(url)["tracks"]["hands"]]

    exported = owner.timeline(url)["tracks"]["hands"][1]
    assert exported == {"start_ms": 202_000, "end_ms": 208_000, "label": "raised", "count": 3}
    assert re.search(r'class="outcome.*3 hands up</span>', owner.get(url).text, re.DOTALL), "beside its question"
    assert "3 hands were seen to go up after this question." in owner.get(f"{url}/report").text
    sheet = csv.DictReader(io.StringIO(owner.get(f"{url}/exports/timeline.csv").content.decode("utf-8-sig")))
    assert [row["count"] for row in sheet if row["track"] == "hands"] == ["1", "3", "1", "1"]

    apply_file(owner, url, as_elan(timeline, "a.mp4").replace(b">3</ANNOTATION_V", b">4</ANNOTATION_V"), "timeline.eaf")
    assert counts() == [1, 4, 1, 1]
    refusals = [owner.correct(url, "hands", 100, 106, "raised", text=text) for text in ("two", "0", "1000", "-1")]
    assert {refusal.status_code for refusal in refusals} == {422}
    assert owner.correct(url, "hands", 100, 106, "raised", text="２").status_code == 204  # noqa: RUF001
    assert counts() == [2, 4, 1, 1]
