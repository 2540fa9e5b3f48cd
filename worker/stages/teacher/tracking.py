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
MIN_PRESENCE = 0.5  # the pose model's probability that a person is there
MIN_TORSO_PIXELS = 6  # a smaller skeleton has collapsed

# Reading a pose
MAX_READS = 3  # of one picture, each where the last found the body
SETTLED_SHARE = 0.12  # of a region's side: if the body is further than this from its middle, it is read again
MAX_RESIZE = 2  # times, from one region to the next: more means that the model has lost the body
REACH_AMONG_SEATS = 0.25  # of a region's side around the body: the rest is greyed, as it may hold students
REACH_MARGINS = np.array([-1, -1, 1, 0.2])  # of that reach: left, above, right and below
REGION_SIDES = (1.3, 2.4)  # a detected box's heights: for a whole body, and for what shows above a lectern
HEADROOM_SHARE = 0.1  # of a region's side, above the box

# Calling on the detector
CONFIRM_UNCLEAR_MS, CONFIRM_CLEAR_MS = 1500, 10_000  # how long a track may go without it
CONFIRM_PIXELS = 288 * 288  # the size at which it sees the teacher's region
SEARCH_WAIT_MS = (1000, 4000)  # between searches of the whole picture
SEARCH_BACKOFF = 1.5  # that wait grows so many times with each search that finds no one
REVIEW_MS = 30_000  # between searches for a likelier teacher than the person being followed
REVIEW_ALONE_MS = 60_000  # where the last one found nobody else
FOLLOWED_BONUS = 0.6  # added to the score of that person
MIN_TEACHER_SCORE = -0.7
MAX_CANDIDATES = 2  # tried in one search, since each costs several reads
MAX_FRONT_SEATS = 3  # checked for a teacher, for the same reason
SAME_PERSON_OVERLAP = 0.3  # intersection over union


