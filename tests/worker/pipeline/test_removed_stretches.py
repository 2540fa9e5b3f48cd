"""The black and the silence of a removed stretch say nothing of the room, and its place is never guessed."""

from types import SimpleNamespace

import cv2
import numpy as np

from app.timeline.previews import COVER
from simulation.footage import slide, write_video
from tests.helpers.media import source_of
from worker.models.voices import STEP_MS
from worker.pipeline import joining
from worker.pipeline.joining import MeasuredRecording
from worker.pipeline.stage import AnalysisOptions
from worker.pipeline.surveying import survey_recording
from worker.stages.speech.diarization import NOBODY, TEACHER
from worker.stages.speech.quality import Fault, judge_sound


def test_the_view_and_the_cover_come_from_what_is_left(models, tmp_path):
    page = slide("Waves")
    video = write_video(tmp_path / "a.mp4", lambda second: page * (second >= 40), 50, rate=1)
    survey = survey_recording(
        source_of(video), AnalysisOptions(removed=[(0, 40_000)]), models, tmp_path, lambda _: None
    )
    assert survey.view == "screen" and cv2.imread(str(tmp_path / COVER)).mean() > 100


def test_removed_silence_is_no_noise_gate():
    steps = np.arange(60_000 // STEP_MS)
    is_removed = steps >= 20_000 // STEP_MS
    is_speech = (steps % 4 > 0) & ~is_removed
    measured = SimpleNamespace(
        step=steps,
        acoustics={"level": np.select([is_removed, is_speech], [-150, -20], -70)},
        language=np.full(len(steps), ""),
        lacks_model=np.zeros(len(steps), bool),
        word_times=np.zeros((0, 2)),
        word_probabilities=np.zeros(0),
    )
    voices = SimpleNamespace(speaker=np.where(is_speech, TEACHER, NOBODY))
    assert judge_sound(measured, voices, 60_000)[0].fault == Fault.GATE
    assert judge_sound(measured, voices, 60_000, [(20_000, 60_000)]) == [(0, 30_000, None)]


def test_a_further_picture_track_is_aligned_only_if_its_file_is(tmp_path):
    np.save(tmp_path / joining.ONSETS, np.zeros(0))
    holders = [None, 0, None, 2]
    recordings = [MeasuredRecording("a.mp4", [], tmp_path, holder=holder) for holder in holders]
    placed = joining._place(
        recordings, [SimpleNamespace(media=SimpleNamespace(duration_ms=1000), aspect=1, view=None)] * len(holders)
    )
    assert [place.aligned_by for place in placed] == [None, "file", None, None]
