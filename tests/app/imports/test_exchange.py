import csv
import io
import re
from datetime import date, datetime
from xml.etree import ElementTree

import pytest
from pympi.Elan import Eaf
from sklearn.metrics import cohen_kappa_score
from sqlalchemy import MetaData, insert

from app.captions import read_captions
from app.exports.formats import EXPORTS
from app.imports.agreement import agreements
from app.imports.coding import CODED, Coded, NotACoding
from app.imports.history import History
from app.imports.mapping import as_corrections, list_choices
from app.imports.reading import read_coding
from app.store import Store
from app.store.database import migrate
from app.store.tables import Import
from app.timeline.corrections.applying import Correction, corrected
from app.timeline.model import Timeline
from app.timeline.spans import span_at
from simulation.talks import everything, spans, talk
from tests.helpers.codings import apply_file, form_of, submit_import

TALK = talk().timeline
CLEAN = "track,start,end,label\nbehavior,0,62.5,praise\nbehavior,62.5,3723,asking_questions\n"


def imported(content):
    lecture = Timeline(None, 4_000_000)
    rows = read_coding(content, "a.csv", History(lecture, [], lecture)).rows
    return as_corrections(rows, {(choice.tier, choice.value): choice.guess for choice in list_choices(rows)})


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "Codage, séance 3;;;\n\nLABEL;Track;Start Time;End Time\nPraise ;Behaviour;0;62,5\n"
        ";;;\nASKING QUESTIONS;behaviour;1:02,5;1:02:03\n".encode("cp1252"),
        b'sep=,\nBegin (ms),End (ms),Behaviour\n0,"62,500",2\n"62,500","3,723,000",1\nTotal,,\n',
        b"start;end;label\n0,00;62,50;praise\n62,50;3.723,00;asking questions\n",
        b"Observation id,Start time,Stop time,Behavior,Behavior type,Start (s),Stop (s)\n"
        b"A,2000-01-01T00:00:00,2000-01-01T00:00:00,praise,STATE,0.000,62.500\nA,,,praise,POINT,5.000,5.000\n"
        b"A,2000-01-01T00:00:00,2000-01-01T00:00:00,asking questions,STATE,62.500,3723.000\n",
        "開始,終了,コード\n0,62.5,praise\n62.5,3723,asking_questions\n".encode("shift_jis"),
        b"start,end,label\n0E+00,6.25E+01,praise\n6.25E+01,3.723E+03,asking questions\n",
        b"from, to, code\n12:00:00 AM, 0:01:02.5, praise\n1:02.5, 1:02:03 AM, Asking questions\n",
    ],
)
def test_a_csv_as_spreadsheets_save_it_gives_the_same(content):
    assert imported(content) == [
        Correction("behavior", 0, 62_500, "praise"),
        Correction("behavior", 62_500, 3_723_000, "asking_questions"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"when,what\n1,praise\n", "columns named start, end and label"),
        (b"start,end,label\n1,soon,praise\n", "Line 2 has “soon” under “end”"),
        (b"start,end,label\n9,5,praise\n", "Line 2 ends before"),
        (b"start,end,label\n62500,70000,praise\n", "milliseconds need"),
        (b"start,end,label\n", "no coded spans"),
        (b"<ANNOTATION_DOCUMENT><TIER", "damaged ELAN"),
        (
            b'<ANNOTATION_DOCUMENT><TIER TIER_ID="a"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="a1" '
            b'ANNOTATION_REF="a1"/></ANNOTATION></TIER></ANNOTATION_DOCUMENT>',
            "damaged ELAN",
        ),
        (b"Observation id,Behavior,Start (s),Stop (s)\nMon,praise,1,2\nTue,praise,1,2\n", "“Mon” and “Tue”"),
        pytest.param(b"start,end,label\n" + b"1,2,a\n" * 30_001, "more than 30,000 spans", id="spans"),
        pytest.param(
            b"start,end,label,tier\n" + b"".join(b"1,2,a,%d\n" % n for n in range(301)), "300 different", id="codes"
        ),
    ],
)
def test_a_bad_coding_is_refused_with_its_cause(content, cause):
    with pytest.raises(NotACoding, match=f"^a.csv: .*{cause}"):
        imported(content)


@pytest.mark.parametrize("name", ["timeline.eaf", "timeline.csv"])
def test_an_export_comes_back_in_full_agreement(name):
    found = agreements(TALK, imported(EXPORTS[name].write(TALK, "a b.mp4")))
    assert {(own.track.key, own.total_ms, round(own.kappa, 6)) for own in found} == {
        ("exchange", sum(span.length_ms for span in TALK.tracks["exchange"]), 1),
        *((key, 600_000, 1) for key in ("behavior", "link", "speaker")),
    }


