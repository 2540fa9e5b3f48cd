"""Chooses what a first page says, its moments, and what to ask oneself. Descriptions, never verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from typing import TypeVar

from app.findings import talk_moments
from app.findings.editing import Edit, edited
from app.findings.examples import best_first
from app.findings.finding import MOMENT, Finding, Heading
from app.findings.hands import hands_findings
from app.findings.moments import Moment
from app.findings.questions import question_findings
from app.findings.situations import class_findings, class_moments, class_reflections
from app.findings.speech import talk_reflections, voice_findings
from app.findings.structure import episode_moments, structure_findings
from app.findings.talk import find_questions, find_student_questions, knows_questions
from app.findings.teaching import teacher_findings, teacher_moments, teacher_reflections
from app.timeline.labels import GROUP_WORK, HANDS_RAISED
from app.timeline.model import Span, Timeline
from app.translation import current_language, in_language

MAX_MOMENTS, MAX_REFLECTIONS = 5, 3  # for a first page that stands alone
MIN_MOMENTS = 3  # lesser moments fill the page only up to this many
ROOM_SENTENCES, ROOM_SENTENCES_WITHOUT_QUESTIONS = 3, 7  # likewise
OFFERED_OF_A_KIND = 3  # moments, for the instructor to pin
APART_MS = 30_000  # moments that come closer than this show one event
Kinds = list[list[Moment]]  # the moments of each kind, the best first
Item = TypeVar("Item")


def find_all(timeline: Timeline) -> list[Finding]:
    """Everything that Lectern can say on a first page, the spare findings included."""
    findings = _findings(timeline)
    if current_language() == "en":
        return findings
    with in_language("en"):
        english = [(finding.title, finding.text) for finding in _findings(timeline)]
    return [replace(finding, in_english=words) for finding, words in zip(findings, english, strict=True)]


def _findings(timeline: Timeline) -> list[Finding]:
    """Which findings there are, and their order, must not depend on the reader's language."""
    chosen, spare = _choose_moments(timeline)
    return [
        *structure_findings(timeline),
        *question_findings(timeline, chosen),
        *_room_findings(timeline),
        *hands_findings(timeline),
        *(_as_finding(moment, is_spare=False) for moment in chosen),
        *(_as_finding(moment, is_spare=True) for moment in spare),
    ]


@dataclass(frozen=True)
class Overview:
    findings: list[str]  # the sentences on the whole lecture
    moments: list[Moment]  # in the order of time


def overview(timeline: Timeline, edits: Sequence[Edit] = ()) -> Overview:
    """What is on the first page in Lectern's words. The instructor's own need the page, which says whose they are."""
    entries = edited(_findings(timeline), edits, timeline)
    shown = [entry.shown for entry in entries if entry.is_on_page and entry.found and not entry.is_instructors]
    moments = [
        Moment(found.time_ms, found.evidence[0].end_ms, found.label, found.title, found.text, found.quotation)
        for found in shown
        if found.heading is Heading.MOMENTS and found.time_ms is not None and found.label
    ]
    return Overview([finding.text for finding in shown if finding.time_ms is None], moments)


def reflections(timeline: Timeline) -> list[str]:
    kinds = (talk_reflections(timeline), class_reflections(timeline), teacher_reflections(timeline))
    return _interleaved(*kinds)[:MAX_REFLECTIONS]


def _room_findings(timeline: Timeline) -> list[Finding]:
    """The first few of each kind are on the page, with each kind kept together."""
    kinds = [class_findings(timeline), voice_findings(timeline), teacher_findings(timeline)]
    room = ROOM_SENTENCES if knows_questions(timeline) else ROOM_SENTENCES_WITHOUT_QUESTIONS
    chosen = [*kinds[0][:2], *_interleaved(kinds[0][2:], *kinds[1:])][:room]
    return [replace(finding, is_spare=finding not in chosen) for finding in chain(*kinds)]


def _choose_moments(timeline: Timeline) -> tuple[list[Moment], list[Moment]]:
    """Those for the page, each of another kind and from another event, and then the spare ones."""
    telling, lesser, plain = _moments_by_kind(timeline)
    chosen: list[Moment] = []
    filling = (lesser, MIN_MOMENTS) if knows_questions(timeline) else (plain, MAX_MOMENTS)
    for kinds, limit in ((telling, MAX_MOMENTS), filling):
        for kind in kinds:
            titles = {moment.title for moment in chosen}
            if len(chosen) < limit:
                chosen += [moment for moment in kind if moment.title not in titles and _is_apart(moment, chosen)][:1]
    offered = [*telling, *lesser, *plain, talk_moments.stressed_points(timeline)]
    spare: list[Moment] = []
    for moment in _interleaved(*(kind[:OFFERED_OF_A_KIND] for kind in offered)):
        if _is_apart(moment, chosen + spare):
            spare.append(moment)
    return chosen, spare


def _moments_by_kind(timeline: Timeline) -> tuple[Kinds, Kinds, Kinds]:
    """Events, the most telling first; lesser ones; and stretches that are only the longest of their kind."""
    of_class = class_moments(timeline)
    class_events = [moment for moment in of_class if moment.label in (HANDS_RAISED, GROUP_WORK)]
    activities = episode_moments(timeline)
    to_the_class = best_first(timeline, find_questions(timeline))
    from_students = best_first(timeline, find_student_questions(timeline))
    asked = talk_moments.student_questions(timeline, from_students)
    telling = [
        talk_moments.questions_worked_at(timeline, to_the_class),
        talk_moments.invitations_taken_up(timeline, from_students) + asked,
        *activities[:1],
        talk_moments.waits_that_drew_answers(timeline, to_the_class),
        talk_moments.questions_left_unanswered(timeline, to_the_class),
        talk_moments.runs_of_answers(timeline, to_the_class),
        class_events,
        *activities[1:],
        talk_moments.long_answers(timeline, to_the_class),
        talk_moments.summaries(timeline),
    ]
    lesser = [asked, talk_moments.questions_answered(timeline, to_the_class)]
    others = _interleaved([moment for moment in of_class if moment not in class_events[:1]], teacher_moments(timeline))
    return telling, lesser, [[moment] for moment in others]


def _is_apart(moment: Moment, others: Sequence[Moment]) -> bool:
    """Whether it starts away from the others, and does not begin inside one or run into one."""
    return all(
        abs(moment.time_ms - other.time_ms) > APART_MS
        and (moment.end_ms <= other.time_ms or other.end_ms <= moment.time_ms)
        for other in others
    )


def _as_finding(moment: Moment, is_spare: bool) -> Finding:
    evidence = [Span(moment.time_ms, moment.end_ms, moment.label.key)]
    words = (moment.title, moment.quotation)
    return Finding(Heading.MOMENTS, MOMENT, moment.reason, evidence, moment.time_ms, *words, moment.label, is_spare)


def _interleaved(*kinds: list[Item]) -> list[Item]:
    """The first of each list, then the second of each, and so on."""
    return [item for item in chain(*zip_longest(*kinds)) if item is not None]
