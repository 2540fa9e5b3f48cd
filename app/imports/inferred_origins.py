"""Works out which span each row of a timeline.csv came from, for files of Lectern 0.2, which do not record it."""

from collections.abc import Iterable
from dataclasses import replace

from app.exports.origin import Origin, checksum, is_unedited
from app.findings.statistics import exported_names
from app.imports.exported_rows import Edge, ExportedRow, whole_seconds
from app.imports.history import History
from app.imports.mapping import find_label
from app.timeline.clocks import FIRST_RECORDING_EXPORT, ExportClock, ExportMs, LectureMs
from app.timeline.labels import TRACKS
from app.timeline.model import Span, Timeline
from app.timeline.spans import shifted, span_at

CONFIDENCE_TOLERANCE = 0.006  # a spreadsheet may save two decimals


def with_inferred_origins(rows: list[ExportedRow], history: History) -> tuple[list[ExportedRow], ExportClock]:
    """Seeks them in the state of the timeline that the file is most like. Also gives the file's clock."""
    has_sources = any(row.is_corrected is not None for row in rows)
    clock = _clock_of(rows, history.now)
    shift_ms = _shift_to(clock, history.now)
    state, is_trusted = history.closest_to(_row_facts(rows), lambda timeline: _timeline_facts(timeline, shift_ms))
    name_of = exported_names(state)

    by_edge = _spans_by_edge(state, shift_ms)

    def origin_of(row: ExportedRow) -> Origin | None:
        if row.track not in TRACKS or (has_sources and row.is_corrected is None):
            return None
        track = TRACKS[row.track]
        times = [(side, time) for side, edge in (("start", row.start), ("end", row.end)) for time in _times(edge)]
        spans = dict.fromkeys(filter(None, (by_edge.get((row.track, side, time_ms)) for side, time_ms in times)))
        origins = {Origin.of(row.track, span, clock, name_of(track, span)): span for span in spans}
        best = max(origins, key=lambda origin: sum(_kept_parts(row, origin)), default=None)
        if best and all(_kept_parts(row, best)):
            # An analysis since the export may have given the span other words.
            return best if is_trusted else replace(best, text_checksum=checksum(row.text))
        if is_trusted and (best is None or _is_as_confident(row, origins[best])):
            return best
        return _own_origin(row, history.now, clock)

    return [replace(row, origin=origin_of(row)) for row in rows], clock


def _spans_by_edge(timeline: Timeline, shift_ms: int) -> dict[tuple[str, str, int], Span]:
    """By track, "start" or "end", and that edge's time as either column gives it."""
    found: dict[tuple[str, str, int], Span] = {}
    for key, spans in timeline.tracks.items():
        for span in shifted(spans, shift_ms):
            for side, time_ms in (("start", span.start_ms), ("end", span.end_ms)):
                found[key, side, time_ms] = span
                found.setdefault((key, side, whole_seconds(time_ms)), span)
    return found


def _clock_of(rows: list[ExportedRow], now: Timeline) -> ExportClock:
    """The file was exported either on today's clock, or before an earlier recording was added."""
    starts = {(row.track, row.start.time_ms) for row in rows}

    def count_matching_starts(clock: ExportClock) -> int:
        shift_ms = _shift_to(clock, now)
        return sum((key, span.start_ms + shift_ms) in starts for key, spans in now.tracks.items() for span in spans)

    return max((ExportClock.of_lecture(now.first_clock), FIRST_RECORDING_EXPORT), key=count_matching_starts)


def _shift_to(clock: ExportClock, now: Timeline) -> int:
    """What takes the timeline's spans to the file's clock: the time in the file of the lecture's start."""
    return clock.from_first(now.first_clock.from_lecture(LectureMs(0)))


def _times(edge: Edge) -> list[int]:
    return [time_ms for time_ms in (edge.exact_ms, edge.shown_ms) if time_ms is not None]


def _kept_parts(row: ExportedRow, origin: Origin) -> tuple[bool, bool, bool]:
    """Whether the row still holds the origin's start, end and label, each in one of its two columns."""
    has_label = row.label == origin.label or is_unedited(row.name, origin.name_checksum)
    return row.start.still_holds(origin.start_ms), row.end.still_holds(origin.end_ms), has_label


def _is_as_confident(row: ExportedRow, span: Span) -> bool:
    """Another confidence shows that it was Lectern that coded the span anew, as it does after learning."""
    try:
        return abs(float(row.confidence.replace(",", ".")) - (span.confidence or 0)) < CONFIDENCE_TOLERANCE
    except ValueError:
        return True


def _own_origin(row: ExportedRow, now: Timeline, clock: ExportClock) -> Origin | None:
    """Where the exported span is gone, a row counts as edited only as far as its columns contradict each other."""
    track = TRACKS[row.track]
    labels = [found.key for value in (row.name, row.label) if (found := find_label(track, value))]
    if not labels:
        return None
    middle_ms = clock.to_first(ExportMs((row.start.time_ms + row.end.time_ms) // 2))
    current = span_at(now.tracks.get(row.track, []), now.first_clock.to_lecture(middle_ms))
    label = current.label if current and current.label in labels else labels[0]
    span = Span(row.start.time_ms, row.end.time_ms, label, text=row.text)
    return Origin.of(row.track, span, clock, row.name if label == labels[0] else track[label].term)


def _facts(place: tuple[str, int, int], label: str, name: str, is_corrected: bool) -> Iterable[tuple]:
    """One for each column, so that a row with one edit still speaks for the state that it came from."""
    return ((*place, "label", label), (*place, "name", name), (*place, "source", is_corrected))


def _row_facts(rows: list[ExportedRow]) -> set[tuple]:
    facts: set[tuple] = set()
    for row in rows:
        place = (row.track, row.start.time_ms, row.end.time_ms)
        facts.update(_facts(place, row.label, row.name, bool(row.is_corrected)))
    return facts


def _timeline_facts(timeline: Timeline, shift_ms: int) -> set[tuple]:
    name_of = exported_names(timeline)
    facts: set[tuple] = set()
    for key, spans in timeline.tracks.items():
        for span in spans:
            place = (key, span.start_ms + shift_ms, span.end_ms + shift_ms)
            facts.update(_facts(place, span.label, name_of(TRACKS[key], span), bool(span.corrected)))
    return facts
