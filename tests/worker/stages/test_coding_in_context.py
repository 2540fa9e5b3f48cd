"""Behaviours and links beside the exchange and episode tracks."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.review.player import player_data
from app.timeline.labels import EPISODE
from app.timeline.links import with_links
from app.timeline.model import Span
from app.timeline.spans import clipped, span_at
from simulation.talks import talk
from worker.stages.coding.coder import ManualCodes, code_lecture

TELLING = (6, "teacher", "The pressure of the gas rises as its volume falls.")
QUESTIONS = ("asking_questions", "triggering_thinking")


def coded(models, lines, exchanges=(), episodes=()):
    """Lines are seconds, speaker and words. Exchanges and episodes are a first line, a last line, a label, evidence."""
    timeline = talk([(seconds, speaker, "explanation", words) for seconds, speaker, words in lines]).timeline
    starts = [1000 * sum(line[0] for line in lines[:index]) for index in range(len(lines) + 1)]

    def spans(rows):
        return [Span(starts[first], starts[last + 1], label, evidence=heard) for first, last, label, heard in rows]

    timeline = replace(timeline, tracks=timeline.tracks | {"exchange": spans(exchanges), "episode": spans(episodes)})
    timeline = with_links(code_lecture(timeline, None, models, ManualCodes())[0])
    return timeline, [span_at(timeline.tracks["behavior"], start) for start in starts[:-1]]


def test_the_exchange_track_decides_what_is_a_question_and_what_a_reply(models):
    lines = [TELLING, (3, "teacher", "What is the pressure now?"), (3, "teacher", "Twice as large."), TELLING]
    _, spans = coded(models, lines, [(1, 1, "rhetorical", None)])
    assert {span.label for span in spans} == {"explanation"}

    _, spans = coded(models, lines, [(1, 1, "answer_unknown", None)])
    assert spans[1].label in QUESTIONS
    assert spans[2].label == "explanation"

    _, spans = coded(models, lines, [(1, 1, "answered", "inferred")])
    assert [span.label for span in spans[2:]] == ["responding_passive", "explanation"]
    assert "inferred" in str(spans[2].why)

    _, spans = coded(models, lines, [(1, 1, "student_question", "inferred")])
    assert [span.label for span in spans[1:]] == ["responding_active", "responding_active", "explanation"]


def test_calling_on_a_student_and_agreeing_are_no_chatting(models):
    lines = [
        TELLING,
        (1, "teacher", "Yeah?"),
        (4, "student", "So the gas gets warmer as well."),
        (1, "teacher", "Yeah, exactly."),
    ]
    _, spans = coded(models, lines)
    assert [span.label for span in spans[1:3]] == ["asking_questions", "responding_active"]
    assert spans[3].label in ("praise", "responding_active")


def test_talk_with_students_in_an_exercise_is_coaching_and_practice(models):
    helping = [(10, "student", "We got twelve for this one."), (10, "teacher", "Then this goes in the next column.")]
    lines = [*[TELLING] * 20, (5, "teacher", "Now try these three yourselves."), *helping * 5, *[TELLING] * 30]
    timeline, spans = coded(models, lines, episodes=[(20, 30, "exercise", None)])
    assert [span.label for span in spans[20:31]] == ["instruction", *["coaching"] * 10]
    links = timeline.tracks["link"]
    assert [span.label for span in links] == ["knowledge_teaching", "training", "knowledge_teaching"]
    assert "works on a task" in str(links[1].why)


def test_a_run_of_unheard_answers_is_interactive(models):
    round_of_questions = [(4, "teacher", "What is the volume here?"), (3, "teacher", "Two litres, yes."), TELLING]
    lines = [*[TELLING] * 30, *round_of_questions * 8, *[TELLING] * 30]
    for label, evidence, link in (("answered", "inferred", "interactive"), ("rhetorical", None, "knowledge_teaching")):
        timeline, _ = coded(models, lines, [(line, line, label, evidence) for line in range(30, 54, 3)])
        assert span_at(timeline.tracks["link"], timeline.duration_ms // 2).label == link


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 400_000), st.integers(1, 70_000), st.sampled_from([label.key for label in EPISODE.labels]))
def test_only_breaks_arrangements_and_time_outside_the_lecture_have_no_link(start_ms, length_ms, label):
    timeline = talk().timeline
    episode = Span(start_ms, start_ms + length_ms, label)
    links = with_links(replace(timeline, tracks=timeline.tracks | {"episode": [episode]})).tracks["link"]
    has_no_link = label in ("break", "arrangements", "outside_lecture")
    assert bool(clipped(links, episode.start_ms, episode.end_ms)) != has_no_link
    assert sum(span.length_ms for span in links) == timeline.duration_ms - has_no_link * length_ms


@pytest.mark.parametrize(("confidence", "is_uncertain"), [(0.6, True), (0.9, False), (None, False)])
def test_the_player_is_told_of_doubt_and_of_no_percentage(confidence, is_uncertain):
    timeline = replace(talk().timeline, tracks={"behavior": [Span(0, 1000, "praise", confidence=confidence)]})
    [segment] = player_data(timeline, {})["tracks"]["behavior"]
    assert segment.get("isUncertain", False) == is_uncertain
    assert "confidence" not in segment
