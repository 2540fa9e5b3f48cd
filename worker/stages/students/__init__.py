"""Class situations from the students' postures, after the student-situations paper."""

from app.timeline.labels import SITUATION
from app.timeline.messages import Message
from app.timeline.model import Area
from worker.media.shots import SAMPLE_MS
from worker.pipeline.stage import Inputs, Output, Stage, Watching
from worker.pipeline.survey import Survey
from worker.stages.students.class_postures import ClassPostures
from worker.stages.students.classifier import PostureClassifier
from worker.stages.students.extraction import SeatExtractor, SeatMeasurements, gather_poses
from worker.stages.students.scenes import class_band, portray
from worker.stages.students.situations import find_situations

NAME = "situations"


def label_students(inputs: Inputs, classifier: PostureClassifier | None = None) -> Output:
    survey, rows = inputs[Survey], inputs[SeatMeasurements].rows
    if not len(rows):
        return Output(not_assessed={NAME: Message("no_postures")})
    samples = -(-inputs.duration_ms // SAMPLE_MS)
    postures = ClassPostures(gather_poses(rows, survey), samples, classifier or PostureClassifier.load())
    clusterings, best = find_situations(postures)
    groupings = [portray(clustering, postures, inputs.duration_ms, survey.aspect) for clustering in clusterings]
    return Output(
        tracks={SITUATION.key: groupings[best].spans},
        fields={"seats": _main_seats(survey), "situations": groupings[best].situations, "band": class_band(postures)},
        groupings=groupings,
    )


def _why_not(survey: Survey) -> Message | None:
    if not survey.shots:
        return Message("camera_never_still")
    if any(layout.class_seats for layout in survey.scenery):
        return None
    if any(layout.is_from_behind for layout in survey.scenery):
        return Message("class_from_behind")
    return Message("no_seats")


def _main_seats(survey: Survey) -> list[Area]:
    seats = next(layout.class_seats for layout in survey.by_time_shown() if layout.class_seats)
    return [Area(box) for box in seats]


STUDENTS = Stage(
    NAME,
    label_students,
    measures=Watching(SeatMeasurements, SAMPLE_MS, SeatExtractor, sketches=True),
    tracks=(SITUATION.key,),
    fields=("seats", "situations", "band"),
    views=("students", "both"),
    why_not=_why_not,
)
