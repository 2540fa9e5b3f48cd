"""The process that analyses: it answers each picture with a direction."""

from contextlib import suppress

from worker.live.child import GONE, parent_connection
from worker.live.directing.director import LiveDirector
from worker.models.loading import Models


def main() -> None:
    parent = parent_connection()
    with suppress(*GONE):
        settings, has_second_camera = parent.recv()
        models, director = Models(settings, threads=1), None
        _ = models.people, models.pose  # loaded now, so that the first picture is a fresh one
        parent.send(None)
        while True:
            live = parent.recv()
            director = director or LiveDirector(models, live.picture.shape[1::-1], has_second_camera)
            parent.send(director.direct(live))


if __name__ == "__main__":
    main()
