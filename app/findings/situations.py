"""The class's side of a lecture, in sentences and moments."""

from collections.abc import Sequence
from itertools import pairwise

from app.findings.finding import Finding, Heading
from app.findings.moments import Moment, moment_before
from app.findings.quotations import is_sure
from app.findings.relations import during
from app.findings.situation_sentences import SENTENCES
from app.findings.statistics import counted_spans, total_ms, visibility
from app.timeline.labels import (
    EPISODE,
    EXERCISE,
    NOT_VISIBLE,
    POLL,
    SHOWING,
    SITUATION,
)
from app.timeline.lecture_time import counted_ms, counted_stretches
from app.timeline.model import Span, Timeline
from app.timeline.spans import clipped, longest, stretches_by_label, time_by_label, with_label
from app.translation import N_, _, ngettext
from app.wording import clock, headed, length, percent, sentences

MIN_HALF_MS = 5 * 60_000  # halves of a shorter recording say nothing about a lecture's course
NOTABLE_SHIFT = 0.15  # of a half's visible time
NAMED_SITUATIONS = 3
MIN_SEEN_SHARE = 0.6  # of a part, for the class's posture in it to be stated
MIN_PREVAILING_SHARE = 0.4  # of a part; with less, no posture stands for it
ACTIVITY_HEADINGS = {EXERCISE: N_("During exercises"), POLL: N_("During polls"), SHOWING: N_("During demonstrations")}


def class_findings(timeline: Timeline) -> list[Finding]:
    """The most telling first."""
    seen = _seen_stretches(timeline)
    if not seen:
        return []
    totals = time_by_label(seen).most_common(NAMED_SITUATIONS)
    main, *lesser = (_in_lesson(timeline, key, total) for key, total in totals)
    findings = [_finding("main_posture", main, with_label(seen, totals[0][0])), *_during_activities(timeline)]
    if lesser:
        others = [stretch for stretch in seen if stretch.label in dict(totals[1:])]
        findings.append(_finding("other_postures", headed(_("Over the whole lesson"), sentences(lesser)), others))
    findings += _shift_between_halves(timeline, seen)
    if writing := [span for span in counted_spans(timeline, SITUATION) if span.note_taking]:
        text = _(
            "Hands on the desks suggest note-taking for {length} of the heads-down time.",
            length=length(total_ms(writing)),
        )
        findings.append(_finding("note_taking", text, writing))
    if len(seen) > 1:
        stretch = longest(seen)
        text = _(SENTENCES[stretch.label].longest, length=length(stretch.length_ms))
        findings.append(_finding("longest_posture", text, [stretch]))
    return findings


def _in_lesson(timeline: Timeline, key: str, length_ms: int) -> str:
    return _(SENTENCES[key].in_lesson, length=length(length_ms), share=percent(length_ms / counted_ms(timeline)))


def main_posture(timeline: Timeline, stretches: Sequence[Span]) -> str:
    """What the class did most in these stretches. Empty if it was seen too little, or nothing prevailed."""
    times_ms = during(timeline.tracks.get(SITUATION.key, []), stretches).times
    if not times_ms or times_ms.total() < MIN_SEEN_SHARE * total_ms(stretches):
        return ""
    [(key, posture_ms)] = times_ms.most_common(1)
    share = posture_ms / total_ms(stretches)
    return _(SENTENCES[key].in_part, share=percent(share)) if share >= MIN_PREVAILING_SHARE else ""


def _during_activities(timeline: Timeline) -> list[Finding]:
    episodes = [span for span in timeline.tracks.get(EPISODE.key, []) if is_sure(span)]
    notes, evidence = [], []
    for label, heading in ACTIVITY_HEADINGS.items():
        if posture := main_posture(timeline, stretches := with_label(episodes, label.key)):
            notes.append(headed(_(heading), posture))
            evidence += stretches
    return [_finding("posture_in_activities", sentences(notes), evidence)] if notes else []


def _finding(kind: str, text: str, evidence: Sequence[Span]) -> Finding:
    return Finding(Heading.ROOM, kind, text, evidence)


def visibility_note(timeline: Timeline) -> str | None:
    if (seen := visibility(timeline)) is None:
        return None
    note = [
        ngettext(
            "Lectern read at most {count} student at once.",
            "Lectern read at most {count} students at once.",
            seen.highest_count,
        ),
        ngettext(
            "It could read {count} student at a typical moment.",
            "It could read {count} students at a typical moment.",
            seen.usual_count,
        ),
        _("The class was visible for {share} of the lesson.", share=percent(seen.share_of_time)),
        _("Students who were hidden or outside the picture are in no figure."),
    ]
    return sentences(note)


def class_moments(timeline: Timeline) -> list[Moment]:
    """The longest stretch of each situation, the rarer kinds first, then the turns between two long stretches."""
    seen = _seen_stretches(timeline)
    moments = {}
    for key, texts in SENTENCES.items():
        if stretches := with_label(seen, key):
            span = longest(stretches)
            if len(stretches) > 1:
                rank = _("The longest stretch of this kind lasted {length}.", length=length(span.length_ms))
            else:
                rank = _("The only stretch of this kind lasted {length}.", length=length(span.length_ms))
            reason = sentences([rank, _(texts.question)])
            moments[span] = moment_before(timeline, SITUATION, span, SITUATION[key].name, reason)
    longest_pairs_first = sorted(pairwise(seen), key=lambda pair: -min(span.length_ms for span in pair))
    for before, span in longest_pairs_first:
        if before.end_ms == span.start_ms:
            title = _(
                "From “{before}” to “{after}”", before=SITUATION[before.label].name, after=SITUATION[span.label].name
            )
            reason = _("The class changed after {length}. What happened just before?", length=length(before.length_ms))
            moments.setdefault(span, moment_before(timeline, SITUATION, span, title, reason))
    return list(moments.values())


def class_reflections(timeline: Timeline) -> list[str]:
    if not (seen := _seen_stretches(timeline)):
        return []
    stretch = longest(seen)
    statement = _(SENTENCES[stretch.label].from_time, time=clock(stretch.start_ms), length=length(stretch.length_ms))
    found = [sentences([statement, _("What did you want them to be doing then?")])]
    rarest, rarest_ms = time_by_label(seen).most_common()[-1]
    if rarest != stretch.label:
        found.append(sentences([_in_lesson(timeline, rarest, rarest_ms), _("How does that compare with your plan?")]))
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
    keys = [label.key for label in SITUATION.labels if label is not NOT_VISIBLE]
    key = max(keys, key=lambda key: abs(first[key] / first.total() - second[key] / second.total()))
    early, late = first[key] / first.total(), second[key] / second.total()
    if abs(early - late) < NOTABLE_SHIFT:
        return []
    text = _(SENTENCES[key].by_halves, early=percent(early), late=percent(late))
    return [_finding("posture_shift", text, with_label(seen, key))]
