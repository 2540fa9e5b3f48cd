import cv2
import numpy as np

from app.store.results import load_summary
from app.store.tables import Lecture
from app.timeline.described_class import MAX_PLACE_DIFFERENCE, place_difference
from tests.helpers.databases import on_sqlite
from tests.helpers.rooms import class_in
from worker.stages.places.fingerprint import edge_directions, fingerprint


def room(seed):
    """Walls, windows and benches, as far as edges go."""
    random, picture = np.random.default_rng(seed), np.full((360, 640, 3), 120, np.uint8)
    for _ in range(25):
        start, end = random.integers(0, (640, 360), (2, 2)).tolist()
        cv2.line(picture, start, end, [int(random.integers(0, 255))] * 3, 6)
    return picture


def with_people(picture, seed):
    random, picture = np.random.default_rng(seed), picture.copy()
    for head in random.integers((0, 150), (640, 360), (15, 2)).tolist():
        cv2.circle(picture, head, 12, random.integers(0, 255, 3).tolist(), -1)
    return picture


def place_of(picture):
    return fingerprint(edge_directions(picture)[None])


def test_a_place_is_known_with_other_people_light_and_size_and_is_not_another():
    place = place_of(with_people(room(0), 1))
    another_day = cv2.resize(np.roll(with_people(room(0), 2), 4, 1) // 2, (1280, 720))
    assert place_difference(place, place_of(another_day)) < MAX_PLACE_DIFFERENCE
    others = [room(0)[:, ::-1].copy(), room(0)[90:270, 160:480].copy(), *(room(seed) for seed in range(1, 6))]
    assert all(place_difference(place, place_of(other)) > MAX_PLACE_DIFFERENCE for other in others)
    assert place_of(np.zeros((360, 640, 3), np.uint8)) is None


@on_sqlite
def test_an_analysis_describes_its_class_and_a_correction_carries_to_the_next(site, owner, short_lecture_video):
    def analysed(date):
        url = owner.upload(short_lecture_video.read_bytes(), date=date).json()["url"]
        site.work()
        return url

    first = analysed("2026-10-01")
    with site.store.session() as db:
        described = load_summary(db.get_one(Lecture, first.rpartition("/")[2]).shown).room
    assert (len(described.places), set(described.filmed_from)) == (1, {0})
    assert all(98 <= sum(moment[:4]) <= 102 for moment in described.moments)

    earlier = class_in(version=described.version)
    earlier.timeline.room.places[:] = described.places
    url = site.lecture_with(owner, earlier, date="2026-09-01")
    for start in (0, 120):
        owner.correct(url, "situation", start, start + 60, "looking_away")
    owner.save(url, f"{url}/situations/like-moments/accept")
    later = analysed("2026-10-08")
    owner.submit(f"{first}/analyse")
    site.work()
    for url in (first, later):
        assert [scene["label"] for scene in owner.timeline(url)["tracks"]["situation"]] == ["looking_away"]
