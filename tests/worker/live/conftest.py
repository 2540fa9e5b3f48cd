import pytest

from simulation.footage import write_video
from tests.helpers.broadcasts import (
    RATE,
    room,
)


@pytest.fixture(autouse=True)
def _no_notice_when_the_machine_stalls(monkeypatch):
    monkeypatch.setattr("worker.live.compositor.NO_SIGNAL_SECONDS", 600)


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("live") / "rehearsal.mp4", room, 2, RATE, sound="aac")
