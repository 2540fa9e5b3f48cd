"""The report's sections on links, voices, behaviours and questions."""

from collections.abc import Iterator

from app.findings.relations import during_each
from app.findings.speech import question_note
from app.findings.statistics import Summary, summarise_track
from app.findings.talk import REAL_WAIT_MS, find_questions, knows_voices, long_runs, longest_monologue
from app.reports.blocks import Block, Cell, Section, Table, Text, between, heads, only, shade_of, time_cell
from app.timeline.labels import BEHAVIOUR, LINK, SPEAKER, Track
from app.timeline.model import Timeline
from app.wording import clock, counted, length, listed, percent, seconds, shortened

RUNS_LISTED, QUESTIONS_LISTED = 8, 20
QUESTION_LETTERS = 160


def talk_sections(timeline: Timeline) -> Iterator[Section]:
    if links := summarise_track(timeline, LINK):
        yield Section("Teaching links", [Text("The phases of the lecture.", True), share_table(LINK, links, "phase")])
    if knows_voices(timeline):
        blocks: list[Block] = [share_table(SPEAKER, summarise_track(timeline, SPEAKER), "stretch")]
        if monologue := longest_monologue(timeline):
            name = Cell("Your longest monologue", "No other voice, and no pause of 15 s.", is_strong=True)
            when = Cell(
                f"{length(monologue.length_ms)} from {clock(monologue.start_ms)}",
                plays=between(monologue.start_ms, monologue.end_ms),
            )
            blocks.append(Table([], [[name, when]], [8, 3]))
        yield Section("Who spoke", blocks)
    if behaviours := summarise_track(timeline, BEHAVIOUR):
        yield Section("Teaching behaviours: how often, and how long", _frequency_and_duration(timeline, behaviours))
        if len(links) > 1:
            yield Section("Behaviours within each link", _within_links(timeline, behaviours))
    if runs := long_runs(timeline)[:RUNS_LISTED]:
        rows = [
            [
                time_cell(run.start_ms, run.end_ms),
                Cell(BEHAVIOUR[run.label].name, label=BEHAVIOUR[run.label]),
                Cell(length(run.length_ms)),
            ]
            for run in sorted(runs, key=lambda run: run.start_ms)
        ]
        rule = (
            "The longest runs of one behaviour over 3 min, with interruptions of 10 s at most, and silences over 20 s."
        )
        yield Section("Long runs", [Text(rule, True), Table(heads("From", "Behaviour", "Length"), rows, [1, 6, 2])])
    if find_questions(timeline):
        yield Section("Your questions and their waits", _questions(timeline))


def share_table(track: Track, summaries: list[Summary], unit: str) -> Table:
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
    return Table([], rows, [5, 3, 3])


def _frequency_and_duration(timeline: Timeline, summaries: list[Summary]) -> list[Block]:
    count = sum(len(s.scenes) for s in summaries)
    rows = [
        [
            Cell(s.name, label=s.label),
            Cell(bar=len(s.scenes) / count),
            Cell(f"{len(s.scenes)} ({percent(len(s.scenes) / count)})", plays=only((BEHAVIOUR, s.label))),
            Cell(bar=s.share),
            Cell(f"{length(s.length_ms)} ({percent(s.share)})", plays=only((BEHAVIOUR, s.label))),
        ]
        for s in summaries
    ]
    blocks: list[Block] = [Table(heads("Behaviour", "How often", "", "How long", ""), rows, [4, 3, 2, 3, 3])]
    missing = [label for label in BEHAVIOUR.labels if label not in (summary.label for summary in summaries)]
    for heading, is_unassessed in (("Not found", False), ("Not assessed", True)):
        if names := [
            label.name.lower() for label in missing if (label.key in timeline.unassessed_behaviours) == is_unassessed
        ]:
            blocks.append(Text(f"{heading}: {listed(names)}.", True))
    return blocks


def _within_links(timeline: Timeline, summaries: list[Summary]) -> list[Block]:
    found = during_each(timeline, BEHAVIOUR, LINK)
    rows = [
        [
            Cell(summary.name, label=summary.label),
            *(
                Cell(percent(share), plays=only((LINK, link), (BEHAVIOUR, summary.label)), shade=shade_of(share))
                if (share := within.share(summary.label.key))
                else Cell()
                for link, within in found.items()
            ),
        ]
        for summary in summaries
    ]
    head = [Cell(), *(Cell(link.name, length(within.times.total())) for link, within in found.items())]
    return [
        Text("Each column shares out one link’s time.", True),
        Table(head, rows, [4, *[2] * len(found)], is_grid=True),
    ]


def _questions(timeline: Timeline) -> list[Block]:
    questions = find_questions(timeline)
    listed_first = sorted(questions, key=lambda question: (not question.is_answered, -(question.wait_ms or 0)))
    rows = [
        [
            time_cell(question.start_ms, question.end_ms + (question.wait_ms or 0) + 8000),
            Cell(shortened(question.text, QUESTION_LETTERS) or question.label.name, label=question.label),
            Cell("unknown" if question.wait_ms is None else seconds(question.wait_ms)),
            Cell({True: "yes", False: "no", None: "unknown"}[question.is_answered]),
        ]
        for question in sorted(listed_first[:QUESTIONS_LISTED], key=lambda question: question.start_ms)
    ]
    rule = (
        f"A wait runs until anyone speaks again. One under {REAL_WAIT_MS // 1000} s often marks a rhetorical question."
    )
    if len(questions) > len(rows):
        rule += f" Listed here are {len(rows)}: the answered ones first, then the longest waits."
    table = Table(heads("At", "Question", "Wait", "Answered"), rows, [2, 13, 2, 2])
    return [Text(question_note(timeline, questions) or ""), Text(rule, True), table]