class Tracker:
    """Boxes are (left, top, right, bottom) and regions are squares (left, top, side), both in pixels."""

    def __init__(self, models: Models) -> None:
        self._models = models
        self._pose: Pose | None = None
        self._confirmed_ms = self._searched_ms = -REVIEW_MS
        self._search_wait_ms, self._review_ms = 0, REVIEW_MS

    def follow(self, time_ms: int, picture: np.ndarray, layout: RoomLayout) -> Pose | None:
        """The teacher in the next picture, or None if they are not found."""
        pose = None
        if self._pose:
            pose = self._read_until_settled(picture, self._pose.next_region, whole_body(self._pose.points), layout)
        if pose and self._needs_confirming(time_ms, pose):
            self._confirmed_ms = time_ms
            if not self._is_confirmed(picture, pose, layout):
                pose = None
        wait_ms = self._review_ms if pose else self._search_wait_ms
        if time_ms - self._searched_ms >= wait_ms:
            pose = self._search(picture, layout, pose) or pose
            self._confirmed_ms = self._searched_ms = time_ms
            self._search_wait_ms = 0 if pose else int(np.clip(SEARCH_BACKOFF * self._search_wait_ms, *SEARCH_WAIT_MS))
        self._pose = pose
        return pose

    def acquire(self, picture: np.ndarray, box: np.ndarray, layout: RoomLayout) -> Pose | None:
        """The clearest pose of the person in a detected box, which may hold only what shows above a lectern."""
        height, centre_x = sizes(box)[1], (box[0] + box[2]) / 2
        poses = []
        for heights in REGION_SIDES:
            side = heights * height
            region = np.array([centre_x - side / 2, box[1] - HEADROOM_SHARE * side, side])
            pose = self._read_until_settled(picture, region, box, layout)
            if pose and _is_same_person(box, pose):
                poses.append(pose)
        return max(poses, key=lambda pose: pose.clarity, default=None)

    def _read_until_settled(
        self, picture: np.ndarray, region: np.ndarray, body: np.ndarray, layout: RoomLayout
    ) -> Pose | None:
        """Reads a region, and again where the body turns out to be. None if it holds no one."""
        for _ in range(MAX_READS):
            side = region[2]
            reach = side * (REACH_AMONG_SEATS if layout.seats else 1)
            pose = self._models.pose.read_region(picture, region, body + reach * REACH_MARGINS)
            has_kept_size = 1 / MAX_RESIZE < pose.next_region[2] / side < MAX_RESIZE
            if not has_kept_size or torso_length(pose.points) < MIN_TORSO_PIXELS:
                return None
            if np.abs(pose.next_region - region).max() < SETTLED_SHARE * side:
                break
            region, body = pose.next_region, whole_body(pose.points)
        return pose if pose.presence > MIN_PRESENCE and pose.clarity > UNCLEAR else None

    def _needs_confirming(self, time_ms: int, pose: Pose) -> bool:
        interval_ms = CONFIRM_CLEAR_MS if pose.clarity > CLEAR else CONFIRM_UNCLEAR_MS
        return time_ms - self._confirmed_ms >= interval_ms

    def _is_confirmed(self, picture: np.ndarray, pose: Pose, layout: RoomLayout) -> bool:
        """Whether the detector also sees someone there who could be the teacher."""
        corner, side = pose.region[:2], pose.region[2]
        detected = self._models.people.find_within(picture, np.r_[corner, corner + side], CONFIRM_PIXELS)
        return any(_is_same_person(box, pose) for box in self._candidates(picture, detected, layout))

    def _search(self, picture: np.ndarray, layout: RoomLayout, followed: Pose | None) -> Pose | None:
        """The likeliest teacher in the whole picture."""
        height, width = picture.shape[:2]
        detected = self._models.people.find_within(picture, np.array([0, 0, width, height]))
        people = self._candidates(picture, detected, layout)
        self._review_ms = REVIEW_ALONE_MS if len(people) == 1 else REVIEW_MS
        surfaces = [np.array(quad) for quad in (*layout.screens, *layout.boards)]
        scores = teacher_scores(picture, _as_fractions(people, picture), surfaces, layout.teacher_colour)
        is_followed = np.array([followed is not None and _is_same_person(box, followed) for box in people], bool)
        best_first = np.argsort(-scores - FOLLOWED_BONUS * is_followed)
        for index in best_first[:MAX_CANDIDATES]:
            if is_followed[index]:
                return followed
            if scores[index] > MIN_TEACHER_SCORE and (pose := self.acquire(picture, people[index], layout)):
                return pose
        return None

    def _candidates(self, picture: np.ndarray, people: np.ndarray, layout: RoomLayout) -> np.ndarray:
        """The boxes of `people` (n, 4) that are neither students in their seats nor pictures on a screen."""
        fractions = _as_fractions(people, picture)
        is_student = is_seated(fractions, np.reshape(layout.seats, (-1, 4)))
        if layout.is_from_behind:  # a teacher who stays behind a lectern has a seat too, but faces the other way
            front_first = np.flatnonzero(is_student)[np.argsort(people[is_student, 1])]
            for index in front_first[:MAX_FRONT_SEATS]:
                pose = self._models.pose.read(picture, upper_bodies(people)[index])
                is_student[index] = not (pose.faces_camera and pose.clarity > CLEAR)
        is_on_screen = is_pictured(fractions, [np.array(quad) for quad in layout.screens])
        return people[~is_student & ~is_on_screen]


def _as_fractions(boxes: np.ndarray, picture: np.ndarray) -> np.ndarray:
    height, width = picture.shape[:2]
    return boxes / [width, height, width, height]


def _is_same_person(box: np.ndarray, pose: Pose) -> bool:
    """Legs are often hidden, so the pose's body is compared only down to where the box ends."""
    body = whole_body(pose.points)
    bottom = max(box[3], body[1] + 1)
    return overlaps(box[None], np.r_[body[:3], bottom][None]).item() > SAME_PERSON_OVERLAP
