import html
import re

import pytest
from sqlalchemy import func, select

from app.store.database import migrate
from app.store.tables import CourseShare, Lecture
from simulation.clients import token_of
from simulation.talks import talk
from tests.helpers.storage import ROWS, store_as_released

EMAIL = "consultant@example.edu"
FULL_WIDTH = "\uff23\uff33101"  # CS101, as a Japanese keyboard types it


@pytest.fixture
def consultant(site, owner):
    consultant = site.new_user(EMAIL)
    assert owner.submit("/course/shares", name="CS 101", email=EMAIL, role="viewer").is_success
    consultant.bearer = {"Authorization": f"Bearer {token_of(consultant)}"}
    return consultant


def sees(person, url):
    """Every way to a lecture gives the same answer."""
    ways = {
        person.get(f"{url}/entry").is_success,
        "no such lecture" not in person.get(f"{url}/pictures/slide-{'0' * 16}.jpg").text,
        url in person.get("/").text,
        url in person.get("/search?q=zebra").text,
        url.rpartition("/")[2] in person.get("/api/v1/lectures", headers=person.bearer).text,
    }
    [answer] = ways
    return answer


def noted_lecture(site, person, **details):
    url = site.lecture_with(person, talk(), **details)
    person.submit(f"{url}/notes", text="zebra", start_ms=0)
    return url


def test_a_shared_course_holds_what_its_owner_puts_in_it(site, owner, consultant):
    other = site.new_user("other@example.edu")
    first = noted_lecture(site, owner, course=FULL_WIDTH, title="First week")
    second = noted_lecture(site, owner, title="Second week")
    namesake = noted_lecture(site, other, course="CS 101", title="Namesake")
    assert [sees(consultant, url) for url in (first, second, namesake)] == [True, False, False]
    assert "Through the course" in owner.get(first).text
    assert "in these courses: CS 101" in owner.get("/").text

    owner.save(second, f"{second}/details", course="cs 101")
    compared = html.unescape(re.search(r'href="(/course\?[^"]+)"', consultant.get("/").text)[1])
    titles = ("First week", "Second week", "Namesake")
    assert [title in consultant.get(compared).text for title in titles] == [True, True, False]
    assert other.get(compared).status_code == consultant.get("/course?name=CS+101").status_code == 404

    owner.save(first, f"{first}/details", course="Optics")
    assert [sees(consultant, url) for url in (first, second)] == [False, True]

    owner.submit(f"{second}/shares", email=EMAIL, role="coder")
    assert consultant.submit(f"{second}/notes", text="The higher role counts", start_ms=0).is_success
    owner.submit(f"{second}/shares/withdraw", email=EMAIL)
    assert consultant.submit(f"{second}/notes", text="No longer", start_ms=0).status_code == 403

    other.submit("/course/shares/withdraw", name="CS 101", email=EMAIL)
    consultant.submit("/course/shares", name="CS 101", email="other@example.edu", role="viewer")
    assert (sees(consultant, second), other.get(second).status_code) == (True, 404)
    owner.submit("/course/shares/withdraw", name="cs101", email=EMAIL)
    assert (sees(consultant, second), consultant.get(compared).status_code) == (False, 404)


def test_renaming_a_course_never_changes_who_sees_a_lecture(site, owner, consultant):
    shared, private = (noted_lecture(site, owner, course=course) for course in ("CS 101", "Optics"))
    for name, course in (("CS 101", "optics"), ("Optics", "CS101")):
        assert "not shared in the same way" in owner.submit("/course/rename", name=name, course=course).text
    assert owner.submit("/course/rename", name="CS 101", course=" ").status_code == 422
    assert owner.submit("/course/shares", name=" ", email=EMAIL, role="viewer").status_code == 422

    assert owner.submit("/course/rename", name="CS 101", course="Computing").status_code == 303
    reused = noted_lecture(site, owner, course="CS 101")
    assert [sees(consultant, url) for url in (shared, private, reused)] == [True, False, False]

    owner.submit("/course/shares", name="Optics", email=EMAIL, role="viewer")
    assert owner.submit("/course/rename", name="Optics", course="Computing").status_code == 303
    assert "2 lectures" in owner.get("/course/sharing?name=Computing").text
    assert "may have been renamed" in owner.submit("/course/shares/withdraw", name="Optics", email=EMAIL).text


@pytest.mark.parametrize("email", [EMAIL, "owner@example.edu"])
def test_a_share_goes_with_either_account(site, owner, consultant, email):
    admin = site.new_user("admin@example.edu", is_admin=True)
    for action in ("suspend", "erase"):
        assert admin.submit("/admin/accounts", email=email, action=action).status_code == 303
    with site.store.session() as db:
        assert db.scalar(select(func.count()).select_from(CourseShare)) == 0


def test_lectures_of_an_earlier_release_are_in_their_course(settings):
    rows = [(table, row | {"course": FULL_WIDTH} if table == "lectures" else row) for table, row in ROWS]
    store = store_as_released(settings, rows)
    migrate(store.engine)
    with store.session() as db:
        assert db.scalar(select(Lecture.course_key)) == "cs101"
    store.engine.dispose()


def test_the_upload_form_never_proposes_a_shared_course(site, owner, consultant):
    def proposed_after(course):
        site.lecture_with(owner, talk(), course=course)
        return re.search(r'<input[^>]*name="course"[^>]*value="(.*?)"', owner.get("/").text)[1]

    assert [proposed_after(course) for course in ("Optics", FULL_WIDTH)] == ["Optics", ""]
