"""The report's sections on what the camera shows, and on the two sides of the room together."""

from collections.abc import Iterator, Sequence

from app.findings.charts import class_figure, stance_chart
from app.findings.relations import BEFORE_MS, Change, During, class_changes, during, during_each
from app.findings.situations import visibility_note
from app.findings.statistics import slide_title, summarise_situations, summarise_track
from app.findings.teaching import stance_note
from app.reports.blocks import Block, Cell, Gallery, Section, Table, Text, between, heads, only, shade_of, time_cell
from app.reports.talk_sections import share_table
from app.timeline.labels import BEHAVIOUR, LINK, SITUATION, SLIDES, TEACHER, Label
from app.timeline.model import Timeline
from app.wording import clock, counted, length, listed, percent

STANCE = "Your time at each place across the picture. The strips above mark the boards (green) and screens (violet)."
COINCIDED = "These figures say what happened together, and not what caused what. Few stretches say little."


def room_sections(timeline: Timeline) -> Iterator[Section]:
    if situations := _situations(timeline):
        yield Section("Time in each situation", situations)
    if actions := summarise_track(timeline, TEACHER):
        blocks: list[Block] = [share_table(TEACHER, actions, "scene")]
        if timeline.stance and (chart := stance_chart(timeline.stance, timeline)):
            blocks.append(Gallery([Cell(stance_note(timeline.stance), STANCE, svg=chart)]))
        yield Section("What you did", blocks)
    if timeline.board_states:
        boards = [
            Cell(f"At {clock(s.time_ms)}", picture=s.picture, plays=between(s.time_ms)) for s in timeline.board_states
        ]
        yield Section("Your boards", [Gallery(boards)])
    if slides := timeline.tracks.get(SLIDES.key):
        # Listed and not shown, because a screen may show students.
        rows = [[time_cell(s.start_ms, s.end_ms), Cell(slide_title(s)), Cell(length(s.length_ms))] for s in slides]
        yield Section("Your slides", [Table([], rows, [1, 7, 2])])
    if meanwhile := _class_meanwhile(timeline):
        yield Section("What the class did meanwhile", [Text(COINCIDED, True), *meanwhile])
    if changes := class_changes(timeline):
        rows = [_change_row(change) for change in changes]
        head = heads("The class turned to", "Times", f"What you did in the {length(BEFORE_MS)} before", "Example")
        yield Section("Just before the class changed", [Table(head, rows, [3, 1, 7, 2])])


def _situations(timeline: Timeline) -> list[Block]:
    rows = []
    for summary in summarise_situations(timeline):
        notes = f", with note-taking for {length(summary.note_taking_ms)}" * bool(summary.note_taking_ms)
        amount = f"{length(summary.length_ms)} in {counted(len(summary.scenes), 'scene')}{notes}"
        rows.append(
            [
                Cell(summary.name, summary.label.meaning, summary.label, is_strong=True),
                Cell(svg=class_figure(summary.situation, timeline.source_of(SITUATION.key).aspect)),
                Cell(percent(summary.share), amount, plays=only((SITUATION, summary.situation.cluster))),
            ]
        )
    visibility = visibility_note(timeline)
    return [Table([], rows, [4, 4, 3]), *([Text(visibility, True)] if visibility else [])] if rows else []


def _class_meanwhile(timeline: Timeline) -> list[Block]:
    situations = timeline.tracks.get(SITUATION.key, [])
    tables = {
        f"By {name}": [
            (Cell(label.name, label=label), only((track, label)), found)
            for label, found in during_each(timeline, SITUATION, track).items()
        ]
        for name, track in (("link", LINK), ("behaviour", BEHAVIOUR), ("what you did", TEACHER))
    }
    tables["By slide"] = [
        (Cell(slide_title(slide)), f"{between(slide.start_ms, slide.end_ms)}&only=", found)
        for slide in timeline.tracks.get(SLIDES.key, [])
        if (found := during(situations, [slide])).times
    ]
    seen = [
        label
        for label in SITUATION.labels
        if any(found.times[label.key] for rows in tables.values() for *_, found in rows)
    ]
    return [_meanwhile(name, rows, seen) for name, rows in tables.items() if rows]


def _meanwhile(name: str, rows: Sequence[tuple[Cell, str, During]], situations: list[Label]) -> Table:
    def share_cell(query: str, found: During, situation: Label) -> Cell:
        plays = f"{query}{'' if query.endswith('=') else ','}{SITUATION.key}:{situation.key}"
        share = found.share(situation.key)
        return Cell(percent(share), plays=plays, shade=shade_of(share)) if share else Cell()

    body = [
        [
            title,
            Cell(length(found.times.total()), counted(found.stretches, "stretch")),
            *(share_cell(query, found, s) for s in situations),
        ]
        for title, query, found in rows
    ]
    return Table(
        heads(name, "Class seen", *(label.name for label in situations)),
        body,
        [5, 2, *[2] * len(situations)],
        is_grid=True,
    )


def _change_row(change: Change) -> list[Cell]:
    before = listed([f"{label.name.lower()} ({count})" for label, count in change.before.most_common()])
    longest = max(change.scenes, key=lambda scene: scene.length_ms)
    example = time_cell(max(0, longest.start_ms - BEFORE_MS), longest.start_ms + BEFORE_MS)
    return [Cell(change.to.name, label=change.to), Cell(str(len(change.scenes))), Cell(before.capitalize()), example]