def test_words_stay_words_in_every_export(tmp_path):
    words = '=HYPERLINK("x") <b> & --> 光'
    timeline = corrected(TALK, [Correction("transcript", 0, 100_000, None, words)])
    sheet = EXPORTS["timeline.csv"].write(timeline, "")
    assert sheet.startswith(b"\xef\xbb\xbf")
    row = next(row for row in csv.DictReader(io.StringIO(sheet.decode("utf-8-sig"))) if row["track"] == "transcript")
    assert (row["text"], row["end"], row["source"]) == (f"'{words}", "0:01:40", "person")
    cues = read_captions(EXPORTS["captions.vtt"].write(timeline, ""), "a")
    assert [(cue.start_ms, cue.text, cue.speaker) for cue in cues] == [
        (s.start_ms, s.text, s.label) for s in timeline.tracks["transcript"]
    ]
    assert [cue.text for cue in read_captions(EXPORTS["chapters.vtt"].write(timeline, ""), "a")][:1] == [
        "Knowledge teaching"
    ]
    (path := tmp_path / "a.eaf").write_bytes(EXPORTS["timeline.eaf"].write(timeline, ""))
    document = Eaf(path)
    assert (0, 100_000, words) in document.get_annotation_data_for_tier("transcript")
    assert len(document.get_cv_entries("behavior")) == 20


def test_kappa_is_cohens():
    coding = [
        Correction("behavior", 100_000, 300_000, "explanation"),
        Correction("behavior", 300_000, 550_000, "confusion"),
    ]
    person, lectern = (
        [span_at(own.tracks["behavior"], 1000 * t).label for t in range(100, 550)]
        for own in (corrected(TALK, coding), TALK)
    )
    assert agreements(TALK, coding)[0].kappa == pytest.approx(cohen_kappa_score(person, lectern))


def test_an_import_is_compared_mapped_applied_and_withdrawn(site, owner):
    url = site.lecture_with(owner, talk())
    before = owner.timeline(url)
    page = owner.upload(
        b"start,end,code\n0,100,Explanation\n100,200,Lob\n280,480,confusion\n", "a.csv", f"{url}/imports"
    ).json()["url"]
    assert re.search(r"agree for <strong>100%", owner.get(page).text)
    targets = ["behavior:confusion", "behavior:explanation", "behavior:praise"]
    submit_import(owner, page, target=targets)
    assert re.search(r"agree for <strong>75%.*kappa is <strong>0.60", owner.get(page).text, re.S)
    assert owner.timeline(url) == before
    for _ in range(2):
        submit_import(owner, page, target=targets, applies="true")
    assert spans(owner.timeline(url), "behavior")[:2] == [(0, 100, "explanation"), (100, 200, "praise")]
    assert "<strong>75%" in owner.get(page).text
    submit_import(owner, page, "/delete")
    assert owner.timeline(url) == before


def test_an_import_is_changed_only_by_its_author_or_the_owner_and_only_as_they_saw_it(site, owner):
    url = site.lecture_with(owner, talk())
    colleague = site.new_user("b@example.edu")
    owner.submit(f"{url}/shares", email="b@example.edu", role="coder")
    coding = b"start,end,code\n0,100,praise\n"
    owners = apply_file(owner, url, coding)
    for action, fields in (("/delete", {}), ("", {"target": ["none"]}), ("", {"applies": "true"})):
        assert submit_import(colleague, owners, action, **fields).status_code == 403
    assert "Withdraw and remove" not in colleague.get(owners).text
    assert spans(owner.timeline(url), "behavior")[0] == (0, 100, "praise")

    theirs = apply_file(colleague, url, coding)
    stale = form_of(owner, theirs)
    submit_import(colleague, theirs, target=["behavior:emphasis"])
    for path, fields in ((theirs, {}), (theirs, {"applies": "true"}), (f"{theirs}/delete", {})):
        assert owner.submit(path, **stale, **fields).status_code == 409
    assert form_of(owner, theirs)["target"] == ["behavior:emphasis"]
    assert submit_import(owner, theirs, "/delete").status_code == 303
    assert submit_import(colleague, apply_file(colleague, url, coding), "/delete").status_code == 303


