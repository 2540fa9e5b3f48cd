"""Where the teacher's hands are and which way the body is turned. Lengths are in torsos unless they are places."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d

from app.timeline.segmentation import ramp
from worker.models.pose import HEAD, HIPS, SHOULDERS, WRISTS, Joint
from worker.room.body import FINGERS, middle
from worker.room.teacher_path import TeacherPath

SHOULDER_WIDTH = 0.6  # seen square on
TOUCH = 0.75  # between a hand and a mark that it may have made: arms are misread by this much from behind


@dataclass(frozen=True)
class Hands:
    path: TeacherPath
    places: np.ndarray  # (steps, 2 hands, 2) picture widths
    lift: np.ndarray  # (steps, 2 hands) above the hips
    outward: np.ndarray  # (steps, 2 hands) beyond the shoulders, to the picture's right
    from_face: np.ndarray  # (steps, 2 hands)
    is_hidden: np.ndarray  # (steps, 2 hands)
    facing: np.ndarray  # (steps,) 1 towards the camera, 0 side on, -1 away

    @classmethod
    def of(cls, path: TeacherPath) -> "Hands":
        points, torso = path.points, path.torso[:, None]
        places = (points[:, WRISTS] + points[:, FINGERS]) / 2
        width = (points[:, Joint.LEFT_SHOULDER, 0] - points[:, Joint.RIGHT_SHOULDER, 0]) / path.torso
        shoulders = points[:, SHOULDERS, 0]
        between_shoulders = np.clip(places[..., 0], shoulders.min(1)[:, None], shoulders.max(1)[:, None])
        return cls(
            path,
            places,
            lift=(middle(points, HIPS)[:, 1:] - places[..., 1]) / torso,
            outward=(places[..., 0] - between_shoulders) / torso,
            from_face=np.linalg.norm(places - middle(points, HEAD)[:, None], axis=-1) / torso,
            is_hidden=path.rows["visibility"][:, WRISTS] < 0,
            facing=np.clip(uniform_filter1d(width, 2, mode="nearest") / SHOULDER_WIDTH, -1, 1),
        )

    def could_touch(self, place: np.ndarray, steps: np.ndarray) -> np.ndarray:
        """0 to 1 at each step: a lifted hand was near the place, or the turned back hid both it and a hand."""
        torso = self.path.torso[steps]
        apart = np.linalg.norm(self.places[steps] - place, axis=-1) / torso[:, None]
        by_hand = (ramp(apart, (TOUCH, 0)) * (self.lift[steps] > 0.2)).max(1, initial=0)
        behind = np.linalg.norm(middle(self.path.points[steps], SHOULDERS) - place, axis=-1) / torso
        unseen = 0.3 * ramp(behind, (TOUCH, 0)) * (self.facing[steps] < -0.3) * self.is_hidden[steps].any(1)
        return np.maximum(by_hand, unseen) * self.path.is_seen[steps]
