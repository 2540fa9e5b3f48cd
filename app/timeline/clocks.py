"""The clocks of a lecture, in milliseconds, and the only arithmetic that takes a time from one to another.

The lecture's clock shifts when an earlier recording is added or moved. What must outlive that is therefore stored on a
recording's clock. A `Span` has plain integers, because it serves every clock: a stage gives spans on its recording's
clock, and those of a joined `Timeline` are on the lecture's.
"""

from dataclasses import dataclass
from typing import Generic, NewType, TypeVar, cast

RecordingMs = NewType("RecordingMs", int)  # since one recording began
FirstRecordingMs = NewType("FirstRecordingMs", int)  # since the lecture's first recording began
LectureMs = NewType("LectureMs", int)  # since the earliest recording began: the page's clock
ExportMs = NewType("ExportMs", int)  # in an exported file, which keeps its clock when the lecture's shifts

OwnMs = TypeVar("OwnMs", RecordingMs, FirstRecordingMs)


@dataclass(frozen=True)
class RecordingClock(Generic[OwnMs]):
    """Converts between a recording's clock and the lecture's. See `Placement.clock` and `Timeline.first_clock`."""

    start_ms: LectureMs  # when the recording began

    def to_lecture(self, time_ms: OwnMs) -> LectureMs:
        """Negative for a time in an earlier recording that has since been removed."""
        return LectureMs(time_ms + self.start_ms)

    def to_page(self, time_ms: OwnMs) -> LectureMs:
        """As `to_lecture`, but a time before the lecture shows at its start."""
        return LectureMs(max(0, self.to_lecture(time_ms)))

    def from_lecture(self, time_ms: LectureMs) -> OwnMs:
        """Negative for a time before the recording began."""
        return cast(OwnMs, time_ms - self.start_ms)


FirstRecordingClock = RecordingClock[FirstRecordingMs]


@dataclass(frozen=True)
class ExportClock:
    """Converts between an exported file's clock and the first recording's."""

    first_ms: ExportMs  # when the first recording began

    @classmethod
    def of_lecture(cls, first_clock: FirstRecordingClock) -> "ExportClock":
        """Of a file that has the lecture's clock as it is now."""
        return cls(ExportMs(first_clock.start_ms))

    def to_first(self, time_ms: ExportMs) -> FirstRecordingMs:
        return FirstRecordingMs(time_ms - self.first_ms)

    def from_first(self, time_ms: FirstRecordingMs) -> ExportMs:
        return ExportMs(time_ms + self.first_ms)


FIRST_RECORDING_EXPORT = ExportClock(ExportMs(0))  # of a file that begins with the first recording, as ELAN's does


def shift_between(earlier: FirstRecordingClock, later: FirstRecordingClock) -> int:
    """By how many milliseconds a moment's time on the lecture's clock has grown from one analysis to a later one."""
    return later.start_ms - earlier.start_ms
