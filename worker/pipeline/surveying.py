"""The first phase: a recording's view, steady shots, seats, screens, boards and what its sound holds."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from app.timeline import previews
from app.timeline.model import Box, View
from worker.media.frames import ANY_KEYFRAME_MS, FULL_SIZE, read_pictures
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
from worker.room.seats import STANDING_ASPECT, find_seats, upper_bodies
from worker.room.snapshots import Snapshot
from worker.room.surfaces import Surfaces, find_surfaces
from worker.room.teacher_choice import usual_colour
from worker.stages.speech.sound_survey import survey_sound

# A snapshot costs a third of a second, so their number grows slowly with a framing's length.
MIN_SNAPSHOTS, MAX_SNAPSHOTS = 3, 36  # of a framing; the minimum doubles where it is the only one
SNAPSHOTS_IN_FIRST_MINUTE = 6
SNAPSHOT_GROWTH = 0.45  # the power of the length in minutes
FACINGS_IN_A_SNAPSHOT = 5  # seated people whose pose is read, to tell a class's front from its back
MANY_SNAPSHOTS = 8  # for more, the detector's tiles are planned on two pictures and not on one
SCREEN_TEST_PICTURES, SCREEN_TEST_WIDTH = 7, 1280  # how many pictures tell a screen capture, and their pixels
SCAN_SHARE = 0.3  # of the survey's time, for finding the shots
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
    """The survey without its sound, and each framing's outline. A `view` of None is to be detected."""
    whole = [Shot(0, source.media.duration_ms, 0)]
    if not source.media.has_picture:
        return Survey(source.media), []
    if view == "screen" or (view is None and _is_screen_capture(source, whole, models)):
        scenery = [RoomLayout(screens=[WHOLE_PICTURE])]
        return Survey(source.media, "screen", _save_cover(source, whole, folder), whole, scenery), []
    # The detector loads while the shots are found.
    scanned, _ = models.together(
        lambda: find_shots(source, lambda done: on_progress(SCAN_SHARE * done)), lambda: models.people
    )
    shots, outlines = scanned
    view, scenery = survey_room(source, shots, view, models, on_progress)
    return Survey(source.media, view, _save_cover(source, shots or whole, folder), shots, scenery), outlines


def _is_screen_capture(source: Source, whole: list[Shot], models: Models) -> bool:
    pictures = list(_pictures(source, whole, SCREEN_TEST_PICTURES, SCREEN_TEST_WIDTH))
    pages = [picture for picture in pictures if views.has_page_colour(picture, source.excluded)]
    if 2 * len(pages) <= len(pictures):
        return False
    snapshots = [take_snapshot(picture, models.people.plan_tiles(picture), models) for picture in pages[::2]]
    return views.is_screen_capture(snapshots)


def survey_room(
    source: Source,
    shots: list[Shot],
    view: View | None,
    models: Models,
    on_progress: Callable[[float], None],
    max_snapshots: int = MAX_SNAPSHOTS,
) -> tuple[View, list[RoomLayout]]:
    """The recording's view, which is `view` if that is given, and the layout of each framing of the shots."""
    shown_ms = time_shown(shots)
    counts = {
        framing: min(_snapshot_count(shown_ms[framing], len(shown_ms)), max_snapshots) for framing in sorted(shown_ms)
    }
    progress = iter(np.linspace(SCAN_SHARE, 1, sum(counts.values())))
    view_ms: Counter[View] = Counter()
    layouts = []
    for framing, count in counts.items():
        framing_shots = [shot for shot in shots if shot.framing == framing]
        snapshots = _take_snapshots(source, framing_shots, count, models, lambda: on_progress(next(progress)))
        if not snapshots:
            layouts.append(RoomLayout())
            continue
        detected_view, layout = survey_framing(snapshots, view, source.excluded)
        view_ms[detected_view] += shown_ms[framing]
        layouts.append(layout)
    return view or views.overall_view(view_ms), layouts


