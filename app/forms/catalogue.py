"""All of an installation's forms: its own, and those that Lectern ships."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from app.forms.definition import FORM, ObservationForm
from app.forms.shipped import SHIPPED
from app.store.tables import StoredForm


@dataclass(frozen=True)
class ListedForm:
    id: str
    form: ObservationForm
    is_offered: bool


def list_forms(db: Session) -> dict[str, ListedForm]:
    """By id. The institution's own come first."""
    rows = db.scalars(select(StoredForm).order_by(StoredForm.created_at)).all()
    hidden = {row.id for row in rows if not row.is_offered}
    forms = {row.id: FORM.validate_python(row.definition) for row in rows if row.id not in SHIPPED} | SHIPPED
    return {form_id: ListedForm(form_id, form, form_id not in hidden) for form_id, form in forms.items()}


def offered_forms(db: Session) -> dict[str, ObservationForm]:
    return {listed.id: listed.form for listed in list_forms(db).values() if listed.is_offered}
