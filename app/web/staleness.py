"""No form may overwrite a newer state that it has not seen.

A form carries, in its `seen` field, the fingerprint of the values that it showed. Its route locks the row, reads those
values again, and calls `require_unchanged`.
"""

import json
from typing import Annotated

from fastapi import Form, HTTPException

from app.translation import _
from app.web.security import digest

Seen = Annotated[str, Form(max_length=64)]


def fingerprint(*values: object) -> str:
    return digest(json.dumps(values, sort_keys=True, default=str))


def require_unchanged(seen: str, *values: object) -> None:
    if seen != fingerprint(*values):
        raise HTTPException(
            409, _("Someone has changed this since the page was opened, so nothing was saved. Reload it to see.")
        )
