"""The first phase: a recording's view, steady shots, seats, screens, boards and what its sound holds."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from math import exp
from pathlib import Path

import numpy as np

from app.timeline import previews
from app.timeline.areas import DrawnAreas
from app.timeline.messages import Message
from app.timeline.model import Box, View
from worker.media.exclusion import share_all_blank
from worker.media.frames import read_pictures
from worker.media.pictures import save_cover
from worker.media.shots import SAMPLE_MS, Shot, find_shots, middle_of_longest, time_shown
from worker.media.source import Source
from worker.models.loading import Models
from worker.pipeline.moving_camera import ClassVantage, MovingCamera, survey_moving_camera
from worker.pipeline.snapshot_plan import (
    MAX_SNAPSHOTS,
    MIN_SNAPSHOTS,
    SnapshotTaker,
    evenly_spaced,
    sample_times,
    slack_within,
    snapshot_count,
)
from worker.pipeline.stage import AnalysisOptions
from worker.pipeline.stages import measuring_versions
from worker.pipeline.survey import RoomLayout, SoundSurvey, Survey
from worker.room import views
from worker.room.redrawing import redrawn
from worker.room.seats import find_seats
from worker.room.sighting import take_snapshot
from worker.room.snapshots import Snapshot
from worker.room.surfaces import Surfaces, find_surfaces
from worker.room.teacher_choice import usual_colour
from worker.stages.speech.sound_survey import survey_sound

SCREEN_TEST_PICTURES, SCREEN_TEST_WIDTH = 7, 1280  # how many pictures tell a screen capture, and their pixels
SCAN_SHARE = 0.3  # of the survey's time, for finding the shots
EXPECTED_PROGRESS = 2  # the expected number of snapshots leaves exp(-2) of their share
FIXED_SHARE = 0.95  # of a recording in one framing, for its camera to count as fixed
OWN_SURVEY_MS = 60_000  # a framing that is shown for less takes the screens and boards of its vantage's longest
WHOLE_PICTURE = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]
Surveyed = tuple[View, RoomLayout]  # of one framing
log = logging.getLogger(__name__)


def survey_recording(
    source: Source, options: AnalysisOptions, models: Models, folder: Path, on_progress: Callable[[float], None]
) -> Survey:
    """Leaves the survey and a cover picture in `folder`."""
    source = _with_blank_warning(source)
    seen, hearing = models.together(
        lambda: _survey_picture(source, options, models, folder, on_progress),
        lambda: _hear(source, options, models),
    )
    survey, outlines = seen
    survey = replace(redrawn(survey, options.areas), hearing=hearing, versions=measuring_versions())
    if survey.view == "students":  # nothing is followed through time, so short pieces cost nothing and share out better
        survey = replace(survey, piece_ms=previews.SHEET_MS)
    survey.save(folder, outlines)
    return survey


def anchor_exclusions(source: Source, options: AnalysisOptions, models: Models) -> DrawnAreas:
    """The options' areas, with all that it takes to follow the excluded ones through the room."""
    areas, duration_ms = options.areas, source.media.duration_ms
    if not (areas.excluded and source.media.has_picture):
        return areas
    as_drawn = replace(source, excluded=areas.excluded, follow_excluded=None)
    is_in_room = not _shows_only_screen(as_drawn, options, models)
    times = areas.drawn_times()
    if is_in_room and None in times:
        shots, _ = find_shots(replace(as_drawn, excluded=()), lambda done: None)  # as when that cover was chosen
        times = [middle_of_longest(shots, duration_ms) if time is None else time for time in times]
    return replace(areas, excluded_at_ms=times, are_in_room=is_in_room)


def _with_blank_warning(source: Source) -> Source:
    if source.follow_excluded is None or not (share := share_all_blank(source)):
        return source
    warnings = (*source.media.warnings, Message("excluded_place_unknown", share=share))
    return replace(source, media=replace(source.media, warnings=warnings))


def _hear(source: Source, options: AnalysisOptions, models: Models) -> SoundSurvey | None:
    if not source.media.is_listened_to:
        return None
    try:
        return survey_sound(source, models, options.language, not options.captions)
    except Exception:
        log.exception("The survey of the sound failed")
        return None


def _survey_picture(
    source: Source, options: AnalysisOptions, models: Models, folder: Path, on_progress: Callable[[float], None]
) -> tuple[Survey, list[np.ndarray]]:
    """The survey without its sound, and each framing's outline."""
    whole = [Shot(0, source.media.duration_ms, 0)]
    if not source.media.has_picture:
        return Survey(source.media), []
    if _shows_only_screen(source, options, models):
        scenery = [RoomLayout(screens=[WHOLE_PICTURE])]
        aspect = _save_cover(source, _not_removed(whole, options), folder)
        return Survey(source.media, "screen", aspect, whole, scenery), []
    # The detector loads while the shots are found.
    scanned, _ = models.together(
        lambda: find_shots(source, lambda done: on_progress(SCAN_SHARE * done)), lambda: models.people
    )
    shots, outlines = scanned
    # Planning the detector's tiles leaves a core free.
    survey, _ = models.together(
        lambda: survey_room(source, shots, options, models, on_progress), lambda: _load_ahead(models, options.view)
    )
    return replace(survey, aspect=_save_cover(source, _not_removed(shots, options), folder)), outlines


