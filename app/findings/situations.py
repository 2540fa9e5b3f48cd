"""The class's side of a lecture, in sentences and moments."""

from collections.abc import Sequence
from itertools import pairwise

from app.findings.finding import Finding, Heading
from app.findings.moments import Moment, moment_before
from app.findings.quotations import is_sure
from app.findings.relations import during
from app.findings.statistics import counted_spans, total_ms, visibility
from app.timeline.labels import (
    EPISODE,
    EXERCISE,
    GROUP_WORK,
    HANDS_RAISED,
    HEADS_DOWN,
    LOOKING_AHEAD,
    LOOKING_AWAY,
    MIXED,
    NOT_VISIBLE,
    POLL,
    SHOWING,
    SITUATION,
)
from app.timeline.lecture_time import counted_ms, counted_stretches
from app.timeline.model import Span, Timeline
from app.timeline.spans import clipped, longest, stretches_by_label, time_by_label, with_label
from app.wording import clock, counted, length, percent

MIN_HALF_MS = 5 * 60_000  # halves of a shorter recording say nothing about a lecture's course
NOTABLE_SHIFT = 0.15  # of a half's visible time
NAMED_SITUATIONS = 3
MIN_SEEN_SHARE = 0.6  # of a part, for the class's posture in it to be stated
MIN_PREVAILING_SHARE = 0.4  # of a part; with less, no posture stands for it
ACTIVITY_NAMES = {EXERCISE: "exercises", POLL: "polls", SHOWING: "demonstrations"}
DOING = {
    LOOKING_AHEAD.key: "most students looked ahead",
    HEADS_DOWN.key: "most students had their heads down",
    LOOKING_AWAY.key: "most students looked away from the front",
    HANDS_RAISED.key: "most students had a hand up",
    GROUP_WORK.key: "students worked in groups",
    MIXED.key: "students were doing different things",
}
QUESTIONS = {
    HANDS_RAISED.key: "What had you just asked?",
    GROUP_WORK.key: "How did you set the task?",
    LOOKING_AWAY.key: "What did they turn towards?",
    HEADS_DOWN.key: "What did they have in front of them?",
    LOOKING_AHEAD.key: "What were you showing or saying?",
    MIXED.key: "What had you asked them to do?",
}


def class_findings(timeline: Timeline) -> list[Finding]:
    """The most telling first."""
    seen = _seen_stretches(timeline)
    if not seen:
        return []
    totals = time_by_label(seen).most_common(NAMED_SITUATIONS)
    shares = [f"{DOING[key]} for {length(ms)} ({percent(ms / counted_ms(timeline))})" for key, ms in totals]
    findings = [_finding("main_posture", shares[0], with_label(seen, totals[0][0])), *_during_activities(timeline)]
    if shares[1:]:
        others = [stretch for stretch in seen if stretch.label in dict(totals[1:])]
        findings.append(_finding("other_postures", f"over the whole lesson, {', and '.join(shares[1:])}", others))
    findings += _shift_between_halves(timeline, seen)
    if writing := [span for span in counted_spans(timeline, SITUATION) if span.note_taking]:
        clause = f"hands on the desks suggest note-taking for {length(total_ms(writing))} of the heads-down time"
        findings.append(_finding("note_taking", clause, writing))
    if len(seen) > 1:
        stretch = longest(seen)
        clause = f"in the longest unbroken stretch, {DOING[stretch.label]} for {length(stretch.length_ms)}"
        findings.append(_finding("longest_posture", clause, [stretch]))
    return findings


def main_posture(timeline: Timeline, stretches: Sequence[Span]) -> str:
    """A clause on what the class did most in these stretches. Empty if it was seen too little, or nothing prevailed."""
    times_ms = during(timeline.tracks.get(SITUATION.key, []), stretches).times
    if not times_ms or times_ms.total() < MIN_SEEN_SHARE * total_ms(stretches):
        return ""
    [(key, posture_ms)] = times_ms.most_common(1)
    share = posture_ms / total_ms(stretches)
    return f"{DOING[key]} for {percent(share)} of the time" if share >= MIN_PREVAILING_SHARE else ""


