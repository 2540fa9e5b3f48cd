"""Parts of a recording's picture, as the instructor has drawn them."""

from dataclasses import dataclass, field

from pydantic import TypeAdapter

from app.timeline.model import Box


@dataclass(frozen=True)
class DrawnAreas:
    """None leaves a kind as it is detected."""

    excluded: list[Box] = field(default_factory=list)
    seats: list[Box] | None = None
    boards: list[Box] | None = None
    screens: list[Box] | None = None


DRAWN_AREAS = TypeAdapter(DrawnAreas)
