"""The report in Japanese and Chinese, and what must be the same in any language."""

import csv
import html
import io
import re
from dataclasses import replace
from string import Formatter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pypdf import PdfReader
from sqlalchemy import select

from app.exports.formats import EXPORTS
from app.findings.digest import Digest
from app.findings.editing import basis_of
from app.findings.summary import find_all
from app.imports.mapping import find_label
from app.reports.blocks import Cell
from app.reports.comparison import Compared
from app.reports.content import About, build_report
from app.store.tables import ReportEdit
from app.timeline.label_types import Label
from app.timeline.labels import LINK, SITUATION, TEACHING, TRACKS
from app.timeline.message_texts import TEXTS
from app.timeline.messages import Message
from app.timeline.model import Learning, Result, Span
from app.translation import _, in_language
from app.wording import length, listed, percent
from simulation.talks import everything
from tests.helpers.databases import on_sqlite
from tests.helpers.lessons import built_lesson, with_track

OTHERS = ("ja", "zh")
UNREAD = {"svg", "strip", "plays", "name", "state", "key", "kind", "picture", "link_clock", "quotation", "folding"}


def texts_in(part):
    if isinstance(part, str):
        return [part]
    if isinstance(part, Label):
        return [part.name, part.meaning]
    if isinstance(part, list | tuple):
        return [text for item in part for text in texts_in(item)]
    fields = getattr(part, "__dict__", {})
    return [text for name, value in fields.items() if name not in UNREAD for text in texts_in(value)]


@pytest.mark.parametrize("language", OTHERS)
def test_no_english_is_left_in_a_report(lesson, language):
    learned = Learning(40, 2, accuracy=0.8, default_accuracy=0.7, trusted=["praise"], changed=3)
    for timeline in (replace(built_lesson(), learning=learned), everything(lesson)):
        with in_language(language):
            report = build_report(timeline, About("", earlier=[Compared(Cell(), Digest.of(timeline))]))
            written = " ".join(texts_in(report))
        said = [span.text or "" for spans in timeline.tracks.values() for span in spans]
        terms = [label.term for track in TRACKS.values() for label in track.labels if label.formal_name]
        for kept in sorted([*said, *terms, "Lectern", "Chai", "teaching link"], key=len, reverse=True):
            written = written.replace(kept, "")
        assert len(written) > 1000
        assert re.findall("[a-z]{4,}", written) == []


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(SITUATION.labels), min_size=1, max_size=12), st.sampled_from(OTHERS))
def test_every_language_has_the_same_findings_and_fingerprints(labels, language):
    scenes = [Span(index * 150_000, (index + 1) * 150_000, label.key) for index, label in enumerate(labels)]
    timeline = with_track(built_lesson(), "situation", scenes)

    def identities():
        return [(found.kind, found.time_ms, found.is_spare, basis_of(found)) for found in find_all(timeline)]

    with in_language(language):
        translated = identities()
    assert translated == identities()


@on_sqlite
def test_a_rewording_holds_and_a_report_downloads_in_any_language(site, owner):
    url = site.lecture_with(owner, Result(built_lesson()))

    def page_in(language):
        return html.unescape(owner.get(f"{url}/report", headers={"Accept-Language": language}).text)

    def first_page(query, language):
        answer = owner.get(f"{url}/report.pdf{query}", headers={"Accept-Language": language})
        return "".join(PdfReader(io.BytesIO(answer.content)).pages[0].extract_text().split())

    line = page_in("ja").partition('<li id="questions-0"')[2]
    assert "クラスへの発問が4件見つかりました" in line
    form = dict(re.findall(r'name="(name|seen)" value="([^"]+)"', line.partition("</li>")[0]))
    owner.headers["Accept-Language"] = "zh"
    assert "教师本人撰写" in owner.submit(f"{url}/report/entries", change="reword", text="Mine", **form).text

    with site.store.session() as db:
        [in_english] = [found for found in find_all(built_lesson()) if found.kind == "questions"]
        assert db.scalar(select(ReportEdit.basis)) == basis_of(in_english)
    assert not any('<small class="notice">' in page_in(language) for language in ("en", *OTHERS))
    assert "授業の構成" in first_page("", "ja")
    assert "课堂结构" in first_page("?language=zh", "ja")
    assert owner.get(f"{url}/report.pdf?language=fr").status_code == 422


@pytest.mark.parametrize("language", OTHERS)
def test_exports_and_digests_keep_the_papers_terms_for_any_reader(language):
    why = Message("link_holds", shares=[Message("behaviour_share", code="instruction", share=0.5)])
    timeline = with_track(built_lesson(), "link", [Span(0, 1000, TEACHING.key, why=why)])
    timeline = timeline.without("coding", Message("no_sound"))

    def written():
        undated = [name for name in EXPORTS if name != "timeline.eaf"]
        return {name: EXPORTS[name].write(timeline, "a.mp4") for name in undated}, Digest.of(timeline)

    with in_language(language):
        files, digest = written()
        assert find_label(LINK, TEACHING.name) is TEACHING
        assert b"Knowledge teaching. The teacher presents" in EXPORTS["timeline.eaf"].write(timeline, "a.mp4")
    assert (files, digest) == written()
    rows = csv.DictReader(io.StringIO(files["timeline.csv"].decode("utf-8-sig")))
    assert [row["name"] for row in rows if row["track"] == "link"] == ["Knowledge teaching"]
    assert b'"It holds instruction (50%)."' in files["analysis.json"]
    assert b'"Teaching behaviours and links": "The recording has no sound."' in files["analysis.json"]
    assert (TEACHING.name, str(why)) == ("Lecturing", "It holds “Giving directions” (50%).")


@pytest.mark.parametrize("language", OTHERS)
def test_a_translated_message_asks_for_the_same_values_and_formats(language):
    def places(text):
        return {(name, spec) for _text, name, spec, _conversion in Formatter().parse(text) if name}

    with in_language(language):
        assert [key for key, text in TEXTS.items() if places(_(text)) != places(text)] == []


def test_wording_in_japanese_and_chinese():
    with in_language("ja"):
        assert (length(130_000), percent(0.001), listed("abc")) == ("2分10秒", "1%未満", "a、b、c")
        assert str(Message("speech_model_missing", language="Korean")).startswith("韓国語の発話")
    with in_language("zh"):
        assert (length(5_400_000), listed("abc")) == ("1小时30分钟", "a、b和c")
