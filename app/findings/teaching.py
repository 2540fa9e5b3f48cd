"""The teacher's side of a lecture, in sentences and moments."""

from statistics import median_high

from app.findings.finding import Finding, Heading
from app.findings.moments import LEAD_IN_MS, Moment, moment_before
from app.findings.statistics import counted_spans, slide_title, total_ms
from app.timeline.labels import MOVING, OUT_OF_VIEW, POINTING, SLIDE, SLIDES, TEACHER, VIDEO, WRITING
from app.timeline.lecture_time import counted_ms, counted_parts
from app.timeline.model import Span, Stance, Timeline
from app.timeline.spans import longest, time_by_label, with_label
from app.translation import N_, _, ngettext
from app.wording import clock, length, percent, sentences

MIN_SLIDES_TO_COMPARE = 3  # fewer have no typical length, and none between the first and the last
DOING = {
    WRITING.key: N_("You wrote for {length}."),
    POINTING.key: N_("You pointed for {length}."),
    MOVING.key: N_("You walked for {length}."),
}
THIRDS = (
    N_("You stood on the left of the picture for {share} of the time."),
    N_("You stood in the middle of the picture for {share} of the time."),
    N_("You stood on the right of the picture for {share} of the time."),
)
LONGEST = (
    (TEACHER, WRITING, N_("Your longest stretch of writing: {length}. Could the class follow it as it grew?")),
    (SLIDES, VIDEO, N_("The longest video: {length}. How did you lead into it?")),
    (SLIDES, SLIDE, N_("The slide that stayed up longest: {length}. Was that the plan?")),
    (TEACHER, POINTING, N_("Your longest stretch of pointing: {length}. Could those at the back see at what?")),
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
        notes.append(("stance", stance_note(stance), in_view))
    notes.append(("materials", _materials_note(timeline), [*boards, *on_screen]))
    return [Finding(Heading.ROOM, kind, text, evidence) for kind, text, evidence in notes if text]


def _action_note(timeline: Timeline, spans: list[Span], seen_ms: int) -> str:
    if not seen_ms:
        return _("You were not in view.")
    totals_ms = time_by_label(spans)
    actions = [_(sentence, length=length(totals_ms[key])) for key, sentence in DOING.items() if totals_ms[key]]
    if seen_ms >= min(timeline.source_of(TEACHER.key).duration_ms, counted_ms(timeline)):
        in_view = _("You were in view throughout.")
    else:
        in_view = _("You were in view for {length}.", length=length(seen_ms))
    return sentences([in_view, *(actions or [_("You stayed in one place.")])])


def _materials_note(timeline: Timeline) -> str:
    """Boards, slides and video. Empty if there were none."""
    on_screen = [span for span in timeline.tracks.get(SLIDES.key, []) if counted_parts(timeline, [span])]
    slides = with_label(on_screen, SLIDE.key)
    note = []
    if boards := len(timeline.board_states):
        note.append(ngettext("You filled {count} board.", "You filled {count} boards.", boards))
    if len(slides) >= MIN_SLIDES_TO_COMPARE:
        typical = length(median_high(slide.length_ms for slide in slides))
        note.append(_("You showed {count} slides (typically for {length} each).", count=len(slides), length=typical))
    elif slides:
        note.append(ngettext("You showed {count} slide.", "You showed {count} slides.", len(slides)))
    if video_ms := time_by_label(counted_parts(timeline, on_screen))[VIDEO.key]:
        note.append(_("You played video for {length}.", length=length(video_ms)))
    return sentences(note)


def stance_note(stance: Stance) -> str:
    """How long the teacher faced the class, and where they stood most. Empty if neither is known."""
    if not stance.seen_ms:
        return ""
    note = []
    if stance.facing_class_ms == 0:
        note.append(_("You were not seen to face the class."))
    elif stance.facing_class_ms is not None:
        facing, share = length(stance.facing_class_ms), percent(stance.facing_class_ms / stance.seen_ms)
        note.append(_("You faced the class for {length} ({share} of your time in view).", length=facing, share=share))
    if width := len(stance.places) // len(THIRDS):
        shares = [sum(stance.places[index * width : (index + 1) * width]) for index in range(len(THIRDS))]
        note.append(_(THIRDS[shares.index(max(shares))], share=percent(min(1, max(shares)))))
    return sentences(note)


def teacher_moments(timeline: Timeline) -> list[Moment]:
    moments = []
    for track, label, reason in LONGEST:
        spans = with_label(counted_spans(timeline, track), label.key)
        is_only_slide = label is SLIDE and len(spans) == 1
        if spans and not is_only_slide:
            span = longest(spans)
            title = slide_title(span) if label is SLIDE else label.name
            moments.append(moment_before(timeline, track, span, title, _(reason, length=length(span.length_ms))))
    return moments


def teacher_reflections(timeline: Timeline) -> list[str]:
    found = []
    slides = with_label(counted_spans(timeline, SLIDES), SLIDE.key)
    if len(slides) >= MIN_SLIDES_TO_COMPARE:
        briefest = min(slides[1:-1], key=lambda span: span.length_ms)
        found.append(
            _(
                "The slide at {time} stayed up for {length}. What did you want students to take from it?",
                time=clock(briefest.start_ms),
                length=length(briefest.length_ms),
            )
        )
    if writing_ms := time_by_label(counted_spans(timeline, TEACHER))[WRITING.key]:
        found.append(
            _("You wrote for {length}. What should a student’s notes hold afterwards?", length=length(writing_ms))
        )
    if (stance := timeline.stance) and stance.facing_class_ms:
        share = percent(stance.facing_class_ms / stance.seen_ms)
        found.append(
            _(
                "You faced the class for {share} of your time in view. What were you looking for when you did?",
                share=share,
            )
        )
    if stance and stance.places:
        found.append(_("Look at where you stood. Which seats were far from you throughout?"))
    return found