def _load_ahead(models: Models, view: View | None) -> list[object]:
    """The models that a room is sure to need after the detector."""
    return [models.pose, models.seated, models.face, models.patches] if view == "students" else [models.pose]


def _shows_only_screen(source: Source, options: AnalysisOptions, models: Models) -> bool:
    if options.view:
        return options.view == "screen"
    whole = _not_removed([Shot(0, source.media.duration_ms, 0)], options)
    times = evenly_spaced(sample_times(whole), SCREEN_TEST_PICTURES)
    slack_ms = slack_within(whole, SCREEN_TEST_PICTURES)
    pictures = [picture for _, picture in read_pictures(source, times, slack_ms, SCREEN_TEST_WIDTH)]
    pages = [picture for picture in pictures if views.has_page_colour(picture, source.excluded)]
    if 2 * len(pages) <= len(pictures):
        return False
    snapshots = [take_snapshot(picture, models.people.plan_tiles(picture), models) for picture in pages[::2]]
    return views.is_screen_capture(snapshots)


def _not_removed(shots: list[Shot], options: AnalysisOptions) -> list[Shot]:
    """All of them, if nothing would be left."""
    kept = shots
    for start_ms, end_ms in options.removed:
        before = [Shot(shot.start_ms, min(shot.end_ms, start_ms), shot.framing) for shot in kept]
        after = [Shot(max(shot.start_ms, end_ms), shot.end_ms, shot.framing) for shot in kept]
        kept = [shot for shot in (*before, *after) if shot.end_ms - shot.start_ms >= SAMPLE_MS]
    return kept or shots


def survey_room(
    source: Source,
    shots: list[Shot],
    options: AnalysisOptions,
    models: Models,
    on_progress: Callable[[float], None],
    max_snapshots: int = MAX_SNAPSHOTS,
) -> Survey:
    """The recording's view, which is the options' if they give one, and the layout of each framing and vantage."""
    duration_ms, shown_ms = source.media.duration_ms, time_shown(shots)
    taker = SnapshotTaker(source, models, _progress_by_snapshot(on_progress, snapshot_count(duration_ms, 1)))
    is_fixed = len(shown_ms) == 1 and shown_ms.total() >= FIXED_SHARE * duration_ms
    moving = MovingCamera()
    if not is_fixed and options.view != "teacher":
        moving = survey_moving_camera(taker, shots, options.areas.seats, max_snapshots)

    def survey_steady(framing: int, limit: int = max_snapshots) -> Surveyed:
        wanted = min(snapshot_count(shown_ms[framing], len(shown_ms)), limit)
        snapshots = taker.of_shots([shot for shot in shots if shot.framing == framing], wanted)
        return survey_framing(snapshots, options.view, source.excluded) if snapshots else ("teacher", RoomLayout())

    steady: dict[int, Surveyed] = {}
    for vantage in moving.vantages:
        steady |= _framings_of_vantage(vantage, shown_ms, options.view, survey_steady)
    steady |= {framing: survey_steady(framing) for framing in sorted(shown_ms) if framing not in steady}

    view_ms, kept_ms = moving.view_ms(shots, duration_ms), time_shown(_not_removed(shots, options))
    for framing, (view, _) in steady.items():
        view_ms[view] += kept_ms[framing]
    scenery = [*(steady[framing][1] for framing in sorted(steady)), *moving.layouts()]
    return Survey(
        source.media,
        options.view or views.overall_view(view_ms, any(layout.class_seats for layout in scenery)),
        shots=shots,
        scenery=scenery,
        has_unseated_class=bool(moving.unseated_ms),
    )


def _framings_of_vantage(
    vantage: ClassVantage, shown_ms: Counter[int], given_view: View | None, survey_steady: Callable[..., Surveyed]
) -> dict[int, Surveyed]:
    """The longest tells whether the front of the room shows too. If so, the other long ones are left to be surveyed."""
    if not vantage.framings:
        return {}
    main = max(vantage.framings, key=shown_ms.__getitem__)
    if (given_view or survey_steady(main, MIN_SNAPSHOTS)[0]) != "both":
        return {framing: ("students", vantage.layout_of(framing, main, RoomLayout())) for framing in vantage.framings}
    view, known = survey_steady(main)
    brief = [framing for framing in vantage.framings if shown_ms[framing] < OWN_SURVEY_MS]
    return {framing: (view, vantage.layout_of(framing, main, known)) for framing in brief} | {main: (view, known)}


def _progress_by_snapshot(on_progress: Callable[[float], None], expected: int) -> Callable[[], None]:
    """How many will be taken is not known, so each covers a part of the way that is left."""
    taken = count(1)
    return lambda: on_progress(1 - (1 - SCAN_SHARE) * exp(-EXPECTED_PROGRESS * next(taken) / expected))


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


def _save_cover(source: Source, shots: list[Shot], folder: Path) -> float:
    """Saves the cover, and gives its width over its height."""
    starts = [part.offset_ms for part in source.media.parts]
    middle = middle_of_longest(shots, source.media.duration_ms)
    picture = next(found for time in [middle, *starts] for _, found in read_pictures(source, [time], SAMPLE_MS))
    save_cover(picture, folder)
    return picture.shape[1] / picture.shape[0]
