"""A rough timeline of a long recording, made while it is surveyed.

Glances from all over it are put end to end, and that short time-lapse is read as any recording is.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from app.timeline.labels import SITUATION, SPEAKER
from app.timeline.model import Placement, Result, Span, Timeline, View
from app.timeline.spans import clipped, stretches_by_label, time_by_label
from worker.media.frames import ANY_KEYFRAME_MS, read_pictures
from worker.media.shots import SAMPLE_MS, Framing, find_shots, outline_of
from worker.media.source import Source
from worker.models.loading import Models
from worker.models.voices import STEP_MS, WINDOW_MS
from worker.pipeline.stage import Frame
from worker.pipeline.survey import SoundSurvey, Survey, time_shown
from worker.pipeline.surveying import survey_room
from worker.stages.speech.diarization import find_speakers, speaker_spans
from worker.stages.speech.extraction import listen
from worker.stages.students import STUDENTS
from worker.stages.students.extraction import SeatExtractor

SHORTEST_MS = 10 * 60_000  # a shorter recording's own timeline comes about as soon
GLANCES, GLANCE_MS = 60, WINDOW_MS
SHOT_SCANS, LOOKS = 15, 6


def sketch_recording(
    source: Source, view: View | None, models: Models, on_progress: Callable[[float], None]
) -> Timeline | None:
    """The class's situation and who speaks, one label for each glance. None where there is nothing to show."""
    if (duration_ms := source.media.duration_ms) < SHORTEST_MS:
        return None
    edges = np.linspace(0, duration_ms, GLANCES + 1).astype(int).tolist()
    times = [start + (edges[1] - GLANCE_MS) // 2 for start in edges[:-1]]
    lapsed = {
        SITUATION.key: _situations(source, times, view, models, on_progress),
        SPEAKER.key: _speakers(source, times, models, on_progress),
    }
    tracks = {track: _spread_out(spans, edges) for track, spans in lapsed.items() if spans}
    return (
        Timeline(view, duration_ms, tracks=tracks, recordings=[Placement(0, duration_ms, 16 / 9)]) if tracks else None
    )


def _situations(
    source: Source, times: list[int], view: View | None, models: Models, on_progress: Callable[[float], None]
) -> list[Span]:
    """As far as the camera's commonest position shows them."""
    if not source.media.has_picture or view not in (None, *STUDENTS.views):
        return []
    shots, outlines = find_shots(source, on_progress, source.media.duration_ms // SHOT_SCANS)
    if not shots:
        return []
    [(main, _)] = time_shown(shots).most_common(1)
    shots = [replace(shot, framing=0) for shot in shots if shot.framing == main]
    view, scenery = survey_room(source, shots, view, models, on_progress, LOOKS)
    survey = Survey(source.media, view, shots=shots, scenery=scenery)
    if view not in STUDENTS.views or STUDENTS.why_not(survey):
        return []
    gauge, framing = SeatExtractor(survey, models), Framing(outlines[main])
    for time_ms, picture in read_pictures(source, times, ANY_KEYFRAME_MS):
        on_progress(time_ms / source.media.duration_ms)
        if framing.holds(outline_of(picture)):
            start_ms = times.index(time_ms) * GLANCE_MS
            for lapsed_ms in range(start_ms, start_ms + GLANCE_MS, SAMPLE_MS):
                gauge.add(Frame(lapsed_ms, picture, 0))
    blank = Result(Timeline(view, GLANCES * GLANCE_MS))
    return STUDENTS.label(survey, gauge.columns(), blank).timeline.tracks.get(SITUATION.key, [])


def _speakers(source: Source, times: list[int], models: Models, on_progress: Callable[[float], None]) -> list[Span]:
    """By their nearness to the microphone alone."""
    if not source.media.is_listened_to:
        return []
    heard = [listen(source, SoundSurvey([t, t + GLANCE_MS], [], None, 0, False), 0, models, on_progress) for t in times]
    columns = {name: np.concatenate([own[name] for own in heard]) for name in heard[0]}
    if not columns["voices"]["speech"].any():
        return []
    columns["step"] = np.arange(GLANCES * GLANCE_MS // STEP_MS)
    return speaker_spans(find_speakers(columns, GLANCES * GLANCE_MS), GLANCES * GLANCE_MS)


def _spread_out(lapsed: list[Span], edges: Sequence[int]) -> list[Span]:
    """Each glance's commonest label, over the stretch that it was taken from."""
    spans = [
        Span(edges[index], edges[index + 1], label)
        for index in range(GLANCES)
        for label, _ in time_by_label(clipped(lapsed, index * GLANCE_MS, (index + 1) * GLANCE_MS)).most_common(1)
    ]
    return stretches_by_label(spans)
