"""How large an upload may become: the server's limit, its owner's quota, and the room on the disk."""

import shutil
from dataclasses import dataclass

from fastapi import HTTPException
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.accounts.quota import amount, quota_bytes, used_bytes
from app.settings import Settings
from app.store import Store
from app.store.tables import Upload, User
from app.store.uploads import is_changed_within
from app.translation import _

UNDER_WAY_SECONDS = 600  # an upload that has been silent for longer holds no room on the disk
COPIES = 2  # the original, and the copy that browsers play


@dataclass(frozen=True)
class Limit:
    most_bytes: int
    refusal: HTTPException  # for an upload that is larger

    def require(self, size: int) -> None:
        if size > self.most_bytes:
            raise self.refusal


def server_limit(settings: Settings, name: str) -> Limit:
    message = _(
        "{name} is larger than this server’s limit of {limit} GB.", name=name, limit=format(settings.max_upload_gb, "g")
    )
    return Limit(settings.max_upload_bytes, HTTPException(413, message))


def limits_of(db: Session, store: Store, settings: Settings, upload: Upload) -> list[Limit]:
    """The limits on a stored upload's whole size, given all the others. They hold while `lock_uploads` does."""
    limits = [server_limit(settings, upload.name), _quota_limit(db, upload), _disk_limit(db, store, upload)]
    return [limit for limit in limits if limit]


def _quota_limit(db: Session, upload: Upload) -> Limit | None:
    owner = db.get_one(User, upload.owner_id, populate_existing=True)
    quota = quota_bytes(db, owner)
    if quota is None:
        return None
    used_by_others = used_bytes(db, owner) - upload.size
    message = _(
        "{name} does not fit in your storage limit of {quota}, of which your recordings and unfinished uploads take "
        "{used}. Delete a lecture, or ask your administrator for more.",
        name=upload.name,
        quota=amount(quota),
        used=amount(used_by_others),
    )
    if upload.sender_id:  # how much the owner stores is not the sender's to know
        message = _("{name} does not fit in the storage limit of {owner}.", name=upload.name, owner=owner.name)
    return Limit(quota - used_by_others, HTTPException(413, message))


def _disk_limit(db: Session, store: Store, upload: Upload) -> Limit:
    promised = 0
    for other in db.scalars(select(Upload).where(Upload.id != upload.id)):
        if is_changed_within(store.media.upload(other), UNDER_WAY_SECONDS):
            promised += max(other.size - _arrived_bytes(store, other), 0)
    room = shutil.disk_usage(store.media.root).free - promised + _arrived_bytes(store, upload)
    refusal = HTTPException(507, _("The server has no room for this recording. Tell your administrator."))
    return Limit(room // COPIES, refusal)


def _arrived_bytes(store: Store, upload: Upload) -> int:
    try:
        return store.media.upload(upload).stat().st_size
    except FileNotFoundError:
        return 0
