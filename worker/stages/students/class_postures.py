"""The class over the whole recording, one row every two seconds, whichever framing showed it."""

from dataclasses import dataclass

import numpy as np

from app.timeline.labels import POSTURES
from worker.stages.students.anchoring import Behaviour, read_behaviour
from worker.stages.students.classifier import PostureClassifier
from worker.stages.students.extraction import SeatPoses
from worker.stages.students.postures import (
    StudentPostures,
    combine,
    normalised_keypoints,
    representative_postures,
    tolerate_asynchrony,
)

MIN_VISIBLE_SHARE = 0.2  # of a framing's seats: fewer do not speak for the class


@dataclass(frozen=True)
class FramedClass:
    poses: SeatPoses
    behaviour: Behaviour
    students: list[StudentPostures]

    @classmethod
    def read(cls, poses: SeatPoses, readout: PostureClassifier) -> "FramedClass":
        behaviour = read_behaviour(poses, readout)
        observed = normalised_keypoints(poses, behaviour)
        seats = range(len(poses.boxes))
        return cls(poses, behaviour, [representative_postures(observed[:, i], poses.is_seen[:, i]) for i in seats])


class ClassPostures:
    def __init__(self, framings: list[SeatPoses], samples: int, readout: PostureClassifier) -> None:
        self.framings = [FramedClass.read(poses, readout) for poses in framings]
        self.seats = np.zeros(samples, int)
        self.counts = np.zeros((samples, len(POSTURES)))
        self.in_groups = np.zeros(samples)
        self.writing = np.full(samples, np.nan)
        self.combined = np.zeros((samples, self.framings[0].students[0].centres.shape[1]), np.float32)
        for framed in self.framings:
            rows = framed.poses.samples
            self.seats[rows] = len(framed.students)
            self.counts[rows] = framed.behaviour.postures.sum(1)
            self.in_groups[rows] = framed.behaviour.in_groups
            self.writing[rows] = framed.behaviour.writing
            self.combined[rows] = tolerate_asynchrony(combine(framed.students))
        visible = self.counts.sum(1)
        self.is_visible = visible.round() >= np.maximum(1, MIN_VISIBLE_SHARE * self.seats)
        self.shares = self.counts / np.maximum(visible, 1e-6)[:, None]
