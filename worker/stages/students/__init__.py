"""The students' stage of the pipeline."""

from dataclasses import replace

from app.timeline.model import Area, Result
from worker.media.shots import SAMPLE_MS
from worker.pipeline.stage import Columns, Stage
from worker.pipeline.survey import Survey
from worker.stages.students.class_postures import ClassPostures
from worker.stages.students.classifier import PostureClassifier
from worker.stages.students.extraction import SeatExtractor, gather_poses
from worker.stages.students.scenes import class_band, portray
from worker.stages.students.situations import find_situations

NAME = "Class situations"


def _why_not(survey: Survey) -> str | None:
    if not survey.shots:
        return "The camera never stays still for long enough."
    if any(scenery.class_seats for scenery in survey.scenery):
        return None
    if any(scenery.is_from_behind for scenery in survey.scenery):
        return "The camera sees the students from behind, where their postures cannot be told apart."
    return "No seated students were found in the picture."


def label_students(
    survey: Survey, columns: Columns, result: Result, readout: PostureClassifier | None = None
) -> Result:
    timeline = result.timeline
    if not len(columns.get("rows", ())):
        return replace(result, timeline=timeline.without(NAME, "No student's posture could be read."))
    samples = -(-timeline.duration_ms // SAMPLE_MS)
    lesson = ClassPostures(gather_poses(columns["rows"], survey), samples, readout or PostureClassifier.load())
    clusterings, best = find_situations(lesson)
    groupings = [portray(clustering, lesson, timeline.duration_ms, survey.aspect) for clustering in clusterings]
    timeline = replace(timeline, seats=_main_seats(survey), band=class_band(lesson))
    return Result(timeline.grouped(groupings[best]), groupings)


def _main_seats(survey: Survey) -> list[Area]:
    return [Area(box) for box in next(s.class_seats for s in survey.by_time_shown() if s.class_seats)]


STUDENTS = Stage("students", NAME, ("students", "both"), _why_not, SAMPLE_MS, SeatExtractor, label_students)