def survey_framing(
    snapshots: list[Snapshot], given_view: View | None, excluded: Sequence[Box]
) -> tuple[View, RoomLayout]:
    """The view that one framing's snapshots suggest, and its seats, screens and boards."""
    seats = find_seats(snapshots).round(4)
    screens, boards = Surfaces([], []) if given_view == "students" else find_surfaces(snapshots, excluded)
    detected_view = views.view_of(snapshots, len(seats), [*screens, *boards])
    if len(seats) < views.MIN_CLASS and given_view != "students":
        seats = seats[:0]  # one or two who stay put are the teacher and a guest
    if detected_view == "students" and given_view is None:
        screens, boards = [], []  # windows and the back wall
    return detected_view, RoomLayout(
        [tuple(box) for box in seats.tolist()],
        views.is_from_behind(snapshots, len(seats)),
        [quad.round(4).tolist() for quad in screens],
        [quad.round(4).tolist() for quad in boards],
        usual_colour(snapshots, seats, [*screens, *boards]),
    )


def _snapshot_count(shown_ms: int, framings: int) -> int:
    fewest = 2 * MIN_SNAPSHOTS if framings == 1 else MIN_SNAPSHOTS
    return max(int(SNAPSHOTS_IN_FIRST_MINUTE * (shown_ms / 60_000) ** SNAPSHOT_GROWTH), fewest)


def _evenly_spaced(shots: list[Shot], count: int) -> list[int]:
    """At most `count` moments, evenly over the shots."""
    samples = [time for shot in shots for time in range(shot.start_ms, shot.end_ms, SAMPLE_MS)]
    return sorted({samples[int((index + 0.5) * len(samples) / count)] for index in range(count)})


def _take_snapshots(
    source: Source, shots: list[Shot], count: int, models: Models, on_snapshot: Callable[[], None]
) -> list[Snapshot]:
    """At most `count`, evenly over one framing's shots."""
    # The room may be nearly empty at any one moment, so the most crowded of a few decides how closely to look.
    planning_count = 2 if count > MANY_SNAPSHOTS else 1
    tiles = models.people.plan_tiles(*_pictures(source, shots, planning_count))
    if not tiles:
        return []

    def take(picture: np.ndarray) -> Snapshot:
        on_snapshot()
        return take_snapshot(picture, tiles, models)

    return models.map(take, _pictures(source, shots, count))


def take_snapshot(picture: np.ndarray, tiles: list[np.ndarray], models: Models) -> Snapshot:
    people = models.people.find(picture, tiles)
    widths, heights = sizes(people).T
    seated = upper_bodies(people[heights < STANDING_ASPECT * widths])
    facing = tuple(models.pose.read(picture, box).faces_camera for box in seated[:FACINGS_IN_A_SNAPSHOT])
    return Snapshot.of(picture, people, facing)


def _save_cover(source: Source, shots: list[Shot], folder: Path) -> float:
    """Saves the cover, and gives its width over its height."""
    longest = max(shots, key=lambda shot: shot.end_ms - shot.start_ms)
    starts = [part.offset_ms for part in source.media.parts]
    middle = (longest.start_ms + longest.end_ms) // 2
    picture = next(found for time in [middle, *starts] for _, found in read_pictures(source, [time], SAMPLE_MS))
    save_cover(picture, folder)
    return picture.shape[1] / picture.shape[0]


def _pictures(source: Source, shots: list[Shot], count: int, max_width: int = FULL_SIZE) -> Iterator[np.ndarray]:
    """Evenly over the shots. Within one long shot, the next keyframe serves as well as the exact moment."""
    half_spacing_ms = (shots[0].end_ms - shots[0].start_ms) // (2 * count) if len(shots) == 1 else 0
    slack_ms = min(max(half_spacing_ms, SAMPLE_MS), ANY_KEYFRAME_MS)
    return (picture for _, picture in read_pictures(source, _evenly_spaced(shots, count), slack_ms, max_width))
