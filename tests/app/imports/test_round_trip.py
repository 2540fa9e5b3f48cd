"""An export is edited in a spreadsheet or in ELAN, and imported again."""

import csv
import io
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.exports.elan import as_elan
from app.exports.formats import COLUMNS, as_csv
from app.imports.applying import edit_corrections
from app.imports.coding import NotACoding
from app.imports.history import History
from app.imports.mapping import list_choices
from app.imports.reading import read_coding
from app.timeline.corrections.applying import Correction, corrected
from app.timeline.model import Placement, Result, Span, Timeline
from app.timeline.spans import shifted
from tests.helpers.codings import apply_file, submit_import

TRACKS = {
    "behavior": [Span(0, 20_400, "explanation"), Span(20_400, 51_700, "praise"), Span(51_700, 80_000, "chatting")],
    "slide": [Span(0, 51_700, "slide", text="Lenses\nf = 1/2"), Span(51_700, 80_000, "slide", text="光と鏡")],
    "transcript": [
        Span(1_200, 9_900, "teacher", text="=Light bends, “é” 光."),
        Span(10_100, 12_000, "student", text="1.50"),
        Span(30_000, 35_000, "teacher", text="Well dun."),
    ],
}
EXPLAINS, PRAISES, CHATS = (0, 20_400, "explanation"), (20_400, 51_700, "praise"), (51_700, 80_000, "chatting")
releases = pytest.mark.parametrize("is_old", [False, True], ids=["current", "0.2"])
clocks = pytest.mark.parametrize("first_ms", [0, 7_000], ids=["one recording", "an earlier second"])


def lecture(first_ms=0):
    tracks = {key: shifted(spans, first_ms) for key, spans in TRACKS.items()}
    return Timeline(None, 100_000 + first_ms, tracks=tracks, recordings=[Placement(first_ms, 100_000, 1.5)])


def rows_of(content, is_old=False):
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    return [{column: row[column] for column in COLUMNS} for row in rows] if is_old else rows


def saved(rows):
    """As a European spreadsheet saves it: semicolons, its own times and numbers, and ? for letters that it lacks."""
    writer = csv.DictWriter(sheet := io.StringIO(), list(rows[0]), delimiter=";")
    writer.writeheader()
    for row in rows:
        times = {key: row[key].zfill(8) for key in ("start", "end") if row.get(key, "").count(":") == 2}
        writer.writerow(row | times | {"text": row.get("text", "").replace("1.50", "1,5")})
    return sheet.getvalue().encode("cp1252", errors="replace")


def corrections_from(content, machine, earlier=()):
    now = corrected(machine, earlier)
    coding = read_coding(content, "a", History(machine, earlier, now))
    targets = {(choice.tier, choice.value): choice.guess for choice in list_choices(coding.rows)}
    return list(edit_corrections(coding.rows, coding.edits, targets, now))


def outcome(content, machine, earlier=(), track="behavior", part="label"):
    """The track after the import, on the first recording's clock."""
    timeline = corrected(machine, [*earlier, *corrections_from(content, machine, earlier)])
    return [(s.start_ms, s.end_ms, getattr(s, part)) for s in shifted(timeline.tracks[track], -timeline.first_ms)]


