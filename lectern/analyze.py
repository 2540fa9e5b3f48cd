"""`lectern analyze`: the pipeline in one process, its pieces shared among the cores."""

import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import typer
from rich.progress import Progress

from app.exports.analysis_json import analysis_json
from app.reports.pdf import Heading, render_report
from app.settings import Settings
from app.timeline.model import Result, View
from app.timeline.steps import STEPS
from lectern.terminal import ensure_models, fail, progress_bars
from worker.inference.models import Models
from worker.joining import Measured, label_lecture
from worker.media.probe import NotARecording, Source, probe
from worker.pipeline import count_pieces, measure_piece
from worker.surveying import survey_recording


def analyze_files(settings: Settings, files: list[Path], out: Path, view: View | None) -> None:
    try:
        source = probe(files, [file.name for file in files])
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()  # better refused now than after the analysis
    except NotARecording as error:
        fail(str(error))
    except OSError as error:
        fail(f"{out}: the results cannot be written there: {error.strerror}.")
    ensure_models(settings)
    with progress_bars() as bars, tempfile.TemporaryDirectory(prefix="lectern-") as folder:
        result = run_pipeline(source, view, Models(settings.models, settings.cores), Path(folder), bars)
    timeline = result.timeline
    result.save_pictures(out / "pictures")
    (out / "analysis.json").write_bytes(analysis_json(timeline))
    (out / "report.pdf").write_bytes(render_report(timeline, Heading(files[0].stem), out / "pictures"))
    for caveat in timeline.caveats:
        typer.echo(caveat, err=True)
    typer.echo(f"Wrote {out / 'analysis.json'} and {out / 'report.pdf'}")


def run_pipeline(source: Source, view: View | None, models: Models, folder: Path, bars: Progress) -> Result:
    surveying, measuring, labelling = (bars.add_task(step.name, total=1) for step in STEPS.values())
    survey = survey_recording(source, view, models, folder, lambda done: bars.update(surveying, completed=done))
    bars.update(surveying, completed=1)

    progress = [0.0] * count_pieces(survey)
    is_abandoned = threading.Event()

    def measure(piece: int) -> None:
        def report(done: float) -> None:
            if is_abandoned.is_set():
                raise KeyboardInterrupt
            progress[piece] = done
            bars.update(measuring, completed=sum(progress) / len(progress))

        measure_piece(source, piece, models, folder, folder, report)
        report(1)

    with ThreadPoolExecutor(models.threads) as pool:
        try:
            list(pool.map(measure, range(len(progress))))
        finally:
            is_abandoned.set()  # Ctrl-C must not wait for the pieces in hand
    bars.update(measuring, completed=1)

    result = label_lecture([Measured(source.paths[0].name, source.paths, folder)])
    bars.update(labelling, completed=1)
    return result
