"""What a report is made of. The page and the PDF draw the same blocks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from app.reports.strips import Strip
from app.timeline.clocks import LectureMs
from app.timeline.label_types import Label, Track
from app.timeline.model import Span
from app.wording import clock, percent


@dataclass(frozen=True)
class Cell:
    text: str = ""
    note: str = ""  # in smaller type, below
    label: Label | None = None  # whose chip stands before the text
    plays: str | None = None  # the query that plays the moments behind it
    link: str | None = None  # to another page
    bar: float | None = None  # a share, drawn in the colour of the row's label
    shade: int = 0  # from 0 to SHADES; a shaded cell holds only its text and what it plays
    svg: str = ""
    strip: str = ""  # an SVG that is stretched to a thin band
    picture: str = ""  # among the lecture's pictures
    is_strong: bool = False


@dataclass(frozen=True)
class Text:
    text: str
    is_small: bool = False
    is_strong: bool = False
    kind: str = "text"


@dataclass(frozen=True)
class Table:
    head: list[Cell]
    rows: list[list[Cell]]
    widths: list[int]  # in proportion
    is_grid: bool = False  # small centred cells after the first column
    folding: Literal["", "shares", "bars", "questions", "codes"] = ""  # how its rows fold on a phone: see report.css
    kind: str = "table"


@dataclass(frozen=True)
class Gallery:
    cells: list[Cell]  # drawings or pictures, two abreast, with their captions
    kind: str = "gallery"


@dataclass(frozen=True)
class Legend:
    labels: list[Label]
    kind: str = "legend"


@dataclass(frozen=True)
class Lanes:
    strips: list[Strip]
    ticks: list[tuple[float, str]]
    kind: str = "lanes"


Block = Text | Table | Gallery | Legend | Lanes
MAX_CLIPS = 100  # in one address, which must stay within the 2,000 or so characters that PDF readers pass on
SHADES = 4
SHADE_ROUNDING = 0.9  # a share is rounded up to the next shade, unless it is only just past one


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block] = field(default_factory=list)


def share_cell(share: float, plays: str) -> Cell:
    """For a grid: shaded by its share, and empty for none."""
    return Cell(percent(share), plays=plays, shade=_shade_of(share)) if share else Cell()


def heads(*names: str) -> list[Cell]:
    return [Cell(name) for name in names]


def only(*choices: tuple[Track, Label | int]) -> str:
    """Plays where all the choices hold at once. A number is a class situation's cluster."""
    return "only=" + ",".join(
        f"{track.key}:{value.key if isinstance(value, Label) else value}" for track, value in choices
    )


def between(start_ms: int, end_ms: int | None = None) -> str:
    """Plays from a moment, or a stretch, to the millisecond: a scene seldom starts on a whole second."""
    return f"t={_seconds(start_ms)}" + ("" if end_ms is None else f"&until={_seconds(end_ms)}")


def clips(evidence: Sequence[Span]) -> str:
    """Plays several stretches in turn, on the report's page. Those that overlap are joined. Empty for none."""
    joined: list[list[int]] = []
    for span in sorted(evidence, key=lambda span: span.start_ms):
        if joined and span.start_ms <= joined[-1][1]:
            joined[-1][1] = max(joined[-1][1], span.end_ms)
        else:
            joined.append([span.start_ms, span.end_ms])
    longest = sorted(joined, key=lambda clip: clip[0] - clip[1])[:MAX_CLIPS]
    stretches = ",".join(f"{_seconds(start_ms)}-{_seconds(end_ms)}" for start_ms, end_ms in sorted(longest))
    return stretches and f"clips={stretches}"


def link_clock(first_ms: LectureMs) -> str:
    """Ends every query: says when the first recording began, so that the link outlives a shift of the clock."""
    return f"first={_seconds(first_ms)}"


def _seconds(time_ms: int) -> str:
    return str(time_ms / 1000).removesuffix(".0")


def time_cell(start_ms: int, end_ms: int | None = None) -> Cell:
    return Cell(clock(start_ms), plays=between(start_ms, end_ms))


def _shade_of(share: float) -> int:
    return min(SHADES, int(share * SHADES + SHADE_ROUNDING))
