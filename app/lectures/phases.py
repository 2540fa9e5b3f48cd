"""The three phases of an analysis, as the pages and the command line name them."""

from typing import NamedTuple


class StepName(NamedTuple):
    name: str
    share: float  # of a typical analysis's time


STEPS = {
    "survey": StepName("Looking at the room", 0.15),
    "measure": StepName("Watching and listening", 0.82),
    "label": StepName("Building the timeline", 0.03),
}
