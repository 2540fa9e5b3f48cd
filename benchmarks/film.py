"""Makes films, and takes them through the pipeline's first two phases."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
from rich.console import Console
from rich.table import Table

from app.settings import Settings
from app.timeline.model import View
from worker.media.probe import probe
from worker.models.loading import Models
from worker.pipeline.measuring import list_pieces, measure_piece
from worker.pipeline.surveying import AnalysisOptions, survey_recording

Figures = dict[str, float | str]


def load_models() -> Models:
    return Models(Settings()).fetch()


def write_film(path: Path, pictures: Iterable[np.ndarray], rate: int) -> None:
    with av.open(str(path), "w") as video:
        stream = video.add_stream("libx264", rate, {"preset": "ultrafast", "crf": "20", "g": str(2 * rate)})
        for index, picture in enumerate(pictures):
            if not index:
                stream.height, stream.width = picture.shape[:2]
            video.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        video.mux(stream.encode(None))


@contextmanager
def measured(film: Path, view: View | None, models: Models) -> Iterator[Path]:
    source = probe([film], [film.name])
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        pieces = range(
            len(list_pieces(survey_recording(source, AnalysisOptions(view), models, folder, lambda done: None)))
        )
        models.map(lambda piece: measure_piece(source, piece, models, folder, folder, lambda done: None), pieces)
        yield folder


def precision_and_recall(truth: np.ndarray, found: np.ndarray) -> str:
    return f"{(truth & found).sum() / max(1, found.sum()):.2f} / {found[truth].mean():.2f}"


def show(title: str, rows: dict[str, Figures]) -> None:
    columns = list(dict.fromkeys(column for figures in rows.values() for column in figures))
    table = Table("", *columns, title=title)
    for name, figures in rows.items():
        values = (figures.get(column, "") for column in columns)
        table.add_row(name, *(f"{value:.2f}" if isinstance(value, float) else str(value) for value in values))
    Console(width=150).print(table)
