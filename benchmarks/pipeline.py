"""Runs the product's own pipeline on one file, in this process."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from app.settings import Settings
from app.timeline.corrections.applying import corrected
from app.timeline.model import Timeline
from worker.media.probe import probe
from worker.models.catalogue import all_models
from worker.models.files import fetch_models
from worker.models.loading import Models
from worker.pipeline.joining import MeasuredRecording, join_recordings
from worker.pipeline.lecture import label_lecture
from worker.pipeline.measuring import list_pieces, measure_piece
from worker.pipeline.stage import AnalysisOptions
from worker.pipeline.surveying import survey_recording


def load_models() -> Models:
    """Downloads those that are missing."""
    settings = Settings()
    fetch_models(settings.models, all_models(settings.speech_model))
    return Models(settings)


@contextmanager
def measured(path: Path, options: AnalysisOptions, models: Models) -> Iterator[Path]:
    """Surveys and measures a recording, and gives the temporary folder that holds the results."""
    source = probe([path], [path.name])
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        survey = survey_recording(source, options, models, folder, _ignore_progress)
        pieces = range(len(list_pieces(survey)))
        models.map(lambda piece: measure_piece(source, piece, models, folder, folder, _ignore_progress), pieces)
        yield folder


def analyse_recording(path: Path, options: AnalysisOptions, models: Models) -> Timeline:
    """The timeline that `lectern analyze` gives for a recording with one picture track."""
    with measured(path, options, models) as folder:
        joined = join_recordings([MeasuredRecording(path.name, [path], folder, options)])
        result = label_lecture(joined.result, joined.labels, [models]).result
    return corrected(result.timeline, [])


def _ignore_progress(share_done: float) -> None:
    pass
