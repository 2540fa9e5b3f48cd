"""Data folders that released versions made open whole, and people's work in them goes on."""

import io
import re

import av
import numpy as np
import pytest
from pypdf import PdfReader

from app.settings import Settings
from app.store.installation import open_installation
from app.store.sweep import tidy
from app.store.tables import Lecture, State
from simulation.clients import PASSWORD, Site
from simulation.talks import spans
from tests.helpers.commands import run
from tests.helpers.databases import on_postgresql
from tests.releases.folders import Release
from tests.releases.recordings import BLUE, RED

FIRST, SECOND = Release("0.1"), Release("0.2")
every_release = pytest.mark.parametrize("release", [FIRST, SECOND], ids=lambda release: release.version)


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    return tmp_path_factory.mktemp("recordings")


@pytest.fixture
def opening(models):
    """Opens an installation as `lectern serve` does, first sweep included."""
    sites = []

    def open_site(settings):
        sites.append(site := Site(settings, open_installation(settings), models))
        tidy(site.store, None)
        return site

    yield open_site
    for site in sites:
        site.close()


@pytest.fixture
def upgraded(opening, recordings, tmp_path):
    def upgrade(release):
        release.lay_out(tmp_path / "data", recordings)
        return opening(Settings(data=tmp_path / "data", cores=2))

    return upgrade


def signed_in(site, name):
    person = site.visitor()
    assert person.submit("/login", email=f"{name}@example.edu", password=PASSWORD).status_code == 303
    return person


def assert_lectures_are_whole(site, release):
    owner = signed_in(site, "owner")
    for name, url in release.lectures.items():
        timeline, exported = owner.timeline(url), release.exported(name)
        # Later versions may add fields.
        assert {field: timeline.get(field) for field in exported} == exported
        pictures = [f"/pictures/{span['picture']}" for span in timeline["tracks"].get("slide", [])]
        paths = ["", "/report", "/exports/timeline.csv", "/exports/timeline.eaf", *pictures]
        files = [f"{recording}/{file}" for recording in owner.recordings(url) for file in ("video", "previews/0")]
        for address in (*(url + path for path in paths), *files):
            assert owner.get(address).status_code == 200, address

    students = release.lectures["class"]
    report = PdfReader(io.BytesIO(owner.get(f"{students}/report.pdf").content))
    assert "The quiz" in "".join(page.extract_text() for page in report.pages)
    assert all("The quiz" in owner.get(students + path).text for path in ("", "/report"))
    library = owner.get("/").text
    assert all(text in library for text in ("The front 光学", "Optics", "notes.mp4: it is not a video or sound"))
    assert "<mark>Particles</mark>" in owner.get("/search?q=particles").text
    assert (owner.get("/admin").status_code, signed_in(site, "colleague").get("/admin").status_code) == (200, 403)


def assert_shared_work_is_whole(site):
    """What only 0.2 could store."""
    owner, colleague = signed_in(site, "owner"), signed_in(site, "colleague")
    front, students = SECOND.lectures["front"], SECOND.lectures["class"]
    for person in (owner, colleague):
        assert re.search(r"0:01.*Too fast here.*I could follow", person.get(front).text, re.DOTALL)
    assert "Wait longer after a question" in owner.get(f"{front}/report").text
    assert [colleague.get(url).status_code for url in (students, SECOND.lectures["mirrored"])] == [200, 404]
    assert colleague.submit(f"{students}/notes", text="A viewer's").status_code == 403
    [coding] = set(re.findall(rf'href="({front}/imports/\w+)"', owner.get(front).text))
    assert "coding.csv" in owner.get(coding).text

    listed = site.visitor().get("/api/v1/lectures", headers={"Authorization": f"Bearer {SECOND.manifest['token']}"})
    urls = {lecture["title"]: f"/lectures/{lecture['id']}" for lecture in listed.json()}
    assert urls.keys() == {"The class", "The front 光学", "Mirrored", "Cancelled", "Failed"}
    assert "The analysis was cancelled" in owner.get(urls["Cancelled"]).text


def corrected_spans(timeline):
    return {
        (track, span["start_ms"], span["end_ms"], span["label"], span.get("text"))
        for track, track_spans in timeline["tracks"].items()
        for span in track_spans
        if span.get("corrected")
    }


