"""What an owner does with clips: making, approving, sharing and deleting them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response
from sqlalchemy import delete
from sqlalchemy.orm import Session

from app.accounts.quota import amount, quota_bytes, used_bytes
from app.accounts.service import find_user
from app.clips.access import OwnClip, no_such_clip
from app.clips.watching import require_approved
from app.lectures.access import OwnLecture, require_same_clock, shown_analysis
from app.lectures.reanalysis import changing, require_recordings
from app.review.player import placed_recordings
from app.sharing.colleagues import find_colleague
from app.store import Store
from app.store.clips import ask_for_clip, clips_of, erase_clips, most_bytes, withdraw_clips
from app.store.queue import wake_workers
from app.store.results import load_summary
from app.store.tables import Blur, Clip, ClipShare, Lecture, Recording, State, new_id
from app.store.uploads import lock_uploads
from app.timeline.clocks import LectureMs
from app.timeline.model import Placement
from app.translation import _
from app.web.dependencies import Database, Line, Storage, Time
from app.web.pages import go_to, page
from app.web.staleness import Seen, require_unchanged
from app.wording import clock

router = APIRouter()
MIN_MS = 1000
MAX_MINUTES = 20  # blurring takes about twice as long as the clip
MAX_CLIPS = 100  # of a lecture


@router.get("/lectures/{lecture_id}/clips")
def list_clips(request: Request, db: Database, lecture: OwnLecture) -> Response:
    return page(request, "clips/list.html", lecture=lecture, clips=clips_of(db, lecture))


@router.post("/lectures/{lecture_id}/clips", status_code=201)
def make_clip(
    db: Database,
    store: Storage,
    lecture: OwnLecture,
    start_ms: Annotated[Time, Form()],
    end_ms: Annotated[Time, Form()],
    recording_id: Annotated[Line, Form()] = "",
    title: Annotated[Line, Form()] = "",
    blur: Annotated[Blur, Form()] = Blur.STUDENTS,
    first_ms: Annotated[LectureMs | None, Form()] = None,
) -> dict[str, str]:
    """`first_ms` is when the first recording began on the page's clock."""
    if not MIN_MS <= end_ms - start_ms <= MAX_MINUTES * 60_000:
        raise HTTPException(422, _("A clip lasts from one second to {count} minutes.", count=MAX_MINUTES))
    lock_uploads(db)  # for the storage limit, and before the lecture, as an upload locks them
    with changing(db, store, lecture):
        places = _places(lecture, first_ms)
        recording = next((each for each in places if recording_id in ("", each.id)), None)
        if recording is None:
            raise HTTPException(404, _("This lecture has no such recording."))
        placed = places[recording]
        until_ms = placed.start_ms + placed.duration_ms
        if start_ms < placed.start_ms or end_ms > until_ms:
            limits = {"start": clock(placed.start_ms), "end": clock(until_ms)}
            raise HTTPException(422, _("The recording on show runs from {start} to {end}. Stay within it.", **limits))
        if len(clips_of(db, lecture)) >= MAX_CLIPS:
            raise HTTPException(409, _("A lecture holds at most {count} clips. Delete one first.", count=MAX_CLIPS))
        _require_possible(db, recording, end_ms - start_ms)
        clip = Clip(id=new_id(), recording=recording, blur=blur)
        clip.title = title or _("Clip from {start} to {end}", start=clock(start_ms), end=clock(end_ms))
        clip.start_ms, clip.end_ms = map(placed.clock.from_lecture, (start_ms, end_ms))
        ask_for_clip(db, clip)
    wake_workers(store.queue, 1)
    return {"url": f"/clips/{clip.id}"}


@router.post("/clips/{clip_id}/remake")
def make_again(db: Database, store: Storage, clip: OwnClip, blur: Annotated[Blur, Form()], seen: Seen = "") -> Response:
    lock_uploads(db)
    with _changing(db, store, clip):
        require_unchanged(seen, clip.version)
        if clip.recording not in _places(clip.recording.lecture):
            raise HTTPException(409, _("This lecture has not been analysed yet."))
        withdraw_clips(db, store, [clip])
        _require_possible(db, clip.recording, clip.length_ms)
        clip.blur = blur
        ask_for_clip(db, clip)
    wake_workers(store.queue, 1)
    return go_to(f"/clips/{clip.id}")


@router.post("/clips/{clip_id}/approve")
def approve(db: Database, store: Storage, clip: OwnClip, seen: Seen = "") -> Response:
    with _changing(db, store, clip):
        require_unchanged(seen, clip.version)
        if clip.state != State.DONE:
            raise HTTPException(409, _("This clip has not been made yet."))
        clip.is_approved = True
    return go_to(f"/clips/{clip.id}")


@router.post("/clips/{clip_id}/shares")
def share(request: Request, db: Database, store: Storage, clip: OwnClip, email: Annotated[Line, Form()]) -> Response:
    with _changing(db, store, clip):
        require_approved(clip)
        colleague = find_colleague(db, clip.recording.lecture.owner_id, email)
        db.merge(ClipShare(clip_id=clip.id, user_id=colleague.id))
    return page(request, "clips/shares.html", clip=clip)


@router.post("/clips/{clip_id}/shares/withdraw")
def withdraw(request: Request, db: Database, clip: OwnClip, email: Annotated[Line, Form()]) -> Response:
    if colleague := find_user(db, email):
        db.execute(delete(ClipShare).filter_by(clip_id=clip.id, user_id=colleague.id))
        db.commit()
    return page(request, "clips/shares.html", clip=clip)


@router.post("/clips/{clip_id}/delete")
def delete_clip(db: Database, store: Storage, clip: OwnClip) -> Response:
    lecture = clip.recording.lecture
    with _changing(db, store, clip):
        erase_clips(db, store, [clip])
    return go_to(f"/lectures/{lecture.id}/clips")


@contextmanager
def _changing(db: Session, store: Store, clip: Clip) -> Iterator[None]:
    with changing(db, store, clip.recording.lecture):
        if db.get(Clip, clip.id, populate_existing=True) is None:
            raise no_such_clip()
        yield


def _places(lecture: Lecture, first_ms: LectureMs | None = None) -> dict[Recording, Placement]:
    analysis = shown_analysis(lecture)
    timeline = load_summary(analysis)
    require_same_clock(first_ms, timeline)
    return placed_recordings(analysis, timeline)


def _require_possible(db: Session, recording: Recording, length_ms: int) -> None:
    lecture = recording.lecture
    require_recordings(lecture)
    if recording.playback != State.DONE or recording.is_withheld:
        raise HTTPException(409, _("The video is not ready yet."))
    quota, needed = quota_bytes(db, lecture.owner), most_bytes(length_ms)
    if quota is not None and used_bytes(db, lecture.owner) + needed > quota:
        refusal = _(
            "This clip needs up to {size}, which does not fit in your storage limit of {quota}. Delete a clip or a "
            "lecture, or ask your administrator for more.",
            size=amount(needed),
            quota=amount(quota),
        )
        raise HTTPException(413, refusal)
