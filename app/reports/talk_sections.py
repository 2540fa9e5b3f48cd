"""The report's sections on links, voices, behaviours and questions."""

from collections.abc import Iterator
from dataclasses import replace

from app.findings.examples import played_until_ms
from app.findings.questions import are_students_heard
from app.findings.relations import during_each
from app.findings.statistics import Summary, counted_spans, summarise_track
from app.findings.talk import (
    Question,
    find_questions,
    find_student_questions,
    knows_voices,
    long_runs,
    longest_monologue,
)
from app.reports.blocks import Block, Cell, Section, Table, Text, between, heads, only, share_cell, time_cell
from app.timeline.label_types import Label, Track
from app.timeline.labels import BEHAVIOUR, LINK, RESPONSES, SPEAKER
from app.timeline.lecture_time import counted_ms, counted_parts
from app.timeline.model import Span, Timeline
from app.timeline.sound_quality import CLEAR, FAINT_VOICES_LOST, WORDS_LOST, misses_words
from app.timeline.spans import time_by_label
from app.translation import N_, _, ngettext, pgettext
from app.wording import annotated, clock, commas, length, percent, seconds, sentences, shortened

RUNS_LISTED = 8
QUESTION_LETTERS = 160
SOUND_WAS = {
    CLEAR: N_("The sound was clear for {share} of the time."),
    FAINT_VOICES_LOST: N_("The sound was too poor to hear students for {share} of the time."),
    WORDS_LOST: N_("The words could not be made out for {share} of the time."),
}
INFERRED_QUESTION = N_("Inferred: these are your words, and the student was not heard.")


def talk_sections(timeline: Timeline) -> Iterator[Section]:
    if questions := find_questions(timeline):
        yield Section(_("Every question to the class"), _question_table(questions))
    if questions := find_student_questions(timeline):
        yield Section(_("Every question from students"), _student_questions(questions))
    if links := summarise_track(timeline, LINK):
        yield Section(_("Lesson phases"), [share_table(LINK, links)])
    if knows_voices(timeline):
        yield Section(_("Who spoke"), _voices(timeline))
    if behaviours := summarise_track(timeline, BEHAVIOUR):
        yield Section(_("Teaching behaviours: how often, and how long"), _frequency_and_duration(timeline, behaviours))
        if len(links) > 1:
            yield Section(_("Behaviours within each phase"), _within_links(timeline, behaviours))
    in_lesson = replace(timeline, tracks=timeline.tracks | {BEHAVIOUR.key: counted_spans(timeline, BEHAVIOUR)})
    if runs := long_runs(in_lesson)[:RUNS_LISTED]:
        yield Section(_("Long runs"), _runs(runs))


def _voices(timeline: Timeline) -> list[Block]:
    blocks: list[Block] = [share_table(SPEAKER, summarise_track(timeline, SPEAKER))]
    if not are_students_heard(timeline):
        blocks.append(Text(_("The recording carries little or none of the students’ speech."), is_small=True))
    elif monologue := longest_monologue(timeline):
        name = Cell(_("Your longest monologue"), _("No other voice, and no pause of 15 s."), is_strong=True)
        when = _("{length} from {time}", length=length(monologue.length_ms), time=clock(monologue.start_ms))
        row = [name, Cell(when, plays=between(monologue.start_ms, monologue.end_ms))]
        blocks.append(Table([], [row], widths=[8, 3]))
    judged_ms = time_by_label(counted_parts(timeline, timeline.sound))
    shares = {sentence: judged_ms[quality] / counted_ms(timeline) for quality, sentence in SOUND_WAS.items()}
    if note := sentences(_(sentence, share=percent(share)) for sentence, share in shares.items() if share):
        blocks.append(Text(note, is_small=True))
    return blocks


def _runs(runs: list[Span]) -> list[Block]:
    rows = []
    for run in sorted(runs, key=lambda run: run.start_ms):
        label = BEHAVIOUR[run.label]
        rows.append([time_cell(run.start_ms, run.end_ms), Cell(label.name, label=label), Cell(length(run.length_ms))])
    rule = _(
        "The longest runs of one behaviour over 3 min, with interruptions of 10 s at most, and silences over 20 s."
    )
    return [
        Text(rule, is_small=True),
        Table(heads(pgettext("time", "From"), BEHAVIOUR.name, _("Length")), rows, widths=[1, 3, 5]),
    ]


