"""How well seats are followed by a real camera that pans and zooms: `python -m benchmarks.moving_camera DATA`."""

import tempfile
from pathlib import Path

import numpy as np
import typer

from app.settings import Settings
from benchmarks.figures import show
from training.rooms import NO_PUPIL, load_room, read_picture
from worker.media.probe import probe
from worker.models.loading import Models
from worker.pipeline.stage import AnalysisOptions, Frame
from worker.pipeline.surveying import survey_recording
from worker.stages.students.locating import SeatLocator

ROOM = "room-c"
MIN_OVERLAP = 0.25  # of a seat with a pupil's labelled box


def main(data: Path) -> None:
    room, models = load_room(data, ROOM), Models(Settings()).fetch()
    with tempfile.TemporaryDirectory() as scratch:
        room.write_film(film := Path(scratch, "room.mp4"))
        source = probe([film], [ROOM])
        survey = survey_recording(source, AnalysisOptions("students"), models, Path(scratch), lambda done: None)

    locator, placed, in_seats, pupils = SeatLocator(survey), 0, 0, 0
    for number, still in enumerate(room.stills):
        pupils += len(np.unique(still.boxes[still.is_pupil], axis=0))  # one may have two labels
        if located := locator.locate(Frame(number * 60_000, read_picture(still.path), None)):
            placed += 1
            in_seats += int(np.sum(still.pupils_of(located.boxes, MIN_OVERLAP) != NO_PUPIL))
    vantages = [layout for layout in survey.scenery if layout.landmarks]
    figures = {
        "Vantages": str(len(vantages)),
        "Seats": str(sum(len(layout.seats) for layout in vantages)),
        "Stills placed": f"{placed} of {len(room.stills)}",
        "Pupils in a seat": f"{in_seats / pupils:.2f}",
    }
    show("A camera that pans and zooms", {ROOM: {**figures}})


if __name__ == "__main__":
    typer.run(main)
