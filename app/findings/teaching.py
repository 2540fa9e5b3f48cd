"""The teacher's side of a lecture, in sentences and moments."""

from statistics import median_high

from app.findings.moments import Moment, moment_before
from app.findings.statistics import slide_title
from app.timeline.labels import MOVING, OUT_OF_VIEW, POINTING, SLIDE, SLIDES, TEACHER, VIDEO, WRITING
from app.timeline.model import Stance, Timeline
from app.timeline.spans import longest, time_by_label, with_label
from app.wording import clock, counted, length, listed, percent

MIN_SLIDES_TO_COMPARE = 3  # fewer have no typical length, and none between the first and the last
DOING = {WRITING.key: "wrote", POINTING.key: "pointed", MOVING.key: "walked"}
THIRDS = ("on the left of the picture", "in the middle of the picture", "on the right of the picture")
LONGEST = (
    (TEACHER, WRITING, "Your longest stretch of writing: {}. Could the class follow it as it grew?"),
    (SLIDES, VIDEO, "The longest video: {}. How did you lead into it?"),
    (SLIDES, SLIDE, "The slide that stayed up longest: {}. Was that the plan?"),
    (TEACHER, POINTING, "Your longest stretch of pointing: {}. Could those at the back see at what?"),
)


def teacher_findings(timeline: Timeline) -> list[str]:
    """Sentences on what the teacher did, where they stood, and what they showed."""
    findings = []
    if stance := timeline.stance:
        findings += [_action_note(timeline, stance), stance_note(stance)]
    findings.append(_materials_note(timeline))
    return [finding for finding in findings if finding]


def _action_note(timeline: Timeline, stance: Stance) -> str:
    if not stance.seen_ms:
        return "You were not in view."
    totals_ms = time_by_label(timeline.tracks[TEACHER.key])
    actions = [f"{verb} for {length(totals_ms[key])}" for key, verb in DOING.items() if totals_ms[key]]
    has_gaps = totals_ms.total() < timeline.source_of(TEACHER.key).duration_ms
    how_long = f"for {length(stance.seen_ms)}" if totals_ms[OUT_OF_VIEW.key] or has_gaps else "throughout"
    return f"You were in view {how_long}. You {listed(actions) or 'stayed in one place'}."


def _materials_note(timeline: Timeline) -> str:
    """Boards, slides and video. Empty if there were none."""
    on_screen = timeline.tracks.get(SLIDES.key, [])
    clauses = []
    if timeline.board_states:
        clauses.append(f"filled {counted(len(timeline.board_states), 'board')}")
    if slides := with_label(on_screen, SLIDE.key):
        clause = f"showed {counted(len(slides), 'slide')}"
        if len(slides) >= MIN_SLIDES_TO_COMPARE:
            clause += f" (typically for {length(median_high(slide.length_ms for slide in slides))} each)"
        clauses.append(clause)
    if video_ms := time_by_label(on_screen)[VIDEO.key]:
        clauses.append(f"played video for {length(video_ms)}")
    return f"You {listed(clauses)}." if clauses else ""


def stance_note(stance: Stance) -> str:
    """How long the teacher faced the class, and where they stood most. Empty if neither is known."""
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
        spans = with_label(timeline.tracks.get(track.key, []), label.key)
        is_only_slide = label is SLIDE and len(spans) == 1
        if spans and not is_only_slide:
            span = longest(spans)
            title = slide_title(span) if label is SLIDE else label.name
            moments.append(moment_before(track, span, title, reason.format(length(span.length_ms))))
    return moments


def teacher_reflections(timeline: Timeline) -> list[str]:
    found = []
    slides = with_label(timeline.tracks.get(SLIDES.key, []), SLIDE.key)
    if len(slides) >= MIN_SLIDES_TO_COMPARE:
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
