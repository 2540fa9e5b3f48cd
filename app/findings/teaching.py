"""The teacher's side of a lecture, in sentences and moments."""

from app.findings.moments import Moment, moment_before
from app.findings.statistics import slide_title
from app.timeline.labels import MOVING, OUT_OF_VIEW, POINTING, SLIDE, SLIDES, TEACHER, VIDEO, WRITING
from app.timeline.model import Stance, Timeline
from app.timeline.spans import time_by_label
from app.wording import clock, counted, length, listed, percent

DOING = {WRITING.key: "wrote", POINTING.key: "pointed", MOVING.key: "walked"}
THIRDS = ("on the left of the picture", "in the middle of the picture", "on the right of the picture")
LONGEST = (
    (TEACHER, WRITING, "Your longest stretch of writing: {}. Could the class follow it as it grew?"),
    (SLIDES, VIDEO, "The longest video: {}. How did you lead into it?"),
    (SLIDES, SLIDE, "The slide that stayed up longest: {}. Was that the plan?"),
    (TEACHER, POINTING, "Your longest stretch of pointing: {}. Could those at the back see at what?"),
)


def teacher_findings(timeline: Timeline) -> list[str]:
    findings = []
    if (stance := timeline.stance) and not stance.seen_ms:
        findings.append("You were not in view.")
    elif stance:
        totals = time_by_label(timeline.tracks[TEACHER.key])
        doings = [f"{verb} for {length(totals[key])}" for key, verb in DOING.items() if totals[key]]
        in_view = (
            f"You were in view for {length(stance.seen_ms)}"
            if totals[OUT_OF_VIEW.key] or totals.total() < timeline.source_of(TEACHER.key).duration_ms
            else "You were in view throughout"
        )
        findings.append(f"{in_view}. You {listed(doings) or 'stayed in one place'}.")
        findings += filter(None, [stance_note(stance)])
    shown = timeline.tracks.get(SLIDES.key, [])
    lengths = sorted(span.length_ms for span in shown if span.label == SLIDE.key)
    usual = f" (typically for {length(lengths[len(lengths) // 2])} each)" if len(lengths) > 2 else ""
    video_ms = time_by_label(shown)[VIDEO.key]
    used = [
        timeline.board_states and f"filled {counted(len(timeline.board_states), 'board')}",
        lengths and f"showed {counted(len(lengths), 'slide')}{usual}",
        video_ms and f"played video for {length(video_ms)}",
    ]
    return findings + [f"You {listed([str(clause) for clause in used if clause])}."] * any(used)


def stance_note(stance: Stance) -> str:
    if not stance.seen_ms:
        return ""
    clauses = []
    if stance.facing_class_ms == 0:
        clauses.append("were not seen to face the class")
    elif stance.facing_class_ms is not None:
        share = percent(stance.facing_class_ms / stance.seen_ms)
        clauses.append(f"faced the class for {length(stance.facing_class_ms)} ({share} of your time in view)")
    if width := len(stance.places) // len(THIRDS):
        shares = [sum(stance.places[index * width : (index + 1) * width]) for index in range(len(THIRDS))]
        clauses.append(f"stood {THIRDS[shares.index(max(shares))]} for {percent(min(1, max(shares)))} of the time")
    return f"You {', and '.join(clauses)}." if clauses else ""


def teacher_moments(timeline: Timeline) -> list[Moment]:
    moments = []
    for track, label, reason in LONGEST:
        spans = [span for span in timeline.tracks.get(track.key, []) if span.label == label.key]
        if len(spans) > (label is SLIDE):
            span = max(spans, key=lambda span: span.length_ms)
            title = slide_title(span) if label is SLIDE else label.name
            moments.append(moment_before(track, span, title, reason.format(length(span.length_ms))))
    return moments


def teacher_reflections(timeline: Timeline) -> list[str]:
    found = []
    slides = [span for span in timeline.tracks.get(SLIDES.key, []) if span.label == SLIDE.key]
    if len(slides) > 2:
        briefest = min(slides[1:-1], key=lambda span: span.length_ms)
        found.append(
            f"The slide at {clock(briefest.start_ms)} stayed up for {length(briefest.length_ms)}. "
            "What did you want students to take from it?"
        )
    if writing_ms := time_by_label(timeline.tracks.get(TEACHER.key, []))[WRITING.key]:
        found.append(f"You wrote for {length(writing_ms)}. What should a student’s notes hold afterwards?")
    if (stance := timeline.stance) and stance.facing_class_ms:
        share = percent(stance.facing_class_ms / stance.seen_ms)
        found.append(f"You faced the class for {share} of your time in view. What were you looking for when you did?")
    if stance and stance.places:
        found.append("Look at where you stood. Which seats were far from you throughout?")
    return found
