"""The analysis: survey a recording, measure it in independent pieces, and label the whole.

Each phase leaves files in a folder for the next, so the Celery tasks and `lectern analyze` run the same code.
"""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from worker.speech import stage as speech

from app.captions import Cue
from app.timeline.model import Result, Timeline
from app.wording import clock
from worker.media.frames import halved, read_pictures
from worker.media.pictures import PreviewSheets
from worker.media.shots import OUTLINE_SIZE, SAMPLE_MS, Framing, outline_of
from worker.media.source import Source
from worker.models.loading import Models
from worker.pipeline.stage import Abandoned, Columns, Frame, Gauge, Stage
from worker.pipeline.survey import Survey, load_outlines
from worker.stages.slides import SLIDE_SHOW
from worker.stages.speech.extraction import listen
from worker.stages.students import STUDENTS
from worker.stages.teacher import TEACHING

STAGES: tuple[Stage, ...] = (STUDENTS, TEACHING, SLIDE_SHOW)
SUBJECTS = {"students": "the students from the front", "teacher": "the front of the room", "screen": "a screen"}
SOUND = "sound"
UNMEASURED = "could not be measured from"
KEPT_FROM_EARLIER = "{}: the new analysis failed in this part, so it is shown as it was before."
FAILED = "This part of the analysis failed; the log has the cause."
log = logging.getLogger(__name__)


class Piece(NamedTuple):
    start_ms: int
    is_picture: bool
    number: int  # among those of its kind


def list_pieces(survey: Survey) -> list[Piece]:
    """Picture and sound are measured apart, which gives the cores more to share."""
    pictured = [Piece(start, True, number) for number, (start, _) in enumerate(_picture_spans(survey))]
    return sorted(pictured + [Piece(start, False, number) for number, (start, _) in enumerate(_sound_spans(survey))])


def measure_piece(
    source: Source, index: int, models: Models, surveyed: Path, folder: Path, on_progress: Callable[[float], None]
) -> None:
    """Leaves the measurements of one of `list_pieces` in `folder`."""
    survey = Survey.load(surveyed)
    if (piece := list_pieces(survey)[index]).is_picture:
        return _watch(source, survey, piece.number, models, surveyed, folder, on_progress)
    assert survey.hearing is not None
    try:
        columns = listen(source, survey.hearing, piece.number, models, on_progress)
    except Abandoned:
        raise
    except Exception:
        log.exception("Listening failed")
    else:
        _save(columns, folder, SOUND, piece.number)


def _watch(
    source: Source,
    survey: Survey,
    piece: int,
    models: Models,
    surveyed: Path,
    folder: Path,
    on_progress: Callable[[float], None],
) -> None:
    """Decodes the piece once for all stages, and also leaves its previews."""
    gauges = {stage: stage.gauge(survey, models) for stage in STAGES if not _why_not(stage, survey)}
    framing_of = _framing_checker(survey, surveyed)
    sheets = PreviewSheets()
    every_ms = min([SAMPLE_MS, *(stage.every_ms for stage in gauges)])
    start_ms, end_ms = _picture_spans(survey)[piece]
    framing = None
    for time_ms, picture in read_pictures(source, range(start_ms, end_ms, every_ms), every_ms):
        on_progress((time_ms - start_ms) / (end_ms - start_ms))
        if time_ms % SAMPLE_MS == 0:
            small = halved(picture, *OUTLINE_SIZE)
            sheets.add(time_ms, small)
            framing = framing_of(time_ms, small)
        _feed(gauges, Frame(time_ms, picture, framing))
    sheets.save(folder)
    measured = {}
    for stage, gauge in list(gauges.items()):
        with _dropping_failed(stage, gauges):
            measured[stage.key] = gauge.columns()
    for key, columns in measured.items():  # a full disk is no fault of a stage
        _save(columns, folder, key, piece)


class Labelled(NamedTuple):
    result: Result
    failed: set[str]  # the names of the stages that failed, wholly or in some pieces


