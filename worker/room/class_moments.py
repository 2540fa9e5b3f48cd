"""The class as a whole, moment by moment: what the students' stage hands on for finding like moments."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class ClassMoments:
    version: str  # figures of different versions cannot be compared
    figures: np.ndarray  # (samples, described_class.FIGURES), from 0 to 1; NaN where it cannot be described
