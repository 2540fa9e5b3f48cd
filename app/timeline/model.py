"""The result of an analysis. Times are integer milliseconds, and spans are half-open."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter
from pydantic.json_schema import SkipJsonSchema

from app.timeline.clocks import FirstRecordingClock, LectureMs, RecordingClock, RecordingMs
from app.timeline.label_types import Track
from app.timeline.labels import BEHAVIOUR, EXCHANGE, SITUATION, TRACKS, TRANSCRIPT, plain_track
from app.timeline.messages import AS_STORED, Message, Subject

FORMAT = 1
View = Literal["students", "teacher", "both", "screen"]
AlignedBy = Literal["sound", "hand", "file"]  # "file" for a further picture track of another recording
Box = tuple[float, float, float, float]  # x0, y0, x1, y1 as fractions of the upright picture
WHOLE_PICTURE: Box = (0.0, 0.0, 1.0, 1.0)


@dataclass(frozen=True)
class Span:
    start_ms: int
    end_ms: int
    label: str
    cluster: int | None = None
    note_taking: bool | None = None  # heads down only; None where the hands do not show
    text: str | None = None
    picture: str | None = None  # a file's name among the lecture's pictures
    box: Box | None = None
    confidence: float | None = None  # from 0 to 1
    why: Message | None = None  # the evidence for the label, in a sentence or two
    evidence: Literal["heard", "inferred"] | None = None  # of an exchange: whether the student's part was heard
    wait_ms: int | None = None  # of an exchange: the longest pause for an answer; None where the timing cannot show it
    corrected: bool | None = None  # by a person
    count: int | None = None  # of raised hands: the most at once; None where a person has not said

    @property
    def length_ms(self) -> int:
        return self.end_ms - self.start_ms

    @property
    def middle_ms(self) -> int:
        return (self.start_ms + self.end_ms) // 2


@dataclass(frozen=True)
class Area:
    box: Box


@dataclass(frozen=True)
class Skeleton:
    """x and y, as fractions of the picture, of the head, then the left and right shoulder, elbow and wrist."""

    points: list[tuple[float, float]]
    head_radius: float  # as a fraction of the picture's width


@dataclass(frozen=True)
class Situation:
    cluster: int
    label: str
    shares: dict[str, float]  # of the visible students, by posture
    skeletons: list[Skeleton]
    name: str | None = None  # the instructor's own


@dataclass(frozen=True)
class Grouping:
    """One way to divide the lecture into situations."""

    spans: list[Span]
    situations: list[Situation]


@dataclass(frozen=True)
class ClassBand:
    """How many students hold each posture, step by step."""

    step_ms: int
    seats: list[int]  # places that were looked at, among them empty ones and reflections
    counts: dict[str, list[int]]

    def students(self) -> list[int]:
        """How many were read at each step."""
        return [sum(counts) for counts in zip(*self.counts.values(), strict=True)]


@dataclass(frozen=True)
class RoomDescription:
    """The class step by step and where it was filmed from, on the clock of the recording that shows it."""

    version: str  # descriptions of different versions cannot be compared
    step_ms: int
    moments: list[list[int] | None]  # figures of the whole class, in percent; None where too few are seen
    places: list[str]  # a fingerprint of each camera position, in hexadecimal
    filmed_from: list[int]  # each step's place in that list; -1 where it is not known


@dataclass(frozen=True)
class Writing:
    box: Box  # as fractions of its board's picture
    time_ms: int


@dataclass(frozen=True)
class BoardState:
    """A board at its fullest before an erasure, or at the end."""

    time_ms: int
    picture: str
    writings: list[Writing]  # those made during the recording


@dataclass(frozen=True)
class TeacherTrace:
    """The teacher step by step, on the clock of the recording that shows them."""

    step_ms: int
    boxes: list[Box | None]  # of the upper body; None where they are not seen
    columns: list[int]  # of the picture, as in `Stance.places`; -1 where the camera has left its main position
    facing: list[bool] | None = None  # the class; None where the camera does not look from the class's side

    def time_of(self, step: int) -> RecordingMs:
        return RecordingMs(step * self.step_ms)


@dataclass(frozen=True)
class Stance:
    places: list[float]  # the share of the teacher's time in each column of the picture, from the left
    seen_ms: int
    facing_class_ms: int | None = None  # None where the camera does not look from the class's side
    trace: TeacherTrace | None = None  # kept so that the figures and the camera can follow a correction at once


@dataclass(frozen=True)
class Placement:
    """One recording on the lecture's clock."""

    start_ms: LectureMs
    duration_ms: int
    aspect: float
    view: View | None = None
    aligned_by: AlignedBy | None = None  # None for the first, and where nothing was known
    tracks: list[str] = field(default_factory=list)  # that were read from it
    fields: SkipJsonSchema[list[str]] = field(default_factory=list)  # likewise, of the timeline; not in analysis.json

    @property
    def clock(self) -> RecordingClock[RecordingMs]:
        return RecordingClock(self.start_ms)


