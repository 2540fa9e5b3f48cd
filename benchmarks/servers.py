"""An installation in a temporary folder, and long simulated lectures to fill it with."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np

from app.settings import Settings
from app.store import Store
from app.store.database import migrate
from app.timeline.labels import SLIDE, SLIDES, SPEAKER, TEACHER, TRANSCRIPT
from app.timeline.model import Result, Span
from app.timeline.spans import clipped, shifted
from benchmarks.pipeline import load_models
from simulation.clients import Site
from simulation.postures import analyse, script
from training.written import read_lessons
from worker.models.loading import Models
from worker.pipeline.lecture import label_lecture

SEATS = 30
POSTURE_SHARES = [0.5, 0.3, 0.1, 0.1]  # of the minutes, in the order of POSTURES
SCENE_SECONDS = 60
ACTION_MS, SLIDE_MS = 5000, 90_000
ACTIONS = TEACHER.labels[:4]  # those of a teacher who is in view


@contextmanager
def installation() -> Iterator[tuple[Settings, Site]]:
    """An empty one, on SQLite and the embedded queue whatever the environment says."""
    with tempfile.TemporaryDirectory() as data:
        settings = Settings(data=Path(data), database_url=None, broker_url=None)
        store = Store.open(settings)
        migrate(store.engine)
        yield settings, Site(settings, store, load_models())


def simulated_lecture(minutes: int, models: Models) -> Result:
    """A class, a teacher who does something else every few seconds, slides, and the written lessons as talk."""
    random = np.random.default_rng(0)
    scenes = [(SCENE_SECONDS, random.choice(len(POSTURE_SHARES), p=POSTURE_SHARES)) for _ in range(minutes)]
    result = analyse(script(*scenes, seats=SEATS))
    duration_ms = result.timeline.duration_ms
    tracks = result.timeline.tracks | _talk(duration_ms)
    tracks |= {TEACHER.key: _actions(duration_ms), SLIDES.key: _slides(duration_ms)}
    timeline = replace(result.timeline, tracks=tracks, language="en", has_sound=True)
    no_measurements = [None] * len(timeline.recordings)
    coded = label_lecture(replace(result, timeline=timeline), no_measurements, [models])
    if coded.has_failed:
        raise RuntimeError("The simulated lecture could not be coded")
    return coded.result


def _talk(duration_ms: int) -> dict[str, list[Span]]:
    """The speakers and the transcript of the English test lessons, end to end."""
    lessons = cycle(lesson.heard for lesson in read_lessons("test") if lesson.heard.language == "en")
    tracks: dict[str, list[Span]] = {SPEAKER.key: [], TRANSCRIPT.key: []}
    start_ms = 0
    while start_ms < duration_ms:
        lesson = next(lessons)
        for key, spans in tracks.items():
            spans += clipped(shifted(lesson.tracks[key], start_ms), 0, duration_ms)
        start_ms += lesson.duration_ms
    return tracks


def _actions(duration_ms: int) -> list[Span]:
    starts_ms = range(0, duration_ms, ACTION_MS)
    return [Span(start, start + ACTION_MS, action.key) for start, action in zip(starts_ms, cycle(ACTIONS))]


def _slides(duration_ms: int) -> list[Span]:
    return [
        Span(start, min(start + SLIDE_MS, duration_ms), SLIDE.key, text=f"Slide {start}")
        for start in range(0, duration_ms, SLIDE_MS)
    ]
