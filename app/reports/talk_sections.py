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
from app.timeline.labels import BEHAVIOUR, LINK, RESPONSES, SPEAKER, Track
from app.timeline.lecture_time import counted_ms, counted_parts
from app.timeline.model import Span, Timeline
from app.timeline.sound_quality import CLEAR, FAINT_VOICES_LOST, WORDS_LOST, misses_words
from app.timeline.spans import time_by_label
from app.wording import clock, counted, length, listed, percent, seconds, shortened

RUNS_LISTED = 8
QUESTION_LETTERS = 160
SOUND_WAS = {CLEAR: "clear", FAINT_VOICES_LOST: "too poor to hear students", WORDS_LOST: "not made out"}
INFERRED_QUESTION = "Inferred: these are your words, and the student was not heard."


def talk_sections(timeline: Timeline) -> Iterator[Section]:
    if questions := find_questions(timeline):
        yield Section("Every question to the class", _question_table(questions))
    if questions := find_student_questions(timeline):
        yield Section("Every question from students", _student_questions(questions))
    if links := summarise_track(timeline, LINK):
        yield Section(
            "Teaching links", [Text("The phases of the lecture.", is_small=True), share_table(LINK, links, "phase")]
        )
    if knows_voices(timeline):
        yield Section("Who spoke", _voices(timeline))
    if behaviours := summarise_track(timeline, BEHAVIOUR):
        yield Section("Teaching behaviours: how often, and how long", _frequency_and_duration(timeline, behaviours))
        if len(links) > 1:
            yield Section("Behaviours within each link", _within_links(timeline, behaviours))
    in_lesson = replace(timeline, tracks=timeline.tracks | {BEHAVIOUR.key: counted_spans(timeline, BEHAVIOUR)})
    if runs := long_runs(in_lesson)[:RUNS_LISTED]:
        yield Section("Long runs", _runs(runs))


def _voices(timeline: Timeline) -> list[Block]:
    blocks: list[Block] = [share_table(SPEAKER, summarise_track(timeline, SPEAKER), "stretch")]
    if not are_students_heard(timeline):
        blocks.append(Text("The recording carries little or none of the students’ speech.", is_small=True))
    elif monologue := longest_monologue(timeline):
        name = Cell("Your longest monologue", "No other voice, and no pause of 15 s.", is_strong=True)
        when = f"{length(monologue.length_ms)} from {clock(monologue.start_ms)}"
        row = [name, Cell(when, plays=between(monologue.start_ms, monologue.end_ms))]
        blocks.append(Table([], [row], widths=[8, 3]))
    judged_ms = time_by_label(counted_parts(timeline, timeline.sound))
    shares = {wording: judged_ms[quality] / counted_ms(timeline) for quality, wording in SOUND_WAS.items()}
    if parts := [f"{wording} for {percent(share)}" for wording, share in shares.items() if share]:
        blocks.append(Text(f"The sound was {listed(parts)} of the time.", is_small=True))
    return blocks


def _runs(runs: list[Span]) -> list[Block]:
    rows = []
    for run in sorted(runs, key=lambda run: run.start_ms):
        label = BEHAVIOUR[run.label]
        rows.append([time_cell(run.start_ms, run.end_ms), Cell(label.name, label=label), Cell(length(run.length_ms))])
    rule = "The longest runs of one behaviour over 3 min, with interruptions of 10 s at most, and silences over 20 s."
    return [Text(rule, is_small=True), Table(heads("From", "Behaviour", "Length"), rows, widths=[1, 6, 2])]


def share_table(track: Track, summaries: list[Summary], unit: str) -> Table:
    """A row for each label, with its share as a bar. `unit` is the noun for one of the track's spans."""
    rows = [
        [
            Cell(summary.name, summary.label.meaning, summary.label, is_strong=True),
            Cell(bar=summary.share),
            Cell(
                percent(summary.share),
                f"{length(summary.length_ms)} in {counted(len(summary.scenes), unit)}",
                plays=only((track, summary.label)),
            ),
        ]
        for summary in summaries
    ]
    return Table([], rows, widths=[5, 3, 3])


def _frequency_and_duration(timeline: Timeline, summaries: list[Summary]) -> list[Block]:
    total_count = sum(len(summary.scenes) for summary in summaries)
    rows = []
    for summary in summaries:
        count, plays = len(summary.scenes), only((BEHAVIOUR, summary.label))
        frequency = count / total_count
        how_often = [Cell(bar=frequency), Cell(f"{count} ({percent(frequency)})", plays=plays)]
        duration = f"{length(summary.length_ms)} ({percent(summary.share)})"
        how_long = [Cell(bar=summary.share), Cell(duration, plays=plays)]
        rows.append([Cell(summary.name, label=summary.label), *how_often, *how_long])
    table = Table(heads("Behaviour", "How often", "", "How long", ""), rows, widths=[4, 3, 2, 3, 3])
    return [table, *_missing_behaviours(timeline, summaries)]


def _missing_behaviours(timeline: Timeline, summaries: list[Summary]) -> list[Block]:
    found = {summary.label for summary in summaries}
    absent: list[str] = []
    unassessed: list[str] = []
    for label in BEHAVIOUR.labels:
        if label not in found:
            is_inaudible = misses_words(timeline) or (label in RESPONSES and not are_students_heard(timeline))
            names = unassessed if is_inaudible or label.key in timeline.unassessed_behaviours else absent
            names.append(label.name.lower())
    lists = {"Not found": absent, "Not assessed": unassessed}
    return [Text(f"{heading}: {listed(names)}.", is_small=True) for heading, names in lists.items() if names]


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
        Text("Each column shares out one link’s time.", is_small=True),
        Table(head, rows, widths=[4, *[2] * len(found)], is_grid=True),
    ]


def _question_table(questions: list[Question]) -> list[Block]:
    rule = "A wait runs until anyone speaks again. An inferred answer was not heard: your next words show it."
    rows = [_question_row(question) for question in questions]
    return [Text(rule, is_small=True), Table(heads("At", "Question", "Wait", "Outcome"), rows, widths=[2, 12, 2, 4])]


def _question_row(question: Question) -> list[Cell]:
    return [
        time_cell(question.start_ms, played_until_ms(question)),
        Cell(shortened(question.text, QUESTION_LETTERS)),
        Cell(note="unknown") if question.wait_ms is None else Cell(seconds(question.wait_ms)),
        Cell(question.label.name, "inferred" if question.is_inferred else "", question.label),
    ]


def _student_questions(questions: list[Question]) -> list[Block]:
    rows = [
        [
            time_cell(question.start_ms, played_until_ms(question)),
            Cell(shortened(question.text, QUESTION_LETTERS), INFERRED_QUESTION if question.is_inferred else ""),
        ]
        for question in questions
    ]
    return [Table([], rows, widths=[1, 9])]
