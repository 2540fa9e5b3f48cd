"""Two people go through a whole observation, and an administrator defines a form for it."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from pypdf import PdfReader

from app.store.tables import Lecture, State
from app.timeline.model import Result
from simulation.clients import serving_pages, sign_in, wait_until
from simulation.footage import classroom, write_video
from simulation.talks import talk
from tests.helpers.browsing import go, wait_until_drawn
from tests.helpers.databases import on_sqlite
from tests.helpers.lessons import built_lesson
from tests.helpers.observations import begin
from tests.helpers.player import player_time

pytestmark = on_sqlite


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def check_layout(page):
    page.wait_for_function("() => !document.getAnimations().length")  # a tag that has just been marked is fading
    assert [fault["id"] for fault in Axe().run(page).response["violations"]] == []
    page.set_viewport_size({"width": 320, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.set_viewport_size({"width": 1400, "height": 900})


def test_from_the_request_to_the_next_report(settings, site, owner, new_page):
    url = site.lecture_with(owner, Result(built_lesson()), title="Week 1", course="Optics", date="2020-10-01")
    following = site.lecture_with(owner, talk(), course="Optics", date="2020-10-08")
    with site.store.session() as db, db.begin():
        recording = db.get(Lecture, url.rpartition("/")[2]).recordings[0]
        still = classroom(0, ())[::8, ::8][:64, :96].copy()
        write_video(site.store.media.playback(recording), lambda _: still, 300, rate=1)
        recording.playback = State.DONE
    site.new_user("peer@example.edu")
    instructor, observer = new_page(), new_page()

    with serving_pages(settings) as address:
        sign_in(instructor, address)
        instructor.goto(address + url)
        instructor.locator("header summary").click()
        go(instructor, "Peer observation")
        instructor.get_by_label("Their email address").fill("pear@example.edu")
        instructor.get_by_label("What to look at").fill("Do I wait long enough?")
        press(instructor, "Send the request")
        expect(instructor.get_by_role("alert")).to_contain_text("Nobody here")
        instructor.get_by_label("Their email address").fill("peer@example.edu")
        go(instructor, "Send the request", "button")
        expect(instructor.get_by_text("You have asked peer")).to_be_visible()

        sign_in(observer, address, "peer@example.edu")
        go(observer, "owner asks you to observe")
        go(observer, "Accept and begin", "button")
        video, moments = observer.locator("video"), observer.locator("[data-moments] li")
        wait_until(lambda: video.evaluate("video => video.readyState > 1"), 30)
        wait_until_drawn(observer)
        observer.keyboard.press("ArrowRight")
        observer.keyboard.press("q")
        expect(moments).to_have_text([re.compile("0:05.*Question or answer")])
        observer.keyboard.press("Space")
        wait_until(lambda: player_time(observer) > 5, 30)
        observer.keyboard.press("w")
        expect(moments).to_have_count(2)
        observer.keyboard.press("Enter")
        observer.keyboard.type("we waited")
        expect(video).to_have_js_property("paused", True)
        observer.keyboard.press("Enter")
        expect(moments).to_have_text([re.compile(text) for text in ("Question", "Worth keeping", "we waited")])
        expect(video).to_have_js_property("paused", False)
        observer.keyboard.press("Space")

        moments.first.get_by_role("button", name="Edit").click()
        observer.get_by_role("dialog").get_by_label("Evidence for").select_option("0")
        press(observer, "Save")
        expect(observer.locator('[data-evidence="0"]')).to_contain_text("Question or answer")
        moments.nth(1).get_by_role("button", name="Edit").click()
        press(observer, "Delete")
        expect(moments).to_have_count(2)
        observer.get_by_role("button", name="Add this moment as evidence").last.click()
        expect(observer.locator('[data-evidence="3"] li')).to_have_count(1)
        check_layout(observer)
        observer.get_by_role("textbox", name="What did you see and hear").fill("Six seconds, once")
        go(observer, "Review and release")
        expect(observer.locator(".pages")).to_contain_text("Six seconds, once")
        instructor.reload()
        expect(instructor.get_by_text("has not released anything yet")).to_be_visible()
        press(observer, "Release")
        expect(observer.get_by_role("dialog")).to_be_visible()
        go(observer, "Release", "button")
        expect(observer.get_by_text("Waiting for owner")).to_be_visible()

        instructor.goto(address)
        go(instructor, "peer has released")
        instructor.get_by_role("link", name="0:05").first.click()
        wait_until(lambda: player_time(instructor) >= 5, 30)
        instructor.get_by_label("Your reply").fill("It felt longer")
        go(instructor, "Send reply", "button")
        expect(instructor.locator(".observed").last).to_contain_text("It felt longer")
        instructor.get_by_label("One thing to try").fill("Count to five")
        go(instructor, "Propose", "button")
        expect(instructor.get_by_text("You proposed this")).to_be_visible()
        check_layout(instructor)

        observer.goto(address)
        go(observer, "owner proposes a next step")
        go(observer, "Agree", "button")
        expect(observer.get_by_text("Finished, with owner")).to_be_visible()
        with instructor.expect_download() as download:
            instructor.get_by_role("link", name="Download PDF").click()
        text = PdfReader(download.value.path()).pages[0].extract_text()
        assert all(words in text for words in ("Do I wait", "Six seconds", "we waited", "felt longer", "Count to five"))
        instructor.goto(f"{address}{following}/report")
        expect(instructor.get_by_text("Count to five")).to_be_visible()


def test_a_new_form_whose_tags_tick_intervals(settings, site, owner, new_page):
    url, page = site.lecture_with(owner, Result(built_lesson())), new_page()
    admin = site.new_user("peer@example.edu", is_admin=True)

    with serving_pages(settings) as address:
        sign_in(page, address, "peer@example.edu")
        page.goto(f"{address}/admin")
        go(page, "Manage forms")
        go(page, "New form")
        page.get_by_label("Name of the form").fill("Our <form>")
        page.get_by_label("Tick tags for each two minutes").check()
        page.get_by_label("Tag", exact=True).fill("Story")
        press(page, "Add a tag")
        page.keyboard.type("Joke")
        page.get_by_label("Key").last.fill("J")
        page.get_by_role("button", name="Move up").last.click()
        press(page, "Save")
        expect(page.get_by_role("alert")).to_have_text("Give each section a title.")
        check_layout(page)
        page.get_by_label("Section title").fill("Talk")
        go(page, "Save", "button")
        form_id = page.get_by_role("link", name="Edit").get_attribute("href").rpartition("/")[2]

        page.goto(address + begin(owner, admin, url, form=form_id))
        ticked = page.locator('[data-tag][aria-pressed="true"]')
        expect(page.locator("[data-tag]")).to_have_text(["JJoke", "1Story"])
        wait_until_drawn(page)
        for key in "j1.11j.":
            page.keyboard.press(key)
        expect(page.locator("[data-interval]")).to_contain_text("4:00 to 6:00")
        expect(ticked).to_have_count(0)
        page.keyboard.press(",")
        expect(ticked).to_have_text(["JJoke"])

        page.locator("header summary").click()
        go(page, "Show Lectern’s labels", "button")
        expect(page.locator(".strips")).to_be_visible()
        expect(ticked).to_have_count(2)
        page.route("**/ticks", lambda route: route.abort())
        press(page, "Joke")
        expect(page.get_by_role("alert")).to_contain_text("Not saved: Joke at 0:00")
        expect(ticked).to_have_count(2)
        go(page, "Review and release")
        expect(page.get_by_role("row", name="Story 50%")).to_be_visible()
