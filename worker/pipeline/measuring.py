"""The second phase: the stages measure a recording, in pieces that any worker can take in any order."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from worker.media.frames import halved, read_pictures
from worker.media.framing import OUTLINE_SIZE
from worker.media.pictures import PreviewSheets
from worker.media.shots import SAMPLE_MS
from worker.media.source import Source
from worker.models.loading import ModelNeeded, Models
from worker.models.parallel import made_ahead
from worker.pipeline.framings import FramingCheck
from worker.pipeline.measurements import Measurements
from worker.pipeline.stage import Abandoned, Extractor, Frame, OnProgress, Stage, Watching
from worker.pipeline.stages import listening_stages, watching_stages
from worker.pipeline.survey import Survey, load_outlines

log = logging.getLogger(__name__)


class Piece(NamedTuple):
    start_ms: int
    is_picture: bool
    number: int  # among those of its kind


def list_pieces(survey: Survey) -> list[Piece]:
    """Picture and sound are measured apart, and one after the other, so that a worker changes its models once."""
    of_picture = [Piece(start, True, number) for number, (start, _) in enumerate(survey.picture_pieces)]
    of_sound = [Piece(start, False, number) for number, (start, _) in enumerate(survey.sound_pieces)]
    return of_picture + of_sound


def measure_piece(
    source: Source, index: int, models: Models, surveyed: Path, folder: Path, on_progress: OnProgress
) -> None:
    """Leaves the measurements of one of `list_pieces` in `folder`. A stage that fails leaves none."""
    survey = Survey.load(surveyed)
    piece = list_pieces(survey)[index]
    models.make_room(for_picture=piece.is_picture)
    if piece.is_picture:
        framings = FramingCheck(survey, load_outlines(surveyed))
        measured = _watch(source, survey, piece.number, framings, models, folder, on_progress)
    else:
        measured = _listen(source, survey, piece.number, models, on_progress)
    for measurements in measured:
        measurements.save(folder, piece.number)


class Extractors:
    """Feeds frames to stages in their order. A stage that fails is dropped, and the others go on."""

    def __init__(self, stages: Mapping[Stage, Watching], survey: Survey, models: Models) -> None:
        self._stages = stages
        self._running: dict[Stage, Extractor] = {}
        for stage, watching in stages.items():
            with self._dropping_on_failure(stage):
                self._running[stage] = watching.extractor(survey, models)

    @property
    def every_ms(self) -> int:
        return min([SAMPLE_MS, *(watching.every_ms for watching in self._stages.values())])

    def add(self, frame: Frame) -> None:
        found: dict[type, object] = {}
        for stage, extractor in list(self._running.items()):
            if frame.time_ms % self._stages[stage].every_ms:
                continue
            declared = {kind: value for kind, value in found.items() if kind in (*stage.reads, *stage.may_read)}
            with self._dropping_on_failure(stage):
                if (result := extractor.add(Frame(frame.time_ms, frame.picture, frame.framing, declared))) is not None:
                    found[type(result)] = result

    def finish(self) -> dict[Stage, Measurements]:
        measured = {}
        for stage, extractor in list(self._running.items()):
            with self._dropping_on_failure(stage):
                measured[stage] = extractor.finish()
        return measured

    @contextmanager
    def _dropping_on_failure(self, stage: Stage) -> Iterator[None]:
        try:
            yield
        except Exception:
            log.exception("Measuring failed in the %s stage", stage.name)
            self._running.pop(stage, None)


def _watch(
    source: Source,
    survey: Survey,
    piece: int,
    framings: FramingCheck,
    models: Models,
    folder: Path,
    on_progress: OnProgress,
) -> list[Measurements]:
    """Decodes the piece once for all stages, and also leaves its previews in `folder`."""
    extractors = Extractors(watching_stages(survey), survey, models)
    sheets = PreviewSheets()
    start_ms, end_ms = survey.picture_pieces[piece]
    times = range(start_ms, end_ms, extractors.every_ms)
    framing = None
    pictures = read_pictures(source, times, slack_ms=extractors.every_ms)
    # Until the last pieces leave a core free, another thread would only jostle.
    has_core_to_spare = models.threads > 1 and source.media.duration_ms - start_ms < models.threads * survey.piece_ms
    for time_ms, picture in made_ahead(pictures) if has_core_to_spare else pictures:
        on_progress((time_ms - start_ms) / (end_ms - start_ms))
        if time_ms % SAMPLE_MS == 0:
            small = halved(picture, *OUTLINE_SIZE)
            sheets.add(time_ms, small)
            framing = framings.framing_at(time_ms, small)
        extractors.add(Frame(time_ms, picture, framing))
    sheets.save(folder)
    return list(extractors.finish().values())


def _listen(source: Source, survey: Survey, piece: int, models: Models, on_progress: OnProgress) -> list[Measurements]:
    measured = []
    for stage, listening in listening_stages(survey).items():
        try:
            measured.append(listening.measure(source, survey, piece, models, on_progress))
        except (Abandoned, ModelNeeded):
            raise
        except Exception:
            log.exception("Measuring failed in the %s stage", stage.name)
    return measured
