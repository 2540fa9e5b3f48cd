"""Moves everything in a result that has a time to another clock."""

from dataclasses import replace
from math import ceil
from typing import TypeVar

from app.timeline.labels import LINK
from app.timeline.links import STEP_MS
from app.timeline.model import BoardState, ClassBand, LinkCues, Result
from app.timeline.spans import clipped, shifted

Step = TypeVar("Step")


def delayed(result: Result, by_ms: int, duration_ms: int) -> Result:
    """`by_ms` may be negative. What then lies outside the new duration is left out."""
    timeline = result.timeline
    timeline = replace(
        timeline,
        duration_ms=duration_ms,
        tracks={key: clipped(shifted(spans, by_ms), 0, duration_ms) for key, spans in timeline.tracks.items()},
        sound=clipped(shifted(timeline.sound, by_ms), 0, duration_ms),
        board_states=[_delayed_board(state, by_ms) for state in timeline.board_states],
        band=timeline.band and _delayed_band(timeline.band, by_ms, duration_ms),
        link_cues=timeline.link_cues and _delayed_cues(timeline.link_cues, by_ms, duration_ms),
    )
    groupings = [replace(grouping, spans=shifted(grouping.spans, by_ms)) for grouping in result.groupings]
    return Result(timeline, groupings, result.pictures)


def _delayed_board(state: BoardState, by_ms: int) -> BoardState:
    writings = [replace(writing, time_ms=writing.time_ms + by_ms) for writing in state.writings]
    return replace(state, time_ms=state.time_ms + by_ms, writings=writings)


def _delayed_band(band: ClassBand, by_ms: int, duration_ms: int) -> ClassBand:
    def moved(counts: list[int]) -> list[int]:
        return _delayed_steps(counts, 0, band.step_ms, by_ms, duration_ms)

    return ClassBand(band.step_ms, moved(band.seats), {key: moved(counts) for key, counts in band.counts.items()})


def _delayed_cues(cues: LinkCues, by_ms: int, duration_ms: int) -> LinkCues:
    if not cues.within:  # no words were read
        return cues
    nothing = [0.0] * len(LINK.labels)
    within = _delayed_steps(cues.within, nothing, STEP_MS, by_ms, duration_ms)
    opens = _delayed_steps(cues.opens, nothing, STEP_MS, by_ms, duration_ms)
    return replace(cues, within=within, opens=opens)


def _delayed_steps(values: list[Step], filler: Step, step_ms: int, by_ms: int, duration_ms: int) -> list[Step]:
    """Values that come one a step, moved by whole steps, and padded or cut to the duration."""
    step_count, delay_steps = ceil(duration_ms / step_ms), round(by_ms / step_ms)
    moved = [filler] * delay_steps + values if delay_steps >= 0 else values[-delay_steps:]
    padding = [filler] * (step_count - len(moved))
    return moved[:step_count] + padding
