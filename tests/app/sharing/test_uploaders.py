import base64

import pytest
from sqlalchemy import select, update

from app.store.tables import Lecture, Upload, User
from tests.helpers.storage import files_of
from tests.helpers.uploads import TUS, begin, patch

OWNER, EMAIL = "owner@example.edu", "assistant@example.edu"
CAPTIONS = b"WEBVTT\n\n00:01.000 --> 00:03.000\nGood morning.\n"


@pytest.fixture
def assistant(site, owner):
    assistant = site.new_user(EMAIL)
    assert EMAIL in owner.submit("/account/uploaders", email=EMAIL).text
    return assistant


def begin_for(person, email, size=9):
    metadata = f"owner {base64.b64encode(email.encode()).decode()}"
    headers = TUS | {"Upload-Length": str(size), "Upload-Metadata": metadata, "X-CSRF-Token": person.token()}
    return person.post("/uploads", headers=headers)


def sent(person, response):
    assert patch(person, response.headers["Location"], 0, b"recording").status_code == 204
    return response.headers["Location"].rpartition("/")[2]


def test_the_lecture_is_the_instructors_from_the_start(site, owner, assistant):
    owner.upload(b"other", course="Secret seminar")
    assert "/upload-for?owner=" in assistant.get("/").text
    assert "Secret seminar" not in assistant.get("/upload-for", params={"owner": OWNER}).text
    upload = sent(assistant, begin_for(assistant, OWNER))
    assert ["take 14 B" in owner.get("/account").text, "take 0 B" in assistant.get("/account").text] == [True, True]
    assert assistant.upload(b"", upload=upload).status_code == 410, "it has claimed no room of the assistant's"
    assert assistant.upload(b"", upload=sent(assistant, begin(assistant, 9)), owner=OWNER).status_code == 410

    details = {"upload": upload, "owner": OWNER, "course": "Optics", "captions": "a.vtt"}
    assert assistant.upload(b"no captions", **details).status_code == 422
    made, again = (assistant.upload(CAPTIONS, **details).json() for _ in range(2))
    assert made == again
    assert (assistant.get(made["url"]).status_code, made["url"] in assistant.get("/").text) == (404, False)
    assert "uploaded by" in owner.get("/").text
    with site.store.session() as db:
        assert db.get(Lecture, made["id"]).recordings[0].captions_name == "a.vtt"

    owner.save(made["url"], f"{made['url']}/details", title="Private title", course="Optics")
    assert "Private title" not in assistant.upload(b"", upload=upload).text
    owner.submit("/course/shares", name="Optics", email=EMAIL, role="viewer")
    assert assistant.get(made["url"]).is_success


def test_only_those_who_are_allowed_upload_and_within_the_owners_quota(site, owner, assistant):
    admin = site.new_user("admin@example.edu", is_admin=True)
    for person, email in ((admin, OWNER), (owner, EMAIL), (assistant, "nobody@example.edu")):
        answers = (
            person.upload(b"recording", owner=email),
            begin_for(person, email),
            person.get(f"/upload-for?owner={email}"),
        )
        assert {answer.status_code for answer in answers} == {403}
    with site.store.session() as db, db.begin():
        db.execute(update(User).filter_by(email=OWNER).values(quota_bytes=20))
    assert assistant.upload(b"recording", owner=OWNER).status_code == 201
    refusal = begin_for(assistant, OWNER, 12)
    assert (refusal.status_code, "9 B" in refusal.text) == (413, False)

    upload = sent(assistant, begin_for(assistant, OWNER))
    owner.submit("/account/uploaders/withdraw", email=EMAIL)
    assert assistant.upload(b"", upload=upload, owner=OWNER).status_code == 403
    assert len(files_of(site.store)) == 1

    owner.submit("/account/uploaders", email=EMAIL)
    sent(assistant, begin_for(assistant, OWNER))
    admin.submit("/admin/accounts", email=OWNER, action="suspend")
    assert assistant.upload(b"a", owner=OWNER).status_code == 403
    for action in ("suspend", "erase"):
        assert admin.submit("/admin/accounts", email=EMAIL, action=action).status_code == 303
    with site.store.session() as db:
        assert ([lecture.sent for lecture in db.scalars(select(Lecture))], db.scalar(select(Upload))) == ([None], None)
    assert len(files_of(site.store)) == 1
