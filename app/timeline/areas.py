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
    excluded_at_ms: list[int | None] = field(default_factory=list)  # the picture on which each was drawn
    # What the survey notes where areas are excluded.
    cover_ms: int | None = None
    are_in_room: bool = True  # and so are followed as the camera moves; false in a screen capture

    def drawn_times(self) -> list[int | None]:
        """For each excluded area. None stands for a cover whose time was not noted."""
        return [*self.excluded_at_ms, *[None] * len(self.excluded)][: len(self.excluded)]

    def boxes(self) -> list[list[Box] | None]:
        """All that the instructor sees of them."""
        return [self.excluded, self.seats, self.boards, self.screens]


DRAWN_AREAS = TypeAdapter(DrawnAreas)
