"""The administrator's page: accounts, the queue and storage. It counts lectures, and shows nothing of any."""

import shutil
import time
from dataclasses import dataclass

from fastapi import Request, Response
from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from app.accounts.invitations import INVITATION_DAYS, list_invitations
from app.accounts.quota import quota_bytes, used_bytes
from app.store import Store
from app.store.tables import Analysis, Installation, Job, Lecture, State, Step, User, new_id
from app.translation import N_, _
from app.web.pages import page

GIGABYTE = 10**9
STEP_NAMES = {
    Step.SURVEY: N_("Looking at the room"),
    Step.SKETCH: N_("Sketching a rough timeline"),
    Step.MEASURE: N_("Watching and listening"),
    Step.FETCH: N_("Downloading speech recognition"),
    Step.LABEL: N_("Building the timeline"),
    Step.CODE: N_("Updating after a correction"),
    Step.REMUX: N_("Copying a video for browsers"),
    Step.TRANSCODE: N_("Converting a video for browsers"),
    Step.FALLBACK: N_("Converting a video for one browser"),
    Step.RENDER: N_("Making the auto camera’s video"),
    Step.CLIP: N_("Making the clip"),
    Step.CUT: N_("Erasing the removed stretch"),
}


@dataclass(frozen=True)
class AccountRow:
    user: User
    lectures: int
    used_bytes: int
    quota_bytes: int | None


@dataclass(frozen=True)
class QueueRow:
    name: str
    waiting: int
    running: int
    oldest_ms: float


def overview_page(request: Request, db: Session, store: Store, link: str | None = None) -> Response:
    """`link` is an invitation that has just been made."""
    now = time.time()
    return page(
        request,
        "admin.html",
        link=link,
        form_key=new_id(),
        invitations=list_invitations(db),
        invitation_days=INVITATION_DAYS,
        now=now,
        accounts=_accounts(db),
        default_quota=db.scalar(select(Installation.quota_bytes)),
        GIGABYTE=GIGABYTE,
        queue=_queue(db, now),
        workers=db.scalar(select(func.count(Job.worker.distinct())).where(Job.leased_until > now)),
        failed=db.scalar(select(func.count()).select_from(Analysis).filter_by(state=State.FAILED)),
        disk=shutil.disk_usage(store.media.root),
    )


def _accounts(db: Session) -> list[AccountRow]:
    lectures = dict(
        db.execute(select(Lecture.owner_id, func.count()).where(~Lecture.is_sample).group_by(Lecture.owner_id)).all()
    )
    users = db.scalars(select(User).order_by(User.name)).all()
    return [AccountRow(user, lectures.get(user.id, 0), used_bytes(db, user), quota_bytes(db, user)) for user in users]


def _queue(db: Session, now: float) -> list[QueueRow]:
    count_running = func.count(case((Job.leased_until > now, 1)))
    pending = select(Job.step, func.count(), count_running, func.min(Job.created_at)).filter_by(state=State.PENDING)
    return [
        QueueRow(_(STEP_NAMES[step]), count - running, running, 1000 * (now - since))
        for step, count, running, since in db.execute(pending.group_by(Job.step))
    ]
