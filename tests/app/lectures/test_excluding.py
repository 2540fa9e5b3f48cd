"""An excluded area is followed from the moment at which it was drawn."""

import io

import av
import numpy as np
from sqlalchemy import select

from app.store.tables import Recording
from simulation.cameras import filmed, wide_room
from simulation.footage import write_video

RED = (230, 20, 20)
OVER_RED, CORNER = [0.6, 0.4, 0.75, 0.7], [0, 0, 0.05, 0.05]


def test_an_area_drawn_at_one_moment_covers_its_place_after_a_pan(site, owner, tmp_path):
    room = wide_room()
    room[250:310, 480:530] = RED
    video = write_video(tmp_path / "a.mp4", lambda t: filmed(room, 400 if t < 2 else 650), 8, rate=1)
    url = owner.upload(video.read_bytes()).json()["url"]
    [recording] = owner.recordings(url)

    def stored_times():
        with site.store.session() as db:
            return db.scalars(select(Recording)).one().areas["excluded_at_ms"]

    assert owner.draw(recording, excluded=[OVER_RED], excluded_at_ms=[-1]).status_code == 422
    assert owner.draw(recording, excluded=[OVER_RED], excluded_at_ms=[1000]).status_code == 204
    site.work()
    with av.open(io.BytesIO(owner.get(f"{recording}/video").content)) as copy:
        pictures = np.array([frame.to_ndarray(format="rgb24") for frame in copy.decode(video=0)], int)
    assert not (np.abs(pictures - RED).max(-1) < 60).any()
    assert pictures.std((1, 2, 3)).min() > 10, "the rest of the room still shows"

    assert owner.draw(recording, excluded=[CORNER, OVER_RED]).status_code == 204
    assert stored_times() == [4000, 1000], "a new area without a time is on the cover, and an old one keeps its time"