def test_an_import_that_was_stored_without_an_author_gets_that_of_its_corrections(settings):
    store = Store.open(settings)
    migrate(store.engine, "0003")
    (tables := MetaData()).reflect(store.engine)
    rows = [{"tier": "code", "start_ms": 0, "end_ms": 5, "value": "praise"}]
    stored = {"lecture_id": "l", "name": "a.csv", "rows": rows, "targets": ["behavior:praise"]}
    stroke = {"track": "behavior", "start_ms": 0, "end_ms": 5, "action": "paint"}
    lecture = {"id": "l", "owner_id": "u", "title": "", "course": "", "date": date(2026, 10, 1), "created_at": 1}
    with store.engine.begin() as connection:
        for name, row in (
            ("users", {"id": "u", "email": "a@example.edu", "name": "A", "password_hash": "", "is_admin": True}),
            ("lectures", lecture),
            ("corrections", stroke | {"lecture_id": "l", "author_id": "u", "revision": 1}),
            ("imports", stored | {"id": "applied", "revision": 1}),
            ("imports", stored | {"id": "compared"}),
        ):
            connection.execute(insert(tables.tables[name]), row)
    migrate(store.engine)
    with store.session() as db:
        found = {each.id: (each.author_id, each.edits, CODED.validate_python(each.rows)) for each in db.query(Import)}
    store.engine.dispose()
    coded = [Coded("code", 0, 5, "praise")]
    assert found == {"applied": ("u", None, coded), "compared": (None, None, coded)}


def test_the_elan_file_keeps_its_schemas_rules_and_names_its_medium_as_elan_seeks_it(lesson):
    timeline = corrected(everything(lesson), [Correction("transcript", 0, 100_000, None, "a\x0b <&> 光")])
    root = ElementTree.fromstring(EXPORTS["timeline.eaf"].write(timeline, "第3回 é & 50%.mp4"))

    def values(path, attribute):
        return [element.attrib[attribute] for element in root.iterfind(path)]

    def keys(path, attribute):
        found = values(path, attribute)
        assert len(found) == len(set(found)) > 0, attribute
        return set(found)

    order = ["HEADER", "TIME_ORDER", "TIER", "LINGUISTIC_TYPE", "LANGUAGE", "CONSTRAINT", "CONTROLLED_VOCABULARY"]
    tags = [child.tag for child in root]
    assert tags == sorted(tags, key=order.index)
    assert (root.tag, tags.count("HEADER"), tags.count("TIME_ORDER")) == ("ANNOTATION_DOCUMENT", 1, 1)
    assert root.attrib["AUTHOR"] and root.attrib["VERSION"] and datetime.fromisoformat(root.attrib["DATE"])
    assert [child.tag for child in root.find("HEADER")] == ["MEDIA_DESCRIPTOR", "PROPERTY", "PROPERTY"]
    assert root.find("HEADER/MEDIA_DESCRIPTOR").attrib == {
        "MEDIA_URL": "file:///第3回 é & 50%.mp4",
        "RELATIVE_MEDIA_URL": "./第3回 é & 50%.mp4",
        "MIME_TYPE": "video/mp4",
    }

    annotations = keys("TIER/ANNOTATION/ALIGNABLE_ANNOTATION", "ANNOTATION_ID")
    ids = [*annotations, *keys("*/TIME_SLOT", "TIME_SLOT_ID"), *keys("CONSTRAINT", "STEREOTYPE")]
    assert len(set(ids)) == len(ids) and all(re.fullmatch(r"[A-Za-z_][\w.-]*", each) for each in ids)
    assert int(root.findtext("*/PROPERTY[@NAME='lastUsedAnnotationId']")) == max(int(a[1:]) for a in annotations)
    assert set(values(".//CVE_VALUE", "LANG_REF")) <= keys("LANGUAGE", "LANG_ID")
    assert keys("CONTROLLED_VOCABULARY", "CV_ID") and keys("*/CV_ENTRY_ML", "CVE_ID") and keys("TIER", "TIER_ID")
    assert set(values("TIER", "LINGUISTIC_TYPE_REF")) <= keys("LINGUISTIC_TYPE", "LINGUISTIC_TYPE_ID")
    assert set(values("LINGUISTIC_TYPE", "TIME_ALIGNABLE")) == {"true"}

    slots = {slot.get("TIME_SLOT_ID"): int(slot.get("TIME_VALUE")) for slot in root.iterfind("*/TIME_SLOT")}
    assert all(0 <= time_ms < 2**32 for time_ms in slots.values())
    for tier in root.iterfind("TIER"):
        assert all([[part.tag for part in child] for child in each] == [["ANNOTATION_VALUE"]] for each in tier)
        edges = [slots[each.get(f"TIME_SLOT_REF{n}")] for each in tier.iterfind("*/*") for n in (1, 2)]
        assert edges == sorted(edges), "annotations of one tier may not overlap"
        kind = root.find(f"LINGUISTIC_TYPE[@LINGUISTIC_TYPE_ID='{tier.get('LINGUISTIC_TYPE_REF')}']")
        if vocabulary := kind.get("CONTROLLED_VOCABULARY_REF"):
            allowed = {entry.text for entry in root.iterfind(f"*[@CV_ID='{vocabulary}']/*/CVE_VALUE")}
            assert allowed and {value.text for value in tier.iter("ANNOTATION_VALUE")} <= allowed