@releases
@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"start": "0:00:15"}, [(0, 15_000, "explanation"), (15_000, 51_700, "praise"), CHATS]),
        ({"start_ms": "20100"}, [(0, 20_100, "explanation"), (20_100, 51_700, "praise"), CHATS]),
        ({"end": "0:48"}, [EXPLAINS, (20_400, 48_000, "praise"), CHATS]),
        ({"end": "0:01:00", "end_ms": ""}, [EXPLAINS, (20_400, 60_000, "praise"), (60_000, 80_000, "chatting")]),
        ({"end": "0:00:48", "end_ms": "48500"}, [EXPLAINS, (20_400, 48_500, "praise"), CHATS]),
        ({"name": "asking questions"}, [EXPLAINS, (20_400, 51_700, "asking_questions"), CHATS]),
        ({"label": "emphasis"}, [EXPLAINS, (20_400, 51_700, "emphasis"), CHATS]),
        ({"label": "emphasis", "name": "Emphasis"}, [EXPLAINS, (20_400, 51_700, "emphasis"), CHATS]),
        ({"label": "", "name": ""}, [EXPLAINS, CHATS]),
        ({"name": "Lob", "end": "0:48"}, [EXPLAINS, PRAISES, CHATS]),
    ],
)
def test_the_column_that_was_edited_wins(cells, expected, is_old):
    rows = rows_of(as_csv(lecture()), is_old)
    rows[1] |= cells
    assert outcome(saved(rows), lecture()) == expected
    assert {each.track for each in corrections_from(saved(rows), lecture())} <= {"behavior"}


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"end": "0:48", "end_ms": "45000"}, "Line 3 has different times"),
        ({"label": "emphasis", "name": "Coaching"}, "Line 3 has different labels"),
        ({"end": "0:48:00"}, "reaches 48:00"),
        ({"start": "0:55"}, "Line 3 ends before"),
        ({"exported": "x"}, "Line 3 has been changed under “exported”"),
    ],
)
def test_an_edit_that_cannot_be_meant_is_refused(cells, cause):
    rows = rows_of(as_csv(lecture()))
    rows[1] |= cells
    with pytest.raises(NotACoding, match=cause):
        corrections_from(saved(rows), lecture())


@releases
@pytest.mark.parametrize(("exported_ms", "imported_ms"), [(0, 0), (7_000, 7_000), (0, 7_000)])
def test_new_and_copied_rows_land_on_the_clock_of_the_export(is_old, exported_ms, imported_ms):
    rows = rows_of(as_csv(lecture(exported_ms)), is_old)
    second = exported_ms // 1000
    rows.append({"track": "Behaviour", "start": f"{85 + second}", "end": f"{90 + second}", "name": "Coaching"})
    rows.append(rows[0] | {"start": f"{5 + second}", "end": f"{8 + second}", "label": "emphasis"})
    if is_old:
        rows[-1] |= {"start_ms": "", "end_ms": "", "name": ""}
    assert outcome(saved(rows), lecture(imported_ms)) == [
        *((0, 5_000, "explanation"), (5_000, 8_000, "emphasis"), (8_000, 20_400, "explanation")),
        *(PRAISES, CHATS, (85_000, 90_000, "coaching")),
    ]


@releases
def test_a_moved_row_spares_later_work_and_another_rows_gain(is_old):
    rows = rows_of(as_csv(lecture()), is_old)
    rows[0]["end"], rows[1]["end"] = "0:25", "0:45"
    later = [Correction("behavior", 30_000, 32_000, "emphasis"), Correction("behavior", 48_000, 51_700, "coaching")]
    assert outcome(saved(rows), lecture(), later) == [
        *((0, 25_000, "explanation"), (25_000, 30_000, "praise"), (30_000, 32_000, "emphasis")),
        *((32_000, 45_000, "praise"), (48_000, 51_700, "coaching"), CHATS),
    ]


def test_a_copy_inside_its_moved_original_shows():
    rows = rows_of(as_csv(lecture()))
    rows.insert(0, rows[2] | {"start": "1:00", "end": "1:05", "name": "Praise"})
    rows[3]["end"] = "1:30"
    assert outcome(saved(rows), lecture())[2:] == [
        (51_700, 60_000, "chatting"),
        (60_000, 65_000, "praise"),
        (65_000, 90_000, "chatting"),
    ]


@releases
def test_a_label_can_be_edited_back_to_lecterns(is_old):
    earlier = [Correction("behavior", 20_400, 51_700, "emphasis")]
    rows = rows_of(as_csv(corrected(lecture(), earlier)), is_old)
    rows[1]["label"] = "praise"
    assert outcome(saved(rows), lecture(), earlier) == [EXPLAINS, PRAISES, CHATS]


@releases
def test_only_edits_count_after_another_analysis(is_old):
    rows = rows_of(as_csv(lecture()), is_old)
    rows[1]["label"] = "emphasis"
    anew = replace(lecture(), tracks={"behavior": [Span(0, 19_000, "coaching"), Span(19_000, 90_000, "praise")]})
    assert corrections_from(saved(rows), anew) == [Correction("behavior", 20_400, 51_700, "emphasis")]


