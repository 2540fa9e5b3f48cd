"""What administrators do: invite, change accounts' standing, and set quotas."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, HTTPException, Request, Response
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.accounts import invitations, service
from app.accounts.access import Administrator
from app.accounts.resending import FormKey, is_resent
from app.admin.overview import GIGABYTE, overview_page
from app.observations.asking import erase_unreleased
from app.store import Store
from app.store.erasure import erase_lectures
from app.store.tables import Installation, Lecture, Upload, User
from app.store.uploads import remove_upload_files
from app.translation import _
from app.web.dependencies import Database, Line, SiteAddress, Storage
from app.web.pages import go_to
from app.web.staleness import Seen, require_unchanged

router = APIRouter(prefix="/admin")
MAX_QUOTA_GB = 10**6  # beyond any disk, and well within the column
Field = Annotated[Line, Form()]


@router.get("")
def admin_page(request: Request, db: Database, store: Storage, _admin: Administrator) -> Response:
    return overview_page(request, db, store)


@router.post("/invitations")
def invite(
    request: Request,
    db: Database,
    store: Storage,
    admin: Administrator,
    site: SiteAddress,
    is_admin: Annotated[bool, Form()] = False,
    invitee: Field = "",
    form_key: FormKey = None,
) -> Response:
    if is_resent(db, form_key):
        return go_to("/admin?resent=1")
    token = invitations.invite(db, is_admin, admin, invitee)
    db.commit()
    return overview_page(request, db, store, link=f"{site}/join/{token}")


@router.post("/invitations/revoke")
def revoke_invitation(db: Database, _admin: Administrator, invitation: Field) -> Response:
    if not invitations.revoke_invitation(db, invitation):
        raise HTTPException(409, _("That link has been used or revoked meanwhile. Look for a new account in the list."))
    db.commit()
    return go_to("/admin")


@router.post("/accounts")
def change_account(
    db: Database,
    store: Storage,
    admin: Administrator,
    email: Field,
    action: Annotated[Literal["suspend", "resume", "promote", "demote", "erase"], Form()],
    account_id: Annotated[Line | None, Form()] = None,
) -> Response:
    """`account_id` is that of the row whose form was sent. To erase, the administrator types its `email`."""
    if (user := service.find_user(db, email)) is None:
        raise HTTPException(422, _("There is no account for {email}, so nothing was changed.", email=email))
    if account_id not in (None, user.id):
        raise HTTPException(
            422, _("{email} is not the address of the account that you chose, so nothing was changed.", email=email)
        )
    if user.id == admin.id:
        raise HTTPException(409, _("Ask another administrator to change your own account."))
    if action == "erase":
        _erase(db, store, user)
        return go_to("/admin")
    if user.is_admin and action in ("suspend", "demote"):
        invitations.revoke_invitations_of(db, user)
    if action == "suspend":
        service.sign_out_everywhere(db, user)
    if action in ("suspend", "resume"):
        user.is_suspended = action == "suspend"
    else:
        user.is_admin = action == "promote"
    db.commit()
    return go_to("/admin")


@router.post("/quota")
def set_quota(
    db: Database,
    _admin: Administrator,
    seen: Seen,
    quota: Annotated[float | None, Form(ge=0, le=MAX_QUOTA_GB, allow_inf_nan=False)] = None,
    account_id: Annotated[Line | None, Form()] = None,
) -> Response:
    """In gigabytes, for one account or as the default for all. An empty field removes it."""
    table = User if account_id else Installation
    row = update(User).filter_by(id=account_id) if account_id else update(Installation)
    locked = db.execute(row.values(quota_bytes=table.quota_bytes).returning(table.quota_bytes)).one_or_none()
    if locked is None:
        raise HTTPException(409, _("That account has been erased."))
    require_unchanged(seen, locked.quota_bytes)
    db.execute(row.values(quota_bytes=None if quota is None else round(quota * GIGABYTE)))
    db.commit()
    return go_to("/admin")


def _erase(db: Session, store: Store, user: User) -> None:
    """Commits."""
    # The update locks the row, so that nobody lets them in again meanwhile.
    still_suspended = update(User).filter_by(id=user.id, is_suspended=True).values(is_suspended=True)
    if db.scalar(still_suspended.returning(User.id)) is None:
        raise HTTPException(409, _("Suspend an account before erasing it."))
    for upload in db.scalars(select(Upload).where((Upload.owner_id == user.id) | (Upload.sender_id == user.id))):
        remove_upload_files(store, upload.id)
    erase_unreleased(db, user)
    # The row goes with the commit. Any sooner, it would take its lectures' rows along, and leave their files.
    with db.no_autoflush:
        db.delete(user)
        erase_lectures(db, store, Lecture.owner_id == user.id)
