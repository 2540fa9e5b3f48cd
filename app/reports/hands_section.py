"""The report's list of every time that hands went up."""

from collections.abc import Iterator

from app.findings.hands import Raising, find_raisings
from app.findings.quotations import quoted
from app.findings.talk import knows_questions
from app.reports.blocks import Cell, Section, Table, Text, between, heads
from app.timeline.model import Timeline
from app.translation import _
from app.wording import clock


def hands_sections(timeline: Timeline) -> Iterator[Section]:
    if not (raisings := find_raisings(timeline)):
        return
    columns = 3 if knows_questions(timeline) else 2
    head = heads(_("Time"), _("Most at once"), _("The question just before"))[:columns]
    rows = [_row(raising)[:columns] for raising in raisings]
    limit = _("Lectern misses hands that are low, brief or far from the camera, so there may have been more.")
    yield Section(_("Raised hands"), [Table(head, rows, widths=[1, 2, 7][:columns]), Text(limit, is_small=True)])


def _row(raising: Raising) -> list[Cell]:
    hands, question, played = raising.hands, raising.question, raising.played
    return [
        Cell(clock(hands.start_ms), plays=between(played.start_ms, played.end_ms)),
        Cell(note=_("unknown")) if hands.count is None else Cell(str(hands.count)),
        Cell(quoted(question.text) or question.label.name) if question else Cell(note=_("none found")),
    ]
