"""The class over the whole recording, one row every two seconds, whichever framing showed it."""

from dataclasses import dataclass

import numpy as np

from app.timeline.labels import POSTURES
from worker.stages.students.anchoring import Behaviour, read_behaviour
from worker.stages.students.classifier import PostureClassifier
from worker.stages.students.extraction import SeatPoses
from worker.stages.students.facing import find_level_head
from worker.stages.students.postures import (
    RepresentativePostures,
    combined_postures,
    observed_postures,
    representative_postures,
    tolerate_asynchrony,
)

MIN_VISIBLE_SHARE = 0.2  # of a framing's seats, seen and clearly read: fewer do not speak for the class


@dataclass(frozen=True)
class FramingPostures:
    """The class as one camera position shows it."""

    poses: SeatPoses
    behaviour: Behaviour
    students: list[RepresentativePostures]  # by seat

    @classmethod
    def read(cls, poses: SeatPoses, classifier: PostureClassifier, level_head: float) -> "FramingPostures":
        behaviour = read_behaviour(poses, classifier, level_head)
        observed = observed_postures(poses, behaviour)
        students = [
            representative_postures(observed[:, seat], poses.is_seen[:, seat]) for seat in range(len(poses.boxes))
        ]
        return cls(poses, behaviour, students)


class ClassPostures:
    """Each array has a row for each of the recording's `samples`."""

    seats: np.ndarray  # (moments,) how many the framing has; 0 where none shows the class
    counts: np.ndarray  # (moments, postures) the expected number of students in each
    shares: np.ndarray  # (moments, postures) of the students who are seen
    is_visible: np.ndarray  # (moments,) whether enough are clearly read to speak for the class
    in_groups: np.ndarray  # (moments,) as in Behaviour
    writing: np.ndarray  # (moments,) as in Behaviour
    combined: np.ndarray  # (moments, features) the combined representative postures, R in the paper

    def __init__(self, framings: list[SeatPoses], samples: int, classifier: PostureClassifier) -> None:
        level_head = find_level_head(framings)
        self.framings = [FramingPostures.read(poses, classifier, level_head) for poses in framings]
        self.seats = np.zeros(samples, int)
        self.counts = np.zeros((samples, len(POSTURES)))
        self.in_groups = np.zeros(samples)
        self.writing = np.full(samples, np.nan)
        features = self.framings[0].students[0].centres.shape[1]
        self.combined = np.zeros((samples, features), np.float32)
        clearly_read = np.zeros(samples, int)
        for framing in self.framings:
            rows = framing.poses.samples
            self.seats[rows] = len(framing.students)
            self.counts[rows] = framing.behaviour.postures.sum(1)
            clearly_read[rows] = framing.behaviour.is_clear.sum(1)
            self.in_groups[rows] = framing.behaviour.in_groups
            self.writing[rows] = framing.behaviour.writing
            self.combined[rows] = tolerate_asynchrony(combined_postures(framing.students))
        students_seen = self.counts.sum(1)
        self.is_visible = clearly_read >= np.maximum(1, MIN_VISIBLE_SHARE * self.seats)
        self.shares = self.counts / np.maximum(students_seen, 1e-6)[:, None]
