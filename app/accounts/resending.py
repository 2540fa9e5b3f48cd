"""Forms that count once, however often a browser sends them.

A secret is shown in the answer to its form and stored nowhere, so that answer cannot redirect, and reloading it sends
the form again. Such a form carries a new key each time that it is drawn.
"""

import time
from typing import Annotated

from fastapi import Form
from sqlalchemy import delete
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from app.store.tables import SentForm
from app.web.security import COOKIE_SECONDS

FormKey = Annotated[str | None, Form(pattern=r"^[0-9a-f]{32}$")]


def is_resent(db: Session, form_key: str | None) -> bool:
    """Call it before any change. The key is spent when the caller commits."""
    if form_key is None:
        return False
    db.execute(delete(SentForm).where(SentForm.sent_at < time.time() - COOKIE_SECONDS))  # their logins have ended
    db.add(SentForm(key=form_key))
    try:
        db.flush()
    except IntegrityError:
        db.rollback()
        return True
    return False
