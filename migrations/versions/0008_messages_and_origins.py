"""Messages as keys, and the recording that each field of a timeline came from"""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

# Other sentences stay as they are: a key that has no text is shown as its own.
KEYS = {
    "Class situations": "situations",
    "The teacher's actions": "actions",
    "Slides": "slides",
    "Speech": "speech",
    "Who speaks": "who_speaks",
    "Teaching behaviours and links": "coding",
    "Most teaching behaviours": "most_behaviours",
    "Most teaching behaviours, and the links": "most_behaviours_and_links",
    "Many voices": "many_voices",
    "The analysis was cancelled.": "cancelled",
}
FIELDS = {
    "situation": ["seats", "situations", "band"],
    "teacher": ["boards", "board_states", "stance"],
    "slide": ["screens"],
    "transcript": ["language", "has_sound"],
}
analyses = sa.table("analyses", sa.column("id"), sa.column("summary", sa.JSON), sa.column("error"))
recordings = sa.table("recordings", sa.column("id"), sa.column("refusal"))


def upgrade() -> None:
    connection = op.get_bind()
    for table, column in ((analyses, "error"), (recordings, "refusal")):
        sentences = connection.execute(sa.select(table.c.id, table.c[column]).where(table.c[column].is_not(None)))
        for row_id, sentence in sentences.all():
            message = json.dumps({"key": KEYS.get(sentence, sentence), "values": {}})
            connection.execute(table.update().where(table.c.id == row_id).values({column: message}))
    for row_id in connection.scalars(sa.select(analyses.c.id)).all():  # one at a time: a summary may hold megabytes
        if summary := connection.scalar(sa.select(analyses.c.summary).where(analyses.c.id == row_id)):
            connection.execute(analyses.update().where(analyses.c.id == row_id).values(summary=_upgraded(summary)))


def _upgraded(summary: dict[str, Any]) -> dict[str, Any]:
    not_assessed = {KEYS.get(what, what): why for what, why in summary.get("not_assessed", {}).items()}
    placed = [
        recording | {"fields": [name for track in recording.get("tracks", []) for name in FIELDS.get(track, [])]}
        for recording in summary.get("recordings", [])
    ]
    return summary | {"not_assessed": not_assessed, "recordings": placed}
