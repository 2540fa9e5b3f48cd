"""The upload form on a bad line, and pages that go out of date under someone's hands."""

import pytest
from playwright.sync_api import expect
from sqlalchemy import select, update

from app.store.tables import Analysis, Lecture, Recording, State
from simulation.clients import serving_pages, sign_in
from simulation.talks import talk
from tests.helpers.databases import on_sqlite

pytestmark = on_sqlite


@pytest.fixture
def page(settings, site, owner, new_page, tmp_path):
    """The owner's library. Requests go to the handler in `page.faults` whose key they match, once."""

    def proxy(route):
        for method, part in list(page.faults):
            if route.request.method == method and part in route.request.url:
                return page.faults.pop((method, part))(route)
        return route.continue_()

    page = new_page()
    page.faults = {}
    page.route("**/*", proxy)
    page.on("dialog", lambda dialog: dialog.accept())
    with serving_pages(settings) as page.address:
        sign_in(page, page.address)
        yield page


def written(path, content="recording"):
    path.write_text(content)
    return path


def choose(page, *files):
    page.get_by_label("Choose a recording").set_input_files(files)
    expect(page.locator("[data-chosen]")).to_contain_text(files[0].name)


def send(page):
    page.get_by_role("button", name="Upload and analyse").click()


def lose_answer(route):
    route.fetch()
    route.abort()


def test_an_upload_keeps_its_details_is_added_once_and_leaves_nothing_to_the_next(site, page, tmp_path):
    video, captions = written(tmp_path / "a.mp4"), written(tmp_path / "notes.vtt", "no captions")
    details = {"Title": "Refraction", "Course": "Optics", "Date": "2026-03-04"}
    choose(page, video, captions)
    for label, value in details.items():
        page.get_by_label(label, exact=True).fill(value)
    page.faults["POST", "/lectures?"] = lose_answer
    send(page)
    expect(page.get_by_role("alert")).to_contain_text("will not be added twice")

    page.reload()
    choose(page, video)
    assert {label: page.get_by_label(label, exact=True).input_value() for label in details} == details
    expect(page.get_by_text("Add notes.vtt again")).to_be_visible()
    page.get_by_label("Choose a recording").set_input_files(captions)
    page.faults["HEAD", "/uploads/"] = lambda route: route.fulfill(status=502)  # which must not begin it anew
    send(page)
    expect(page.get_by_role("link", name="Open it")).to_be_visible()

    choose(page, written(tmp_path / "b.mp4"))
    expect(page.locator("[data-chosen]")).to_have_text("b.mp4 (1 MB)")
    page.faults["PATCH", "/uploads/"] = lambda route: route.fulfill(status=404)  # it has expired
    send(page)
    expect(page.get_by_text("Waiting to start")).to_be_visible()
    page.wait_for_url("**/lectures/*")
    with site.store.session() as db:
        first, second = db.scalars(select(Lecture).order_by(Lecture.created_at))
    assert [first.title, first.course, str(first.date), second.title] == [*details.values(), "b"]
    assert (page.faults, page.evaluate("localStorage.length")) == ({}, 0)


def test_a_page_waits_with_its_reload_until_nothing_is_in_hand(site, owner, page, tmp_path):
    url = site.lecture_with(owner, talk())
    newer = site.lecture_with(owner, talk())
    owner.submit(f"{url}/analyse")
    page.goto(page.address + url)
    page.evaluate("window.isFirstLoad = true")

    def assert_not_reloaded():
        page.wait_for_timeout(800)  # more than the time between two attempts
        assert page.evaluate("window.isFirstLoad")

    page.get_by_role("button", name="Notes").click()
    note = page.locator(".note-form textarea")
    note.fill("Half a thought")
    with site.store.session() as db, db.begin():  # the analysis ends
        lecture = db.get(Lecture, url.rpartition("/")[2])
        recording_ids = lecture.shown.recording_ids
        db.query(Analysis).filter_by(lecture_id=lecture.id).delete()
        finished = update(Analysis).filter_by(lecture_id=newer.rpartition("/")[2], state=State.DONE)
        db.execute(finished.values(lecture_id=lecture.id, recording_ids=recording_ids))
    expect(page.get_by_text("A new analysis is ready")).to_be_visible()
    assert_not_reloaded()

    page.faults["POST", "/notes"] = lambda route: route.abort()
    note.press("Enter")
    expect(page.locator(".note-form")).to_contain_text("may or may not have been saved")
    page.locator("summary", has_text="More").click()
    page.get_by_role("button", name="Recordings").click()
    held = []
    page.faults["PATCH", "/uploads/"] = held.append
    choose(page, written(tmp_path / "screen.mp4"))
    send(page)
    page.keyboard.press("Escape")
    note.press("Enter")
    expect(page.locator(".note")).to_contain_text("Half a thought")
    assert_not_reloaded()

    with page.expect_navigation():
        held[0].continue_()
    with site.store.session() as db:
        assert db.query(Recording).filter_by(lecture_id=lecture.id).count() == 2


def test_the_library_drops_a_deleted_lecture_in_place(owner, page, tmp_path):
    url = owner.upload(b"recording").json()["url"]
    page.reload()
    choose(page, written(tmp_path / "a.mp4"))
    page.get_by_label("Title").fill("Typed")
    expect(page.locator(".entry")).to_have_count(1)
    owner.submit(f"{url}/delete")
    expect(page.locator(".entry")).to_have_count(0)
    expect(page.get_by_label("Title")).to_have_value("Typed")
    page.get_by_role("button", name="Clear").click()
    expect(page.get_by_text("Drop a recording here")).to_be_visible()


def test_only_a_named_course_is_compared_over_time(site, owner):
    for course in ("", "", "Optics", "Optics"):
        site.lecture_with(owner, talk(), course=course)
    assert owner.get("/").text.count("Compare over time") == 1


def test_several_files_become_a_lecture_each_also_for_a_colleague(site, owner, page, tmp_path):
    site.new_user("instructor@example.edu").submit("/account/uploaders", email="owner@example.edu")
    page.reload()
    page.get_by_role("link", name="Upload for").click()
    page.wait_for_url("**/upload-for?*")
    files = [written(tmp_path / name, name) for name in ("b 2026-03-11.mp4", "a_20260304.mp4", "stray.vtt")]
    files.append(written(tmp_path / "b 2026-03-11.en.vtt", "WEBVTT\n\n00:01.000 --> 00:03.000\nGood morning.\n"))
    page.get_by_label("Choose a recording").set_input_files([*files, written(tmp_path / "empty.mp4", "")])
    send(page)  # which waits for an answer to the question
    page.get_by_label("A lecture each").check()
    expect(page.get_by_text("Left out: stray.vtt.")).to_be_visible()
    page.get_by_label("Title of a_20260304.mp4").fill("Lenses")
    page.get_by_label("Course").fill("Optics")
    send(page)
    expect(page.get_by_role("alert")).to_contain_text("empty.mp4: the file is empty")
    expect(page.locator("[data-done] p")).to_have_count(2)
    expect(page.locator("[data-each] li")).to_have_count(1)
    with site.store.session() as db:
        lectures = db.scalars(select(Lecture).order_by(Lecture.created_at)).all()
        assert {(lecture.owner.email, lecture.course) for lecture in lectures} == {("instructor@example.edu", "Optics")}
        assert [(each.title, str(each.date), each.recordings[0].captions_name) for each in lectures] == [
            ("Lenses", "2026-03-04", None),
            ("b 2026-03-11", "2026-03-11", "b 2026-03-11.en.vtt"),
        ]
