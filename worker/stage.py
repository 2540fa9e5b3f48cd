"""What the pipeline asks of a stage."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from app.timeline.model import Result
from worker.inference.models import Models
from worker.survey import Survey

Columns = dict[str, np.ndarray]  # the pieces' arrays of one name are joined along their first axis


class Gauge(Protocol):
    """Measures one piece of a recording, a picture at a time."""

    def add(self, time_ms: int, picture: np.ndarray, framing: int | None) -> None:
        """`framing` is None while the camera is not where the survey saw it."""

    def columns(self) -> Columns: ...


@dataclass(frozen=True)
class Stage:
    key: str
    name: str  # as the instructor reads it
    why_not: Callable[[Survey], str | None]
    every_ms: int
    gauge: Callable[[Survey, Models], Gauge]
    label: Callable[[Survey, Columns, Result], Result]