def label_recording(folder: Path, captions: Sequence[Cue] = (), language: str | None = None) -> Labelled:
    survey = Survey.load(folder)
    media = survey.media
    result = Result(Timeline(survey.view, media.duration_ms, survey.aspect, list(media.warnings)))
    for stage in STAGES:
        result = _label_stage(stage, survey, folder, result)
    try:
        columns, warnings = _gather(folder, SOUND, speech.NAME, _sound_spans(survey))
        timeline = replace(result.timeline, warnings=result.timeline.warnings + warnings)
        result = replace(result, timeline=speech.label_speech(survey, columns, captions, language, timeline))
    except Exception:
        log.exception("Labelling the speech failed")
        result = replace(result, timeline=result.timeline.without(speech.NAME, FAILED))
    failed = {name for name in (*(stage.name for stage in STAGES), speech.NAME) if has_failed(result.timeline, name)}
    if media.is_listened_to and survey.hearing is None:
        failed.add(speech.NAME)
    return Labelled(result, failed)


def has_failed(timeline: Timeline, name: str) -> bool:
    has_gaps = any(warning.startswith(f"{name} {UNMEASURED}") for warning in timeline.warnings)
    return has_gaps or timeline.not_assessed.get(name) == FAILED


def _why_not(stage: Stage, survey: Survey) -> str | None:
    if survey.view is None:
        return "The recording has no picture."
    if survey.view not in stage.views:
        return f"No recording shows {SUBJECTS[stage.views[0]]}."
    return stage.why_not(survey)


def _label_stage(stage: Stage, survey: Survey, folder: Path, result: Result) -> Result:
    if (reason := _why_not(stage, survey)) is None:
        try:
            columns, warnings = gather_pictured(folder, stage, survey)
            if not columns:
                return replace(result, timeline=result.timeline.without(stage.name, FAILED))
            warned = replace(result.timeline, warnings=result.timeline.warnings + warnings)
            return stage.label(survey, columns, replace(result, timeline=warned))
        except Exception:
            log.exception("Labelling failed in the %s stage", stage.key)
            reason = FAILED
    return replace(result, timeline=result.timeline.without(stage.name, reason))


def _feed(gauges: dict[Stage, Gauge], sample: Frame) -> None:
    for stage in [stage for stage in gauges if sample.time_ms % stage.every_ms == 0]:
        with _dropping_failed(stage, gauges):
            gauges[stage].add(sample)


@contextmanager
def _dropping_failed(stage: Stage, gauges: dict[Stage, Gauge]) -> Iterator[None]:
    """A stage that fails is dropped for this piece, and the others go on."""
    try:
        yield
    except Exception:
        log.exception("Measuring failed in the %s stage", stage.key)
        del gauges[stage]


def _framing_checker(survey: Survey, surveyed: Path) -> Callable[[int, np.ndarray], int | None]:
    outlines = load_outlines(surveyed)
    framing = cache(lambda index: Framing(np.array(outlines[index])))

    def framing_of(time_ms: int, picture: np.ndarray) -> int | None:
        if survey.view == "screen":
            return 0
        shot = survey.shot_at(time_ms)
        return shot.framing if shot and framing(shot.framing).holds(outline_of(picture)) else None

    return framing_of


def gather_pictured(folder: Path, stage: Stage, survey: Survey) -> tuple[Columns, list[str]]:
    return _gather(folder, stage.key, stage.name, _picture_spans(survey))


def _gather(folder: Path, key: str, what: str, spans: list[tuple[int, int]]) -> tuple[Columns, list[str]]:
    """Measurements over the whole recording, and a warning if some pieces have none."""
    parts = defaultdict(list)
    missing = []
    for piece, span in enumerate(spans):
        if not (path := folder / f"{key}-{piece}.npz").exists():
            missing.append(" to ".join(map(clock, span)))
            continue
        with np.load(path) as arrays:
            for name in arrays:
                parts[name].append(arrays[name])
    warnings = [f"{what} {UNMEASURED} {', '.join(missing)}."] if missing else []
    return {name: np.concatenate(arrays) for name, arrays in parts.items()}, warnings


def _save(columns: Columns, folder: Path, key: str, piece: int) -> None:
    np.savez_compressed(folder / f"{key}-{piece}.npz", allow_pickle=False, **columns)


def _picture_spans(survey: Survey) -> list[tuple[int, int]]:
    duration_ms = survey.media.duration_ms
    return list(pairwise([*range(0, duration_ms, survey.piece_ms), duration_ms])) if survey.media.has_picture else []


def _sound_spans(survey: Survey) -> list[tuple[int, int]]:
    return list(pairwise(survey.hearing.cuts)) if survey.hearing else []
