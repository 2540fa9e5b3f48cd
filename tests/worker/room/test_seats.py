import numpy as np

from simulation.footage import SEAT_SIZE, SEATS, WIDTH, classroom, portrait
from worker.models.pose import HEAD, SHOULDERS, kept_area
from worker.models.seated import regions
from worker.room.seats import find_seats
from worker.room.snapshots import Snapshot


def seats_in(pictures, models):
    tiles = models.people.plan_tiles(pictures[-1])
    return find_seats(models.map(lambda picture: Snapshot.of(picture, models.people.find(picture, tiles)), pictures))


def test_a_late_student_has_a_seat_and_a_poster_has_none(models):
    pictures = [classroom(second, range(5 if second < 5 else 6), poster=True) for second in range(8)]
    people = models.people.find(pictures[-1], models.people.plan_tiles(pictures[-1]))
    assert people[:, 1].min() < 60, "the detector itself takes the poster for a person"
    seats = seats_in(pictures, models)
    assert np.abs(np.sort(seats[:, 0] * WIDTH) - sorted(x for x, _ in SEATS)).max() < 40


def test_a_hall_of_a_hundred(models):
    def hall(seed):
        picture, random = np.full((1944, 3456, 3), 170, np.uint8), np.random.default_rng(seed)
        for index in range(98):
            x, y = np.array([30 + index % 14 * 240, 40 + index // 14 * 265]) + random.integers(-8, 9, 2)
            picture[y : y + 176, x : x + 150] = portrait(index + index // 14)
        return picture

    assert 93 <= len(seats_in([hall(seed) for seed in range(3)], models)) <= 100


def test_the_teacher_and_reflections_have_no_seat():
    students = [
        (x, y, x + size, y + 1.1 * size) for y, size in ((150, 50), (260, 70), (390, 90)) for x in (100, 300, 500)
    ]
    stander, reflection = (700, 120, 780, 360), (820, 150, 870, 205)

    def look(index):
        picture = np.random.default_rng(index).integers(0, 255, (54, 96, 3), np.uint8).repeat(10, 0).repeat(10, 1)
        picture[:, 800:] //= 8
        walker = (60 * index, 20, 60 * index + 45, 75)
        return Snapshot.of(picture, np.array([*students, stander, reflection, walker], float))

    seats = find_seats([look(index) for index in range(12)]) * [960, 540, 960, 540]
    assert sorted(map(tuple, seats.round())) == sorted(map(tuple, np.round(students)))


def test_the_windowed_pose_model_agrees_with_the_whole_one(models):
    picture, boxes = classroom(0), np.array([(x, y, x + SEAT_SIZE[0], y + SEAT_SIZE[1]) for x, y in SEATS], float)
    corners, sides = regions(boxes)
    poses = models.seated.read(picture, boxes)
    for box, corner, side, points in zip(boxes, corners, sides, poses.points, strict=True):
        whole = models.pose.read_region(picture, np.r_[corner, side], kept_area(box)).points
        apart = np.linalg.norm(corner + side * points - whole[: len(points)], axis=1)
        assert apart[[*HEAD, *SHOULDERS]].mean() < 0.1 * SEAT_SIZE[0]
    assert np.allclose(models.seated.read(picture, boxes[5:]).points, poses.points[5:], atol=0.005)


def test_where_most_sit_still_none_is_taken_for_a_poster():
    people = np.array([(x, 100, x + 100, 220) for x in (20, 170, 320, 470)], float)
    random = np.random.default_rng(0)
    room, snapshots = random.integers(0, 256, (18, 32, 3), np.uint8), []
    for _ in range(5):
        room[:, 23:] = random.integers(0, 256, (18, 9, 3))  # only the last one moves
        snapshots.append(Snapshot.of(room.repeat(20, 0).repeat(20, 1), people))
    assert len(find_seats(snapshots)) == 4
