"""A rough timeline of a long recording, made while it is surveyed.

Glances from all over it are put end to end, and the stages label that short time-lapse as they would any recording.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from app.timeline.clocks import LectureMs
from app.timeline.labels import HANDS, SILENCE, TEACHER
from app.timeline.model import Placement, Span, Timeline, View
from app.timeline.spans import clipped, stretches_by_label, time_by_label
from worker.media.frames import ANY_KEYFRAME_MS, read_pictures
from worker.media.shots import find_shots, time_shown
from worker.media.source import Source
from worker.models.loading import Models
from worker.pipeline.framings import FramingCheck
from worker.pipeline.labelling import run_stage
from worker.pipeline.measurements import Measurements
from worker.pipeline.measuring import Extractors
from worker.pipeline.stage import AnalysisOptions, Frame, Inputs, OnProgress, Stage, Watching
from worker.pipeline.stages import STAGES, listening_stages, watching_stages
from worker.pipeline.survey import Survey
from worker.pipeline.surveying import survey_room
from worker.room.teacher_path import STEP_MS
from worker.stages.teacher import TRACKING
from worker.stages.teacher.sketch import GLANCE_STEPS, sketch_actions

SHORTEST_MS = 10 * 60_000  # a shorter recording's own timeline comes about as soon
GLANCES = 60
GLANCE_MS = 10_000  # one window of the voice model
TIME_LAPSE_MS = GLANCES * GLANCE_MS
SHOT_SCANS = 15  # pictures from which the camera's commonest position is found
MAX_SNAPSHOTS = 6  # from which its seats are found
Room = tuple[Survey, FramingCheck]


def sketch_recording(source: Source, view: View | None, models: Models, on_progress: OnProgress) -> Timeline | None:
    """The tracks of the stages that sketch, with one label for each glance. None where there is nothing to show."""
    if (duration_ms := source.media.duration_ms) < SHORTEST_MS:
        return None
    edges = np.linspace(0, duration_ms, GLANCES + 1).astype(int).tolist()
    starts = [edge + (edges[1] - GLANCE_MS) // 2 for edge in edges[:-1]]
    room = cache(lambda: _survey_main_framing(source, view, models, on_progress))
    survey, measured = _watch(source, starts, view, room, models, on_progress)
    for stage, listening in listening_stages(survey).items():
        if listening.sketch and source.media.is_listened_to:
            measured[stage] = listening.sketch(source, starts, GLANCE_MS, models, on_progress)

    tracks: dict[str, list[Span]] = {}
    for stage, measurements in measured.items():
        values = {Survey: survey, AnalysisOptions: AnalysisOptions(view), type(measurements): measurements}
        output = run_stage(stage, Inputs(TIME_LAPSE_MS, values)).output
        lasting = {key: spans for key, spans in output.tracks.items() if key != HANDS.key}  # a hand is up for seconds
        tracks |= {key: _spread_out(spans, edges) for key, spans in lasting.items() if spans}
    # Following the teacher costs more than all the rest, so it is done only where nothing else has been found.
    is_blank = all(span.label == SILENCE.key for spans in tracks.values() for span in spans)
    if is_blank and source.media.has_picture and view in (None, *TRACKING.views) and room()[0].view in TRACKING.views:
        survey = room()[0]
        actions = sketch_actions(_teacher_frames(source, starts, room(), on_progress), survey, models, TIME_LAPSE_MS)
        tracks |= {TEACHER.key: _spread_out(actions, edges)} if actions else {}
    placed = Placement(LectureMs(0), duration_ms, survey.aspect)
    return Timeline(view, duration_ms, tracks=tracks, recordings=[placed]) if tracks else None


def _survey_main_framing(source: Source, view: View | None, models: Models, on_progress: OnProgress) -> Room:
    shots, outlines = find_shots(source, on_progress, source.media.duration_ms // SHOT_SCANS)
    main = [framing for framing, _ in time_shown(shots).most_common(1)]
    shots = [replace(shot, framing=0) for shot in shots if shot.framing in main]
    survey = survey_room(source, shots, AnalysisOptions(view), models, on_progress, MAX_SNAPSHOTS)
    return survey, FramingCheck(survey, [outlines[i] for i in main])


def _framing_of(picture: np.ndarray, survey: Survey, framings: FramingCheck) -> int | None:
    return 0 if survey.shots and framings.holds(0, picture) else None


def _teacher_frames(source: Source, starts: list[int], room: Room, on_progress: OnProgress) -> Iterator[Frame]:
    """A few steps of each glance, on the clock of the time-lapse."""
    for glance, start_ms in enumerate(starts):
        on_progress(glance / GLANCES)
        for time_ms, picture in read_pictures(source, range(start_ms, start_ms + GLANCE_STEPS * STEP_MS, STEP_MS), 1):
            yield Frame(glance * GLANCE_MS + time_ms - start_ms, picture, _framing_of(picture, *room))


def _watch(
    source: Source,
    starts: list[int],
    view: View | None,
    room: Callable[[], Room],
    models: Models,
    on_progress: OnProgress,
) -> tuple[Survey, dict[Stage, Measurements]]:
    """Measures the commonest framing, or seats that are followed, holding each glance's picture for its length."""
    sketching = [stage for stage in STAGES if isinstance(stage.measures, Watching) and stage.measures.sketches]
    may_apply = view is None or any(view in stage.views or not stage.views for stage in sketching)
    if not (source.media.has_picture and may_apply):
        return Survey(source.media), {}
    survey, framings = room()
    if not (stages := {stage: how for stage, how in watching_stages(survey).items() if how.sketches}):
        return survey, {}

    extractors = Extractors(stages, survey, models)
    for time_ms, picture in read_pictures(source, starts, ANY_KEYFRAME_MS):
        on_progress(time_ms / source.media.duration_ms)
        framing = _framing_of(picture, survey, framings)
        if framing is not None or any(layout.landmarks for layout in survey.scenery):
            start_ms = starts.index(time_ms) * GLANCE_MS
            for lapsed_ms in range(start_ms, start_ms + GLANCE_MS, extractors.every_ms):
                extractors.add(Frame(lapsed_ms, picture, framing))
    return survey, extractors.finish()


def _spread_out(lapsed: list[Span], edges: Sequence[int]) -> list[Span]:
    """Each glance's commonest label, over the stretch that it was taken from."""
    spans = []
    for glance in range(GLANCES):
        during = clipped(lapsed, glance * GLANCE_MS, (glance + 1) * GLANCE_MS)
        spans += [Span(edges[glance], edges[glance + 1], label) for label, _ in time_by_label(during).most_common(1)]
    return stretches_by_label(spans)
