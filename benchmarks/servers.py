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
from worker.stages.coding import code_behaviours

ACTION_MS, SLIDE_MS = 5000, 90_000


@contextmanager
def installation() -> Iterator[tuple[Settings, Site]]:
    with tempfile.TemporaryDirectory() as data:
        settings = Settings(data=Path(data), database_url=None, broker_url=None)
        migrate((store := Store.open(settings)).engine)
        yield settings, Site(settings, store, load_models())


def simulated_lecture(minutes: int, models: Models) -> Result:
    """Thirty students, a teacher who does something else every five seconds, and the written lessons as talk."""
    random = np.random.default_rng(0)
    result = analyse(script(*((60, random.choice(4, p=[0.5, 0.3, 0.1, 0.1])) for _ in range(minutes)), seats=30))
    duration_ms, now = result.timeline.duration_ms, 0
    tracks: dict[str, list[Span]] = {SPEAKER.key: [], TRANSCRIPT.key: []}
    for lesson in cycle(lesson.heard for lesson in read_lessons("test") if lesson.heard.language == "en"):
        if now >= duration_ms:
            break
        for key, spans in tracks.items():
            spans += clipped(shifted(lesson.tracks[key], now), 0, duration_ms)
        now += lesson.duration_ms
    tracks[TEACHER.key] = [
        Span(t, t + ACTION_MS, TEACHER.labels[t // ACTION_MS % 4].key) for t in range(0, duration_ms, ACTION_MS)
    ]
    tracks[SLIDES.key] = [
        Span(t, min(t + SLIDE_MS, duration_ms), SLIDE.key, text=f"Slide {t}") for t in range(0, duration_ms, SLIDE_MS)
    ]
    timeline = replace(result.timeline, tracks=result.timeline.tracks | tracks, language="en", has_sound=True)
    return replace(result, timeline=code_behaviours(timeline, [Path()], models)[0])
