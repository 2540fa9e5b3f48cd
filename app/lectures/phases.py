"""The three phases of an analysis, as the pages and the command line name them."""

from typing import NamedTuple

from app.translation import N_


class StepName(NamedTuple):
    name: str
    share: float  # of a typical analysis's time


STEPS = {
    "survey": StepName(N_("Looking at the room"), 0.15),
    "measure": StepName(N_("Watching and listening"), 0.82),
    "label": StepName(N_("Building the timeline"), 0.03),
}
