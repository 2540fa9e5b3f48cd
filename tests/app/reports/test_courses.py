import re
from dataclasses import replace

from app.store.tables import Lecture
from app.timeline.model import Result, Span
from simulation.talks import talk
from tests.helpers.databases import on_sqlite
from tests.helpers.lessons import built_lesson, with_track


def test_a_course_is_one_however_it_is_spelled_and_no_course_is_none(site, owner):
    courses = ["CS 101", "cs  101", "\uff23\uff33101", "", "", "CS 102"]
    urls = [
        site.lecture_with(owner, talk(), title=f"Week {day}", course=course, date=f"2026-10-0{day}")
        for day, course in enumerate(courses, 1)
    ]

    def compared(path):
        return set(re.findall(r">Week (\d)<", owner.get(path).text))

    assert owner.get("/").text.count('<section class="course">') == 3
    assert compared("/course?name=Cs 101") == {"1", "2", "3"}
    assert compared(f"{urls[2]}/report") >= {"1", "2"}
    assert "4" not in compared(f"{urls[4]}/report")
    assert owner.get("/course").status_code == 404


@on_sqlite
def test_only_lectures_that_were_measured_alike_share_a_table(site, owner):
    captioned = built_lesson()
    clear = with_track(captioned, "transcript", (replace(s, confidence=0.9) for s in captioned.tracks["transcript"]))
    poor = replace(clear, sound=[Span(0, clear.duration_ms, "faint_voices_lost")])
    lapel = with_track(clear, "exchange", (replace(span, evidence="inferred") for span in clear.tracks["exchange"]))
    coded_earlier = replace(clear, tracks={key: spans for key, spans in clear.tracks.items() if key != "exchange"})
    weeks = {7: clear, 1: clear, 2: clear, 3: captioned, 4: poor, 5: lapel, 6: coded_earlier}
    urls = {
        week: site.lecture_with(owner, Result(timeline), title=f"Week {week}", course="A", date=f"2026-10-0{week}")
        for week, timeline in weeks.items()
    }
    stored_by_0_2 = {"duration_ms": 60_000, "shares": {"link": {"summary": 1}}, "miniature": ""}
    with site.store.session() as db, db.begin():
        shown = db.get(Lecture, urls[1].rpartition("/")[2]).shown
        shown.digest = stored_by_0_2 | {"questions": 21, "answered": 1, "wait_ms": 0}

    def tables(path, heading):
        found = [table for table in owner.get(path).text.split("<table")[1:] if heading in table.partition("</tr>")[0]]
        return ["".join(re.findall(r">Week (\d)<", table.partition("</table>")[0])) for table in found]

    assert tables("/course?name=A", "Each hour") == ["27", "3", "4", "5"]
    assert tables("/course?name=A", "Lesson phases") == ["1", "27", "3", "4", "5", "6"]
    assert tables("/course?name=A", "Class situations") == ["234567"]
    assert tables(f"{urls[7]}/report", "Each hour") == ["2"]
    assert tables(f"{urls[5]}/report", "Each hour") == []
