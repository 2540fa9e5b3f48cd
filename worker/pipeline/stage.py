"""What the pipeline asks of a stage."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from app.timeline.model import Result, View
from worker.models.loading import Models
from worker.pipeline.survey import Survey

Columns = dict[str, np.ndarray]  # the pieces' arrays of one name are joined along their first axis


class Abandoned(Exception):
    """Raised by a progress callback to end work whose result nobody wants any more."""


@dataclass
class Frame:
    """One decoded picture. A stage may leave something in it for the stages after."""

    time_ms: int
    picture: np.ndarray
    framing: int | None  # None while the camera is not where the survey saw it
    teacher: np.ndarray | None = None  # (JOINTS, 2) pixels


class Gauge(Protocol):
    """Measures one piece of a recording, a picture at a time."""

    def add(self, sample: Frame) -> None: ...

    def columns(self) -> Columns: ...


@dataclass(frozen=True)
class Stage:
    key: str
    name: str  # as the instructor reads it
    views: tuple[View, ...]  # that show what it reads, the best first
    why_not: Callable[[Survey], str | None]
    every_ms: int
    gauge: Callable[[Survey, Models], Gauge]
    label: Callable[[Survey, Columns, Result], Result]


def picture_name(kind: str, picture: bytes) -> str:
    """Named by its content, so that a name never comes to mean another picture."""
    return f"{kind}-{hashlib.sha256(picture).hexdigest()[:16]}.jpg"
