"""A whole stage in one file: when the room's lights are on."""

from dataclasses import dataclass

import numpy as np

from app.timeline.model import Span
from app.timeline.segmentation import runs
from worker.pipeline.measurements import Measurements, array_of
from worker.pipeline.stage import Output, Stage, Watching

EVERY_MS = 1000


@dataclass(frozen=True)
class Brightness(Measurements):
    KEY, VERSION = "lights", 1

    levels: np.ndarray = array_of(np.float32)


class LightMeter:
    def __init__(self, survey, models):
        self.levels = []

    def add(self, frame):
        self.levels.append(frame.picture.mean())

    def finish(self):
        return Brightness(np.array(self.levels, np.float32))


def label_lights(inputs):
    is_lit = inputs[Brightness].levels > 100
    spans = [Span(a * EVERY_MS, b * EVERY_MS, "lit" if is_lit[a] else "dark") for a, b in runs(is_lit)]
    return Output({"lights": spans})


LIGHTS = Stage("Lights", label_lights, measures=Watching(Brightness, EVERY_MS, LightMeter), tracks=("lights",))
