"""The class's side of a lecture, in sentences and moments."""

from itertools import pairwise

from app.findings.moments import Moment, moment_before
from app.findings.statistics import visibility
from app.timeline.labels import (
    GROUP_WORK,
    HANDS_RAISED,
    HEADS_DOWN,
    LOOKING_AHEAD,
    LOOKING_AWAY,
    MIXED,
    NOT_VISIBLE,
    SITUATION,
)
from app.timeline.model import Span, Timeline
from app.timeline.spans import clipped, longest, stretches_by_label, time_by_label, with_label
from app.wording import clock, counted, length, percent

MIN_HALF_MS = 5 * 60_000  # halves of a shorter recording say nothing about a lecture's course
NOTABLE_SHIFT = 0.15  # of a half's visible time
NAMED_SITUATIONS = 3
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


def class_findings(timeline: Timeline) -> list[str]:
    seen = _seen_stretches(timeline)
    if not seen:
        return []
    totals = time_by_label(seen).most_common(NAMED_SITUATIONS)
    shares = [f"{DOING[key]} for {length(ms)} ({percent(ms / timeline.duration_ms)})" for key, ms in totals]
    findings = [_sentence(shares[0])]
    if shares[1:]:
        findings.append(_sentence(", and ".join(shares[1:])))
    if notes_ms := sum(span.length_ms for span in timeline.tracks[SITUATION.key] if span.note_taking):
        findings.append(f"Hands on the desks suggest note-taking for {length(notes_ms)} of the heads-down time.")
    if len(seen) > 1:
        stretch = longest(seen)
        findings.append(
            f"The longest unbroken stretch began at {clock(stretch.start_ms)}: "
            f"{DOING[stretch.label]} for {length(stretch.length_ms)}."
        )
    return findings + _shift_between_halves(seen, timeline.duration_ms)


def visibility_note(timeline: Timeline) -> str | None:
    if (seen := visibility(timeline)) is None:
        return None
    return (
        f"Lectern found {counted(seen.seats, 'seat')}, and could read {counted(seen.usual_count, 'student')} at a "
        f"typical moment. The class was visible for {percent(seen.share_of_time)} of the recording. "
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
            moments[span] = moment_before(SITUATION, span, SITUATION[key].name, reason)
    longest_pairs_first = sorted(pairwise(seen), key=lambda pair: -min(span.length_ms for span in pair))
    for before, span in longest_pairs_first:
        if before.end_ms == span.start_ms:
            title = f"From {SITUATION[before.label].name.lower()} to {SITUATION[span.label].name.lower()}"
            reason = f"The class changed after {length(before.length_ms)}. What happened just before?"
            moments.setdefault(span, moment_before(SITUATION, span, title, reason))
    return list(moments.values())


def class_reflections(timeline: Timeline) -> list[str]:
    if not (seen := _seen_stretches(timeline)):
        return []
    stretch = longest(seen)
    found = [
        f"From {clock(stretch.start_ms)}, {DOING[stretch.label]} for {length(stretch.length_ms)}. "
        "What did you want them to be doing then?"
    ]
    rarest, total_ms = time_by_label(seen).most_common()[-1]
    if rarest != stretch.label:
        statement = _sentence(f"{DOING[rarest]} for {length(total_ms)} in all")
        found.append(f"{statement} How does that compare with your plan?")
    return found


def _seen_stretches(timeline: Timeline) -> list[Span]:
    stretches = stretches_by_label(timeline.tracks.get(SITUATION.key, []))
    return [stretch for stretch in stretches if stretch.label != NOT_VISIBLE.key]


def _shift_between_halves(seen: list[Span], duration_ms: int) -> list[str]:
    """A sentence on the situation whose share changed most, if that is notable."""
    middle_ms = duration_ms // 2
    first = time_by_label(clipped(seen, seen[0].start_ms, middle_ms))
    second = time_by_label(clipped(seen, middle_ms, seen[-1].end_ms))
    if min(first.total(), second.total()) < MIN_HALF_MS:
        return []
    key = max(DOING, key=lambda key: abs(first[key] / first.total() - second[key] / second.total()))
    early, late = first[key] / first.total(), second[key] / second.total()
    if abs(early - late) < NOTABLE_SHIFT:
        return []
    return [_sentence(f"{DOING[key]} for {percent(early)} of the first half and {percent(late)} of the second")]


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."
