"""How the lesson was built: its parts, and the exercises, polls and demonstrations in them."""

from collections.abc import Sequence

from app.findings.finding import Finding, Heading
from app.findings.moments import MAX_PLAYED_MS, Moment
from app.findings.quotations import is_sure, words_from
from app.findings.situations import main_posture
from app.findings.statistics import total_ms
from app.timeline.labels import ARRANGEMENTS, BREAK, EPISODE, EXERCISE, OUTSIDE, POLL, SHOWING, TOPIC
from app.timeline.lecture_time import counted_ms, counted_parts
from app.timeline.model import Span, Timeline
from app.timeline.spans import longest, stretches_by_label, with_label
from app.wording import counted, length, listed

MAX_PARTS = 10  # on the page; shorter ones are spare
SAMPLE_MS = 12_000  # of each part, played for the sentence that counts them
ACTIVITIES = {EXERCISE: "exercise", POLL: "poll", SHOWING: "demonstration"}
WHAT_TO_WATCH = {
    EXERCISE: "Hear how you set the task.",
    POLL: "Hear how you put it, and what you made of the votes.",
    SHOWING: "Hear how you told the class what to look for.",
}


def structure_findings(timeline: Timeline) -> list[Finding]:
    parts = timeline.tracks.get(TOPIC.key, [])
    episodes = sure_episodes(timeline)
    sentences = (_length_finding(timeline, parts), _episode_finding(episodes))
    shown = sorted(parts, key=lambda part: -part.length_ms)[:MAX_PARTS]
    outline = [_part(timeline, part, episodes, part not in shown) for part in parts] if len(parts) > 1 else []
    return [*filter(None, sentences), *outline]


def sure_episodes(timeline: Timeline) -> list[Span]:
    return stretches_by_label([span for span in timeline.tracks.get(EPISODE.key, []) if is_sure(span)])


def _length_finding(timeline: Timeline, parts: Sequence[Span]) -> Finding | None:
    episodes = stretches_by_label(timeline.tracks.get(EPISODE.key, []))
    breaks, outside = with_label(episodes, BREAK.key), with_label(episodes, OUTSIDE.key)
    if len(parts) <= 1 and not breaks and not outside:
        return None
    text = f"The recording holds {length(counted_ms(timeline))} of lesson"
    if len(parts) > 1:
        text += f", which Lectern divides into {len(parts)} parts"
    left_out = []
    if breaks:
        left_out.append(f"{_some(len(breaks), 'break')} ({length(total_ms(breaks))})")
    if outside:
        left_out.append(f"{length(total_ms(outside))} before or after the lesson")
    text += f". No share counts {listed(left_out)}." if left_out else "."
    openings = [
        Span(span.start_ms, min(span.end_ms, span.start_ms + SAMPLE_MS), span.label)
        for span in (*parts, *breaks, *outside)
    ]
    return Finding(Heading.STRUCTURE, "length", text, openings)


def _episode_finding(episodes: list[Span]) -> Finding | None:
    clauses, evidence = [], []
    for label, noun in ACTIVITIES.items():
        if spans := with_label(episodes, label.key):
            clauses.append(f"{_some(len(spans), noun)} ({rough_length(total_ms(spans))})")
            evidence += spans
    if spans := with_label(episodes, ARRANGEMENTS.key):
        clauses.append(f"course arrangements ({rough_length(total_ms(spans))})")
        evidence += spans
    if not clauses:
        return None
    return Finding(Heading.STRUCTURE, "episodes", f"The lesson included {listed(clauses)}.", evidence)


def _part(timeline: Timeline, part: Span, episodes: list[Span], is_spare: bool) -> Finding:
    """An episode belongs to the part that holds its middle."""
    stretches = counted_parts(timeline, [part])
    within = [episode for episode in episodes if part.start_ms <= episode.middle_ms < part.end_ms]
    activities = [
        _some(len(spans), noun) for label, noun in ACTIVITIES.items() if (spans := with_label(within, label.key))
    ]
    text = length(total_ms(stretches)) + (f", with {listed(activities)}" if activities else "")
    if posture := main_posture(timeline, stretches):
        text += f"; {posture}"
    title = part.text or "Untitled"
    return Finding(Heading.STRUCTURE, "part", text, [part], part.start_ms, title, is_spare=is_spare)


def episode_moments(timeline: Timeline) -> list[Moment]:
    """The beginning of the longest activity of each kind."""
    episodes, moments = sure_episodes(timeline), []
    for label, noun in ACTIVITIES.items():
        if not (spans := with_label(episodes, label.key)):
            continue
        span = longest(spans)
        which = f"The longest of {len(spans)}" if len(spans) > 1 else "It"
        reason = f"{which} took {rough_length(span.length_ms)}. {WHAT_TO_WATCH[label]}"
        end_ms = min(span.end_ms, span.start_ms + MAX_PLAYED_MS)
        title = f"{_some(1, noun).capitalize()} begins"
        moments.append(Moment(span.start_ms, end_ms, label, title, reason, words_from(timeline, span.start_ms)))
    return moments


def rough_length(length_ms: int) -> str:
    """An episode's ends are not sharp: about 3 min."""
    minutes = round(length_ms / 60_000)
    return f"about {length(minutes * 60_000)}" if minutes else "under a minute"


def _some(count: int, noun: str) -> str:
    """An exercise, a poll, or 3 polls."""
    article = "an" if noun[0] in "aeiou" else "a"
    return f"{article} {noun}" if count == 1 else counted(count, noun)
