"""Reviewing together, in two browsers."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from app.timeline.model import Placement, Result, Span, Timeline
from simulation import voices
from simulation.clients import serving, serving_pages, sign_in, wait_until
from simulation.talks import everything, talk
from tests.helpers.captions import srt
from tests.helpers.databases import on_sqlite
from tests.helpers.player import player_time

pytestmark = on_sqlite
LINES = [
    *["Teacher: Light slows down when it enters glass.", "Teacher: So the ray changes its direction."],
    *["Teacher: Which way does the ray bend?", "Student: Towards the normal.", "Teacher: The index tells us how much."],
    *(f"Teacher: At an index of {n} the wave is slower again." for n in range(2, 17)),
]


def test_correct_analyse_again_share_comment_withdraw_and_download(settings, site, owner, new_page, tmp_path):
    site.new_user("b@example.edu")
    (captions := tmp_path / "a.srt").write_bytes(srt(*LINES))
    page, other = new_page(), new_page()
    with serving(settings, tmp_path / "log") as (_, address, _):
        sign_in(page, address)
        page.get_by_label("Choose a recording").set_input_files(
            [voices.save(tmp_path / "a.wav", voices.quiet(40)), captions]
        )
        page.get_by_role("button", name="Upload and analyse").click()
        lane, inspector = page.locator("[data-track=behavior]"), page.locator(".inspector")
        expect(lane).to_be_attached(timeout=120_000)
        page.wait_for_load_state()
        page.get_by_role("button", name="Correct").click()  # which shows every track, now and once it is pressed again
        page.locator("[data-name-of=behavior]").click()
        page.keyboard.press("Escape")
        url = page.url.removeprefix(address)
        wait_until(lambda: page.locator("video").evaluate("video => video.readyState"))

        def point(seconds):
            box = lane.bounding_box()
            return box["x"] + box["width"] * seconds / 40, box["y"] + box["height"] / 2

        def coded(first=20):
            found = owner.timeline(url)["tracks"]["behavior"]
            return [
                (round(s["start_ms"] / 1000), round(s["end_ms"] / 1000), s["label"])
                for s in found
                if s["end_ms"] > 1000 * first
            ]

        page.mouse.click(*point(5))
        expect(inspector).to_contain_text("“Which way does the ray bend?” reads as a question")
        page.keyboard.press("k")
        page.keyboard.press("c")
        assert page.locator("video").evaluate(
            "video => [video.textTracks[0].mode, video.textTracks[0].cues.length]"
        ) == ["showing", 20]

        page.keyboard.press("e")
        page.mouse.click(*point(30))
        page.keyboard.press("s")
        expect(inspector).to_contain_text("Corrected by a person")
        page.keyboard.press("r")
        page.keyboard.type("Emph\n")
        expect(inspector.locator("strong")).to_have_text("Emphasis")
        page.locator("[data-drags=start]").hover()
        page.mouse.down()
        page.mouse.move(*point(25), steps=3)
        page.mouse.up()
        wait_until(lambda: coded()[-1] == (25, 40, "emphasis"), 10)
        page.get_by_label("To ]").fill("0:35")
        page.keyboard.press("Enter")
        wait_until(lambda: coded()[-1] == (25, 35, "emphasis"), 10)
        page.mouse.move(*point(36))
        page.mouse.down()
        page.mouse.move(*point(39), steps=3)
        page.mouse.up()
        wait_until(lambda: coded()[-1] == (36, 39, "asking_questions"), 10)
        expect(inspector).to_contain_text("Press R to change its label")
        page.mouse.click(*point(30))
        page.keyboard.press("m")
        wait_until(lambda: coded()[-1] == (25, 39, "emphasis"), 10)
        for _ in range(2):
            page.keyboard.press("Control+z")
        wait_until(lambda: coded(26) == [(25, 35, "emphasis")], 10)
        page.keyboard.press("e")

        page.get_by_role("button", name="Transcript").click()
        page.locator(".transcript").get_by_text("So the ray changes").click()
        assert 2 <= player_time(page) < 4
        page.get_by_role("button", name="Fix this sentence").click()
        page.get_by_label("Words leave").fill("Why does the beam change its direction?")
        page.get_by_role("button", name="Save", exact=True).click()
        expect(lane.locator(".label-triggering_thinking")).to_have_count(1)

        before = page.locator("#status").get_attribute("data-version")
        page.locator("summary", has_text="More").click()
        page.get_by_role("button", name="Analyse again").click()
        expect(page.locator("#status")).not_to_have_attribute("data-version", before, timeout=60_000)
        expect(lane.locator(".corrected.label-emphasis")).to_have_count(1)

        page.get_by_role("button", name="Share", exact=True).click()
        page.get_by_label("Their email").fill("b@example.edu")
        page.get_by_label("They may").select_option("coder")
        page.get_by_label("Their email").press("Enter")
        expect(page.locator("#shares")).to_contain_text("can add notes and correct")
        sign_in(other, address, "b@example.edu")
        other.get_by_role("link", name="a", exact=True).click()
        wait_until(lambda: other.locator("video").evaluate("video => video.readyState"))
        other.keyboard.press("k")
        other.get_by_label("Note at").press_sequentially("A keen explanation")
        assert other.locator("video").evaluate("video => video.paused")
        other.keyboard.press("Enter")
        wait_until(lambda: not other.locator("video").evaluate("video => video.paused"), 10)
        expect(page.locator(".note")).to_contain_text("A keen explanation")

        other.get_by_role("button", name="Download").click()
        with other.expect_download() as download:
            other.get_by_role("link", name="ELAN").click()
        assert "Why does the beam" in download.value.path().read_text()
        page.get_by_role("button", name="Withdraw").click()
        expect(other.get_by_text("There is no such lecture")).to_be_visible()

        page.goto(f"{address}{url}/report")
        page.get_by_role("row", name="Emphasis").first.get_by_role("link").first.click()
        wait_until(lambda: 24.5 <= player_time(page) < 30, 10)


def test_every_page_is_accessible_and_fits_a_phone(settings, site, lesson, new_page, tmp_path):
    owner = site.new_user("owner@example.edu", is_admin=True)
    site.lecture_with(owner, talk(), course="Optics", date="2026-10-01")
    url = site.lecture_with(owner, Result(everything(lesson)), course="Optics", date="2026-10-08")
    owner.submit(f"{url}/notes", text="Too fast", start_ms=5000)
    coding = owner.upload(b"start,end,behaviour\n0,250,explanation\n", "a.csv", f"{url}/imports").json()["url"]
    waiting = owner.upload(b"recording").json()["url"]
    page, faults = new_page(), []

    def examine(where):
        found = Axe().run(page).response["violations"]
        faults.extend(
            (where, own["id"], own["nodes"][0]["html"][:90])
            for own in found
            if own["impact"] in ("serious", "critical")
        )
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append((where, "wider than the window"))

    paths = [
        "/",
        "/account",
        "/admin",
        "/search?q=glass",
        "/course?name=Optics",
        "/api/docs",
        "/missing",
        waiting,
        coding,
    ]
    with serving_pages(settings) as address:
        for path in ("/login", site.invitation()):
            page.goto(address + path)
            examine(path)
        sign_in(page, address)
        for scheme, width in (("light", 1400), ("dark", 360)):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 900})
            for path in [*paths, f"{owner.recordings(url)[0]}/areas", f"{url}/report", url]:
                page.goto(address + path)
                examine(path)
            for name in ("Correct", "Scenes", "Transcript", "Notes 1", "Find", "Share"):
                page.get_by_role("button", name=name, exact=True).click()
                examine(name)

        page.goto(address + url)
        page.get_by_role("button", name="Find").click()
        page.get_by_label("Words in speech").fill("光を")
        expect(page.locator("[data-hits] mark")).to_have_text("光を")
        page.locator("[data-filter]").get_by_label("Class").select_option("heads_down")
        page.locator("[data-filter]").get_by_label("Teacher").last.select_option("writing")
        page.get_by_role("button", name="Play these").click()
        expect(page.locator("[data-found]")).to_contain_text("1 scene, 3:2")
        expect(page.locator("[data-clock]")).to_have_text("5:00")

        page.goto(f"{address}{owner.recordings(url)[0]}/areas")
        page.get_by_role("button", name="Seat", exact=True).first.focus()
        page.get_by_role("button", name="Exclude this one").click()
        page.keyboard.press("Shift+ArrowRight")
        expect(page.get_by_text("Saving erases")).to_be_visible()
        page.get_by_role("button", name="Save and analyse").click()
        expect(page.get_by_text("Waiting to start")).to_be_visible()
    assert faults == []


def test_edits_undo_sentences_and_links_keep_to_what_was_pointed_at(settings, site, owner, new_page, tmp_path):
    slides = [Span(a, b, "slide", text=text) for a, b, text in [(0, 51_400, "A"), (51_400, 70_000, "B")]]
    slides += [Span(70_000, 85_000, "slide", text="C"), Span(85_000, 100_000, "slide", text="D")]
    sentences = [Span(2000 * n, 2000 * n + 2000, "teacher", text=f"Sentence {n}.") for n in range(5)]
    tracks = {"slide": slides, "transcript": sentences}
    timeline = Timeline("screen", 100_000, tracks=tracks, recordings=[Placement(0, 100_000, 16 / 9)])
    url = site.lecture_with(owner, Result(timeline))
    page = new_page()

    def shown():
        return [(s["end_ms"] // 1000, s["text"]) for s in owner.timeline(url)["tracks"]["slide"]]

    with serving_pages(settings) as address:
        sign_in(page, address)
        page.goto(address + url)
        page.keyboard.press("n")
        page.get_by_role("button", name="Copy link").click()
        assert page.url.endswith("?t=51.4&first=0")
        # The same moment in a link from when the first recording began 30 s later, and in one that does not say.
        for query in ("t=81.4&first=30", "t=52"):
            page.goto(f"{address}{url}?{query}")
            expect(page.locator(".inspector strong")).to_have_text("B")

        outcome = page.locator("[data-outcome]")
        page.keyboard.press("e")
        page.keyboard.press("m")
        expect(page.locator("[data-extent]")).to_have_text("0:51 to 1:25")
        page.get_by_label("From [").fill("0:48")
        page.keyboard.press("Enter")
        expect(page.locator("[data-extent]")).to_have_text("0:48 to 1:25")
        assert shown() == [(48, "A"), (85, "B"), (100, "D")]
        page.keyboard.press("z")
        expect(outcome).to_have_text("Undone: “Slide” extended over 0:48 to 0:51, in Slides.")
        page.keyboard.press("Control+Shift+Z")
        expect(outcome).to_contain_text("Redone")

        page.reload()
        page.keyboard.press("e")
        page.keyboard.press("z")
        expect(outcome).to_contain_text("Press again to undo it")
        assert shown()[0] == (48, "A")
        page.keyboard.press("z")
        expect(outcome).to_contain_text("Undone")
        assert shown()[0] == (51, "A")

        page.get_by_role("button", name="Transcript").click()
        page.get_by_text("Sentence 1.").click()
        # Playing on, as the video would.
        page.locator("video").evaluate("""video => {
            Object.defineProperties(video, {readyState: {value: 4}, currentTime: {value: 7, writable: true}});
            video.dispatchEvent(new Event("timeupdate"));
        }""")
        expect(page.locator(".transcript [aria-current]")).to_contain_text("Sentence 3.")
        page.get_by_role("button", name="Fix this sentence").click()
        words, save = page.get_by_label("Words leave"), page.get_by_role("button", name="Save", exact=True)
        expect(words).to_have_value("Sentence 1.")
        owner.correct(url, "transcript", 2, 4, text="From another tab.")
        words.fill("From this tab.")
        save.click()
        expect(page.locator("#sentence")).to_contain_text("It now reads “From another tab.”")
        save.click()
        expect(page.locator(".transcript")).to_contain_text("From this tab.")
