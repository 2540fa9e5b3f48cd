"""How the lesson was built: its parts, and the exercises, polls and demonstrations in them."""

from collections.abc import Sequence
from dataclasses import replace

from app.findings.finding import Finding, Heading
from app.findings.moments import MAX_PLAYED_MS, Moment
from app.findings.quotations import is_quotable, is_sure, quoted, sentences_within
from app.findings.situations import main_posture
from app.findings.statistics import total_ms
from app.timeline.label_types import Label
from app.timeline.labels import (
    ARRANGEMENTS,
    BEHAVIOUR,
    BREAK,
    DEMONSTRATION,
    EPISODE,
    EXERCISE,
    INSTRUCTION,
    OUTSIDE,
    POLL,
    QUESTIONS,
    SHOWING,
    TOPIC,
)
from app.timeline.lecture_time import counted_ms, counted_parts
from app.timeline.model import Span, Timeline
from app.timeline.spans import span_at, stretches_by_label, with_label
from app.translation import N_, _, ngettext
from app.wording import annotated, length, listed, sentences

OPENING_MS = 60_000  # of an activity, within which it is set
OPENING_BEHAVIOURS = (INSTRUCTION, DEMONSTRATION, *QUESTIONS)
MAX_PARTS = 14  # on the page; shorter ones are spare
MAX_OFFERED_PARTS = 100  # an import can give thousands
SAMPLE_MS = 12_000  # of each part, played for the sentence that counts them
TIMED = EXERCISE  # talk about a poll or a demonstration runs on into the lecture, so their lengths are not stated
ACTIVITIES = {EXERCISE: N_("An exercise"), POLL: N_("A poll"), SHOWING: N_("A demonstration")}  # as a moment's title
WHAT_TO_WATCH = {
    EXERCISE: N_("Hear how you set the task, and how the class got started."),
    POLL: N_("Everyone is asked to commit to an answer. Hear how you put it."),
    SHOWING: N_("You show something live. Hear how you say what to look for."),
}


def structure_findings(timeline: Timeline) -> list[Finding]:
    parts = timeline.tracks.get(TOPIC.key, [])
    episodes = sure_episodes(timeline)
    sentences = (_length_finding(timeline, parts), _episode_finding(episodes))
    shown = sorted(parts, key=lambda part: -part.length_ms)[:MAX_PARTS]
    outline = [
        replace(_part(timeline, part, number, episodes), is_spare=part not in shown)
        for number, part in enumerate(parts[:MAX_OFFERED_PARTS], 1)
    ]
    return [*filter(None, sentences), *(outline if len(parts) > 1 else [])]


def sure_episodes(timeline: Timeline) -> list[Span]:
    return stretches_by_label([span for span in timeline.tracks.get(EPISODE.key, []) if is_sure(span)])


def _length_finding(timeline: Timeline, parts: Sequence[Span]) -> Finding | None:
    episodes = stretches_by_label(timeline.tracks.get(EPISODE.key, []))
    breaks, outside = with_label(episodes, BREAK.key), with_label(episodes, OUTSIDE.key)
    if len(parts) <= 1 and not breaks and not outside:
        return None
    lesson = length(counted_ms(timeline))
    if len(parts) > 1:
        text = _(
            "The recording holds {length} of lesson, which Lectern divides into {count} parts.",
            length=lesson,
            count=len(parts),
        )
    else:
        text = _("The recording holds {length} of lesson.", length=lesson)
    left_out = []
    if breaks:
        left_out.append(annotated(_some(BREAK, len(breaks)), length(total_ms(breaks))))
    if outside:
        left_out.append(_("{length} before or after the lesson", length=length(total_ms(outside))))
    if timeline.removed:
        left_out.append(_("{length} that you removed", length=length(total_ms(timeline.removed))))
    if left_out:
        text = sentences([text, _("Every share leaves out {stretches}.", stretches=listed(left_out))])
    openings = [
        Span(span.start_ms, min(span.end_ms, span.start_ms + SAMPLE_MS), span.label)
        for span in (*parts, *breaks, *outside)
    ]
    return Finding(Heading.STRUCTURE, "length", text, openings)


def _episode_finding(episodes: list[Span]) -> Finding | None:
    found, evidence = [], []
    for label in (*ACTIVITIES, ARRANGEMENTS):
        if spans := with_label(episodes, label.key):
            some = _some(label, len(spans))
            how_long = _("about {length}", length=_in_minutes(total_ms(spans)))
            found.append(annotated(some, how_long) if label is TIMED else some)
            evidence += spans
    if not found:
        return None
    return Finding(Heading.STRUCTURE, "episodes", _("Lectern found {activities}.", activities=listed(found)), evidence)


def _part(timeline: Timeline, part: Span, number: int, episodes: list[Span]) -> Finding:
    """An episode belongs to the part that holds its middle."""
    stretches = counted_parts(timeline, [part])
    within = [episode for episode in episodes if part.start_ms <= episode.middle_ms < part.end_ms]
    activities = [_some(label, len(spans)) for label in ACTIVITIES if (spans := with_label(within, label.key))]
    text = _in_minutes(total_ms(stretches))
    if activities:
        text = _("{length}, with {activities}", length=text, activities=listed(activities))
    if posture := main_posture(timeline, stretches):
        text += f" · {posture}"
    title = f"{number}. {part.text}" if part.text else _("Part {number}", number=number)
    return Finding(Heading.STRUCTURE, "part", text, [part], part.start_ms, title)


def episode_moments(timeline: Timeline) -> list[list[Moment]]:
    """For each kind of activity that occurs, their beginnings, the longest first. One without words is left out."""
    episodes, kinds = sure_episodes(timeline), []
    for label, title in ACTIVITIES.items():
        moments = []
        longest_first = sorted(with_label(episodes, label.key), key=lambda span: -span.length_ms)
        # One at the very start may have been set before the recording began.
        for span in sorted(longest_first, key=lambda span: span.start_ms < OPENING_MS):
            if opening := _opening_of(timeline, span):
                took = _("It took about {length}.", length=_in_minutes(span.length_ms)) if label is TIMED else ""
                reason = sentences([took, _(WHAT_TO_WATCH[label])])
                end_ms = min(span.end_ms, opening.start_ms + MAX_PLAYED_MS)
                moments.append(Moment(opening.start_ms, end_ms, label, _(title), reason, quoted(opening.text or "")))
        kinds += [moments] if moments else []
    return kinds


def _opening_of(timeline: Timeline, episode: Span) -> Span | None:
    """The first sentence that sets the task, asks the question or shows the thing."""
    behaviours = timeline.tracks.get(BEHAVIOUR.key, [])
    for sentence in sentences_within(timeline, episode.start_ms, min(episode.end_ms, episode.start_ms + OPENING_MS)):
        behaviour = span_at(behaviours, sentence.middle_ms)
        is_opening = behaviour is not None and BEHAVIOUR[behaviour.label] in OPENING_BEHAVIOURS
        if is_opening and is_quotable(timeline, sentence):
            return sentence
    return None


def _in_minutes(length_ms: int) -> str:
    """The ends of a part or an episode are not sharp."""
    return length(round(length_ms / 60_000) * 60_000 or length_ms)


def _some(label: Label, count: int) -> str:
    """Episodes of one kind, as an item of a list."""
    items = {
        EXERCISE: ngettext("an exercise", "{count} exercises", count),
        POLL: ngettext("a poll", "{count} polls", count),
        SHOWING: ngettext("a demonstration", "{count} demonstrations", count),
        BREAK: ngettext("a break", "{count} breaks", count),
        ARRANGEMENTS: _("course arrangements"),
    }
    return items[label]
