"""The first phase: a recording's view, steady shots, seats, screens, boards and what its sound holds."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from app.timeline import previews
from app.timeline.model import View
from worker.media.frames import ANY_KEYFRAME_MS, read_pictures
from worker.media.pictures import save_cover
from worker.media.shots import SAMPLE_MS, Shot, find_shots
from worker.media.source import Source
from worker.models.boxes import sizes
from worker.models.loading import Models
from worker.pipeline.stage import AnalysisOptions
from worker.pipeline.stages import measuring_versions
from worker.pipeline.survey import RoomLayout, SoundSurvey, Survey, time_shown
from worker.room import views
from worker.room.redrawing import redrawn
from worker.room.seats import STANDING, find_seats, upper_bodies
from worker.room.snapshots import Snapshot
from worker.room.surfaces import Surfaces, find_surfaces
from worker.room.teacher_choice import usual_colour
from worker.stages.speech.sound_survey import survey_sound

# A look costs a third of a second, so their number grows slowly with a framing's length.
MIN_LOOKS, MAX_LOOKS = 3, 36
LOOKS_IN_A_MINUTE = 6
FACINGS_IN_A_LOOK = 5
SCAN_SHARE = 0.3  # of the survey's time
WHOLE_PICTURE = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]
log = logging.getLogger(__name__)


def survey_recording(
    source: Source, options: AnalysisOptions, models: Models, folder: Path, on_progress: Callable[[float], None]
) -> Survey:
    """Leaves the survey and a cover picture in `folder`."""
    seen, hearing = models.together(
        lambda: _survey_picture(source, options.view, models, folder, on_progress),
        lambda: _hear(source, options, models),
    )
    survey, outlines = seen
    survey = replace(redrawn(survey, options.areas), hearing=hearing, versions=measuring_versions())
    if survey.view == "students":  # nothing is followed through time, so short pieces cost nothing and share out better
        survey = replace(survey, piece_ms=previews.SHEET_MS)
    survey.save(folder, outlines)
    return survey


def _hear(source: Source, options: AnalysisOptions, models: Models) -> SoundSurvey | None:
    if not source.media.is_listened_to:
        return None
    try:
        return survey_sound(source, models, options.language, not options.captions)
    except Exception:
        log.exception("The survey of the sound failed")
        return None


def _survey_picture(
    source: Source, view: View | None, models: Models, folder: Path, on_progress: Callable[[float], None]
) -> tuple[Survey, list[np.ndarray]]:
    whole = [Shot(0, source.media.duration_ms, 0)]
    if not source.media.has_picture:
        return Survey(source.media), []
    if view == "screen" or (view is None and _is_screen_capture(source, whole, models)):
        scenery = [RoomLayout(screens=[WHOLE_PICTURE])]
        return Survey(source.media, "screen", _cover(source, whole, folder), whole, scenery), []
    scanned, _ = models.together(
        lambda: find_shots(source, lambda done: on_progress(SCAN_SHARE * done)), lambda: models.people
    )
    shots, outlines = scanned
    view, scenery = survey_room(source, shots, view, models, on_progress)
    return Survey(source.media, view, _cover(source, shots or whole, folder), shots, scenery), outlines


def _is_screen_capture(source: Source, whole: list[Shot], models: Models) -> bool:
    pictures = list(_pictures(source, whole, 7, 1280))
    pages = [picture for picture in pictures if views.has_page_colour(picture, source.excluded)]
    if 2 * len(pages) <= len(pictures):
        return False
    return views.is_screen_capture(
        [_look_at(picture, models.people.plan_tiles(picture), models) for picture in pages[::2]]
    )


def survey_room(
    source: Source,
    shots: list[Shot],
    view: View | None,
    models: Models,
    on_progress: Callable[[float], None],
    max_looks: int = MAX_LOOKS,
) -> tuple[View, list[RoomLayout]]:
    shown_ms = time_shown(shots)
    counts = {framing: min(_count_looks(ms, len(shown_ms)), max_looks) for framing, ms in sorted(shown_ms.items())}
    steps = iter(np.linspace(SCAN_SHARE, 1, sum(counts.values())))
    detected: Counter[View] = Counter()
    scenery = []
    for framing, count in counts.items():
        own = [shot for shot in shots if shot.framing == framing]
        if not (looks := _look(source, own, count, models, lambda: on_progress(next(steps)))):
            scenery.append(RoomLayout())
            continue
        seats = find_seats(looks).round(4)
        screens, boards = Surfaces([], []) if view == "students" else find_surfaces(looks, source.excluded)
        own_view = views.view_of(looks, len(seats), [*screens, *boards])
        detected[own_view] += shown_ms[framing]
        if len(seats) < views.MIN_CLASS and view != "students":
            seats = seats[:0]  # one or two who stay put are the teacher and a guest
        if own_view == "students" and view is None:
            screens, boards = [], []  # windows and the back wall
        scenery.append(
            RoomLayout(
                [tuple(box) for box in seats.tolist()],
                views.is_from_behind(looks, len(seats)),
                [quad.round(4).tolist() for quad in screens],
                [quad.round(4).tolist() for quad in boards],
                usual_colour(looks, seats, [*screens, *boards]),
            )
        )
    return view or views.overall_view(detected), scenery


def _count_looks(shown_ms: int, framings: int) -> int:
    fewest = 2 * MIN_LOOKS if framings == 1 else MIN_LOOKS
    return max(int(LOOKS_IN_A_MINUTE * (shown_ms / 60_000) ** 0.45), fewest)


def _spread(shots: list[Shot], count: int) -> list[int]:
    """At most `count` moments, evenly over the shots."""
    samples = [time for shot in shots for time in range(shot.start_ms, shot.end_ms, SAMPLE_MS)]
    return sorted({samples[int((index + 0.5) * len(samples) / count)] for index in range(count)})


def _look(source: Source, shots: list[Shot], count: int, models: Models, on_look: Callable[[], None]) -> list[Snapshot]:
    def look(picture: np.ndarray) -> Snapshot:
        on_look()
        return _look_at(picture, tiles, models)

    # The room may be nearly empty at any one moment, so the most crowded of a few decides how closely to look.
    tiles = models.people.plan_tiles(*_pictures(source, shots, 2 if count > 8 else 1))
    return models.map(look, _pictures(source, shots, count)) if tiles else []


def _look_at(picture: np.ndarray, tiles: list[np.ndarray], models: Models) -> Snapshot:
    people = models.people.find(picture, tiles)
    seated = upper_bodies(people[sizes(people)[:, 1] < STANDING * sizes(people)[:, 0]])[:FACINGS_IN_A_LOOK]
    return Snapshot.of(picture, people, tuple(models.pose.read(picture, box).faces_camera for box in seated))


def _cover(source: Source, shots: list[Shot], folder: Path) -> float:
    """Saves the cover, and gives its width over its height."""
    longest = max(shots, key=lambda shot: shot.end_ms - shot.start_ms)
    starts = [part.offset_ms for part in source.media.parts]
    middle = (longest.start_ms + longest.end_ms) // 2
    picture = next(found for time in [middle, *starts] for _, found in read_pictures(source, [time], SAMPLE_MS))
    save_cover(picture, folder)
    return picture.shape[1] / picture.shape[0]


def _pictures(source: Source, shots: list[Shot], count: int, max_width: int = 4096) -> Iterator[np.ndarray]:
    """Evenly over the shots. Within one long shot, the next keyframe serves as well as the exact moment."""
    room_ms = (shots[0].end_ms - shots[0].start_ms) // (2 * count) if len(shots) == 1 else 0
    slack_ms = min(max(room_ms, SAMPLE_MS), ANY_KEYFRAME_MS)
    return (picture for _, picture in read_pictures(source, _spread(shots, count), slack_ms, max_width))