def share_table(track: Track, summaries: list[Summary]) -> Table:
    """A row for each label, with its share as a bar."""
    rows = [
        [
            Cell(summary.name, _meaning(summary.label), summary.label, is_strong=True),
            Cell(bar=summary.share),
            Cell(
                percent(summary.share),
                in_stretches(summary.length_ms, len(summary.scenes)),
                plays=only((track, summary.label)),
            ),
        ]
        for summary in summaries
    ]
    return Table([], rows, widths=[5, 3, 3], folding="shares")


def _meaning(label: Label) -> str:
    """As a legend has it: with the paper's name, where that differs."""
    term = _("In the exports: {term}.", term=label.term) if label.formal_name else ""
    return sentences([label.meaning, term])


def in_stretches(length_ms: int, count: int) -> str:
    return ngettext("{length} in {count} stretch", "{length} in {count} stretches", count, length=length(length_ms))


def _frequency_and_duration(timeline: Timeline, summaries: list[Summary]) -> list[Block]:
    total_count = sum(len(summary.scenes) for summary in summaries)
    rows = []
    for summary in summaries:
        count, plays = len(summary.scenes), only((BEHAVIOUR, summary.label))
        frequency = count / total_count
        how_often = [Cell(bar=frequency), Cell(annotated(str(count), percent(frequency)), plays=plays)]
        duration = annotated(length(summary.length_ms), percent(summary.share))
        how_long = [Cell(bar=summary.share), Cell(duration, plays=plays)]
        rows.append([Cell(summary.name, label=summary.label), *how_often, *how_long])
    table = Table(
        heads(BEHAVIOUR.name, _("Stretches"), "", _("How long"), ""), rows, widths=[4, 3, 2, 3, 3], folding="bars"
    )
    return [table, *_missing_behaviours(timeline, summaries)]


def _missing_behaviours(timeline: Timeline, summaries: list[Summary]) -> list[Block]:
    found = {summary.label for summary in summaries}
    absent: list[str] = []
    unassessed: list[str] = []
    for label in BEHAVIOUR.labels:
        if label not in found:
            is_inaudible = misses_words(timeline) or (label in RESPONSES and not are_students_heard(timeline))
            names = unassessed if is_inaudible or label.key in timeline.unassessed_behaviours else absent
            names.append(label.name)
    lists = {N_("Not found: {names}."): absent, N_("Not assessed: {names}."): unassessed}
    notes = [_(note, names=commas(names)) for note, names in lists.items() if names]
    return [Text("\n".join(notes), is_small=True)] if notes else []


def _within_links(timeline: Timeline, summaries: list[Summary]) -> list[Block]:
    found = during_each(timeline, BEHAVIOUR, LINK)
    rows = []
    for summary in summaries:
        row = [Cell(summary.name, label=summary.label)]
        for link, within in found.items():
            plays = only((LINK, link), (BEHAVIOUR, summary.label))
            row.append(share_cell(within.share(summary.label.key), plays))
        rows.append(row)
    head = [Cell(), *(Cell(link.name, length(within.times.total())) for link, within in found.items())]
    return [
        Text(_("Each column shares out the time of one phase."), is_small=True),
        Table(head, rows, widths=[4, *[2] * len(found)], is_grid=True),
    ]


def _question_table(questions: list[Question]) -> list[Block]:
    rule = _("A wait runs until anyone speaks again. An inferred answer was not heard: your next words show it.")
    rows = [_question_row(question) for question in questions]
    return [
        Text(rule, is_small=True),
        Table(
            heads(_("Time"), _("Question"), _("Wait"), _("Outcome")), rows, widths=[4, 23, 5, 11], folding="questions"
        ),
    ]


def _question_row(question: Question) -> list[Cell]:
    outcome = question.label.name
    return [
        time_cell(question.start_ms, played_until_ms(question)),
        Cell(shortened(question.text, QUESTION_LETTERS)),
        Cell(note=_("unknown")) if question.wait_ms is None else Cell(seconds(question.wait_ms)),
        Cell(annotated(outcome, _("inferred")) if question.is_inferred else outcome, label=question.label),
    ]


def _student_questions(questions: list[Question]) -> list[Block]:
    rows = [
        [
            time_cell(question.start_ms, played_until_ms(question)),
            Cell(shortened(question.text, QUESTION_LETTERS), _(INFERRED_QUESTION) if question.is_inferred else ""),
        ]
        for question in questions
    ]
    return [Table([], rows, widths=[1, 9])]
