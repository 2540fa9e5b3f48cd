"""Describes each moment of the class and the place that it was filmed from, so that a correction can be carried."""

from dataclasses import dataclass

import numpy as np

from app.timeline.model import RoomDescription
from worker.media.shots import SAMPLE_MS
from worker.models.loading import Models
from worker.pipeline.measurements import Measurements, array_of
from worker.pipeline.stage import Frame, Inputs, Output, Stage, Watching
from worker.pipeline.survey import Survey
from worker.room.class_moments import ClassMoments
from worker.stages.places.fingerprint import DIRECTIONS, edge_directions, fingerprint

LOOK_EVERY_MS = 10_000  # walls do not move
LOOK = np.dtype([("framing", np.int32), ("directions", np.float16, DIRECTIONS)])


@dataclass(frozen=True)
class PlaceMeasurements(Measurements):
    KEY, VERSION = "places", 1

    looks: np.ndarray = array_of(LOOK)


class PlaceExtractor:
    def __init__(self, survey: Survey, models: Models) -> None:
        self._looks: list[tuple[int, np.ndarray]] = []

    def add(self, frame: Frame) -> None:
        if frame.framing is not None:
            self._looks.append((frame.framing, edge_directions(frame.picture)))

    def finish(self) -> PlaceMeasurements:
        return PlaceMeasurements(np.array(self._looks, LOOK))


def describe_room(inputs: Inputs) -> Output:
    moments, looks = inputs[ClassMoments], inputs[PlaceMeasurements].looks
    framings = np.unique(looks["framing"]).tolist()
    place_of = {framing: fingerprint(looks["directions"][looks["framing"] == framing]) for framing in framings}
    places = [place for place in place_of.values() if place]
    filmed_from = np.full(len(moments.figures), -1)
    for shot in inputs[Survey].shots:
        if place := place_of.get(shot.framing):
            filmed_from[shot.start_ms // SAMPLE_MS : -(-shot.end_ms // SAMPLE_MS)] = places.index(place)
    percents = [None if np.isnan(row).any() else np.rint(100 * row).astype(int).tolist() for row in moments.figures]
    version = f"{moments.version}.{PlaceMeasurements.VERSION}"
    return Output(fields={"room": RoomDescription(version, SAMPLE_MS, percents, places, filmed_from.tolist())})


PLACES = Stage(
    "like_moments",
    describe_room,
    measures=Watching(PlaceMeasurements, LOOK_EVERY_MS, PlaceExtractor),
    reads=(ClassMoments,),
    fields=("room",),
)
