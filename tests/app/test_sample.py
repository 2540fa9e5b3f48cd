import io

import av
from pypdf import PdfReader

from app.accounts.quota import used_bytes
from app.sample.scenes import stage_lesson
from app.store.tables import Job, Lecture
from app.timeline import previews
from simulation.clients import token_of
from simulation.talks import talk
from tests.helpers.databases import on_sqlite


def open_sample(person):
    return person.submit("/sample").headers["Location"]


def test_each_line_lasts_whole_frames_so_that_the_film_keeps_the_timelines_clock():
    assert all(scene.end_ms % previews.STEP_MS == 0 for scene in stage_lesson())


@on_sqlite
def test_the_sample_plays_at_once_and_says_everywhere_that_it_is_simulated(site, owner):
    assert "What to record" in owner.get("/").text
    url = open_sample(owner)
    timeline = owner.timeline(url)
    with site.store.session() as db:
        recording = f"{url}/recordings/{db.query(Lecture).one().recordings[0].id}"
    with av.open(io.BytesIO(owner.get(f"{recording}/video").content)) as film:
        assert film.duration // 1000 == timeline["duration_ms"]
    pictures = [f"{url}/pictures/{part['picture']}" for part in timeline["tracks"]["slide"] + timeline["board_states"]]
    pictures += [f"{recording}/cover", f"{recording}/previews/{timeline['duration_ms'] // previews.SHEET_MS}"]
    assert {owner.get(picture).headers["Content-Type"] for picture in pictures} == {"image/jpeg"}

    pdf = PdfReader(io.BytesIO(owner.get(f"{url}/report.pdf").content))
    for text in (
        owner.get(url).text,
        owner.get(f"{url}/report").text,
        pdf.pages[0].extract_text(),
        *timeline["warnings"],
    ):
        assert "This is a simulated lecture" in text
    assert all("(simulated)" in owner.get(page).text for page in ("/", "/search?q=torch"))


def test_the_sample_can_be_corrected_and_deleted_but_counts_for_nothing(site, owner):
    real = site.lecture_with(owner, talk(), course="Optics")
    url = open_sample(owner)
    assert open_sample(owner) == url
    assert site.new_user("b@example.edu").get(url).status_code == 404
    assert owner.correct(url, "behavior", 4, 10, "praise").is_success
    assert owner.timeline(url)["tracks"]["behavior"][1]["label"] == "praise"
    refused = [
        owner.submit(f"{url}/analyse"),
        owner.submit(f"{url}/details", course="Optics"),
        owner.upload(b"more", to=f"{url}/recordings"),
    ]
    assert [(answer.status_code, "is simulated" in answer.text) for answer in refused] == [(409, True)] * 3
    listed = owner.get("/api/v1/lectures", headers={"Authorization": f"Bearer {token_of(owner)}"}).json()
    assert [f"/lectures/{lecture['id']}" for lecture in listed] == [real]
    with site.store.session() as db:
        sample = db.query(Lecture).filter_by(is_sample=True).one()
        assert used_bytes(db, sample.owner) == len(b"recording")
        assert db.query(Job).filter_by(analysis_id=sample.shown.id).count() == 0
    owner.submit(f"{url}/delete")
    assert not (site.store.media.lectures / sample.id).exists()


@on_sqlite
def test_each_language_has_its_own_sample(owner):
    english = open_sample(owner)
    owner.headers["Accept-Language"] = "ja"
    timeline = owner.timeline(japanese := open_sample(owner))
    assert japanese != english
    assert timeline["language"] == "ja"
    assert not any(sentence["text"].isascii() for sentence in timeline["tracks"]["transcript"])
