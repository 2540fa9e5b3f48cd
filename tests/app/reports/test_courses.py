import re

from simulation.talks import talk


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
