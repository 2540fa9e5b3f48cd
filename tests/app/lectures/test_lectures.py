import io
import re

import av
from pypdf import PdfReader
from sqlalchemy import func, select

from app.store.tables import Table
from tests.helpers.storage import files_of


def situations(owner, url):
    return owner.get(f"{url}/exports/analysis.json").json()["situations"]


def rename(owner, url, cluster, name):
    version = re.search(r'name="version" value="([\w-]+)"', owner.get(url).text)[1]
    return owner.submit(f"{url}/situations/name", cluster=cluster, name=name, version=version)


def test_a_lecture_from_upload_to_deletion(site, owner, lecture_video):
    url = owner.upload(lecture_video.read_bytes(), "Week 3.mp4", course="Optics").json()["url"]
    assert "Waiting to start" in owner.get("/").text
    site.work()

    assert all(text in owner.get("/").text for text in ("Week 3", "Optics", "Ready", "miniature"))
    assert [situation["label"] for situation in situations(owner, url)] == ["looking_ahead", "not_visible"]
    [recording] = owner.recordings(url)
    assert {owner.get(f"{recording}/{path}").headers["content-type"] for path in ("cover", "previews/0")} == {
        "image/jpeg"
    }
    video, middle = (
        owner.get(f"{recording}/video"),
        owner.get(f"{recording}/video", headers={"Range": "bytes=1000-1999"}),
    )
    assert (middle.status_code, middle.content) == (206, video.content[1000:2000])
    assert av.open(io.BytesIO(video.content)).duration // av.time_base == 60

    rename(owner, url, 0, "Listening to me")
    count = len(files_of(site.store))
    for _ in range(2):
        owner.submit(f"{url}/analyse")
    assert "Listening to me" in owner.get(url).text
    site.work()
    assert situations(owner, url)[0]["name"] == "Listening to me"
    assert len(files_of(site.store)) == count

    owner.submit(f"{url}/delete")
    assert files_of(site.store) == []
    with site.store.session() as db:
        filled = {
            name for name, table in Table.metadata.tables.items() if db.scalar(select(func.count()).select_from(table))
        }
    assert filled == {"installation", "users", "logins", "known_files"}  # hashes, so that it is not added again


def test_a_file_that_is_no_recording_gets_a_plain_message(site, owner):
    url = owner.upload(b"Week 3 notes\n" * 400, "notes.mp4").json()["url"]
    site.work()
    for path in ("/", url):
        assert "notes.mp4: it is not a video or sound recording" in owner.get(path).text


def test_refused_uploads_leave_nothing(site, owner):
    site.app.state.settings.max_upload_gb = 1e-6
    for content, details, status, cause in [
        (b"", {}, 422, "empty"),
        (b"x" * 1001, {}, 413, "limit"),
        (iter([b"x" * 600] * 2), {}, 413, "limit"),
        (b"x", {"date": "yesterday"}, 422, "date"),
        (b"x", {"title": "x" * 201}, 422, "title"),
    ]:
        response = owner.upload(content, **details)
        assert (response.status_code, cause in response.json()["detail"].lower()) == (status, True)
    assert list(site.store.media.scratch.iterdir()) == files_of(site.store) == []


def test_the_list_groups_by_course_with_the_newest_first(site, owner, lesson):
    for title, course, date in [
        ("L1", "Optics", "2026-10-01"),
        ("L2", "", "2026-12-01"),
        ("L3", "Waves", "2026-10-05"),
    ]:
        site.lecture_with(owner, lesson, title=title, course=course, date=date)
    url = site.lecture_with(owner, lesson)
    owner.save(url, f"{url}/details", title="L4", course="Optics", date="2026-10-08")
    assert re.findall(r">(L\d)<", owner.get("/").text) == ["L4", "L1", "L3", "L2"]


def test_more_and_fewer_situations_keep_the_instructors_names(site, owner, lesson):
    url = site.lecture_with(owner, lesson)
    before = situations(owner, url)
    hands = next(situation["cluster"] for situation in before if situation["label"] == "hands_raised")
    rename(owner, url, hands, "The vote")
    version = re.search(r'name="version" value="([\w-]+)"', owner.get(url).text)[1]

    owner.submit(f"{url}/situations/count", count=1)
    assert [situation.get("name") for situation in situations(owner, url)] == [None]
    assert owner.submit(f"{url}/situations/name", cluster=0, name="Stale", version=version).status_code == 409
    owner.submit(f"{url}/situations/count", count=3)
    assert [s["label"] for s in situations(owner, url) if s.get("name") == "The vote"] == ["hands_raised"]
    rename(owner, url, hands, "")
    assert situations(owner, url) == before


def test_users_text_stays_text(site, owner, lesson):
    text = '</script><b>"#panic() $x$ 光学'
    url = site.lecture_with(owner, lesson, filename="../../x.mp4", title=f"{text}\r\n\0", course=text)
    rename(owner, url, 0, text)
    for path in ("/", url):
        assert "<b>" not in owner.get(path).text
        assert "&lt;b&gt;" in owner.get(path).text
    report = owner.get(f"{url}/report.pdf")
    assert re.fullmatch(
        r"attachment; filename=report\.pdf; filename\*=UTF-8''[\w%.-]+", report.headers["content-disposition"]
    )
    assert "".join(page.extract_text() for page in PdfReader(io.BytesIO(report.content)).pages).count("#panic()") == 3
    assert [path.name for path in files_of(site.store)] == ["original-0"]
