"""Codings by people and by Lectern, side by side."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader
from sklearn.metrics import cohen_kappa_score

from app.findings import copus
from app.forms.shipped import COPUS, GENERAL, copus_keys
from app.observations.codings import TagAgreement, all_intervals, coding_of, compare_with_lectern
from app.observations.pages import TEMPLATE
from app.reports.blocks import Cell, Section
from app.reports.documents import typeset
from app.reports.tick_grids import TickRow, tick_grids
from tests.helpers.databases import on_sqlite
from tests.helpers.lessons import built_lesson, delayed
from tests.helpers.observations import ask, begin, note, page_data, release, tick, words


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1, max_size=40))
def test_kappa_is_cohens(pairs):
    tag = TagAgreement("", *zip(*pairs, strict=True))
    if len({*tag.first, *tag.second}) == 1:
        assert (tag.observed, tag.kappa) == (1, None)
    else:
        assert tag.kappa == pytest.approx(cohen_kappa_score(tag.first, tag.second))


def test_each_of_copuss_codes_belongs_to_one_of_lecterns():
    assert len(COPUS.tag_names) == 25
    assert sorted(key for code in copus.CODES for key in copus_keys(code)) == sorted(COPUS.tag_names)


def test_only_coded_intervals_of_the_lesson_are_compared_wherever_the_clock_starts():
    """The lesson starts in interval 1, has an exercise in 5 and 6, and a break that fills 7 and 8."""
    marks = [("w", 0), ("l", 240_000), ("h", 600_000), ("g", 720_000), ("w", 840_000)]
    for timeline in (built_lesson(), delayed(built_lesson(), 50_000)):
        comparison = compare_with_lectern(coding_of(COPUS, marks, timeline), timeline)
        groups = next(tag for tag in comparison.tags if "CG/WG/OG" in tag.name)
        assert comparison.intervals == [2, 5, 6]
        assert groups.first == groups.second == [False, True, True]
        assert "Students: waiting (W)" in comparison.left_out
    assert all_intervals(timeline) == range(-1, 15)
    assert coding_of(GENERAL, [("w", 130_000)], built_lesson()).intervals == set(range(15))


@on_sqlite
def test_codings_are_independent_until_both_are_released(site, owner, peer, lecture):
    second = site.new_user("second@example.edu")
    first_address = begin(owner, peer, lecture, form="copus")
    second_address = begin(owner, second, lecture, form="copus", email="second@example.edu")
    tick(peer, first_address, l=[1, 2, 2, 3, 4], s=[4])
    peer.act(f"{first_address}/ticks", data={"tag": "s", "start_ms": 590_000, "is_ticked": False})
    assert len(page_data(peer.get(first_address).text, "draft")["marks"]) == 4
    tick(peer, first_address, a=[1, 2])
    note(peer, first_address, "zebra")
    tick(second, second_address, l=[1, 2, 3, 4, 5], a=[2])
    release(peer, first_address)

    assert "Beside Lectern’s COPUS" in words(owner.get(first_address))
    assert "Students: listening (L) 100% 100% 100% undefined" in words(owner.get(first_address))
    assert not any("coding by" in words(person.get(first_address)) for person in (owner, peer))
    assert not any("Beside" in second.get(path).text for path in (second_address, f"{second_address}/preview"))

    release(second, second_address)
    compared = (
        "Beside the coding by second Over 4 intervals",
        "agreement is 88%",
        "(AnQ) 50% 25% 75% 0.50",
        "● second ○",
    )
    for response in (peer.get(first_address), owner.get(f"{first_address}/observation.pdf")):
        assert [part for part in compared if part not in words(response)] == []
    assert "Beside the coding by peer" in words(second.get(second_address))
    assert "zebra" not in second.get(second_address).text


@on_sqlite
def test_an_instructor_who_is_coding_too_sees_no_tags_meanwhile(owner, peer, lecture):
    theirs, own = begin(owner, peer, lecture), ask(owner, lecture, email="owner@example.edu", focus="")
    note(peer, theirs, "Nice", tag="w")
    note(peer, theirs, "", 200, tag="d")
    release(peer, theirs)
    for path in (theirs, f"{theirs}/observation.pdf"):
        text = words(owner.get(path))
        assert [part in text for part in ("Nice", "Worth keeping", "To discuss", "3:20")] == [True, False, False, False]
    note(owner, own, "", tag="w")
    release(owner, own)
    assert "Worth keeping 7% 7% 100% 1.00" in words(owner.get(theirs))
    assert "could read the other coding" not in words(owner.get(theirs))

    owner.save(own, f"{own}/delete")
    own = ask(owner, lecture, email="owner@example.edu")
    note(owner, own, "", tag="w")
    release(owner, own)
    assert "could read the other coding" in words(peer.get(theirs))
    owner.save(own, f"{own}/next-step", text="Count to five")
    assert "Your own observation is finished" in words(owner.get(own))


def test_a_grid_of_every_code_runs_on_to_the_next_page():
    rows = [TickRow(Cell(f"{name} by {who}"), [True] * 30) for name in COPUS.tag_names.values() for who in "AB"]
    sections = [Section("Grid", tick_grids(range(0, 3_600_000, 120_000), rows))]
    pdf = typeset(TEMPLATE, {"title": "", "kind": "", "details": [], "footer": "", "sections": sections})
    assert sum("●" in page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages) == 2
