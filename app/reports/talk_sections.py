"""The report's sections on links, voices, behaviours and questions."""

from collections.abc import Iterator

from app.findings.relations import during_each
from app.findings.speech import question_note
from app.findings.statistics import Summary, summarise_track
from app.findings.talk import REAL_WAIT_MS, Question, find_questions, knows_voices, long_runs, longest_monologue
from app.reports.blocks import Block, Cell, Section, Table, Text, between, heads, only, share_cell, time_cell
from app.timeline.labels import BEHAVIOUR, LINK, RESPONSES, SPEAKER, Track
from app.timeline.model import Span, Timeline
from app.timeline.sound_quality import CLEAR, FAINT_VOICES_LOST, WORDS_LOST, misses_students, misses_words, share_of
from app.wording import clock, counted, length, listed, percent, seconds, shortened

RUNS_LISTED, QUESTIONS_LISTED = 8, 20
QUESTION_LETTERS = 160
ANSWER_PLAYED_MS = 8000  # after a question's wait, so that its link plays the answer's beginning too
SOUND_WAS = {CLEAR: "clear", FAINT_VOICES_LOST: "too poor to hear students", WORDS_LOST: "not made out"}
ANSWERED = {True: "yes", False: "no", None: "unknown"}


def talk_sections(timeline: Timeline) -> Iterator[Section]:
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
    if runs := long_runs(timeline)[:RUNS_LISTED]:
        yield Section("Long runs", _runs(runs))
    if questions := find_questions(timeline):
        yield Section("Your questions and their waits", _questions(timeline, questions))


def _voices(timeline: Timeline) -> list[Block]:
    blocks: list[Block] = [share_table(SPEAKER, summarise_track(timeline, SPEAKER), "stretch")]
    if monologue := longest_monologue(timeline):
        name = Cell("Your longest monologue", "No other voice, and no pause of 15 s.", is_strong=True)
        when = f"{length(monologue.length_ms)} from {clock(monologue.start_ms)}"
        row = [name, Cell(when, plays=between(monologue.start_ms, monologue.end_ms))]
        blocks.append(Table([], [row], widths=[8, 3]))
    shares = {wording: share_of(timeline, quality) for quality, wording in SOUND_WAS.items()}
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
            is_inaudible = misses_words(timeline) or (label in RESPONSES and misses_students(timeline))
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


def _questions(timeline: Timeline, questions: list[Question]) -> list[Block]:
    by_interest = sorted(questions, key=lambda question: (not question.is_answered, -(question.wait_ms or 0)))
    in_order = sorted(by_interest[:QUESTIONS_LISTED], key=lambda question: question.start_ms)
    rows = [_question_row(question) for question in in_order]
    rule = (
        f"A wait runs until anyone speaks again. One under {REAL_WAIT_MS // 1000} s often marks a rhetorical question."
    )
    if len(questions) > len(rows):
        rule += f" Listed here are {len(rows)}: the answered ones first, then the longest waits."
    table = Table(heads("At", "Question", "Wait", "Answered"), rows, widths=[2, 13, 2, 2])
    return [Text(question_note(timeline, questions) or ""), Text(rule, is_small=True), table]


def _question_row(question: Question) -> list[Cell]:
    until_ms = question.end_ms + (question.wait_ms or 0) + ANSWER_PLAYED_MS
    return [
        time_cell(question.start_ms, until_ms),
        Cell(shortened(question.text, QUESTION_LETTERS) or question.label.name, label=question.label),
        Cell("unknown" if question.wait_ms is None else seconds(question.wait_ms)),
        Cell(ANSWERED[question.is_answered]),
    ]
