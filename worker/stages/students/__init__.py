"""Class situations from the students' postures, after the student-situations paper.

| The paper's step                          | Here                                  |
|-------------------------------------------|---------------------------------------|
| Pose estimation (section 3.1)             | `extraction.SeatExtractor`            |
| Observed postures (2.1)                   | `postures.observed_postures`          |
| Representative postures (equations 1, 2)  | `postures.representative_postures`    |
| Combined representative postures (3)      | `postures.combined_postures`          |
| Tolerance of asynchrony (section 4)       | `postures.tolerate_asynchrony`        |
| Situations (equations 4, 5)               | `situations.find_situations`          |
| Their interpretation, there by a person   | `situations.name_cluster`             |
| Their pictures (figure 6)                 | `groupings.to_grouping`               |

`class_postures` runs the steps up to situations. The names rest on `classifier`, `facing`, `anchoring` and
`group_work`, and raised hands on `hand_search` and `raised_hands`. The paper has none of these.
"""

from math import ceil

from app.timeline.labels import HANDS, SITUATION
from app.timeline.messages import Message
from app.timeline.model import Area
from worker.media.shots import SAMPLE_MS
from worker.pipeline.stage import Inputs, Output, Stage, Watching
from worker.pipeline.survey import Survey
from worker.room.class_moments import ClassMoments
from worker.stages.students.class_postures import ClassPostures
from worker.stages.students.classifier import HAND, PostureClassifier
from worker.stages.students.extraction import SeatExtractor, SeatMeasurements, gather_poses
from worker.stages.students.groupings import class_band, to_grouping
from worker.stages.students.moments import describe_moments
from worker.stages.students.raised_hands import hands_track
from worker.stages.students.situations import find_situations

NAME = "situations"


def label_students(inputs: Inputs, classifier: PostureClassifier | None = None) -> Output:
    """The track of situations that fits best, and the groupings with fewer and more that an instructor may choose."""
    survey, rows = inputs[Survey], inputs[SeatMeasurements].rows
    if not len(rows):
        return Output(not_assessed={NAME: Message("no_postures")})
    samples = ceil(inputs.duration_ms / SAMPLE_MS)
    postures = ClassPostures(
        gather_poses(rows, survey, inputs[SeatMeasurements].sighted), samples, classifier or PostureClassifier.load()
    )
    clusterings, best = find_situations(postures)
    groupings = [to_grouping(clustering, postures, inputs.duration_ms, survey.aspect) for clustering in clusterings]
    seats = [Area(box) for box in survey.cover_seats()]
    hands = hands_track(postures.counts[:, HAND], inputs.duration_ms)
    return Output(
        tracks={SITUATION.key: groupings[best].spans, HANDS.key: hands},
        fields={"seats": seats, "situations": groupings[best].situations, "band": class_band(postures)},
        groupings=groupings,
        results=[describe_moments(postures)],
    )


def _why_not(survey: Survey) -> Message | None:
    if survey.has_unseated_class or any(layout.class_seats for layout in survey.scenery):
        return None
    if any(layout.is_from_behind for layout in survey.scenery):
        return Message("class_from_behind")
    return Message("no_seats")


STUDENTS = Stage(
    NAME,
    label_students,
    measures=Watching(SeatMeasurements, SAMPLE_MS, SeatExtractor, sketches=True),
    tracks=(SITUATION.key, HANDS.key),
    fields=("seats", "situations", "band"),
    results=(ClassMoments,),
    views=("students", "both"),
    why_not=_why_not,
)
