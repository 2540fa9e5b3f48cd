"""Frames the shots that people gave another subject. Boxes are fractions of the picture, so a frame is a square."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil

from app.timeline.clocks import LectureMs
from app.timeline.labels import CAMERA, ON_BOARD, ON_SCREEN, ON_TEACHER, SLIDES, WIDE
from app.timeline.model import WHOLE_PICTURE, Box, Span, Timeline
from app.timeline.spans import nearest_start

MARGIN = 1.2  # a frame's side over its subject's
CLOSEST_SIDE = 0.5  # of the picture: a closer frame of a small recording is blurred
WALKED_SIDE = 0.55  # of the picture: when the teacher has covered more, the camera pans
SHORTEST_SHOT_MS = 3000  # a move takes over a second, and the eye needs a rest after it


def with_frames(timeline: Timeline, machine: Timeline) -> Timeline:
    """Gives each shot without a frame one. A shot of a teacher who walks becomes several, which follow them."""
    shots = timeline.tracks.get(CAMERA.key, [])
    if all(shot.box for shot in shots):
        return timeline
    framer = Framer(machine)
    framed = [part for shot in shots for part in ([shot] if shot.box else framer.frame(shot))]
    return replace(timeline, tracks=timeline.tracks | {CAMERA.key: framed})


class Framer:
    def __init__(self, machine: Timeline) -> None:
        source = machine.source_of(CAMERA.key)
        self._clock, self._stance = source.clock, machine.stance
        screens = machine.screens if SLIDES.key in source.tracks else []
        self._surfaces = {ON_BOARD.key: machine.boards, ON_SCREEN.key: screens}
        self._boxes: dict[str, dict[int, Box]] = {label.key: {} for label in CAMERA.labels}  # by the shot's start
        for shot in machine.tracks.get(CAMERA.key, []):
            self._boxes[shot.label][shot.start_ms] = shot.box or WHOLE_PICTURE
        self._starts = {label: list(boxes) for label, boxes in self._boxes.items()}

    def frame(self, shot: Span) -> list[Span]:
        if shot.label == WIDE.key:
            return [replace(shot, box=WHOLE_PICTURE)]
        teacher_boxes = self._teacher_boxes(shot)
        if shot.label == ON_TEACHER.key and teacher_boxes:
            return list(_following(shot, teacher_boxes))
        teacher = teacher_boxes[len(teacher_boxes) // 2][1] if teacher_boxes else self._usual_place()
        if surfaces := self._surfaces.get(shot.label):
            nearest = min(surfaces, key=lambda area: abs(_centre_x(area.box) - _centre_x(teacher or WHOLE_PICTURE)))
            return [replace(shot, box=_frame_around(nearest.box))]
        if (start_ms := nearest_start(self._starts[shot.label], shot.start_ms)) is not None:
            return [replace(shot, box=self._boxes[shot.label][start_ms])]
        return [replace(shot, box=_frame_around(teacher) if teacher else WHOLE_PICTURE)]

    def _teacher_boxes(self, shot: Span) -> list[tuple[LectureMs, Box]]:
        """When and where the teacher was seen during a shot."""
        if not (trace := self._stance and self._stance.trace):
            return []
        start_ms = self._clock.from_lecture(LectureMs(shot.start_ms))
        end_ms = self._clock.from_lecture(LectureMs(shot.end_ms))
        first, last = max(0, start_ms // trace.step_ms), max(0, ceil(end_ms / trace.step_ms))
        steps = enumerate(trace.boxes[first:last], first)
        return [(self._clock.to_lecture(trace.time_of(step)), box) for step, box in steps if box]

    def _usual_place(self) -> Box | None:
        """The column in which the teacher stood most, at half height."""
        if not (places := self._stance and self._stance.places):
            return None
        column = places.index(max(places))
        return (column / len(places), 0.5, (column + 1) / len(places), 0.5)


def _following(shot: Span, teacher_boxes: Sequence[tuple[LectureMs, Box]]) -> Iterator[Span]:
    """Cuts a shot into parts, with a new frame whenever the teacher has walked too far for one."""
    start_ms, covered = shot.start_ms, teacher_boxes[0][1]
    for time_ms, box in teacher_boxes:
        wider = _union(covered, box)
        may_move = min(time_ms - start_ms, shot.end_ms - time_ms) >= SHORTEST_SHOT_MS
        if may_move and wider[2] - wider[0] > max(WALKED_SIDE, MARGIN * _side(box)):
            yield replace(shot, start_ms=start_ms, end_ms=time_ms, box=_frame_around(covered))
            start_ms, wider = time_ms, box
        covered = wider
    yield replace(shot, start_ms=start_ms, box=_frame_around(covered))


def _frame_around(subject: Box) -> Box:
    side = min(1, max(CLOSEST_SIDE, MARGIN * _side(subject)))
    centre = (_centre_x(subject), (subject[1] + subject[3]) / 2)
    left, top = (min(max(0, middle - side / 2), 1 - side) for middle in centre)
    return (round(left, 4), round(top, 4), round(left + side, 4), round(top + side, 4))


def _union(one: Box, other: Box) -> Box:
    return (min(one[0], other[0]), min(one[1], other[1]), max(one[2], other[2]), max(one[3], other[3]))


def _side(box: Box) -> float:
    return max(box[2] - box[0], box[3] - box[1])


def _centre_x(box: Box) -> float:
    return (box[0] + box[2]) / 2
