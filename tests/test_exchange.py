import csv
import io
import re

import pytest
from pympi.Elan import Eaf
from sklearn.metrics import cohen_kappa_score

from app.captions import read_captions
from app.exports.formats import EXPORTS
from app.imports.mapping import agreements, as_corrections, list_choices
from app.imports.reading import NotACoding, read_coding
from app.timeline.corrections import Correction, corrected
from app.timeline.spans import span_at
from tests.talks import spans, talk

TALK = talk().timeline
CLEAN = "track,start,end,label\nbehavior,0,62.5,praise\nbehavior,62.5,3723,asking_questions\n"


def imported(content):
    rows = read_coding(content, "a.csv", 4_000_000)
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
        (b"start,end,label\n1,soon,praise\n", "line 2 has “soon” under “end”"),
        (b"start,end,label\n9,5,praise\n", "line 2 ends before"),
        (b"start,end,label\n62500,70000,praise\n", "milliseconds need"),
        (b"start,end,label\n", "no coded spans"),
        (b"<ANNOTATION_DOCUMENT><TIER", "damaged ELAN"),
    ],
)
def test_a_bad_coding_is_refused_with_its_cause(content, cause):
    with pytest.raises(NotACoding, match=f"^a.csv: .*{cause}"):
        imported(content)


@pytest.mark.parametrize("name", ["timeline.eaf", "timeline.csv"])
def test_an_export_comes_back_in_full_agreement(name):
    found = agreements(TALK, imported(EXPORTS[name].write(TALK, "a b.mp4")))
    assert {(own.track.key, own.total_ms, round(own.kappa, 6)) for own in found} == {
        (key, 600_000, 1) for key in ("behavior", "link", "speaker")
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
    owner.submit(page, target=targets)
    assert re.search(r"agree for <strong>75%.*kappa is <strong>0.60", owner.get(page).text, re.S)
    assert owner.timeline(url) == before
    for _ in range(2):
        owner.submit(page, target=targets, applies="true")
    assert spans(owner.timeline(url), "behavior")[:2] == [(0, 100, "explanation"), (100, 200, "praise")]
    assert "<strong>75%" in owner.get(page).text
    owner.submit(f"{page}/delete")
    assert owner.timeline(url) == before
