"""What a lecture was like, in sentences, and the moments worth watching again. Descriptions, never verdicts."""

from itertools import chain, zip_longest

from app.timeline.class_findings import class_findings, class_moments
from app.timeline.model import Timeline
from app.timeline.moments import LEAD_IN_MS, Moment
from app.timeline.teacher_findings import teacher_findings, teacher_moments

MOMENTS = 5


def main_findings(timeline: Timeline) -> list[str]:
    return class_findings(timeline) + teacher_findings(timeline)


def moments_to_rewatch(timeline: Timeline) -> list[Moment]:
    """The two sides of the room take turns."""
    chosen: list[Moment] = []
    for moment in filter(None, chain(*zip_longest(class_moments(timeline), teacher_moments(timeline)))):
        if all(abs(moment.time_ms - other.time_ms) > LEAD_IN_MS for other in chosen):
            chosen.append(moment)
    return sorted(chosen[:MOMENTS], key=lambda moment: moment.time_ms)
