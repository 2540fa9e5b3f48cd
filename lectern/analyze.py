"""`lectern analyze`: the pipeline in one process, its pieces shared among the cores."""

import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import typer
from rich.progress import Progress, TaskID

from app.captions import MAX_BYTES, Cue, NotCaptions, read_captions
from app.exports.formats import EXPORTS
from app.languages import SPOKEN_LANGUAGES
from app.lectures.phases import STEPS
from app.reports.content import About
from app.reports.pdf import render_report
from app.settings import Settings
from app.timeline.corrections.applying import corrected
from app.timeline.model import Result, View
from app.translation import Language, in_language
from lectern.terminal import BAD_SURROUNDINGS, WITHOUT_NETWORK, ensure_models, fail, fetch_with_bars, progress_bars
from worker.media.packets import NotARecording
from worker.media.probe import probe
from worker.media.source import MAX_PICTURE_TRACKS, Source
from worker.models.files import Model, ModelUnavailable
from worker.models.loading import Models
from worker.pipeline.joining import MeasuredRecording, join_recordings
from worker.pipeline.lecture import label_lecture
from worker.pipeline.measuring import list_pieces, measure_piece
from worker.pipeline.stage import Abandoned, AnalysisOptions
from worker.pipeline.survey import Survey
from worker.pipeline.surveying import survey_recording
from worker.stages.speech.attribution import MODEL_MISSING


def analyze_files(
    settings: Settings,
    files: list[Path],
    out: Path,
    view: View | None,
    captions: Path | None,
    language: str | None,
    report_language: Language = "en",
) -> None:
    if (
        language is not None
        and (language := language.lower().replace("_", "-").partition("-")[0]) not in SPOKEN_LANGUAGES
    ):
        fail(f"--language {language}: that is no language code that Lectern knows, such as en, ja or zh.")
    cues = _read_captions(captions) if captions else []
    try:
        sources = _probe_tracks(files)
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()  # better refused now than after the analysis
    except NotARecording as error:
        fail(str(error))
    except OSError as error:
        fail(f"{out}: the results cannot be written there: {error.strerror}.")
    ensure_models(settings)
    with progress_bars() as bars, tempfile.TemporaryDirectory(prefix="lectern-") as folder:
        try:
            result = run_pipeline(sources, AnalysisOptions(view, language, cues), settings, Path(folder), bars)
        except NotARecording as error:
            fail(f"{files[0].name}: {error.cause}")
    timeline = result.timeline
    result.save_pictures(out / "pictures")
    for name, export in EXPORTS.items():
        (out / name).write_bytes(export.write(timeline, files[0].name))
    with in_language(report_language):
        (out / "report.pdf").write_bytes(render_report(timeline, About(files[0].stem), out / "pictures"))
    for caveat in (*map(str, timeline.warnings), *timeline.unassessed):
        typer.echo(caveat, err=True)
    typer.echo(f"Wrote report.pdf, {', '.join(EXPORTS)} in {out}")
    if any(warning.key == MODEL_MISSING for warning in timeline.warnings):
        raise typer.Exit(BAD_SURROUNDINGS)


def _probe_tracks(files: list[Path]) -> list[Source]:
    """One recording for each picture track."""
    names = [file.name for file in files]
    first = probe(files, names)
    further = range(1, min(first.media.picture_tracks, MAX_PICTURE_TRACKS))
    return [first, *(probe(files, names, track) for track in further)]


def _read_captions(path: Path) -> list[Cue]:
    try:
        with path.open("rb") as file:
            return read_captions(file.read(MAX_BYTES + 1), path.name)
    except NotCaptions as error:
        fail(str(error))
    except OSError as error:
        fail(f"{path.name}: {error.strerror}.")


def run_pipeline(
    sources: list[Source], options: AnalysisOptions, settings: Settings, folder: Path, bars: Progress
) -> Result:
    """Analyses a recording's picture tracks as one lecture. The options are the first's."""
    surveying, measuring, labelling = (bars.add_task(step.name, total=len(sources)) for step in STEPS.values())
    models = Models(settings)
    models.on_missing = cache(partial(_fetch, settings, bars))
    recordings, has_words = [], False
    for track, source in enumerate(sources):
        own_folder = folder / str(track)
        own_folder.mkdir()
        own_options, holder = (AnalysisOptions(), 0) if track else (options, None)
        survey = survey_recording(source, own_options, models, own_folder, partial(_show, bars, surveying, track))
        _show(bars, surveying, track, 1)
        _measure(source, survey, models, own_folder, partial(_show, bars, measuring, track))
        has_words |= bool(survey.hearing and survey.hearing.language)
        recordings.append(MeasuredRecording(source.paths[0].name, source.paths, own_folder, own_options, holder=holder))
    models.make_room_for_labelling()
    joined, _ = models.together(partial(join_recordings, recordings), lambda: has_words and models.sentences)
    result = label_lecture(joined.result, joined.labels, [models]).result
    bars.update(labelling, completed=len(sources))
    return replace(result, timeline=corrected(result.timeline, []))


def _fetch(settings: Settings, bars: Progress, model: Model) -> bool:
    """Without the model the analysis goes on, and its result says what is missing."""
    try:
        fetch_with_bars(settings, [model], bars)
    except (ModelUnavailable, OSError) as error:
        typer.echo(f"{error}\n{WITHOUT_NETWORK}", err=True)
        return False
    return True


def _show(bars: Progress, task: TaskID, tracks_done: int, share_done: float) -> None:
    bars.update(task, completed=tracks_done + share_done)


def _measure(
    source: Source, survey: Survey, models: Models, folder: Path, on_progress: Callable[[float], None]
) -> None:
    pieces = list_pieces(survey)
    progress = [0.0] * len(pieces)
    is_abandoned = threading.Event()

    def measure(piece: int) -> None:
        def report(done: float) -> None:
            if is_abandoned.is_set():
                raise Abandoned
            progress[piece] = done
            on_progress(sum(progress) / len(progress))

        measure_piece(source, piece, models, folder, folder, report)
        report(1)

    with ThreadPoolExecutor(models.threads) as pool:
        try:
            # The two kinds' models are not held at once.
            for is_picture in (False, True):
                list(pool.map(measure, [index for index, piece in enumerate(pieces) if piece.is_picture == is_picture]))
        finally:
            is_abandoned.set()  # Ctrl-C must not wait for the pieces in hand
    on_progress(1)
