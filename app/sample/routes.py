"""Gives an account its own copy of the sample, in its language, to explore, correct and delete like any lecture."""

import datetime

from fastapi import APIRouter, Response
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.accounts.access import CurrentUser
from app.sample.film import FILM, film_files
from app.sample.lesson import TITLE
from app.sample.scenes import stage_lesson
from app.sample.timeline import scripted_timeline
from app.store import Store
from app.store.files import remove, write_through
from app.store.results import save_result
from app.store.tables import Analysis, Lecture, Recording, RecordingFile, State, User, new_id
from app.timeline import previews
from app.timeline.contents import pictures_of
from app.timeline.labels import SITUATION
from app.timeline.model import Grouping, Result, Timeline
from app.translation import _, current_language
from app.web.dependencies import Database, Storage
from app.web.pages import go_to

router = APIRouter()


@router.post("/sample")
def open_sample(db: Database, store: Storage, user: CurrentUser) -> Response:
    db.commit()  # frees the connection while the film is made
    files = film_files(current_language())
    db.execute(update(User).filter_by(id=user.id).values(name=User.name))  # a lock, so that a double click makes one
    own = select(Lecture.id).filter_by(owner_id=user.id, is_sample=True)
    lecture_id = db.scalar(own.join(Recording).filter_by(language=current_language()))
    return go_to(f"/lectures/{lecture_id or _add_sample(db, store, user, files)}")


def _add_sample(db: Session, store: Store, user: User, files: dict[str, bytes]) -> str:
    """Commits, and gives the lecture's id."""
    timeline = scripted_timeline(stage_lesson())
    recording = Recording(id=new_id(), position=0, language=timeline.language, has_picture=True, playback=State.DONE)
    recording.files = [RecordingFile(position=0, name="simulated.mp4", size=len(files[FILM]))]
    analysis = Analysis(state=State.DONE, recording_ids=[recording.id])
    today = datetime.datetime.now().astimezone().date()
    lecture = Lecture(owner_id=user.id, title=_(TITLE), course="", date=today, is_sample=True)
    lecture.recordings, lecture.analyses = [recording], [analysis]
    db.add(lecture)
    db.flush()
    save_result(db, analysis, Result(timeline, [Grouping(timeline.tracks[SITUATION.key], timeline.situations)]))
    folder = store.media.recording(recording).parent
    try:
        _place_files(store, analysis, timeline, files)
        write_through(folder)
    except OSError:
        remove(folder)
        raise
    db.commit()
    return lecture.id


def _place_files(store: Store, analysis: Analysis, timeline: Timeline, files: dict[str, bytes]) -> None:
    media, [recording] = store.media, analysis.lecture.recordings
    names = dict.fromkeys((media.playback(recording), *media.originals(recording)), FILM)
    names[media.recording(recording) / previews.COVER] = previews.COVER
    names |= {media.pictures(analysis) / name: name for name in pictures_of(timeline)}
    sheets = files.keys() - names.values()
    names |= {media.measurements(analysis, recording) / name: name for name in sheets}
    for path, name in names.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(files[name])
