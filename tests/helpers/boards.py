"""A drawn teacher with a known skeleton, who writes on a board, points at it and wipes it."""

import cv2
import numpy as np

from app.timeline.areas import DrawnAreas
from simulation.stages import result_of
from worker.media.frames import blanked
from worker.media.shots import Shot
from worker.media.source import Media, MediaFile
from worker.models.pose import ANKLES, EARS, ELBOWS, HIPS, JOINTS, SHOULDERS, WRISTS
from worker.pipeline.stage import Frame
from worker.pipeline.survey import RoomLayout, Survey
from worker.room import teacher_path as path
from worker.room.body import FINGERS
from worker.room.quads import bounds
from worker.room.redrawing import redrawn
from worker.room.silhouette import silhouette
from worker.room.snapshots import Snapshot
from worker.room.surfaces import find_surfaces
from worker.room.teacher_path import TeacherPose
from worker.stages.boards import BOARDS
from worker.stages.boards.extraction import BoardExtractor
from worker.stages.camera import AUTO_CAMERA
from worker.stages.teacher import ACTIONS, TRACKING
from worker.stages.teacher.extraction import PathMeasurements

SIZE, TORSO = (960, 540), 90
BOARD = np.array([(100, 60), (860, 60), (860, 330), (100, 330)])
# Text, where it starts, and the seconds in which it is written and wiped.
LINES = [("force = mass x accel", (160, 130), 6, 46), ("energy is conserved", (160, 130), 56, 999)]
SECONDS, WRITING_SECONDS, SPEED = 80, 12, 28
ASIDE = np.array([900.0, 200])


def skeleton(chest, hand=None, side=1):
    """Facing the class with the arms down, or from behind with one hand at `hand`."""
    mirror = np.array([[1, 1], [-1, 1]]) * [1 if hand is None else -1, 1]
    points = np.tile(chest + np.array([0, -0.45 * TORSO]), (JOINTS, 1))
    places = [
        (EARS, 0.13, -0.45),
        (SHOULDERS, 0.3, 0),
        (HIPS, 0.2, 1),
        (ANKLES, 0.2, 2.6),
        (ELBOWS, 0.35, 0.5),
        (WRISTS, 0.35, 1),
        (FINGERS, 0.35, 1.1),
    ]
    for joints, x, y in places:
        points[joints] = chest + TORSO * mirror * (x, y)
    if hand is not None:
        arm = side > 0
        points[[WRISTS[arm], FINGERS[arm]]], points[ELBOWS[arm]] = hand, (hand + chest) / 2
    return points


def teacher_at(t, side):
    for _, (x, y), start, _ in LINES:
        if start <= t < start + WRITING_SECONDS:
            hand = np.array([x + SPEED * (t - start), y - 10])
            return skeleton(hand + TORSO * np.array([-0.7 * side, 0.2]), hand, side)
    if 28 <= t < 34 or 44 <= t < 48:  # points at the old writing; wipes it
        hand = np.array([300 if t < 34 else 160 + 90 * (t - 44), 120.0])
        return skeleton(hand + TORSO * np.array([-0.7 * side, 0.2]), hand, side)
    return skeleton(ASIDE)


def room_at(t, points, is_chalk):
    picture = np.full((SIZE[1], SIZE[0], 3), (150, 120, 90), np.uint8)
    paper, ink = ((35, 60, 48), (225, 225, 215)) if is_chalk else ((205, 205, 205), (20, 30, 140))
    cv2.fillConvexPoly(picture, BOARD, paper)
    for text, (x, y), start, wiped in LINES:
        written = cv2.putText(picture.copy(), text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 1.1, ink, 2, cv2.LINE_AA)
        reached = int(x + SPEED * min(t - start, WRITING_SECONDS))
        if start <= t < wiped:
            picture[:, :reached] = written[:, :reached]
    picture[
        cv2.erode(silhouette(TeacherPose(points), np.eye(3), SIZE[::-1]).astype(np.uint8), np.ones((15, 15))) > 0
    ] = (
        120,
        40,
        40,
    )
    return (picture * (0.85 + 0.15 * np.cos(t / 5))).astype(np.uint8)


def look_at(t, is_chalk, side, excluded=()):
    points = teacher_at(t, side)
    box = bounds(points) + 0.4 * TORSO * np.array([-1, -1, 1, 1])
    return Snapshot.of(blanked(room_at(t, points, is_chalk), excluded), box[None])


def read_boards(is_chalk, side, excluded=()):
    def seen(t, points):
        return blanked(room_at(t, points, is_chalk), excluded)

    looks = [look_at(t, is_chalk, side, excluded) for t in range(2, SECONDS, 9)]
    screens, boards = ([quad.round(4).tolist() for quad in quads] for quads in find_surfaces(looks, excluded))
    media = Media((MediaFile(0, 0, SECONDS * 1000, 0, None),), ())
    survey = Survey(
        media, "teacher", 16 / 9, [Shot(0, SECONDS * 1000, 0)], [RoomLayout(screens=screens, boards=boards)]
    )
    survey = redrawn(survey, DrawnAreas(list(excluded)))
    extractor, rows = BoardExtractor(survey), np.zeros(2 * SECONDS, path.ROW)
    for step in range(len(rows)):
        points = teacher_at(step / 2, side)
        if step % 2 == 0:
            extractor.add(Frame(step * 500, seen(step / 2, points), 0, {TeacherPose: TeacherPose(points)}))
        rows[step] = (step, 0, points / SIZE[0], 5, 0, 0, 0, TORSO)
    return result_of(
        [TRACKING, BOARDS, ACTIONS, AUTO_CAMERA], SECONDS * 1000, survey, PathMeasurements(rows), extractor.finish()
    )
