"""The last step of labelling: behaviours and links, from the joined timeline as people have corrected it."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from app.timeline.contents import CODED, with_tracks_of
from app.timeline.corrections.applying import Correction, with_corrections
from app.timeline.labels import BEHAVIOUR, LINK, TEACHER
from app.timeline.links import STEP_MS, with_links
from app.timeline.model import LinkCues, Span, Timeline
from app.timeline.spans import clipped, shifted
from worker.models.loading import Models
from worker.pipeline.measuring import FAILED, KEPT_FROM_EARLIER, gather_pictured, has_failed
from worker.pipeline.survey import Survey
from worker.room import teacher_path as path
from worker.stages.coding.coder import LIMITS, NAME, PeoplesCodes, code_lecture
from worker.stages.coding.learner import Examples, MoveFeatures
from worker.stages.coding.visual_cues import TeacherCues
from worker.stages.teacher import TEACHING

log = logging.getLogger(__name__)


def code_behaviours(
    timeline: Timeline,
    folders: Sequence[Path],
    models: Models,
    corrections: Sequence[Correction] = (),
    elsewhere: Sequence[Examples] = (),
    remembered: MoveFeatures | None = None,
) -> tuple[Timeline, MoveFeatures | None]:
    """`folders` hold the measurements of the timeline's recordings. The result holds no corrections itself."""
    tracks = {key: spans for key, spans in timeline.tracks.items() if key not in (BEHAVIOUR.key, LINK.key)}
    limits = {what: why for what, why in timeline.not_assessed.items() if what not in LIMITS}
    blank = replace(timeline, tracks=tracks, not_assessed=limits, link_cues=None, learning=None)
    try:
        known = with_corrections(blank, [each for each in corrections if each.track != BEHAVIOUR.key])
        figure = _figure(timeline, folders)
        if figure is None and remembered and TEACHER.key in timeline.tracks:
            if remembered.doings is None:  # coding again would lose what the picture gave
                return timeline, None
            figure = TeacherCues.remembered(remembered)
        coded, described = code_lecture(
            known, figure, models, PeoplesCodes(coded_spans(timeline, corrections), elsewhere)
        )
    except Exception:
        log.exception("Coding the behaviours failed")
        return blank.without(NAME, FAILED), None
    tracks |= {key: spans for key, spans in coded.tracks.items() if key == BEHAVIOUR.key}
    return with_links(replace(coded, tracks=tracks, situations=timeline.situations)), described


def with_earlier_coding(timeline: Timeline, earlier: Timeline) -> Timeline:
    """If coding has failed, the behaviours and links of the analysis before stand."""
    if not has_failed(timeline, NAME) or BEHAVIOUR.key not in earlier.tracks:
        return timeline
    delay_ms = timeline.first_ms - earlier.first_ms
    behaviours = clipped(shifted(earlier.tracks[BEHAVIOUR.key], delay_ms), 0, timeline.duration_ms)
    cues = earlier.link_cues and _delayed_cues(earlier.link_cues, delay_ms, timeline.duration_ms)
    kept = replace(earlier, tracks={BEHAVIOUR.key: behaviours}, link_cues=cues)
    limits = {what: why for what, why in timeline.not_assessed.items() if what not in LIMITS}
    limits |= {what: why for what, why in earlier.not_assessed.items() if what in LIMITS}
    timeline = replace(timeline, not_assessed=limits, warnings=[*timeline.warnings, KEPT_FROM_EARLIER.format(NAME)])
    return with_links(with_tracks_of(timeline, kept, CODED))


def _delayed_cues(cues: LinkCues, by_ms: int, duration_ms: int) -> LinkCues:
    steps, delay, nothing = -(-duration_ms // STEP_MS), round(by_ms / STEP_MS), [[0.0] * len(LINK.labels)]

    def moved(rows: list[list[float]]) -> list[list[float]]:
        return rows and (nothing * delay + rows[max(0, -delay) :] + nothing * steps)[:steps]

    return LinkCues(moved(cues.within), moved(cues.opens))


def coded_spans(timeline: Timeline, corrections: Sequence[Correction]) -> list[Span]:
    """The behaviours that people gave."""
    return with_corrections(replace(timeline, tracks={}), corrections).tracks.get(BEHAVIOUR.key, [])


def _figure(timeline: Timeline, folders: Sequence[Path]) -> TeacherCues | None:
    for placed, folder in zip(timeline.recordings, folders, strict=True):
        if TEACHER.key in placed.tracks and folder.is_dir():
            survey = Survey.load(folder)
            if not len(rows := gather_pictured(folder, TEACHING, survey)[0].get("path", np.zeros(0))):
                continue  # its track was kept from an earlier analysis
            return TeacherCues.of(path.Path.from_rows(rows, survey.media.duration_ms), survey, placed.start_ms)
    return None
