"""The timeline as files, for the page, the API and the command line alike."""

import csv
import html
import io
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta

from app.exports.elan import as_elan
from app.exports.origin import ORIGIN_COLUMN, Origin
from app.findings.statistics import exported_names
from app.timeline.clocks import ExportClock
from app.timeline.labels import LINK, SITUATION, SLIDES, TEACHER, TOPIC, TRACKS, TRANSCRIPT, UNKNOWN_VOICE
from app.timeline.model import Span, Timeline
from app.timeline.spans import on_clock

COLUMNS = ("track", "start", "end", "start_ms", "end_ms", "label", "name", "text", "confidence", "source")
FORMULA_SIGNS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")
DETAIL_COLUMNS = ("evidence", "wait_ms", "count")
CHAPTERS = (TOPIC, LINK, SLIDES, SITUATION, TEACHER)  # the first of these that divides the lecture
MIN_CHAPTERS = 2  # spans, with which a track divides it


@dataclass(frozen=True)
class Export:
    title: str
    media_type: str
    write: Callable[[Timeline, str], bytes]  # also takes the name of the first recording's file


def as_json(timeline: Timeline, _recording: str = "") -> bytes:
    return json.dumps(timeline.to_json(), ensure_ascii=False, allow_nan=False).encode()


def as_csv(timeline: Timeline, _recording: str = "") -> bytes:
    """With a byte-order mark, without which Excel misreads anything but ASCII."""
    name_of = exported_names(timeline)
    clock = ExportClock.of_lecture(timeline.first_clock)
    sheet = io.StringIO()
    rows = csv.writer(sheet)
    rows.writerow([*COLUMNS, *DETAIL_COLUMNS, ORIGIN_COLUMN])
    for track in (*TRACKS.values(), *timeline.further_tracks):
        key = track.key
        for span in timeline.tracks.get(key, []):
            times = [timedelta(seconds=time // 1000) for time in (span.start_ms, span.end_ms)]
            name = name_of(track, span)
            words = [_inert(name), _inert(span.text or "")]
            source = "person" if span.corrected else "lectern"
            cells = [key, *times, span.start_ms, span.end_ms, span.label, *words, span.confidence, source]
            rows.writerow([*cells, span.evidence, span.wait_ms, span.count, Origin.of(key, span, clock, name)])
    return sheet.getvalue().encode("utf-8-sig")


def as_captions(timeline: Timeline, _recording: str = "") -> bytes:
    """WebVTT, on the first recording's clock."""
    sentences = on_clock(timeline.tracks.get(TRANSCRIPT.key, []), timeline.first_clock)
    return _webvtt((sentence, _voice_tag(sentence) + _escaped(sentence.text or "")) for sentence in sentences)


def as_chapters(timeline: Timeline, _recording: str = "") -> bytes:
    """WebVTT, on the first recording's clock."""
    track = max(CHAPTERS, key=lambda track: min(MIN_CHAPTERS, len(timeline.tracks.get(track.key, []))))
    chapters = timeline.tracks.get(track.key, [])
    name_of = exported_names(timeline)
    names = (_escaped(name_of(track, chapter)) for chapter in chapters)
    return _webvtt(zip(on_clock(chapters, timeline.first_clock), names, strict=True))


def _voice_tag(sentence: Span) -> str:
    return "" if sentence.label == UNKNOWN_VOICE.key else f"<v {TRANSCRIPT[sentence.label].term}>"


def _inert(text: str) -> str:
    """A spreadsheet would run text that begins like a formula."""
    return f"'{text}" if text.lstrip().startswith(FORMULA_SIGNS) else text


def _escaped(text: str) -> str:
    return html.escape(" ".join(text.split()), quote=False)


def _webvtt(cues: Iterable[tuple[Span, str]]) -> bytes:
    """Leaves out what lies before the recording's start."""
    blocks = ["WEBVTT\n"]
    for span, text in cues:
        if span.end_ms > 0:
            blocks.append(f"{_timestamp(max(0, span.start_ms))} --> {_timestamp(span.end_ms)}\n{text}\n")
    return "\n".join(blocks).encode()


def _timestamp(time_ms: int) -> str:
    seconds, milliseconds = divmod(time_ms, 1000)
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours:02}:{minutes:02}:{seconds:02}.{milliseconds:03}"


EXPORTS = {
    "timeline.eaf": Export("ELAN", "application/xml", as_elan),
    "timeline.csv": Export("Spreadsheet", "text/csv", as_csv),
    "captions.vtt": Export("Captions", "text/vtt", as_captions),
    "chapters.vtt": Export("Chapters", "text/vtt", as_chapters),
    "analysis.json": Export("All data", "application/json", as_json),
}
