"""Finds what a person changed in timeline.csv. Of two columns for one thing, the one that was edited wins."""

from dataclasses import replace

from app.exports.formats import FORMULA_SIGNS
from app.exports.origin import is_unedited
from app.findings.statistics import exported_names
from app.imports.coding import Coded, Coding, Edit, NotACoding
from app.imports.exported_rows import Edge, ExportedRow, exported_rows, whole_seconds
from app.imports.history import History
from app.imports.inferred_origins import with_inferred_origins
from app.imports.mapping import find_label
from app.imports.sheet import Sheet
from app.timeline.clocks import ExportClock, ExportMs
from app.timeline.labels import TITLED, TRACKS, TRANSCRIPT, WORDED
from app.timeline.model import Span, Timeline
from app.timeline.spans import span_at
from app.translation import _
from app.wording import folded

Names = dict[tuple[str, str], str]  # the label that each name stands for, by track and folded name


def read_edited_sheet(sheet: Sheet, history: History) -> Coding:
    rows = exported_rows(sheet)
    clock = next((row.origin.clock for row in rows if row.origin), None)
    if clock is None:
        rows, clock = with_inferred_origins(rows, history)
    names = _known_names(rows, history.now)
    spans, edits = [], []
    for row in rows:
        before = Coded.as_exported(row.origin) if row.origin else None
        after = _as_edited(row, clock, names, _current_span(before, history.now))
        if after:
            spans.append(replace(after, text=""))
        if after != before:
            edits.append(Edit(before, after))
    return Coding(spans, edits)


def _known_names(rows: list[ExportedRow], now: Timeline) -> Names:
    """Situations have names beyond their labels', both today and in the file."""
    name_of = exported_names(now)
    names = {
        (key, folded(name_of(TRACKS[key], span))): span.label for key, spans in now.tracks.items() for span in spans
    }
    for row in rows:
        if row.origin and is_unedited(row.name, row.origin.name_checksum):
            names[row.origin.track, folded(row.name)] = row.origin.label
    return names


def _current_span(before: Coded | None, now: Timeline) -> Span | None:
    if before is None:
        return None
    return span_at(now.tracks.get(before.tier, []), now.first_clock.to_lecture(before.middle_ms))


def _as_edited(row: ExportedRow, clock: ExportClock, names: Names, current: Span | None) -> Coded | None:
    """The span that a row now stands for. None if it has neither label nor name, or no length."""
    origin = row.origin
    start_ms = _time(row.start, origin.start_ms if origin else None, row.line, "start")
    end_ms = _time(row.end, origin.end_ms if origin else None, row.line, "end")
    if end_ms < start_ms:
        raise NotACoding(_("Line {line} ends before it starts.", line=row.line))
    value, text = _value(row, names), _new_text(row, current)
    is_new_sentence = row.track == TRANSCRIPT.key and origin is None and text
    if start_ms == end_ms or not (value or is_new_sentence):
        return None
    if row.track == TRANSCRIPT.key and value and not find_label(TRANSCRIPT, value):
        speakers = ", ".join(label.key for label in TRANSCRIPT.labels)
        raise NotACoding(
            _("Line {line} names a speaker that is none of these: {speakers}.", line=row.line, speakers=speakers)
        )
    clock = origin.clock if origin else clock
    return Coded(row.track or "label", clock.to_first(start_ms), clock.to_first(end_ms), value, text)


def _time(edge: Edge, exported_ms: ExportMs | None, line: int, heading: str) -> ExportMs:
    shown_ms, exact_ms = edge.shown_ms, edge.exact_ms
    if exported_ms is not None:
        if shown_ms == whole_seconds(exported_ms):
            return exported_ms if exact_ms is None else exact_ms
        if exact_ms == exported_ms:
            return exported_ms if shown_ms is None else shown_ms
    if shown_ms is not None and exact_ms is not None and abs(shown_ms - exact_ms) >= 1000:
        raise NotACoding(
            _(
                "Line {line} has different times under “{heading}” and “{heading}_ms”. Empty one of them.",
                line=line,
                heading=heading,
            )
        )
    return edge.time_ms


def _value(row: ExportedRow, names: Names) -> str:
    """A label's key, or else what the person wrote, for them to map."""
    by_label = _key(row.track, row.label, names)
    by_name = _key(row.track, _new_name(row), names)
    track = TRACKS.get(row.track)
    if track in TITLED and not find_label(track, row.name):  # the name is a title
        by_name = track.labels[0].key if row.name and not (by_label or row.origin) else ""
    if row.origin and by_label in ("", row.origin.label) and (row.label or row.name):
        return by_name or row.origin.label
    if by_label and by_name and by_label != by_name and find_label(track, by_name):
        raise NotACoding(
            _("Line {line} has different labels under “label” and “name”. Empty one of them.", line=row.line)
        )
    return by_label or by_name


def _key(track: str, value: str, names: Names) -> str:
    label = find_label(TRACKS.get(track), value)
    return label.key if label else names.get((track, folded(value)), value)


def _new_name(row: ExportedRow) -> str:
    """Empty if it is as exported."""
    return "" if row.origin and is_unedited(row.name, row.origin.name_checksum) else row.name


def _new_text(row: ExportedRow, current: Span | None) -> str:
    """The words of a sentence, a slide, a topic or a question, if the person changed them."""
    track = TRACKS.get(row.track)
    if track not in (TRANSCRIPT, *WORDED):
        return ""
    text = _without_apostrophe(row.text)
    if text and not (row.origin and is_unedited(text, row.origin.text_checksum)):
        return text
    title = _without_apostrophe(_new_name(row))
    if track not in TITLED or not title or find_label(track, title):
        return ""
    other_lines = (current.text or "" if current else text).splitlines()[1:]
    return "\n".join([title, *other_lines])


def _without_apostrophe(cell: str) -> str:
    """The export puts one before text that begins like a formula."""
    return cell[1:] if cell.startswith("'") and cell[1:].lstrip().startswith(FORMULA_SIGNS) else cell