@every_release
def test_a_released_folder_opens_whole(upgraded, release):
    site = upgraded(release)
    assert_lectures_are_whole(site, release)
    if release is SECOND:
        assert_shared_work_is_whole(site)


@every_release
@on_postgresql
def test_a_released_folder_moves_to_postgresql_whole(settings, opening, recordings, release):
    release.lay_out(settings.data, recordings)
    moving = run(Settings(data=settings.data), "move-database", settings.database)
    assert moving.exit_code == 0, moving.output
    site = opening(settings)
    assert_lectures_are_whole(site, release)
    if release is SECOND:
        assert_shared_work_is_whole(site)


@every_release
def test_peoples_work_lasts_through_a_new_correction_and_a_new_analysis(upgraded, release):
    site = upgraded(release)
    owner, front, students = signed_in(site, "owner"), release.lectures["front"], release.lectures["class"]
    wanted = {name: corrected_spans(release.exported(name)) for name in ("front", "class")}
    if release is FIRST:
        owner.correct(front, "teacher", 16, 20, "writing")
        wanted["front"].add(("teacher", 16_000, 20_000, "writing", None))
        corrected_at = 18
    else:
        question, statement = "So which way does the ray bend?", "So the ray bends at the surface."
        owner.correct(front, "transcript", 7, 10, text=statement)
        wanted["front"] ^= {("transcript", 7000, 10_000, "teacher", text) for text in (question, statement)}
        # The span that was split at 5 s now runs on through that sentence.
        wanted["front"] ^= {("behavior", 5000, end_ms, "explanation", None) for end_ms in (7000, 10_000)}
        corrected_at = 8

    for is_analysed_again in (False, True):
        if is_analysed_again:
            assert {owner.submit(f"{url}/analyse").status_code for url in (front, students)} == {303}
        site.work()
        for name, corrections in wanted.items():
            timeline, exported = owner.timeline(release.lectures[name]), release.exported(name)
            assert corrected_spans(timeline) == corrections
            assert len(timeline["seats"]) == len(exported["seats"])
        assert spans(owner.timeline(front), "slide") == spans(release.exported("front"), "slide")
        behaviours = [label for start, _, label in spans(owner.timeline(front), "behavior") if start <= corrected_at]
        assert behaviours[-1] == "explanation", "the worker has not followed the correction"
        assert "The quiz" in [situation.get("name") for situation in owner.timeline(students)["situations"]]
    with site.store.session() as db:
        for url in (front, students):
            [analysis] = db.get(Lecture, url.rpartition("/")[2]).analyses
            assert analysis.state == State.DONE
            assert analysis.id not in (release.kept / "lectern.sql").read_text("utf-8"), "it is still the old analysis"
    if release is SECOND:
        assert_shared_work_is_whole(site)


def test_a_colleague_can_undo_what_they_corrected_before_the_upgrade(upgraded):
    colleague, front = signed_in(upgraded(SECOND), "colleague"), SECOND.lectures["front"]
    assert [colleague.act(f"{front}/corrections/undo").status_code for _ in range(2)] == [204, 409]
    undone = corrected_spans(SECOND.exported("front")) - corrected_spans(colleague.timeline(front))
    assert undone == {("link", 13_000, 16_000, "summary", None)}


def test_a_mirrored_recording_is_copied_again_with_its_excluded_area_still_covered(upgraded):
    """0.2 showed it upside down, and the area was drawn over the red patch where that picture had it."""
    site = upgraded(SECOND)
    owner, url = signed_in(site, "owner"), SECOND.lectures["mirrored"]
    [recording] = owner.recordings(url)
    for _ in range(2):  # the second time must not move the area again
        owner.submit(f"{url}/analyse")
        site.work()
        with av.open(io.BytesIO(owner.get(f"{recording}/video").content)) as copy:
            picture = next(copy.decode(video=0)).to_ndarray(format="rgb24").astype(int)
        is_red, is_blue = (np.abs(picture - colour).max(axis=2) < 60 for colour in (RED, BLUE))
        assert not is_red.any()
        assert is_blue[75:105, -35:].all(), "the blue patch is stored at the left edge, and shown at the right"
