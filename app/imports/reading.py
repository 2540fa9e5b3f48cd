"""Reads a person's coding from an ELAN file or a spreadsheet's CSV, and checks that it fits the lecture."""

from dataclasses import replace

from app.imports.coding import MAX_ROWS, Coding, Edit, NotACoding, TooManyRows
from app.imports.elan import read_elan
from app.imports.exported_rows import is_exported
from app.imports.history import History
from app.imports.mapping import MAX_CHOICES, code_tiers
from app.imports.sheet import coded_rows, read_sheet
from app.imports.sheet_edits import read_edited_sheet
from app.timeline.clocks import FirstRecordingMs, LectureMs
from app.timeline.model import Timeline
from app.translation import _
from app.wording import clock, one_line

MAX_BYTES = 10_000_000
MAX_TEXT_LETTERS = 4000  # of one sentence or slide
LATE_MS = 60_000  # past the lecture's end
ELAN_ROOT_BYTES = 2000  # within which an ELAN file names its root element


def read_coding(content: bytes, name: str, history: History) -> Coding:
    """Raises NotACoding, with a message that begins with the file's name."""
    try:
        coding = _read(content, history)
        _check_size(coding)
        _check_times(coding, history.now)
        return coding if coding.edits is None else replace(coding, edits=list(map(_with_clean_text, coding.edits)))
    except NotACoding as error:
        raise NotACoding(_("{name}: {error}", name=name, error=error)) from None


def _read(content: bytes, history: History) -> Coding:
    if b"<ANNOTATION_DOCUMENT" in content[:ELAN_ROOT_BYTES]:
        return read_elan(content, history)
    sheet = read_sheet(content)
    return read_edited_sheet(sheet, history) if is_exported(sheet) else Coding(list(coded_rows(sheet)))


def _check_size(coding: Coding) -> None:
    if len(coding.rows) > MAX_ROWS:
        raise TooManyRows
    if not coding.rows and not coding.edits:
        raise NotACoding(_("It holds no coded spans."))
    value_count = sum(map(len, code_tiers(coding.rows).values()))
    if value_count == 0 and coding.edits is None:
        raise NotACoding(_("Its tiers hold free text, and none holds codes."))
    if value_count > MAX_CHOICES:
        raise NotACoding(
            _("Its tiers hold more than {limit} different codes. Leave out those you do not need.", limit=MAX_CHOICES)
        )


def _check_times(coding: Coding, now: Timeline) -> None:
    """A time in the wrong unit shows as one far past the end. In an export, a single mistyped end does too."""
    lecture_end_ms = now.first_clock.from_lecture(LectureMs(now.duration_ms))
    if coding.edits is None:
        last_ms = max(row.start_ms for row in coding.rows)
    else:
        ends_ms = [edit.after.end_ms for edit in coding.edits if edit.after]
        last_ms = max(ends_ms, default=FirstRecordingMs(0))
    if last_ms > lecture_end_ms + LATE_MS:
        raise NotACoding(
            _(
                "A span reaches {time}, but the lecture ends at {end}. Times count from the recording’s start, as "
                "1:02:03 or in seconds; milliseconds need “ms” in the column’s heading.",
                time=clock(last_ms),
                end=clock(lecture_end_ms),
            )
        )


def _with_clean_text(edit: Edit) -> Edit:
    if edit.after is None:
        return edit
    if len(edit.after.text) > MAX_TEXT_LETTERS:
        raise NotACoding(
            _(
                "The text at {time} has over {limit} characters.",
                time=clock(max(0, edit.after.start_ms)),
                limit=format(MAX_TEXT_LETTERS, ","),
            )
        )
    text = "\n".join(map(one_line, edit.after.text.splitlines()))
    return replace(edit, after=replace(edit.after, text=text))
