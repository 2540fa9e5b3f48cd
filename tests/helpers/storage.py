"""What lies in a data folder, and rows as the first release stored them."""

import datetime

from sqlalchemy import MetaData, insert

from app.store import Store
from app.store.database import migrate


def files_of(store):
    return [path for path in store.media.root.rglob("*") if path.is_file()]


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
