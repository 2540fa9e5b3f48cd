"""Makes a recording of uploads that have arrived whole. Asking twice gives the same recording."""

from pathlib import PurePosixPath

from fastapi import HTTPException
from sqlalchemy import delete, inspect
from sqlalchemy.orm import Session

from app.lectures.captions import CaptionsFile
from app.lectures.reanalysis import reanalysing, require_real
from app.settings import Settings
from app.store import Store
from app.store.known_files import recognise, remember
from app.store.tables import TEXT_LIMIT, Lecture, Recording, RecordingFile, SentLecture, Upload, User, new_id
from app.store.uploads import lock_uploads, placing
from app.translation import _
from app.uploads import receiving
from app.uploads.limits import server_limit

MAX_RECORDINGS = 4


class AddedBefore(Exception):
    """The owner has, or once had, one of the files."""


def finish(
    db: Session,
    store: Store,
    settings: Settings,
    user: User,
    lecture: Lecture,
    upload_ids: list[str],
    captions: CaptionsFile | None = None,
    must_be_new: bool = False,
) -> tuple[str, str]:
    """Adds the uploads, in order, to a stored or a new lecture. Gives the ids of the lecture and the recording.

    `user` has sent them, and is the lecture's owner or uploads on their behalf.
    """
    stored_lecture_id = None if inspect(lecture).transient else lecture.id
    try:
        uploads = _whole_uploads(db, store, settings, user, upload_ids)
        _require_owner(lecture, uploads)
        return _add_recording(db, store, lecture, uploads, captions, must_be_new)
    except (receiving.NoSuchUpload, FileNotFoundError):
        recording = _made_earlier(db, user, lecture.owner_id, stored_lecture_id, upload_ids)
        if captions and recording.captions_name is None:
            late = _("The recording had arrived before {name} was chosen.", name=captions.name)
            raise HTTPException(422, late) from None
        return recording.lecture_id, recording.id


def require_place(lecture: Lecture) -> None:
    require_real(lecture)
    if len(lecture.recordings) >= MAX_RECORDINGS:
        raise HTTPException(409, _("A lecture has at most {limit} recordings.", limit=MAX_RECORDINGS))


def _whole_uploads(db: Session, store: Store, settings: Settings, user: User, upload_ids: list[str]) -> list[Upload]:
    uploads = [receiving.find(db, store, user, upload_id) for upload_id in upload_ids]
    for upload in uploads:
        if receiving.file_state(store, upload).st_size < upload.size:
            raise HTTPException(409, _("{name} has not been uploaded to its end.", name=upload.name))
    server_limit(settings, " + ".join(upload.name for upload in uploads)).require(
        sum(upload.size for upload in uploads)
    )
    return uploads


def _require_owner(lecture: Lecture, uploads: list[Upload]) -> None:
    """An upload has claimed room in one account, and can become a recording only there."""
    for upload in uploads:
        if upload.owner_id != lecture.owner_id:
            raise _meant_for_another(upload.name)


def _meant_for_another(name: str) -> HTTPException:
    return HTTPException(410, _("{name} was uploaded for another lecture. Upload it again to use it here.", name=name))


def _add_recording(
    db: Session, store: Store, lecture: Lecture, uploads: list[Upload], captions: CaptionsFile | None, must_be_new: bool
) -> tuple[str, str]:
    lecture_id, recording_id = lecture.id, new_id()
    files = [
        RecordingFile(id=upload.id, position=position, name=upload.name, size=upload.size)
        for position, upload in enumerate(uploads)
    ]
    recording = Recording(id=recording_id, lecture_id=lecture_id, files=files)
    owner_id, sender_id = uploads[0].owner_id, uploads[0].sender_id
    with placing(db, store, recording):
        lock_uploads(db)
        originals = store.media.originals(recording)
        if must_be_new and any(recognise(db, owner_id, original) for original in originals):
            raise AddedBefore
        _take(db, uploads)
        if inspect(lecture).transient:
            lecture.title = lecture.title or PurePosixPath(files[0].name).stem[:TEXT_LIMIT] or "Lecture"
            db.add(lecture)
            db.flush()
            if sender_id:
                db.add(SentLecture(lecture_id=lecture_id, sender_id=sender_id))
        with reanalysing(db, store, lecture):
            require_place(lecture)
            recording.position = max((other.position + 1 for other in lecture.recordings), default=0)
            lecture.recordings.append(recording)
            db.flush()
            if captions:
                captions.give_to(recording)
            for file, original in zip(files, originals, strict=True):
                remember(db, owner_id, file, original)
    return lecture_id, recording_id


def _take(db: Session, uploads: list[Upload]) -> None:
    """Deletes the uploads' rows, unless another request has come first."""
    upload_ids = [upload.id for upload in uploads]
    taken = db.scalars(delete(Upload).where(Upload.id.in_(upload_ids)).returning(Upload.id)).all()
    if len(taken) < len(upload_ids):
        raise receiving.NoSuchUpload


def _made_earlier(db: Session, user: User, owner_id: str, lecture_id: str | None, upload_ids: list[str]) -> Recording:
    """The recording that the same request has made before. `lecture_id` is None if it asked for a new lecture."""
    used = receiving.find_used(db, user, upload_ids)
    if used is None:
        raise receiving.NoSuchUpload
    recording = db.get_one(Recording, used.recording_id)
    is_in_same_place = recording.position == 0 if lecture_id is None else recording.lecture_id == lecture_id
    is_same = is_in_same_place and [file.id for file in recording.files] == upload_ids
    if not is_same or recording.lecture.owner_id != owner_id:
        if recording.lecture.owner_id != user.id:  # its title is not the sender's to know
            raise _meant_for_another(used.name)
        title = recording.lecture.title
        raise HTTPException(
            410,
            _("{name} is already part of “{title}”. Upload it again to use it here too.", name=used.name, title=title),
        )
    return recording
