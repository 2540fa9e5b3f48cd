"""The step that takes removed stretches out of a lecture's media. Done twice, it gives the same."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from sqlalchemy import update

from app.store import Store
from app.store.known_files import remember_stored
from app.store.removals import Stretch, stretches_of
from app.store.tables import Lecture, Recording, Removal, State
from app.store.uploads import flush
from worker.cutting.files import OnProgress, cut_file
from worker.jobs.steps import Work
from worker.media.probe import probe

END_WITHIN_MS = 300  # a stretch that ends this near a recording's end takes it too: its copies differ in length


def cut(work: Work) -> None:
    """Each file is written beside the others and then renamed, so at any moment it is whole, cut or not."""
    media = work.store.media
    remember_stored(work.store, Lecture.id == work.job.lecture_id)  # as uploaded, or `lectern add` would add it again
    with work.store.session() as db:
        lecture = db.get_one(Lecture, work.job.lecture_id)
        due = [removal for removal in lecture.removals if not removal.is_done]
        recordings = [(each, stretches_of(each, due)) for each in lecture.recordings]
        for recording in lecture.recordings:
            db.refresh(recording, ["files"])
    files = [each for recording, stretches in recordings for each in _files_of(work.store, recording, stretches)]

    made = {}
    for number, (path, stretches) in enumerate(files):
        report = _part_of(work.lease.report, number, len(files))
        made[path] = _cut_all(path, stretches, work.scratch / str(number), report)

    with work.lease.ending(state=State.DONE) as (db, _):
        for recording in db.get_one(Lecture, lecture.id).recordings:
            for path in (*media.originals(recording), media.playback(recording), media.fallback(recording)):
                if path in made:
                    made.pop(path).replace(path)
                    flush(path.parent)  # or a power cut could bring the old file back once the cut counts as done
            for file, path in zip(recording.files, media.originals(recording), strict=False):
                file.size = path.stat().st_size if path.exists() else file.size
        db.execute(update(Removal).where(Removal.id.in_([removal.id for removal in due])).values(is_done=True))


def _files_of(
    store: Store, recording: Recording, stretches: list[Stretch]
) -> Iterator[tuple[Path, list[tuple[int, int]]]]:
    """Each file that holds any of the stretches, with those on its own clock."""
    if not stretches:
        return
    originals = store.media.originals(recording) if recording.files else []
    copies = [[path] for path in (store.media.playback(recording), store.media.fallback(recording)) if path.exists()]
    for paths in filter(None, (originals, *copies)):
        source = probe(paths, [recording.name] * len(paths))
        for path, part in source:
            within = [(start, end) for start, end in stretches if start < part.end_ms and end > part.offset_ms]
            ends = [end + END_WITHIN_MS * 2 if end > part.end_ms - END_WITHIN_MS else end for _, end in within]
            own = [(start - part.offset_ms, end - part.offset_ms) for (start, _), end in zip(within, ends, strict=True)]
            if own:
                yield path, own


def _cut_all(path: Path, stretches: Sequence[tuple[int, int]], target: Path, on_progress: OnProgress) -> Path:
    unfinished = target.with_suffix(".part")
    for number, (start_ms, end_ms) in enumerate(stretches):
        cut_file(
            target if number else path, unfinished, start_ms, end_ms, _part_of(on_progress, number, len(stretches))
        )
        unfinished.replace(target)
    return target


def _part_of(on_progress: OnProgress, number: int, count: int) -> OnProgress:
    return lambda done: on_progress((number + min(max(done, 0), 1)) / count)
