import re
import subprocess
import sys
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from app.timeline.clocks import ExportClock, RecordingClock, shift_between
from app.timeline.corrections.strokes import Stroke

TIMES = st.integers(0, 10**8)
TYPED_LINES = """
from app.notes.threads import Note
from app.timeline.clocks import *
from app.timeline.corrections.strokes import Correction, Stroke

def use(page: LectureMs, stored: FirstRecordingMs, own: RecordingMs, exported: ExportMs, stroke: Stroke,
        first: FirstRecordingClock, other: RecordingClock[RecordingMs], file: ExportClock) -> Correction:
    Correction("link", first.from_lecture(page), file.to_first(exported), None)
    Note("", None, "", "", first.to_page(stored), other.to_lecture(own))
    Correction("link", page, stored, None)  # wrong
    Correction("link", page - first.start_ms, stored, None)  # wrong
    Correction("link", other.from_lecture(page), stored, None)  # wrong
    Note("", None, "", "", stored, None)  # wrong
    first.to_lecture(page)  # wrong
    first.to_lecture(own)  # wrong
    first.from_lecture(exported)  # wrong
    stroke.to_correction(other)  # wrong
    return stroke  # wrong
"""


def test_mypy_refuses_a_time_on_the_wrong_clock(tmp_path):
    options = ["--config-file=", f"--cache-dir={tmp_path}", "-c", TYPED_LINES]
    root = Path(__file__).parents[2]
    report = subprocess.run([sys.executable, "-m", "mypy", *options], cwd=root, capture_output=True, text=True).stdout
    refused = {int(number) for number in re.findall(r"<string>:(\d+): error", report)}
    assert refused == {number for number, line in enumerate(TYPED_LINES.split("\n"), 1) if line.endswith("# wrong")}


@given(time_ms=TIMES, first_ms=TIMES, later_first_ms=TIMES)
def test_a_stored_time_follows_the_first_recording(time_ms, first_ms, later_first_ms):
    then, now = RecordingClock(first_ms), RecordingClock(later_first_ms)
    moved_ms = time_ms + later_first_ms - first_ms
    stored = Stroke("link", time_ms, time_ms + 5, None, anchor_ms=time_ms).to_correction(then)
    assert stored.to_stroke(now) == Stroke("link", moved_ms, moved_ms + 5, None, anchor_ms=moved_ms)
    assert now.to_page(stored.start_ms) == max(0, moved_ms)
    assert time_ms + shift_between(then, now) == moved_ms

    exported = ExportClock.of_lecture(then)
    assert exported.to_first(time_ms) == stored.start_ms
    assert exported.from_first(stored.start_ms) == time_ms
