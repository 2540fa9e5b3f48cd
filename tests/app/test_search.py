"""Search: what a query means, what it finds, and what is marked."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.search import service
from app.search.excerpts import excerpt
from app.search.matching import find_matches
from app.search.query import read_query
from app.timeline.model import Placement, Result, Span, Timeline
from app.wording import folded
from simulation.talks import talk
from tests.helpers.databases import on_sqlite

LINES = [
    "We start with glass.",
    "Then, the art of C++ code.",
    "レンズは光を",
    "集めます。",
    "Glass then bends it.",
    "A slide",
]
RUNS_ON = [True, True, True, False, False, False]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("art", [[0], [1]]),
        ('"art"', [[1]]),
        ('"glass then"', [[0, 1], [4]]),
        ("“then glass”", []),
        ('"with gla', []),
        ('"with glass', [[0]]),
        ('"c++ code" ART', [[1]]),
        ("「光を集め」", [[2, 3]]),
        ('"集めます glass"', []),
        ("start code", [[0, 1]]),
        ("glass then", [[0, 1], [4]]),
        ("bends slide", []),
        ('"." then', [[1], [4]]),
    ],
)
def test_phrases_are_whole_words_in_order_and_run_across_sentences(query, found):
    matches = find_matches([folded(line) for line in LINES], RUNS_ON, read_query(query))
    assert [list(lines) for lines in matches] == found


def marks(text, query):
    return [piece.text for piece in excerpt(text, read_query(query)) if piece.is_marked]


def test_every_term_is_marked_as_it_is_written_however_far_apart():
    text = f"Die Straße, ｶﾞﾗｽ {'and so on ' * 40}then the STRASSE’s end"
    assert marks(text, 'strasse ガラス "then the"') == ["Straße", "ｶﾞﾗｽ", "then the", "STRASSE"]
    assert len("".join(piece.text for piece in excerpt(text, read_query("die end")))) < 170


@given(st.lists(st.text("abİßé光を+%_*(", min_size=1, max_size=5), min_size=1, max_size=6), st.data())
def test_any_run_of_a_sentence_is_found_and_marked_and_no_letter_is_lost(words, data):
    start = data.draw(st.integers(0, len(words) - 1))
    text, terms = " ".join(words), read_query(f'"{" ".join(words[start : start + 3])}"')
    assert find_matches([folded(text)], [False], terms) == [range(1)]
    pieces = excerpt(text, terms)
    assert any(piece.is_marked for piece in pieces)
    assert "".join(piece.text for piece in pieces) == text


def times(person, query, path="/search"):
    page = person.get(path, params={"q": query}).text
    return [int(time) // 1000 for time in re.findall(r'data-time="(\d+)"', page)]


def test_search_finds_speech_and_notes_in_the_lectures_that_one_can_see(site, owner):
    url = site.lecture_with(owner, talk())
    owner.submit(f"{url}/notes", text="100% of the <b>ＧＬＡＳＳ", start_ms=300_000)  # noqa: RUF001
    expected = {
        **{"glass": [0, 300], "光を": [100], "bends LIGHT": [0], "%": [300], "_": [], "light normal": [], '""': []},
        **{'"the normal towards it"': [210], '"normal the"': [], '"glass レンズ"': [], '"100% of"': [300]},
    }
    assert {query: times(owner, query) for query in expected} == expected
    assert times(owner, "glass", f"{url}/search") == [0, 300]
    page = owner.get("/search", params={"q": "glass <b>"}).text
    assert "<mark>&lt;b&gt;ＧＬＡＳＳ</mark>" in page  # noqa: RUF001

    colleague = site.new_user("b@example.edu", is_admin=True)
    assert times(colleague, "glass") == []
    owner.submit(f"{url}/shares", email="b@example.edu", role="viewer")
    assert times(colleague, "glass") == [0, 300]
    owner.submit(f"{url}/shares/withdraw", email="b@example.edu")
    assert times(colleague, "glass") == []


@on_sqlite
def test_the_latest_lectures_that_match_are_found_however_many_lie_between(site, owner, monkeypatch):
    monkeypatch.setattr(service, "MAX_LECTURES", 2)
    for day, text in enumerate(["glass", "glass", "air", "air", "glass", "air"], 1):
        slides = [Span(1000 * day, 9000, "slide", text=text)]
        timeline = Timeline("screen", 9000, tracks={"slide": slides}, recordings=[Placement(0, 9000, 1.5)])
        site.lecture_with(owner, Result(timeline), date=f"2026-10-0{day}")
    assert times(owner, "glass") == [5, 2]


def test_a_hit_keeps_its_place_when_another_recording_began_before_the_first(site, owner):
    placed = [Placement(4000, 5000, 1.5), Placement(0, 9000, 1.5)]
    timeline = Timeline("screen", 9000, tracks={"slide": [Span(1000, 9000, "slide", text="Glass")]}, recordings=placed)
    url = site.lecture_with(owner, Result(timeline))
    owner.submit(f"{url}/notes", text="glass", start_ms=6000)
    assert re.findall(r"\?t=(\d)\.0&amp;first=(\d)", owner.get("/search?q=glass").text) == [("1", "4"), ("6", "4")]


def test_a_phrase_does_not_run_from_one_slide_to_the_next(site, owner):
    slides = [Span(0, 5000, "slide", text="Thin\nlenses"), Span(5000, 9000, "slide", text="Mirrors")]
    timeline = Timeline("screen", 9000, tracks={"slide": slides}, recordings=[Placement(0, 9000, 1.5)])
    site.lecture_with(owner, Result(timeline))
    assert [times(owner, query) for query in ('"thin lenses"', '"lenses mirrors"')] == [[0], []]
    assert "&amp;shows=slide" in owner.get("/search?q=mirrors").text
