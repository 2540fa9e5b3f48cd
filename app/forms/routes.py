"""Administrators define observation forms. These pages say nothing of any observation."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response
from sqlalchemy import delete, update
from sqlalchemy.orm import Session

from app.accounts.access import Administrator
from app.forms.catalogue import ListedForm, list_forms, offered_forms
from app.forms.checking import TypedForm, checked_form
from app.forms.definition import FORM, FormSection, ObservationForm, Tag
from app.store.tables import Installation, StoredForm
from app.translation import _
from app.web.dependencies import Database, Line
from app.web.pages import go_to, page
from app.web.staleness import Seen, fingerprint, require_unchanged
from app.wording import annotated, folded

FORMS = "/admin/forms"
MAX_BYTES = 256 * 1024  # of a form with every prompt and tag, in Japanese
BLANK = ObservationForm("", "", [FormSection("", [""], [Tag("", "")])])
router = APIRouter(prefix=FORMS)


@router.get("")
def forms_page(request: Request, db: Database, _admin: Administrator) -> Response:
    return page(request, "forms/list.html", forms=list_forms(db).values())


@router.get("/new")
def new_form_page(request: Request, db: Database, _admin: Administrator, copy: Line = "") -> Response:
    form = _copy_of(_listed(db, copy).form) if copy else BLANK
    return page(request, "forms/editor.html", form=form, action=FORMS, seen="")


@router.get("/{form_id}")
def form_page(request: Request, db: Database, _admin: Administrator, form_id: str) -> Response:
    form = _own(db, form_id)
    return page(request, "forms/editor.html", form=form, action=f"{FORMS}/{form_id}", seen=fingerprint(form))


@router.post("", status_code=204, max_body_size=MAX_BYTES)
def add_form(db: Database, _admin: Administrator, typed: TypedForm) -> None:
    form = checked_form(typed)
    _lock_forms(db)
    _require_new_name(db, form)
    db.add(StoredForm(definition=FORM.dump_python(form)))
    db.commit()


@router.post("/{form_id}", status_code=204, max_body_size=MAX_BYTES)
def change_form(db: Database, _admin: Administrator, form_id: str, typed: TypedForm) -> None:
    form = checked_form(typed)
    _lock_forms(db)
    require_unchanged(typed.seen, _own(db, form_id))
    _require_new_name(db, form, form_id)
    db.execute(update(StoredForm).filter_by(id=form_id).values(definition=FORM.dump_python(form)))
    db.commit()


@router.post("/{form_id}/offer")
def offer_form(db: Database, _admin: Administrator, form_id: str, is_offered: Annotated[bool, Form()]) -> Response:
    _lock_forms(db)
    db.merge(StoredForm(id=_listed(db, form_id).id, is_offered=is_offered))
    return _commit_with_a_form_left(db)


@router.post("/{form_id}/delete")
def delete_form(db: Database, _admin: Administrator, form_id: str, seen: Seen = "") -> Response:
    _lock_forms(db)
    require_unchanged(seen, _own(db, form_id))
    db.execute(delete(StoredForm).filter_by(id=form_id))
    return _commit_with_a_form_left(db)


def _lock_forms(db: Session) -> None:
    """One change at a time, since the rules on names and on a last form hold across all of them."""
    db.execute(update(Installation).values(has_folder=Installation.has_folder))


def _listed(db: Session, form_id: str) -> ListedForm:
    if (listed := list_forms(db).get(form_id)) is None:
        raise HTTPException(404, _("That form has been deleted."))
    return listed


def _own(db: Session, form_id: str) -> ObservationForm:
    form = _listed(db, form_id).form
    if form.is_shipped:
        raise HTTPException(409, _("A form that comes with Lectern cannot be changed. Copy it, and change the copy."))
    return form


def _copy_of(original: ObservationForm) -> ObservationForm:
    """The editor has no field for a protocol's abbreviations, so they join the tags' names."""
    form = original.for_reader()
    sections = []
    for section in form.sections:
        tags = [replace(tag, name=annotated(tag.name, tag.code)) if tag.code else tag for tag in section.tags]
        sections.append(replace(section, tags=tags))
    return replace(form, name=_("Copy of {name}", name=form.name), sections=sections)


def _require_new_name(db: Session, form: ObservationForm, form_id: str | None = None) -> None:
    others = (listed.form.for_reader().name for listed in list_forms(db).values() if listed.id != form_id)
    if folded(form.name) in map(folded, others):
        raise HTTPException(409, _("There is already a form called “{name}”.", name=form.name))


def _commit_with_a_form_left(db: Session) -> Response:
    if not offered_forms(db):
        raise HTTPException(409, _("Instructors need a form to ask with. Offer another one first."))
    db.commit()
    return go_to(FORMS)
