import datetime
import io
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader

from app.reports.pdf import Heading, render_report
from app.timeline.findings import main_findings, moments_to_rewatch
from app.timeline.labels import SITUATION
from app.timeline.model import Span, Timeline
from app.timeline.wording import clock, length, percent


def read(timeline, heading):
    pdf = PdfReader(io.BytesIO(render_report(timeline, heading, Path())))
    return pdf, " ".join(" ".join(page.extract_text() for page in pdf.pages).split())


def test_the_report_tells_the_lecture_links_its_moments_and_shows_no_face(lesson):
    pdf, text = read(lesson.timeline, Heading("Lenses", "Optics", datetime.date(2026, 10, 5), "http://site/lectures/1"))
    assert "most students looked ahead for 9 min (60%)" in text
    assert "Lectern found 20 seats" in text
    links = {note.get_object()["/A"]["/URI"] for page in pdf.pages for note in page.get("/Annots", [])}
    assert "http://site/lectures/1?t=490" in links  # just before the hands go up
    assert not any(page.images for page in pdf.pages)
    assert not re.search("attention|engage|interest|bored|understand", text, re.IGNORECASE)


@pytest.mark.parametrize("title", ["第三回講義・分数のたし算", "线性代数第三讲", "線性代數與應用"])
def test_japanese_and_chinese_titles_have_their_glyphs(title):
    pdf, text = read(Timeline(None, 5000), Heading(title))
    assert title in text.replace(" ", "")
    fonts = [font.get_object()["/BaseFont"] for font in pdf.pages[0]["/Resources"]["/Font"].values()]
    assert all("NotoSansCJK" in font for font in fonts)


def test_what_was_not_assessed_is_said_and_gets_no_figure():
    _, text = read(Timeline(None, 5000).without("Class situations", "The recording has no picture."), Heading("A"))
    assert "Class situations: not assessed. The recording has no picture." in text
    assert "%" not in text


@given(st.lists(st.tuples(st.sampled_from(SITUATION.labels), st.integers(1, 900_000)), min_size=1, max_size=12))
def test_any_timeline_gets_sound_findings_and_moments(scenes):
    spans, end = [], 0
    for label, length_ms in scenes:
        spans.append(Span(end, end := end + length_ms, label.key))
    timeline = Timeline("students", end, tracks={"situation": spans})
    is_seen = any(span.label != "not_visible" for span in spans)
    times = [moment.time_ms for moment in moments_to_rewatch(timeline)]
    assert bool(main_findings(timeline)) == bool(times) == is_seen
    assert times == sorted(times)
    assert len(times) <= 5
    assert all(0 <= time < end for time in times)


def test_wording():
    assert [clock(ms) for ms in (999, 245_000, 3_845_000)] == ["0:00", "4:05", "1:04:05"]
    lengths = [" ".join(length(ms).split()) for ms in (59_600, 130_000, 3_590_000, 5_400_000)]
    assert lengths == ["1 min", "2 min 10 s", "1 h", "1 h 30 min"]
    assert [percent(share) for share in (0, 0.001, 0.999, 1)] == ["0%", "<1%", ">99%", "100%"]
