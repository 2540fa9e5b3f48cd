import datetime
import html
import io
import re
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader

from app.findings.finding import Heading
from app.findings.summary import find_all, overview
from app.reports.content import About
from app.reports.pdf import render_report
from app.timeline.labels import SITUATION
from app.timeline.model import Result, Span, Timeline
from app.wording import clock, length, percent
from simulation.talks import everything, talk
from tests.helpers.lessons import built_lesson


def read(timeline, about):
    pdf = PdfReader(io.BytesIO(render_report(timeline, about, Path())))
    return pdf, " ".join(" ".join(page.extract_text() for page in pdf.pages).split())


def test_the_report_tells_the_lecture_links_its_moments_and_shows_no_face(lesson):
    pdf, text = read(lesson.timeline, About("Lenses", "Optics", datetime.date(2026, 10, 5), "http://site/lectures/1"))
    assert "Most students looked ahead for 9 min (60%)" in text
    assert "Lectern read at most 20 students at once" in text
    links = {note.get_object()["/A"]["/URI"] for page in pdf.pages for note in page.get("/Annots", [])}
    assert "http://site/lectures/1/report?clips=490-540&first=0" in links  # just before the hands go up
    assert not any(page.images for page in pdf.pages)
    assert not re.search("attention|engage|interest|bored|understand", text, re.IGNORECASE)


def test_the_first_page_stands_alone_for_the_fullest_lecture():
    timeline = built_lesson()
    title, words = "A long title, as lecturers write them " * 4, "A sentence of the instructor’s own. " * 5
    pdf, text = read(timeline, About(title, "Optics", datetime.date(2026, 10, 5), strengths=words, goal="Wait longer"))
    first = "".join(pdf.pages[0].extract_text().split())
    shown = [finding for finding in find_all(timeline) if not finding.is_spare]
    assert {finding.heading for finding in shown} == set(Heading)
    assert all("".join(finding.text.split()) in first for finding in shown)
    assert "Waitlonger" in first
    assert text.index("Wait longer") < text.index("Appendix") < text.index("COPUS") < text.index("S-T analysis")
    assert not re.search("attention|engage|interest|bored|understand", text, re.IGNORECASE)


def test_long_words_of_the_instructors_run_on_to_a_second_page():
    strengths = "\n".join(f"Point {number} went well." for number in range(150))
    _, text = read(built_lesson(), About("Lenses", strengths=strengths, goal="Wait longer"))
    assert all(f"Point {number} went" in text for number in range(150))
    assert text.index("Point 149") < text.index("Appendix")


def test_the_page_and_the_pdf_say_the_same(site, owner, lesson):
    site.lecture_with(owner, talk(), title="Week 1", course="Optics", date="2026-10-01")
    url = site.lecture_with(owner, Result(everything(lesson)), title="Week 2", course="Optics", date="2026-10-08")
    owner.save(f"{url}/report", f"{url}/goal", goal="Wait longer")
    owner.submit(f"{url}/notes", text="Too fast here", start_ms=5000)
    pdf = PdfReader(io.BytesIO(owner.get(f"{url}/report.pdf").content))
    printed = "".join("".join(page.extract_text() for page in pdf.pages).split())
    colleague = site.new_user("b@example.edu")
    owner.submit(f"{url}/shares", email="b@example.edu", role="viewer")
    page = colleague.get(f"{url}/report").text.partition('class="pages"')[2]
    shown = re.findall(r"<(?:h2|q|strong|small|p class=.prose[^>]*)>([^<]+)<|data-plays>([^<]+)<", page)
    texts = {"".join(html.unescape(one or other).split()) for one, other in shown}
    assert len(texts) > 100
    assert [text for text in texts if text not in printed] == []
    assert all(part in printed for part in ("Week1", "Waitlonger", "Toofasthere", "COPUS", "S-Tanalysis"))
    assert re.findall(r">(Week \d)<", owner.get("/course?name=Optics").text)[:2] == ["Week 1", "Week 2"]


def test_what_was_not_assessed_is_said_and_gets_no_figure():
    _, text = read(Timeline(None, 5000).without("Class situations", "The recording has no picture."), About("A"))
    assert "Class situations: not assessed. The recording has no picture." in text
    assert "%" not in text


@given(st.lists(st.tuples(st.sampled_from(SITUATION.labels), st.integers(1, 900_000)), min_size=1, max_size=12))
def test_any_timeline_gets_sound_findings_and_moments(scenes):
    spans, end = [], 0
    for label, length_ms in scenes:
        spans.append(Span(end, end := end + length_ms, label.key))
    timeline = Timeline("students", end, tracks={"situation": spans})
    is_seen = any(span.label != "not_visible" for span in spans)
    times = [moment.time_ms for moment in overview(timeline).moments]
    assert bool(overview(timeline).findings) == bool(times) == is_seen
    assert times == sorted(times)
    assert len(times) <= 5
    assert all(0 <= time < end for time in times)


def test_wording():
    assert [clock(ms) for ms in (999, 245_000, 3_845_000)] == ["0:00", "4:05", "1:04:05"]
    lengths = [" ".join(length(ms).split()) for ms in (59_600, 130_000, 3_590_000, 5_400_000)]
    assert lengths == ["1 min", "2 min 10 s", "1 h", "1 h 30 min"]
    assert [percent(share) for share in (0, 0.001, 0.999, 1)] == ["0%", "<1%", ">99%", "100%"]
