"""Describes each moment by figures of the whole class, from which no student can be told."""

import hashlib

import numpy as np

from worker.room.class_moments import ClassMoments
from worker.stages.students.class_postures import ClassPostures
from worker.stages.students.classifier import WEIGHTS
from worker.stages.students.extraction import SeatMeasurements

VERSION = 1  # raise it when the figures change for a reason other than new weights or measurements
MIN_STUDENTS = 3  # seen at once: the figures of fewer would be those of a person


def describe_moments(postures: ClassPostures) -> ClassMoments:
    """Each posture's share of the class, and the sign of group work."""
    figures = np.column_stack([postures.shares, postures.in_groups])
    is_class = postures.is_visible & (postures.counts.sum(1).round() >= MIN_STUDENTS)
    weights = hashlib.sha256(WEIGHTS.path.read_bytes()).hexdigest()[:16]
    return ClassMoments(f"{VERSION}.{SeatMeasurements.VERSION}.{weights}", np.where(is_class[:, None], figures, np.nan))
