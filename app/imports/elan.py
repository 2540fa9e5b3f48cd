"""Reads an ELAN file, and finds what a person changed in one that Lectern exported."""

from collections import defaultdict
from dataclasses import replace
from xml.etree import ElementTree

from app.exports.elan import AUTHOR, TEXT_TIERS, elan_origins, elan_tracks
from app.exports.origin import ORIGIN_PROPERTY, Origin, checksum
from app.imports.coding import MAX_ROWS, Coded, Coding, Edit, NotACoding, TooManyRows
from app.imports.history import History
from app.imports.mapping import find_label
from app.timeline.clocks import FirstRecordingMs
from app.timeline.labels import TRACKS, TRANSCRIPT
from app.timeline.model import Span, Timeline
from app.timeline.spans import span_at, touching
from app.translation import _
from app.wording import one_line

MAX_DEPTH = 20  # of tiers that refer to tiers; more means a circle
MAX_CANDIDATES = 50  # exported spans among which a moved annotation's origin is sought


def read_elan(content: bytes, history: History) -> Coding:
    try:
        document = ElementTree.fromstring(content)
        annotations = _annotations(document)
        record = document.findtext(f"HEADER/PROPERTY[@NAME='{ORIGIN_PROPERTY}']")
        origins = None if record is None else [Origin.parse(word) for word in record.split()]
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise NotACoding(_("It is a damaged ELAN file. Open it in ELAN and save it again.")) from error
    if len(annotations) > MAX_ROWS:
        raise TooManyRows

    spans = _as_spans(annotations)
    if origins is None and document.get("AUTHOR") == AUTHOR:
        facts = {(span.tier, span.start_ms, span.end_ms, span.value) for span in spans}
        state, is_trusted = history.closest_to(facts, _facts)
        origins = elan_origins(elan_tracks(state)) if is_trusted else None
    if origins is None:
        return Coding([replace(annotation, value=one_line(annotation.value)) for annotation in annotations])
    tiers = {tier.get("TIER_ID") for tier in document.iterfind("TIER")}
    origins = [origin for origin in origins if origin.track in tiers]  # a tier that is left out is left alone
    return Coding([replace(span, text="") for span in spans], _edits(spans, origins))


def _annotations(document: ElementTree.Element) -> list[Coded]:
    """Those that have a value and both times, on the clock of the first medium."""
    medium = document.find("HEADER/MEDIA_DESCRIPTOR")
    offset_ms = 0 if medium is None else int(medium.get("TIME_ORIGIN") or 0)
    slots = {slot.attrib["TIME_SLOT_ID"]: slot.get("TIME_VALUE") for slot in document.iterfind("TIME_ORDER/TIME_SLOT")}
    by_id = {element.attrib["ANNOTATION_ID"]: element for element in document.iterfind("TIER/ANNOTATION/*")}
    found = []
    for tier in document.iterfind("TIER"):
        name = one_line(tier.attrib["TIER_ID"])
        for element in tier.iterfind("ANNOTATION/*"):
            timed = _timed_ancestor(element, by_id)
            start, end = slots[timed.attrib["TIME_SLOT_REF1"]], slots[timed.attrib["TIME_SLOT_REF2"]]
            value = element.findtext("ANNOTATION_VALUE", "").strip()
            if value and start and end and 0 <= int(start) < int(end):
                start_ms, end_ms = FirstRecordingMs(int(start) + offset_ms), FirstRecordingMs(int(end) + offset_ms)
                found.append(Coded(name, start_ms, end_ms, value))
    return found


def _timed_ancestor(element: ElementTree.Element, by_id: dict[str, ElementTree.Element]) -> ElementTree.Element:
    for _step in range(MAX_DEPTH):
        if element.tag != "REF_ANNOTATION":
            return element
        element = by_id[element.attrib["ANNOTATION_REF"]]
    raise ValueError("annotations refer to each other in a circle")


def _as_spans(annotations: list[Coded]) -> list[Coded]:
    """As Lectern's tiers mean them: a sentence has words and no label, and other words have tiers of their own."""
    texts: dict[str, list[Span]] = defaultdict(list)  # by track
    for each in sorted(annotations, key=lambda annotation: annotation.start_ms):
        if each.tier in TEXT_TIERS:
            texts[TEXT_TIERS[each.tier].key].append(Span(each.start_ms, each.end_ms, "", text=each.value))
    spans = []
    for annotation in annotations:
        if annotation.tier == TRANSCRIPT.key:
            spans.append(replace(annotation, value="", text=annotation.value))
        elif annotation.tier not in TEXT_TIERS:
            label = find_label(TRACKS.get(annotation.tier), annotation.value)
            words = span_at(texts[annotation.tier], annotation.middle_ms)
            value = label.key if label else one_line(annotation.value)
            spans.append(replace(annotation, value=value, text=(words and words.text) or ""))
    return spans


def _exported(origin: Origin) -> Coded:
    """The file does not say who speaks a sentence."""
    span = Coded.as_exported(origin)
    return replace(span, value="") if origin.track == TRANSCRIPT.key else span


def _facts(timeline: Timeline) -> set[tuple]:
    spans = map(_exported, elan_origins(elan_tracks(timeline)))
    return {(span.tier, span.start_ms, span.end_ms, span.value) for span in spans}


def _edits(spans: list[Coded], origins: list[Origin]) -> list[Edit]:
    """Each annotation is set against the exported span that it is most like. Those left over were removed."""
    exported: dict[str, list[Span]] = defaultdict(list)  # with the checksum for a text
    for origin in sorted(origins, key=lambda origin: origin.start_ms):
        span = Span(origin.start_ms, origin.end_ms, _exported(origin).value, text=origin.text_checksum)
        exported[origin.track].append(span)
    checksums = {(origin.track, origin.text_checksum) for origin in origins}
    removed = dict.fromkeys(map(_exported, origins))
    edits = []
    for after in spans:
        before = None
        if match := _most_alike(after, exported[after.tier]):
            before = Coded(after.tier, FirstRecordingMs(match.start_ms), FirstRecordingMs(match.end_ms), match.label)
            removed.pop(before, None)
            # A span that was moved in one tier only may lie over its neighbour's words.
            is_neighbours = not _has_times_of(after, match) and (after.tier, checksum(after.text)) in checksums
            if checksum(after.text) == match.text or (after.tier != TRANSCRIPT.key and is_neighbours):
                after = replace(after, text="")
        if after != before:
            edits.append(Edit(before, after))
    return edits + [Edit(before, None) for before in removed]


def _has_times_of(annotation: Coded, span: Span) -> bool:
    return (annotation.start_ms, annotation.end_ms) == (span.start_ms, span.end_ms)


def _most_alike(annotation: Coded, exported: list[Span]) -> Span | None:
    """Of the spans that it overlaps, one with its value and words if there is any, and then the longest overlap."""
    words = checksum(annotation.text)

    def likeness(span: Span) -> tuple[bool, bool, int]:
        overlap_ms = min(span.end_ms, annotation.end_ms) - max(span.start_ms, annotation.start_ms)
        return span.label == annotation.value, span.text == words, overlap_ms

    where = touching(exported, annotation.start_ms, annotation.end_ms)
    return max(exported[where.start : min(where.stop, where.start + MAX_CANDIDATES)], key=likeness, default=None)
