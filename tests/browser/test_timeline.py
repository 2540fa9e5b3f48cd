"""The review page of a long lecture: its timeline, keys, search and a phone."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from app.store.tables import Lecture, State
from app.timeline.labels import POSTURES
from app.timeline.model import ClassBand, Placement, Result, Situation, Span, Timeline
from simulation.clients import serving_pages, sign_in, wait_until
from simulation.footage import counter, write_video
from tests.helpers.browsing import wait_until_drawn
from tests.helpers.databases import on_sqlite
from tests.helpers.player import player_time

pytestmark = on_sqlite
HOUR_MS = 3_600_000
LONG_NAME = "Donaudampfschifffahrtsgesellschaft" * 4


def an_hour():
    """In each 12 seconds, 9 of explanation and 3 of praise. The class has its heads down in two ways."""
    starts = range(0, HOUR_MS, 12_000)
    halves = [(0, HOUR_MS // 2), (HOUR_MS // 2, HOUR_MS)]
    tracks = {
        "topic": [Span(*half, "topic", text=LONG_NAME) for half in halves],
        "link": [Span(*halves[0], "knowledge_teaching"), Span(*halves[1], "summary")],
        "situation": [Span(*half, "heads_down", cluster) for cluster, half in enumerate(halves)],
        "behavior": [
            span
            for at in starts
            for span in (Span(at, at + 9000, "explanation"), Span(at + 9000, at + 12_000, "praise"))
        ],
        "transcript": [Span(at, at + 9000, "teacher", text=f"Sentence {at // 12_000} ends.") for at in starts[:60]],
    }
    situation = Situation(0, "heads_down", {"heads_down": 1.0}, [], name=LONG_NAME)
    situations = [situation, replace(situation, cluster=1, name="Reading")]
    students = {posture.key: [20 * (posture.key == "heads_down")] * 60 for posture in POSTURES}
    band = ClassBand(60_000, [30] * 60, students)  # ten of the seats never hold anyone
    placed = [Placement(0, HOUR_MS, 16 / 9)]
    return Timeline("both", HOUR_MS, tracks=tracks, situations=situations, band=band, recordings=placed)


@pytest.fixture
def url(site, owner):
    """Only its first minute has a video."""
    url = site.lecture_with(owner, Result(an_hour()), title=LONG_NAME, course=LONG_NAME)
    with site.store.session() as db, db.begin():
        [recording] = db.get(Lecture, url.rpartition("/")[2]).recordings
        write_video(site.store.media.playback(recording), counter, 60, rate=1)
        recording.playback, recording.has_picture = State.DONE, True
    return url


@pytest.fixture
def page(settings, url, new_page):
    page = new_page()
    with serving_pages(settings) as address:
        sign_in(page, address)
        page.goto(address + url)
        wait_until_drawn(page)
        yield page


def test_details_are_a_click_away_and_drawn_by_their_make_up_until_zoomed_in(page):
    lane = page.locator("[data-track=behavior]")
    expect(page.locator("[data-track=link] .segment")).to_have_count(2)
    expect(lane).to_be_hidden()
    page.get_by_role("button", name="Detailed tracks").click()
    expect(lane.locator(".segment")).to_have_count(0)
    heights = lane.locator(".label-praise").evaluate_all(
        "slices => slices.map(slice => parseFloat(slice.style.height))"
    )
    assert heights == [pytest.approx(25)] * 60
    expect(page.locator(".band .label-heads_down").first).to_have_attribute("style", "height: 100%;")
    lane.hover()
    expect(page.locator(".preview li")).to_contain_text(["75%", "25%"])

    for _ in range(6):
        page.keyboard.press("+")
    expect(lane.locator(".column")).to_have_count(0)
    assert 0 < lane.locator(".segment").count() < 40, "only what is near the view is drawn"
    page.locator(".scroller").evaluate("scroller => (scroller.scrollLeft = scroller.scrollWidth)")
    expect(lane.locator(".segment").last).to_be_in_viewport()

    # Space plays, also after a click on a button. It presses one that was reached with Tab.
    play = page.locator(".transport [data-play]")
    page.keyboard.press("Space")
    expect(play).to_contain_class("is-on")
    page.keyboard.press("Space")
    expect(play).not_to_contain_class("is-on")
    expect(lane).to_be_visible()
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(page.locator("#legend")).to_contain_text("Lecturing (Knowledge teaching)")


def test_escape_cancels_and_a_shortcut_after_adding_is_no_label(page, owner, url):
    def phases():
        return [(span["start_ms"] // 1000, span["label"]) for span in owner.timeline(url)["tracks"]["link"]]

    page.keyboard.press("e")
    page.locator("[data-name-of=link]").click()
    label, end, outcome = page.get_by_label("Label R"), page.get_by_label("To ]"), page.locator("[data-outcome]")
    for key in ("r", "ArrowDown", "Escape"):
        page.keyboard.press(key)
    expect(label).to_have_value("knowledge_teaching")
    end.fill("12:00")
    page.keyboard.press("Escape")
    expect(end).to_have_value("30:00.0")
    page.locator("[data-drags=end]").hover()
    page.mouse.down()
    page.mouse.move(300, 600, steps=2)
    page.keyboard.press("Escape")
    page.mouse.up()

    for key in ("l", "a"):
        page.keyboard.press(key)
    expect(outcome).to_contain_text("was added")
    page.keyboard.press("p")  # which would choose "Practice" in the list of labels
    expect(page.locator("[data-clock]")).to_have_text("0:00")
    assert phases() == [(0, "knowledge_teaching"), (10, "interactive"), (20, "knowledge_teaching"), (1800, "summary")]
    page.keyboard.press("z")
    expect(outcome).to_contain_text("Undone")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()  # so nothing that was cancelled had been saved
    page.keyboard.press("Escape")
    expect(label).to_be_hidden()


def test_find_follows_corrections_says_when_it_failed_and_offers_own_names(page):
    page.keyboard.press("/")
    field, marks = page.get_by_label("Words in speech"), page.locator("[data-hits] mark")
    page.route("**/search?*", lambda route: route.abort())
    field.fill('"0 ends sentence 1"')
    expect(page.get_by_text("The search failed.")).to_be_visible()
    page.unroute("**/search?*")
    page.get_by_role("button", name="Try again").click()
    expect(marks).to_have_text(["0 ends. Sentence 1"])
    expect(page.get_by_text("The search failed.")).to_be_hidden()

    page.get_by_role("button", name="Transcript").click()
    page.get_by_role("button", name="Fix this sentence").click()
    page.get_by_label("Words leave").fill("Sentence 0 begins.")
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("button", name="Find").click()
    expect(page.locator("[data-hits]")).to_contain_text("Nothing was found")

    for name, length in (("Reading", "1 scene, 30:00"), ("Heads down (all)", "2 scenes, 1:00:00")):
        page.locator("[data-filter]").get_by_label("Class").select_option(label=name)
        expect(page.locator("[data-found]")).to_contain_text(length)


def test_long_names_fit_the_narrowest_phone_and_a_tap_leaves_the_transcript_in_place(page, owner, url):
    owner.submit(f"{url}/notes", text=LONG_NAME)
    page.set_viewport_size({"width": 320, "height": 640})
    page.reload()
    overflowing = """() => [document.documentElement, ...document.querySelectorAll(".index > .panel, dialog[open]")]
        .filter(part => part.scrollWidth > part.clientWidth).map(part => part.id)"""
    for name in ("Correct", "Notes 1", "Find", "Scenes", "Class", "Play only these", "Legend", "Close", "Transcript"):
        page.get_by_role("button", name=name, exact=True).first.click()
        assert page.evaluate(overflowing) == [], name

    sentence = page.locator(".transcript").get_by_text("Sentence 3 ends.")
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    sentence.hover()
    scrolled = page.evaluate("scrollY")
    sentence.click()
    wait_until(lambda: player_time(page) > 36.5, 30)
    assert page.evaluate("scrollY") == pytest.approx(scrolled, abs=2)
    assert scrolled > 640
    expect(page.locator("video")).to_be_in_viewport(ratio=0.99)
