import datetime
import json
import time

import pytest
from sqlalchemy import MetaData, insert

from app.accounts.invitations import find_invitation
from app.accounts.service import log_in
from app.store import Store
from app.store.database import migrate
from app.store.sweep import tidy
from app.store.tables import User
from app.web.security import digest
from simulation.clients import Site
from simulation.talks import spans

# A lecture as version 0.1.0 stored it.
SUMMARY = {
    "format": 1,
    "view": "students",
    "duration_ms": 60_000,
    "tracks": {"situation": [], "slide": []},
    "situations": [{"cluster": 0, "label": "heads_down", "shares": {"heads_down": 1.0}, "skeletons": []}],
    "recordings": [{"start_ms": 0, "duration_ms": 60_000, "aspect": 1.5, "view": "students", "tracks": ["situation"]}],
}
SPAN = {"analysis_id": "a", "start_ms": 0, "end_ms": 60_000}
ROWS = [
    ("users", {"id": "u", "email": "a@example.edu", "name": "A", "password_hash": "", "is_admin": True}),
    (
        "lectures",
        {
            "id": "l",
            "owner_id": "u",
            "title": "Week 1",
            "course": "",
            "date": datetime.date(2026, 10, 1),
            "created_at": 1,
        },
    ),
    (
        "recordings",
        {"id": "r", "lecture_id": "l", "position": 0, "is_measured": True, "has_picture": True, "playback": "DONE"},
    ),
    ("recording_files", {"id": "f", "recording_id": "r", "position": 0, "name": "a.mp4", "size": 1}),
    (
        "analyses",
        {
            "id": "a",
            "lecture_id": "l",
            "state": "DONE",
            "created_at": 1,
            "duration_ms": 60_000,
            "recording_ids": ["r"],
            "summary": SUMMARY,
            "groupings": [],
        },
    ),
    ("spans", SPAN | {"track": "situation", "label": "heads_down", "details": {"cluster": 0}}),
    ("spans", SPAN | {"track": "slide", "label": "slide", "details": {"text": "Lenses"}}),
    ("situation_names", {"lecture_id": "l", "name": "The quiz", "stretches": [[0, 60_000]]}),
]


def store_as_released(settings, rows, revision="0003"):
    """Leaves the data folder and the database as a released version would have."""
    store = Store.open(settings)
    migrate(store.engine, revision)
    (tables := MetaData()).reflect(store.engine)
    with store.engine.begin() as connection:
        for name, row in rows:
            connection.execute(insert(tables.tables[name]), row)
    store.engine.dispose()
    return store


@pytest.mark.parametrize("is_anyone_suspended", [False, True])
def test_a_released_invitation_lasts_unless_a_suspended_account_may_have_made_it(settings, is_anyone_suspended):
    invitation = {"token_hash": digest("token"), "is_admin": True, "expires_at": time.time() + 600}
    user = ROWS[0][1] | {"is_suspended": is_anyone_suspended}
    store = store_as_released(settings, [("users", user), ("invitations", invitation)])
    migrate(store.engine)
    with store.session() as db:
        assert (find_invitation(db, "token") is None) == is_anyone_suspended
    store.engine.dispose()


def test_what_the_first_release_stored_opens_whole(settings, models):
    store = store_as_released(settings, ROWS, "0001")
    migrate(store.engine)
    tidy(store, None)

    site = Site(settings, store, models)
    owner = site.visitor()
    with store.session() as db, db.begin():
        owner.cookies.set("lectern", log_in(db, db.get(User, "u")))
    assert all("The quiz" in owner.get(f"/lectures/l{path}").text for path in ("", "/report", "/exports/timeline.csv"))
    assert "<mark>Lenses</mark>" in owner.get("/search?q=lenses").text
    owner.correct("/lectures/l", "behavior", 0, 10, "praise")
    site.work()
    timeline = owner.timeline("/lectures/l")
    assert (spans(timeline, "situation"), spans(timeline, "behavior")) == ([(0, 60, "heads_down")], [(0, 10, "praise")])
    assert "The quiz" in json.dumps(timeline)
    for engine in (store.engine, site.app.state.store.engine):
        engine.dispose()