@releases
def test_words_speakers_and_slides_follow_their_edits(is_old):
    rows = rows_of(as_csv(lecture()), is_old)
    rows[3] |= {"end": "0:48", "name": "Thin lenses"}
    rows[7] |= {"text": "Well done.", "name": "A student"}
    slides = outcome(saved(rows), lecture(), track="slide", part="text")
    assert slides == [(0, 48_000, "Thin lenses\nf = 1/2"), (51_700, 80_000, "光と鏡")]
    sentences = outcome(saved(rows), lecture(), track="transcript", part="text")
    assert [text for *_, text in sentences] == ["=Light bends, “é” 光.", "1.50", "Well done."]
    assert outcome(saved(rows), lecture(), track="transcript")[2] == (30_000, 35_000, "student")


def elan_file(timeline, is_old):
    root = ElementTree.fromstring(as_elan(timeline, "a.mp4"))
    if is_old:
        root.find("HEADER").remove(root.find("HEADER/PROPERTY[@NAME='lectern.exported']"))
    return root


@releases
@clocks
def test_of_an_elan_file_only_the_edits_count(is_old, first_ms):
    root = elan_file(lecture(first_ms), is_old)
    tier = root.find("TIER[@TIER_ID='behavior']")
    root.find(f"*/TIME_SLOT[@TIME_SLOT_ID='{tier[1][0].get('TIME_SLOT_REF2')}']").set("TIME_VALUE", "48000")
    tier.remove(tier[2])
    root.find("TIER[@TIER_ID='transcript']")[2][0][0].text = "Well done."
    root.find("TIER[@TIER_ID='slide text']")[1][0][0].text = "Mirrors"
    content, machine = ElementTree.tostring(root), lecture(first_ms)
    later = [Correction("behavior", 0, 20_400, "coaching"), Correction("transcript", 30_000, 35_000, "student")]
    assert outcome(content, machine, later) == [(0, 20_400, "coaching"), (20_400, 48_000, "praise")]
    assert outcome(content, machine, later, "transcript")[2] == (30_000, 35_000, "student")
    assert outcome(content, machine, later, "transcript", "text")[2][2] == "Well done."
    assert [text for *_, text in outcome(content, machine, later, "slide", "text")] == ["Lenses\nf = 1/2", "Mirrors"]


STROKES = st.lists(
    st.builds(
        lambda start_ms, length_ms, label: Correction("behavior", start_ms, start_ms + length_ms, label),
        st.integers(-7_000, 90_000),
        st.integers(1, 30_000),
        st.sampled_from(["praise", "coaching", None]),
    ),
    max_size=6,
)


@releases
@given(before=STROKES, since=STROKES, first_ms=st.sampled_from([0, 7_300]))
def test_an_unchanged_export_corrects_nothing_whatever_happened_since(is_old, before, since, first_ms):
    exported = corrected(lecture(first_ms), before)
    since = [*since, Correction("transcript", 1_200, 9_900, None, "A colleague’s words.")]
    for content in (saved(rows_of(as_csv(exported), is_old)), ElementTree.tostring(elan_file(exported, is_old))):
        assert corrections_from(content, lecture(first_ms), before + since) == []


def test_a_spreadsheets_round_trip_through_the_pages(site, owner):
    url = site.lecture_with(owner, Result(lecture(7_000)))
    colleague = site.new_user("b@example.edu")
    owner.submit(f"{url}/shares", email="b@example.edu", role="coder")
    rows = rows_of(owner.get(f"{url}/exports/timeline.csv").content)
    colleague.correct(url, "behavior", 7, 20, "coaching")
    before = owner.timeline(url)
    assert "No edits" in owner.get(apply_file(owner, url, saved(rows))).text
    assert owner.timeline(url) == before

    rows[2] |= {"name": "Emphasis", "end": "0:01:30"}
    page = apply_file(owner, url, saved(rows))
    assert "1 edit in this file" in owner.get(page).text
    *others, edited = owner.timeline(url)["tracks"]["behavior"]
    assert (edited["start_ms"], edited["end_ms"], edited["label"]) == (58_700, 90_000, "emphasis")
    assert others == before["tracks"]["behavior"][:-1]
    submit_import(owner, page, "/delete")
    assert owner.timeline(url) == before
