"""The report's note on how its figures were found, and on what was not assessed."""

from app.findings.talk import knows_questions
from app.reports.blocks import Block, Text
from app.timeline.labels import BEHAVIOUR, LINK, SITUATION, SPEAKER
from app.timeline.lecture_time import counted_ms
from app.timeline.model import Learning, Timeline
from app.translation import _, ngettext
from app.wording import annotated, commas, listed, percent, quoted, sentences, stretch


def method_notes(timeline: Timeline) -> list[Block]:
    paragraphs = [_method(timeline)]
    if BEHAVIOUR.key in timeline.tracks:
        paragraphs.append(_papers_names())
    if timeline.learning:
        paragraphs.append(learning_note(timeline.learning))
    return [Text(paragraph, is_small=True) for paragraph in (*paragraphs, *timeline.unassessed)]


def _method(timeline: Timeline) -> str:
    note = [_("Lectern names what the recording shows and what is said in it.")]
    if SITUATION.key in timeline.tracks:
        note.append(
            _("A posture says nothing of what a student thinks or feels: a lowered head may be reading or writing.")
        )
    if timeline.has_sound and SPEAKER.key in timeline.tracks:
        note.append(
            _("The voice that speaks most is taken for yours. Short answers far from the microphone can be missed.")
        )
    if knows_questions(timeline):
        note.append(
            _(
                "Counts of questions are of those that Lectern found. Where a student is not heard, an answer or a "
                "question is inferred from the pause and your next words."
            )
        )
    if timeline.removed:
        stretches = listed(stretch(span.start_ms, span.end_ms) for span in timeline.removed)
        note.append(_("Removed by the instructor, and counted in no figure: {stretches}.", stretches=stretches))
    if counted_ms(timeline) < timeline.duration_ms - sum(span.length_ms for span in timeline.removed):
        note.append(_("Breaks, and the time before and after the lesson, count in no share."))
    note.append(
        _("The labels are automatic and some will be wrong, so watch a moment before you draw a conclusion from it.")
    )
    if count := sum(bool(span.corrected) for spans in timeline.tracks.values() for span in spans):
        note.append(
            ngettext(
                "People have corrected {count} span, and every figure here follows them.",
                "People have corrected {count} spans, and every figure here follows them.",
                count,
            )
        )
    note.append(_("Nothing here grades a lecture or reports on one student."))
    return sentences(note)


def _papers_names() -> str:
    renamed = [label for label in (*LINK.labels, *BEHAVIOUR.labels) if label.formal_name]
    return _(
        "The teaching behaviours and lesson phases are those of Li and Chai (2021), who call a phase a “teaching "
        "link”. Some have plainer names here than in the exports, whose names stand in brackets: {names}.",
        names=commas(annotated(label.name, label.term) for label in renamed),
    )


def learning_note(learning: Learning) -> str:
    passages = ngettext("{count} coded passage", "{count} coded passages", learning.examples)
    source = ngettext(
        "Lectern has {passages} in {count} lecture of yours to learn from.",
        "Lectern has {passages} in {count} lectures of yours to learn from.",
        learning.lectures,
        passages=passages,
    )
    if learning.accuracy is None or learning.default_accuracy is None:
        return sentences([source, _("That is too few so far. Its default labels stand.")])
    default = percent(learning.default_accuracy)
    if not learning.trusted:
        outcome = _("Its default labels, right on {default} there, were not beaten, so they stand.", default=default)
        return sentences([source, outcome])
    test = _(
        "Tested on parts that it had not seen, what it learned was right on {learned}, against {default} by default.",
        learned=percent(learning.accuracy),
        default=default,
    )
    use = ngettext(
        "It is used for {names}, and changed {count} label here.",
        "It is used for {names}, and changed {count} labels here.",
        learning.changed,
        names=listed(quoted(BEHAVIOUR[key].name) for key in learning.trusted),
    )
    return sentences([source, test, use])
