"""The teacher's side of a lecture, in sentences and moments."""

from statistics import median_high

from app.findings.finding import Finding, Heading
from app.findings.moments import LEAD_IN_MS, Moment, moment_before
from app.findings.statistics import counted_spans, slide_title, total_ms
from app.timeline.labels import MOVING, OUT_OF_VIEW, POINTING, SLIDE, SLIDES, TEACHER, VIDEO, WRITING
from app.timeline.lecture_time import counted_ms, counted_parts
from app.timeline.model import Span, Stance, Timeline
from app.timeline.spans import longest, time_by_label, with_label
from app.wording import clock, counted, length, listed, percent

MIN_SLIDES_TO_COMPARE = 3  # fewer have no typical length, and none between the first and the last
STANCE_TOLERANCE = 0.05  # of the time in view; a stance that covers more holds a break, and is not the lesson's
DOING = {WRITING.key: "wrote", POINTING.key: "pointed", MOVING.key: "walked"}
THIRDS = ("on the left of the picture", "in the middle of the picture", "on the right of the picture")
LONGEST = (
    (TEACHER, WRITING, "Your longest stretch of writing: {}. Could the class follow it as it grew?"),
    (SLIDES, VIDEO, "The longest video: {}. How did you lead into it?"),
    (SLIDES, SLIDE, "The slide that stayed up longest: {}. Was that the plan?"),
    (TEACHER, POINTING, "Your longest stretch of pointing: {}. Could those at the back see at what?"),
)


def teacher_findings(timeline: Timeline) -> list[Finding]:
    """On what the teacher did, where they stood, and what they showed."""
    actions, on_screen = counted_spans(timeline, TEACHER), counted_spans(timeline, SLIDES)
    in_view = [action for action in actions if action.label != OUT_OF_VIEW.key]
    boards = [Span(max(0, board.time_ms - LEAD_IN_MS), board.time_ms, "board") for board in timeline.board_states]
    notes = []
    if stance := timeline.stance:
        named = [action for action in in_view if action.label in DOING]
        notes.append(("actions", _action_note(timeline, actions, total_ms(in_view)), named or actions))
        if stance.seen_ms <= (1 + STANCE_TOLERANCE) * total_ms(in_view):
            notes.append(("stance", stance_note(stance), in_view))
    notes.append(("materials", _materials_note(timeline), [*boards, *on_screen]))
    return [Finding(Heading.ROOM, kind, text, evidence) for kind, text, evidence in notes if text]


def _action_note(timeline: Timeline, spans: list[Span], seen_ms: int) -> str:
    if not seen_ms:
        return "You were not in view."
    totals_ms = time_by_label(spans)
    actions = [f"{verb} for {length(totals_ms[key])}" for key, verb in DOING.items() if totals_ms[key]]
    is_throughout = seen_ms >= min(timeline.source_of(TEACHER.key).duration_ms, counted_ms(timeline))
    how_long = "throughout" if is_throughout else f"for {length(seen_ms)}"
    return f"You were in view {how_long}. You {listed(actions) or 'stayed in one place'}."


def _materials_note(timeline: Timeline) -> str:
    """Boards, slides and video. Empty if there were none."""
    on_screen = [span for span in timeline.tracks.get(SLIDES.key, []) if counted_parts(timeline, [span])]
    clauses = []
    if timeline.board_states:
        clauses.append(f"filled {counted(len(timeline.board_states), 'board')}")
    if slides := with_label(on_screen, SLIDE.key):
        clause = f"showed {counted(len(slides), 'slide')}"
        if len(slides) >= MIN_SLIDES_TO_COMPARE:
            clause += f" (typically for {length(median_high(slide.length_ms for slide in slides))} each)"
        clauses.append(clause)
    if video_ms := time_by_label(counted_parts(timeline, on_screen))[VIDEO.key]:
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
        spans = with_label(counted_spans(timeline, track), label.key)
        is_only_slide = label is SLIDE and len(spans) == 1
        if spans and not is_only_slide:
            span = longest(spans)
            title = slide_title(span) if label is SLIDE else label.name
            moments.append(moment_before(timeline, track, span, title, reason.format(length(span.length_ms))))
    return moments


def teacher_reflections(timeline: Timeline) -> list[str]:
    found = []
    slides = with_label(counted_spans(timeline, SLIDES), SLIDE.key)
    if len(slides) >= MIN_SLIDES_TO_COMPARE:
        briefest = min(slides[1:-1], key=lambda span: span.length_ms)
        found.append(
            f"The slide at {clock(briefest.start_ms)} stayed up for {length(briefest.length_ms)}. "
            "What did you want students to take from it?"
        )
    if writing_ms := time_by_label(counted_spans(timeline, TEACHER))[WRITING.key]:
        found.append(f"You wrote for {length(writing_ms)}. What should a student’s notes hold afterwards?")
    if (stance := timeline.stance) and stance.facing_class_ms:
        share = percent(stance.facing_class_ms / stance.seen_ms)
        found.append(f"You faced the class for {share} of your time in view. What were you looking for when you did?")
    if stance and stance.places:
        found.append("Look at where you stood. Which seats were far from you throughout?")
    return found