@dataclass(frozen=True)
class LinkCues:
    """What the words say for each link (steps, links), kept so that links can follow a correction at once."""

    within: list[list[float]]
    opens: list[list[float]]
    version: int = 1  # of the way in which links are found from them, so that a stored lecture keeps its links


@dataclass(frozen=True)
class Learning:
    """What was learned from the spans that people coded in the instructor's lectures."""

    examples: int
    lectures: int
    accuracy: float | None = None  # in cross-validation; None with too few examples to try
    default_accuracy: float | None = None
    trusted: list[str] = field(default_factory=list)  # the behaviours for which it beat the default
    changed: int = 0  # sentences and stretches in this lecture


@dataclass(frozen=True)
class Timeline:
    view: View | None
    duration_ms: int
    aspect: float = 16 / 9
    warnings: list[Message] = field(default_factory=list)
    not_assessed: dict[Subject, Message] = field(default_factory=dict)  # what, and why
    seats: list[Area] = field(default_factory=list)
    screens: list[Area] = field(default_factory=list)
    tracks: dict[str, list[Span]] = field(default_factory=dict)
    situations: list[Situation] = field(default_factory=list)
    band: ClassBand | None = None
    boards: list[Area] = field(default_factory=list)
    board_states: list[BoardState] = field(default_factory=list)
    stance: Stance | None = None
    recordings: list[Placement] = field(default_factory=list)
    language: str | None = None
    has_sound: bool = False  # with voices in it
    sound: list[Span] = field(default_factory=list)  # its quality by stretch, with the labels of `sound_quality`
    unassessed_behaviours: list[str] = field(default_factory=list)  # which is not the same as absent
    link_cues: LinkCues | None = None
    learning: Learning | None = None
    removed: list[Span] = field(default_factory=list)  # by the owner, for good
    room: SkipJsonSchema[RoomDescription | None] = None  # for finding like moments; not in analysis.json

    @property
    def unassessed(self) -> list[str]:
        limits = dict(self.not_assessed)
        if {TRANSCRIPT.key, BEHAVIOUR.key} <= self.tracks.keys() and EXCHANGE.key not in self.tracks:
            limits.setdefault("exchanges", Message("coded_before_exchanges"))
        return [str(Message("not_assessed", what=Message(what), why=why)) for what, why in limits.items()]

    @property
    def first_ms(self) -> LectureMs:
        """When the first recording began."""
        return self.recordings[0].start_ms if self.recordings else LectureMs(0)

    @property
    def first_clock(self) -> FirstRecordingClock:
        """The first recording's, on which what people add is stored."""
        return RecordingClock(self.first_ms)

    @property
    def further_tracks(self) -> list[Track]:
        """Those that `labels.TRACKS` does not define. They have no lane on the page, but are in every export."""
        undefined = {key: spans for key, spans in self.tracks.items() if key not in TRACKS}
        return [plain_track(key, (span.label for span in spans)) for key, spans in undefined.items()]

    def source_of(self, track: str) -> Placement:
        whole = Placement(LectureMs(0), self.duration_ms, self.aspect)
        return next((placed for placed in self.recordings if track in placed.tracks), whole)

    def without(self, what: str, why: Message) -> "Timeline":
        return replace(self, not_assessed=self.not_assessed | {what: why})

    def grouped(self, grouping: Grouping) -> "Timeline":
        return replace(self, tracks=self.tracks | {SITUATION.key: grouping.spans}, situations=grouping.situations)

    def to_json(self) -> dict[str, Any]:
        """As analysis.json has it: with its messages worded, and without what only Lectern needs."""
        internal: dict[str, Any] = {"link_cues": True, "room": True, "recordings": {"__all__": {"fields"}}}
        content = self._dump(exclude=internal if self.removed else internal | {"removed": True})
        for span in content["tracks"].get(EXCHANGE.key, []):
            span.setdefault("wait_ms", None)  # said outright, so that no reader takes an unknown wait for none
        return content

    def to_stored(self) -> dict[str, Any]:
        return self._dump(context=AS_STORED)

    def _dump(self, **options: Any) -> dict[str, Any]:
        content = TIMELINE.dump_python(self, mode="json", exclude_none=True, **options)
        return {"format": FORMAT, "view": self.view} | content


@dataclass(frozen=True)
class Result:
    timeline: Timeline
    groupings: list[Grouping] = field(default_factory=list)  # from the fewest situations to the most
    pictures: dict[str, bytes] = field(default_factory=dict)  # JPEG files, by name

    def save_pictures(self, folder: Path) -> None:
        for name, picture in self.pictures.items():
            folder.mkdir(exist_ok=True)
            (folder / name).write_bytes(picture)


TIMELINE = TypeAdapter(Timeline)
GROUPINGS = TypeAdapter(list[Grouping])