def _during_activities(timeline: Timeline) -> list[Finding]:
    episodes = [span for span in timeline.tracks.get(EPISODE.key, []) if is_sure(span)]
    clauses, evidence = [], []
    for label, name in ACTIVITY_NAMES.items():
        if posture := main_posture(timeline, stretches := with_label(episodes, label.key)):
            clauses.append(f"during {name}, {posture}")
            evidence += stretches
    return [_finding("posture_in_activities", "; ".join(clauses), evidence)] if clauses else []


def _finding(kind: str, clause: str, evidence: Sequence[Span]) -> Finding:
    return Finding(Heading.ROOM, kind, _sentence(clause), evidence)


def visibility_note(timeline: Timeline) -> str | None:
    if (seen := visibility(timeline)) is None:
        return None
    return (
        f"Lectern found {counted(seen.seats, 'seat')}, and could read {counted(seen.usual_count, 'student')} at a "
        f"typical moment. The class was visible for {percent(seen.share_of_time)} of the lesson. "
        "Students who were hidden or outside the picture are in no figure."
    )


def class_moments(timeline: Timeline) -> list[Moment]:
    """The longest stretch of each situation, the rarer kinds first, then the turns between two long stretches."""
    seen = _seen_stretches(timeline)
    moments = {}
    for key, question in QUESTIONS.items():
        if stretches := with_label(seen, key):
            span = longest(stretches)
            rank = "The longest" if len(stretches) > 1 else "The only"
            reason = f"{rank} stretch in which {DOING[key]}: {length(span.length_ms)}. {question}"
            moments[span] = moment_before(timeline, SITUATION, span, SITUATION[key].name, reason)
    longest_pairs_first = sorted(pairwise(seen), key=lambda pair: -min(span.length_ms for span in pair))
    for before, span in longest_pairs_first:
        if before.end_ms == span.start_ms:
            title = f"From {SITUATION[before.label].name.lower()} to {SITUATION[span.label].name.lower()}"
            reason = f"The class changed after {length(before.length_ms)}. What happened just before?"
            moments.setdefault(span, moment_before(timeline, SITUATION, span, title, reason))
    return list(moments.values())


def class_reflections(timeline: Timeline) -> list[str]:
    if not (seen := _seen_stretches(timeline)):
        return []
    stretch = longest(seen)
    found = [
        f"From {clock(stretch.start_ms)}, {DOING[stretch.label]} for {length(stretch.length_ms)}. "
        "What did you want them to be doing then?"
    ]
    rarest, rarest_ms = time_by_label(seen).most_common()[-1]
    if rarest != stretch.label:
        statement = _sentence(f"{DOING[rarest]} for {length(rarest_ms)} in all")
        found.append(f"{statement} How does that compare with your plan?")
    return found


def _seen_stretches(timeline: Timeline) -> list[Span]:
    stretches = stretches_by_label(counted_spans(timeline, SITUATION))
    return [stretch for stretch in stretches if stretch.label != NOT_VISIBLE.key]


def _shift_between_halves(timeline: Timeline, seen: list[Span]) -> list[Finding]:
    """On the situation whose share of the visible time changed most, if that is notable."""
    lesson = counted_stretches(timeline)
    start_ms, end_ms = lesson[0][0], lesson[-1][1]
    middle_ms = (start_ms + end_ms) // 2
    first, second = time_by_label(clipped(seen, start_ms, middle_ms)), time_by_label(clipped(seen, middle_ms, end_ms))
    if min(first.total(), second.total()) < MIN_HALF_MS:
        return []
    key = max(DOING, key=lambda key: abs(first[key] / first.total() - second[key] / second.total()))
    early, late = first[key] / first.total(), second[key] / second.total()
    if abs(early - late) < NOTABLE_SHIFT:
        return []
    clause = f"while the class was visible, {DOING[key]} for {percent(early)} of the first half"
    return [_finding("posture_shift", f"{clause} and {percent(late)} of the second", with_label(seen, key))]


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."
