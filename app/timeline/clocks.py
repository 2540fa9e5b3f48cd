"""The three clocks, in milliseconds."""

from typing import NewType

RecordingMs = NewType("RecordingMs", int)  # since one recording began
FirstRecordingMs = NewType("FirstRecordingMs", int)  # since the lecture's first recording began
LectureMs = NewType("LectureMs", int)  # since the earliest recording began: the page's clock
