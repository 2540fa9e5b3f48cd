"""Follows the teacher from picture to picture with the pose model, and calls on the slower detector only in doubt."""

import numpy as np

from worker.models.boxes import overlaps, sizes
from worker.models.loading import Models
from worker.models.pose import Pose
from worker.pipeline.survey import RoomLayout
from worker.room.body import torso_length, whole_body
from worker.room.seats import upper_bodies
from worker.room.teacher_choice import is_pictured, is_seated, teacher_scores

CLEAR, UNCLEAR = 0.0, -1.3  # of a pose's clarity: surely a person, and surely none
CONFIRM_MS = (1500, 10_000)  # how long an unclear and a clear track may go without the detector
CONFIRM_PIXELS = 288 * 288
SEARCH_MS = (1000, 4000)  # the wait between searches of the whole picture, which grows while they find no one
REVIEW_MS = 30_000  # between searches for a likelier teacher than the person being followed
LOYALTY = 0.6  # added to the score of that person
MIN_SCORE = -0.7
SETTLED = 0.12  # of a region's side: if the body is further than this from its middle, it is read again


class Tracker:
    def __init__(self, models: Models) -> None:
        self._models = models
        self._pose: Pose | None = None
        self._confirmed_ms = self._searched_ms = -REVIEW_MS
        self._search_wait_ms = 0

    def follow(self, time_ms: int, picture: np.ndarray, scenery: RoomLayout) -> Pose | None:
        pose = self._pose and self._settle(picture, self._pose.next_region, whole_body(self._pose.points), scenery)
        if pose and time_ms - self._confirmed_ms >= CONFIRM_MS[pose.clarity > CLEAR]:
            self._confirmed_ms = time_ms
            pose = pose if self._is_confirmed(picture, pose, scenery) else None
        if time_ms - self._searched_ms >= (REVIEW_MS if pose else self._search_wait_ms):
            pose = self._search(picture, scenery, pose) or pose
            self._confirmed_ms = self._searched_ms = time_ms
            self._search_wait_ms = 0 if pose else int(np.clip(1.5 * self._search_wait_ms, *SEARCH_MS))
        self._pose = pose
        return pose

    def _settle(self, picture: np.ndarray, region: np.ndarray, body: np.ndarray, scenery: RoomLayout) -> Pose | None:
        """Read a region, and again where the body turns out to be. Among students, what is beyond reach is greyed."""
        for _ in range(3):
            reach = region[2] * (0.25 if scenery.seats else 1)
            pose = self._models.pose.read_region(picture, region, body + reach * np.array([-1, -1, 1, 0.2]))
            if not 0.5 < pose.next_region[2] / region[2] < 2 or torso_length(pose.points) < 6:
                return None
            is_settled = np.abs(pose.next_region - region).max() < SETTLED * region[2]
            region, body = pose.next_region, whole_body(pose.points)
            if is_settled:
                break
        return pose if pose.presence > 0.5 and pose.clarity > UNCLEAR else None

    def _is_confirmed(self, picture: np.ndarray, pose: Pose, scenery: RoomLayout) -> bool:
        area = np.r_[pose.region[:2], pose.region[:2] + pose.region[2]]
        people = self._candidates(picture, self._models.people.find_within(picture, area, CONFIRM_PIXELS), scenery)
        return bool(_is_same(people, pose).any())

    def _search(self, picture: np.ndarray, scenery: RoomLayout, followed: Pose | None) -> Pose | None:
        size = np.tile(picture.shape[1::-1], 2)
        people = self._candidates(picture, self._models.people.find_within(picture, size * [0, 0, 1, 1]), scenery)
        surfaces = [np.array(quad) for quad in (*scenery.screens, *scenery.boards)]
        scores = teacher_scores(picture, people / size, surfaces, scenery.teacher_colour)
        is_followed = _is_same(people, followed) if followed else np.zeros(len(people), bool)
        for index in np.argsort(-scores - LOYALTY * is_followed)[:2]:
            if is_followed[index]:
                return followed
            if scores[index] > MIN_SCORE and (pose := self.acquire(picture, people[index], scenery)):
                return pose
        return None

    def acquire(self, picture: np.ndarray, box: np.ndarray, scenery: RoomLayout) -> Pose | None:
        """The box may hold a whole body, or only what shows above a lectern."""
        height = sizes(box)[1]
        middle = (box[0] + box[2]) / 2
        regions = [np.array([middle - side / 2, box[1] - 0.1 * side, side]) for side in (1.3 * height, 2.4 * height)]
        poses = [pose for region in regions if (pose := self._settle(picture, region, box, scenery))]
        return max(
            (pose for pose in poses if _is_same(box[None], pose)[0]), key=lambda pose: pose.clarity, default=None
        )

    def _candidates(self, picture: np.ndarray, people: np.ndarray, scenery: RoomLayout) -> np.ndarray:
        fractions = people / np.tile(picture.shape[1::-1], 2)
        is_student = is_seated(fractions, np.reshape(scenery.seats, (-1, 4)))
        if scenery.is_from_behind:  # a teacher who stays behind a lectern has a seat too, but faces the other way
            for index in np.flatnonzero(is_student)[np.argsort(people[is_student, 1])[:3]]:
                pose = self._models.pose.read(picture, upper_bodies(people)[index])
                is_student[index] = not (pose.faces_camera and pose.clarity > CLEAR)
        return people[~is_student & ~is_pictured(fractions, [np.array(quad) for quad in scenery.screens])]


def _is_same(people: np.ndarray, pose: Pose) -> np.ndarray:
    """Legs are often hidden, so the bodies are compared down to where each box ends."""
    body = whole_body(pose.points)
    return np.array(
        [overlaps(box[None], np.r_[body[:3], max(box[3], body[1] + 1)][None]).item() > 0.3 for box in people], bool
    )
