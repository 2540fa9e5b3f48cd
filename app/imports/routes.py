"""Importing a person's coding: first a comparison with Lectern's, then, if they wish, corrections."""

from dataclasses import replace
from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Depends, Form, HTTPException, Request, Response
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.accounts.access import CurrentUser
from app.imports.agreement import agreements
from app.imports.applying import edit_corrections
from app.imports.coding import CODED, EDITS, Coded, NotACoding
from app.imports.history import History
from app.imports.listing import list_edits
from app.imports.mapping import Choice, Targets, as_corrections, list_choices
from app.imports.reading import MAX_BYTES, read_coding
from app.lectures.access import CodedLecture, ShownAnalysis
from app.review.correcting import MAX_CORRECTIONS, correcting, remove_corrections, store_corrections
from app.store.jobs import lock_lecture
from app.store.results import load_corrections, load_timeline, machine_timeline
from app.store.tables import Analysis, Import, Lecture, User
from app.timeline.corrections.applying import Correction, corrected
from app.timeline.labels import LANES
from app.translation import _
from app.web.dependencies import Database, Filename, Storage, small_file
from app.web.pages import go_to, page
from app.web.staleness import Seen, require_unchanged

router = APIRouter(prefix="/lectures/{lecture_id}/imports")
TARGETS = {f"{track.key}:{label.key}" for track in LANES for label in track.labels}
LEAVE_OUT = "none"


def _import(import_id: str, lecture: CodedLecture, db: Database) -> Import:
    query = select(Import).filter_by(id=import_id, lecture_id=lecture.id).execution_options(populate_existing=True)
    found = db.scalar(query) if import_id.isalnum() else None
    if found is None:
        raise HTTPException(404, _("This lecture has no such import."))
    return found


Imported = Annotated[Import, Depends(_import)]


def _may_change(user: User, lecture: Lecture, coding: Import) -> bool:
    return user.id in (lecture.owner_id, coding.author_id)


def _changeable_import(user: CurrentUser, lecture: CodedLecture, coding: Imported) -> Import:
    if not _may_change(user, lecture, coding):
        raise HTTPException(403, _("Only the lecture’s owner, or whoever imported this coding, can change it."))
    return coding


ChangeableImport = Annotated[Import, Depends(_changeable_import)]


@router.post("", status_code=201, max_body_size=MAX_BYTES + 1)
def receive_coding(
    db: Database,
    user: CurrentUser,
    lecture: CodedLecture,
    analysis: ShownAnalysis,
    filename: Filename,
    content: Annotated[bytes, Depends(small_file(MAX_BYTES))],
) -> dict[str, str]:
    history = History(machine_timeline(db, analysis), load_corrections(db, lecture), load_timeline(db, analysis))
    try:
        found = read_coding(content, filename, history)
    except NotACoding as error:
        raise HTTPException(422, str(error)) from None
    coding = Import(
        lecture_id=lecture.id,
        author_id=user.id,
        name=filename,
        rows=CODED.dump_python(found.rows, exclude_defaults=True),
        edits=EDITS.dump_python(found.edits),
        targets=[choice.guess for choice in list_choices(found.rows)],
    )
    db.add(coding)
    db.commit()
    return {"url": f"/lectures/{lecture.id}/imports/{coding.id}"}


@router.get("/{import_id}")
def import_page(
    request: Request, db: Database, user: CurrentUser, coding: Imported, analysis: ShownAnalysis
) -> Response:
    rows, edits = CODED.validate_python(coding.rows), EDITS.validate_python(coding.edits)
    choices = _choices(rows, coding)
    corrections = as_corrections(rows, _targets(choices))
    machine = corrected(machine_timeline(db, analysis), [])
    return page(
        request,
        "imports/import.html",
        lecture=analysis.lecture,
        coding=coding,
        choices=choices,
        agreements=agreements(machine, corrections),
        count=len(corrections),
        edit_count=None if edits is None else len(edits),
        edits=list_edits(edits or [], _targets(choices), machine.first_clock),
        may_change=_may_change(user, analysis.lecture, coding),
    )


@router.post("/{import_id}")
def map_coding(
    db: Database,
    store: Storage,
    user: CurrentUser,
    coding: ChangeableImport,
    analysis: ShownAnalysis,
    seen: Seen,
    target: Annotated[list[str], Form(default_factory=list)],
    applies: Annotated[bool, Form()] = False,
) -> Response:
    if len(target) != len(coding.targets) or not set(target) <= TARGETS | {LEAVE_OUT}:
        raise HTTPException(422, _("Choose a label, or “Leave out”, for every value."))
    targets = ["" if each == LEAVE_OUT else each for each in target]
    if applies:
        with correcting(db, store, analysis) as revision:
            _require_as_seen(db, analysis.lecture, coding, seen)
            remove_corrections(db, analysis.lecture, coding.revision)
            # The corrections are this person's, and so is the right to withdraw them.
            coding.targets, coding.revision, coding.author_id = targets, revision, user.id
            store_corrections(db, analysis.lecture, user, _corrections(db, analysis, coding))
    else:
        lock_lecture(db, coding.lecture_id)
        _require_as_seen(db, analysis.lecture, coding, seen)
        coding.targets = targets
        db.commit()
    return go_to(f"/lectures/{coding.lecture_id}/imports/{coding.id}")


@router.post("/{import_id}/delete")
def delete_coding(
    db: Database, store: Storage, coding: ChangeableImport, analysis: ShownAnalysis, seen: Seen
) -> Response:
    with correcting(db, store, analysis):
        _require_as_seen(db, analysis.lecture, coding, seen)
        remove_corrections(db, analysis.lecture, coding.revision)
        db.delete(coding)
    return go_to(f"/lectures/{coding.lecture_id}")


def _require_as_seen(db: Session, lecture: Lecture, coding: Import, seen: str) -> None:
    """Reads the import again, now that its lecture is locked."""
    coding = _import(coding.id, lecture, db)
    require_unchanged(seen, coding.targets, coding.revision)


def _choices(rows: list[Coded], coding: Import) -> list[Choice]:
    """With the stored targets in place of the guesses."""
    return [replace(choice, guess=target) for choice, target in zip(list_choices(rows), coding.targets, strict=True)]


def _targets(choices: list[Choice]) -> Targets:
    return {(choice.tier, choice.value): choice.guess for choice in choices}


def _corrections(db: Session, analysis: Analysis, coding: Import) -> list[Correction]:
    """Of an export only the edits count, and of any other file every row."""
    rows, edits = CODED.validate_python(coding.rows), EDITS.validate_python(coding.edits)
    targets = _targets(_choices(rows, coding))
    if edits is None:
        return as_corrections(rows, targets)
    now = load_timeline(db, analysis.lecture.shown or analysis)
    return list(islice(edit_corrections(rows, edits, targets, now), MAX_CORRECTIONS + 1))  # enough to be refused
