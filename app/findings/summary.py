"""What a lecture was like, the moments worth watching again, and what to ask oneself. Descriptions, never verdicts."""

from itertools import chain, zip_longest
from typing import TypeVar

from app.findings.moments import LEAD_IN_MS, Moment
from app.findings.situations import class_findings, class_moments, class_reflections
from app.findings.speech import talk_findings, talk_moments, talk_reflections
from app.findings.teaching import teacher_findings, teacher_moments, teacher_reflections
from app.timeline.model import Timeline

MAX_FINDINGS, MAX_MOMENTS, MAX_REFLECTIONS = 6, 5, 3  # for a first page that stands alone
Item = TypeVar("Item")


def main_findings(timeline: Timeline) -> list[str]:
    """The first few of each kind, with each kind kept together."""
    kinds = [talk_findings(timeline), class_findings(timeline), teacher_findings(timeline)]
    chosen = _interleaved(*kinds)[:MAX_FINDINGS]
    return [finding for finding in chain(*kinds) if finding in chosen]


def moments_to_rewatch(timeline: Timeline) -> list[Moment]:
    """The first few of each kind that lie apart, in the order of time."""
    chosen: list[Moment] = []
    for moment in _interleaved(talk_moments(timeline), class_moments(timeline), teacher_moments(timeline)):
        if all(abs(moment.time_ms - other.time_ms) > LEAD_IN_MS for other in chosen):
            chosen.append(moment)
    return sorted(chosen[:MAX_MOMENTS], key=lambda moment: moment.time_ms)


def reflections(timeline: Timeline) -> list[str]:
    kinds = (talk_reflections(timeline), class_reflections(timeline), teacher_reflections(timeline))
    return _interleaved(*kinds)[:MAX_REFLECTIONS]


def _interleaved(*kinds: list[Item]) -> list[Item]:
    """The first of each list, then the second of each, and so on."""
    return [item for item in chain(*zip_longest(*kinds)) if item is not None]
