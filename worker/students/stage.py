"""The students' stage of the pipeline."""

from collections import Counter
from dataclasses import replace

from app.timeline.model import Area, Result
from worker.media.shots import SAMPLE_MS
from worker.stage import Columns, Stage
from worker.students.lesson import Lesson
from worker.students.portrayal import class_band, portray
from worker.students.readings import SeatGauge, gather_poses
from worker.students.readout import Readout
from worker.students.situations import find_situations
from worker.survey import Survey

NAME = "Class situations"


def _why_not(survey: Survey) -> str | None:
    if not survey.media.has_picture:
        return "The recording has no picture."
    if survey.view not in ("students", "both"):
        return "The recording does not face the students."
    if not survey.shots:
        return "The camera never stays still for long enough."
    return None if any(survey.seats) else "No seated students were found in the picture."


def label_students(survey: Survey, columns: Columns, result: Result, readout: Readout | None = None) -> Result:
    timeline = result.timeline
    if not len(columns.get("rows", ())):
        return replace(result, timeline=timeline.without(NAME, "No student's posture could be read."))
    samples = -(-timeline.duration_ms // SAMPLE_MS)
    lesson = Lesson(gather_poses(columns["rows"], survey), samples, readout or Readout.load())
    clusterings, best = find_situations(lesson)
    groupings = [portray(clustering, lesson, timeline.duration_ms, survey.aspect) for clustering in clusterings]
    timeline = replace(timeline, seats=_main_seats(survey), band=class_band(lesson))
    return Result(timeline.grouped(groupings[best]), groupings)


def _main_seats(survey: Survey) -> list[Area]:
    held_ms: Counter[int] = Counter()
    for shot in survey.shots:
        held_ms[shot.framing] += (shot.end_ms - shot.start_ms) * bool(survey.seats[shot.framing])
    return [Area(box) for box in survey.seats[held_ms.most_common(1)[0][0]]]


STUDENTS = Stage("students", NAME, _why_not, SAMPLE_MS, SeatGauge, label_students)
