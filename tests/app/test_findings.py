from dataclasses import replace

import pytest

from app.findings import copus, st_analysis
from app.findings.relations import class_changes, during_each
from app.findings.situations import visibility_note
from app.findings.talk import long_runs, longest_monologue
from app.timeline import labels
from app.timeline.model import ClassBand, Span
from simulation.talks import everything, talk


def test_monologues_and_runs():
    timeline = talk().timeline
    assert longest_monologue(timeline) == Span(0, 204_000, "teacher")
    assert long_runs(timeline) == [Span(0, 200_000, "explanation"), Span(280_000, 480_000, "confusion")]


def test_seats_in_which_nobody_is_read_do_not_count_as_students():
    with_mirror = ClassBand(2000, [45, 45, 45], {"looking_ahead": [20, 25, 0], "heads_down": [8, 5, 27]})
    note = visibility_note(replace(talk().timeline, band=with_mirror))
    assert note.startswith("Lectern read at most 30 students at once. It could read 28 students")


def test_copus_tells_absent_from_not_assessed():
    ticks = {(code.who[0], code.key): code.ticks(talk().timeline) for code in copus.CODES}
    drawn = {key: own and "".join("x" if tick else "." for tick in own) for key, own in ticks.items()}
    wanted = {
        ("I", "Lec"): "xx..x",
        ("I", "PQ"): ".x...",
        ("S", "SQ"): "..x..",
        ("S", "CG/WG/OG"): "..xx.",
        ("S", "SP"): ".....",
    }
    assert drawn.items() >= (wanted | {("I", "RtW"): None, ("I", "CQ"): None}).items()


@pytest.mark.parametrize(
    ("pattern", "rt", "ch", "mode"),
    [
        ("TTTTTTTSSS", 0.7, 0.1, "lecture"),
        ("TSTSTSSSSS", 0.3, 0.5, "practice"),
        ("TSSTTSSTTT", 0.6, 0.4, "dialogue"),
        ("TTTSSSSTTS", 0.5, 0.3, "mixed"),
    ],
)
def test_st_analysis(pattern, rt, ch, mode):
    lines = [
        (30, *{"T": ("teacher", "explanation"), "S": ("student", "responding_speech")}[who], "Words.")
        for who in pattern
    ]
    samples = st_analysis.sample(talk(lines).timeline)
    assert (samples.rt, samples.ch, samples.mode) == (rt, ch, mode)


def test_the_two_sides_of_the_room(lesson):
    timeline = everything(lesson)
    writing = during_each(timeline, labels.SITUATION, labels.TEACHER)[labels.WRITING]
    assert (writing.stretches, writing.times.total()) == (1, 300_000)
    assert writing.share("heads_down") == pytest.approx(2 / 3, abs=0.02)
    before = {
        change.to.key: {label.key: count for label, count in change.before.items()}
        for change in class_changes(timeline)
    }
    assert before["heads_down"] == {"confusion": 1, "explaining": 1}
