"""Importing a person's coding: first a comparison with Lectern's, then, if they wish, corrections."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Form, HTTPException, Request, Response
from sqlalchemy import select

from app.accounts.access import CurrentUser
from app.imports.mapping import agreements, as_corrections, list_choices
from app.imports.reading import CODED, MAX_BYTES, NotACoding, read_coding
from app.lectures.access import CodedLecture, ShownAnalysis
from app.review.correcting import correcting, remove_corrections, store_corrections
from app.store.results import machine_timeline
from app.store.tables import Import
from app.timeline.corrections import corrected
from app.timeline.labels import LANES
from app.web.dependencies import Database, Filename, Storage, small_file
from app.web.pages import go_to, page

router = APIRouter(prefix="/lectures/{lecture_id}/imports")
TARGETS = {f"{track.key}:{label.key}" for track in LANES for label in track.labels}


def _import(import_id: str, lecture: CodedLecture, db: Database) -> Import:
    found = db.scalar(select(Import).filter_by(id=import_id, lecture_id=lecture.id)) if import_id.isalnum() else None
    if found is None:
        raise HTTPException(404, "This lecture has no such import.")
    return found


Imported = Annotated[Import, Depends(_import)]


@router.post("", status_code=201, max_body_size=MAX_BYTES + 1)
def receive_coding(
    db: Database,
    lecture: CodedLecture,
    analysis: ShownAnalysis,
    filename: Filename,
    content: Annotated[bytes, Depends(small_file(MAX_BYTES))],
) -> dict[str, str]:
    try:
        rows = read_coding(content, filename, analysis.duration_ms or 0)
    except NotACoding as error:
        raise HTTPException(422, str(error)) from None
    if not (choices := list_choices(rows)):
        raise HTTPException(422, f"{filename}: its tiers hold free text, and none holds codes.")
    db.add(
        coding := Import(
            lecture_id=lecture.id, name=filename, rows=CODED.dump_python(rows), targets=[c.guess for c in choices]
        )
    )
    db.commit()
    return {"url": f"/lectures/{lecture.id}/imports/{coding.id}"}


@router.get("/{import_id}")
def import_page(request: Request, db: Database, coding: Imported, analysis: ShownAnalysis) -> Response:
    rows = CODED.validate_python(coding.rows)
    choices = [replace(choice, guess=target) for choice, target in zip(list_choices(rows), coding.targets, strict=True)]
    corrections = as_corrections(rows, {(choice.tier, choice.value): choice.guess for choice in choices})
    found = agreements(corrected(machine_timeline(db, analysis), []), corrections)
    values = {"coding": coding, "choices": choices, "agreements": found, "count": len(corrections)}
    return page(request, "imports/import.html", 200, lecture=analysis.lecture, **values)


@router.post("/{import_id}")
def map_coding(
    db: Database,
    store: Storage,
    user: CurrentUser,
    coding: Imported,
    analysis: ShownAnalysis,
    target: Annotated[list[str], Form()],
    applies: Annotated[bool, Form()] = False,
) -> Response:
    rows = CODED.validate_python(coding.rows)
    choices = list_choices(rows)
    if len(target) != len(choices) or not set(target) <= TARGETS | {"none"}:
        raise HTTPException(422, "Choose a label, or “Leave out”, for every value.")
    targets = [each if each in TARGETS else "" for each in target]
    if applies:
        with correcting(db, store, analysis) as revision:
            db.refresh(coding)
            remove_corrections(db, analysis.lecture, coding.revision)
            mapping = {(choice.tier, choice.value): each for choice, each in zip(choices, targets, strict=True)}
            store_corrections(db, analysis.lecture, user, as_corrections(rows, mapping))
            coding.targets, coding.revision = targets, revision
    else:
        coding.targets = targets
        db.commit()
    return go_to(f"/lectures/{coding.lecture_id}/imports/{coding.id}")


@router.post("/{import_id}/delete")
def delete_coding(db: Database, store: Storage, coding: Imported, analysis: ShownAnalysis) -> Response:
    with correcting(db, store, analysis):
        remove_corrections(db, analysis.lecture, coding.revision)
        db.delete(coding)
    return go_to(f"/lectures/{coding.lecture_id}")
