"""Where the teacher's hands are and which way the body is turned. Lengths are in torsos unless they are places."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d

from app.timeline.segmentation import ramp
from worker.models.pose import HEAD, HIPS, SHOULDERS, WRISTS, Joint
from worker.room.body import FINGERS, middle
from worker.room.teacher_path import TeacherPath

SHOULDER_WIDTH = 0.6  # seen square on
TOUCH_DISTANCE = 0.75  # between a hand and a mark that it may have made: arms are misread by this much from behind
MIN_WRITING_LIFT = 0.2  # a lower hand hangs at the side
BACK_TURNED = -0.3  # of `facing`
HIDDEN_HAND_WEIGHT = 0.3  # as evidence, of a hand that is seen at the place
FACING_WINDOW_STEPS = 2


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
        """The hands at every step of the path. A hand lies midway between its wrist and its index finger."""
        points, torso = path.points, path.torso[:, None]
        places = (points[:, WRISTS] + points[:, FINGERS]) / 2
        shoulder_width = (points[:, Joint.LEFT_SHOULDER, 0] - points[:, Joint.RIGHT_SHOULDER, 0]) / path.torso
        shoulders = points[:, SHOULDERS, 0]
        between_shoulders = np.clip(places[..., 0], shoulders.min(1)[:, None], shoulders.max(1)[:, None])
        return cls(
            path,
            places,
            lift=(middle(points, HIPS)[:, 1:] - places[..., 1]) / torso,
            outward=(places[..., 0] - between_shoulders) / torso,
            from_face=np.linalg.norm(places - middle(points, HEAD)[:, None], axis=-1) / torso,
            is_hidden=path.rows["visibility"][:, WRISTS] < 0,
            facing=np.clip(
                uniform_filter1d(shoulder_width, FACING_WINDOW_STEPS, mode="nearest") / SHOULDER_WIDTH, -1, 1
            ),
        )

    def higher_hand(self, step: int) -> np.ndarray:
        """(2,) its place."""
        return self.places[step, self.lift[step].argmax()]

    def could_touch(self, places: np.ndarray, steps: np.ndarray) -> np.ndarray:
        """(places, steps) 0 to 1: a lifted hand was near the place, or the turned back hid both it and a hand."""
        torso = self.path.torso[steps]
        from_hands = np.linalg.norm(self.places[steps] - places[:, None, None], axis=-1) / torso[:, None]
        is_lifted = self.lift[steps] > MIN_WRITING_LIFT
        by_seen_hand = (ramp(from_hands, (TOUCH_DISTANCE, 0)) * is_lifted).max(-1, initial=0)

        from_chest = np.linalg.norm(middle(self.path.points[steps], SHOULDERS) - places[:, None], axis=-1) / torso
        is_behind_back = (self.facing[steps] < BACK_TURNED) & self.is_hidden[steps].any(1)
        by_hidden_hand = HIDDEN_HAND_WEIGHT * ramp(from_chest, (TOUCH_DISTANCE, 0)) * is_behind_back
        return np.maximum(by_seen_hand, by_hidden_hand) * self.path.is_seen[steps]
