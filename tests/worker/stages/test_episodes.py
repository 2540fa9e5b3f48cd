from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.timeline.model import Span, Timeline
from tests.helpers.scripts import in_seconds, lecturing, scripted
from worker.pipeline.stage import Inputs
from worker.stages.episodes import EPISODES, find_episodes

TALK = lecturing(200)
CALL = "Let's take a five minute break."


def episodes(*script, **details):
    return in_seconds(find_episodes(scripted(*script, **details)))


@pytest.mark.parametrize(
    ("language", "words", "label"),
    [
        ("en", CALL, "break"),
        ("en", "Take two minutes to sketch the ray with a partner.", "exercise"),
        ("en", "Let's take a short break to try this exercise, so work in pairs.", None),
        ("en", "Get your clickers out for this lens.", "poll"),
        ("ja", "では10分間休憩しましょう。", "break"),
        ("ja", "隣の人と話し合ってください。", "exercise"),
        ("zh", "我们休息十分钟。", "break"),
        ("zh", "给大家三分钟做这道题。", "exercise"),
        ("en", "We'll take a break later.", None),
        ("en", "After the break we do mirrors.", None),
        ("en", "Here we have a break statement.", None),
        ("en", "It will take two minutes to draw this.", None),
        ("en", "Most people vote for the nearest candidate.", None),
    ],
)
def test_a_lull_is_what_the_teacher_calls_it_and_words_alone_are_nothing(language, words, label):
    expected = [(204 if label == "break" else 200, 504, label)] if label else []
    assert episodes(*TALK, words, 300, *TALK, language=language) == expected
    assert episodes(*TALK, words, *TALK, language=language) == []


def test_a_break_ends_when_the_teaching_goes_on_but_not_at_a_stray_remark():
    assert episodes(*TALK, CALL, 100, "The door is open.", 100, *TALK, 100, *TALK) == [(204, 408, "break")]
    chat = lecturing(40, "Yes, I saw your message.")
    assert episodes(*TALK, CALL, 100, *chat, 100, "Welcome back.", *TALK) == [(204, 444, "break")]
    assert episodes(*TALK, 300, "Before the break we had a lens.", *TALK) == [(200, 500, "break")]
    quiz = "You have ten minutes for the quiz."
    assert episodes(*TALK, CALL, 300, quiz, 600, *TALK) == [(204, 504, "break"), (504, 1108, "exercise")]


def test_no_time_is_taken_from_teaching_that_was_seen_or_whose_words_were_lost():
    script = (*TALK, CALL, 300, *TALK)
    assert episodes(*script, teacher=[(204, 504, "writing")]) == []
    assert episodes(*script, slide=[(204, 504, "video")]) == []
    assert episodes(*script, speaker=[(204, 504, "teacher")]) == []
    assert episodes(*script, slide=[(start, start + 50, "slide") for start in range(200, 500, 50)]) == []
    assert find_episodes(replace(scripted(*script), sound=[Span(204_000, 504_000, "words_lost")])) == []
    assert episodes(*TALK, CALL, *lecturing(300, "S: Our group measured the angle."), *TALK) == []


def test_time_before_and_after_needs_a_greeting_or_a_farewell_and_a_whole_lecture():
    hello, goodbye = "Good morning, everyone.", "See you on Friday."
    outside = [(0, 124, "outside_lecture"), (532, 652, "outside_lecture")]
    assert episodes(60, "Is this on?", 60, hello, *TALK, *TALK, goodbye, 120) == outside
    assert episodes(120, *TALK, *TALK, 120) == []  # as with captions for only a part
    assert episodes(120, hello, *lecturing(40), goodbye, 120) == []
    assert episodes(*TALK, *TALK, goodbye, 60, *TALK) == []
    quiz = "You have ten minutes for the quiz."
    assert [label for *_, label in episodes(*TALK, *TALK, quiz, goodbye, 600)] == ["exercise"]


def test_an_exercise_lasts_through_coaching_until_the_class_is_called_together():
    coaching = [*lecturing(20, "That angle looks too small."), "S: Is it this one?", 15] * 4
    script = (*TALK, "Now it's your turn.", 30, *coaching, "Let's come back together.", *TALK)
    assert episodes(*script) == [(200, 390, "exercise")]


def test_sound_and_picture_tell_an_exercise_or_a_poll_from_a_plain_question():
    script = (*TALK, "Where does the image form?", 60, *TALK)
    assert episodes(*script) == []
    for seen in ({"speaker": [(204, 264, "group")]}, {"situation": [(204, 264, "group_work")]}):
        assert episodes(*script, **seen) == [(200, 264, "exercise")]
    assert episodes(*TALK, "Try this one.", 60, *TALK, teacher=[(204, 264, "writing")]) == []

    first, second = "Raise your hand if it is upright.", "Hands up for inverted."
    assert episodes(*TALK, first, *TALK) == []
    assert episodes(*TALK, first, *TALK, situation=[(202, 208, "hands_raised")])[0][2] == "poll"
    assert episodes(*TALK, first, second, *TALK) == [(200, 208, "poll")]


def test_demonstrations_and_arrangements_need_more_than_a_mention():
    shown = ["I'll show you a demo of this.", *(["You can see the beam.", *lecturing(12)] * 3)]
    course = ["The midterm is on Monday.", "Homework four is due tonight.", "The exam has three parts."]
    assert episodes(*course, *TALK, *shown, *TALK) == [(0, 12, "arrangements"), (212, 252, "demonstration")]
    assert episodes(course[0], *TALK, shown[0], *TALK) == []


def test_without_words_that_are_read_nothing_is_stated():
    for timeline in (Timeline(None, 3_600_000), scripted(*TALK, CALL, 300, *TALK, language="de")):
        output = EPISODES.label(Inputs(timeline.duration_ms, {Timeline: timeline}))
        assert (output.tracks, list(output.not_assessed)) == ({}, ["episodes"])


LINES = [CALL, "Welcome back.", "Good morning.", "See you tomorrow.", "Your turn.", "A clicker question.", "Why so?"]


@given(st.lists(st.sampled_from([[line] for line in LINES] + [TALK, TALK, [7], [40], [400]]), min_size=1, max_size=14))
def test_any_script_gives_a_sound_track_that_takes_no_lecturing_out(parts):
    timeline = scripted(*(line for part in parts for line in part))
    found = find_episodes(timeline)
    times = [0, *(time for span in found for time in (span.start_ms, span.end_ms)), timeline.duration_ms]
    assert times == sorted(times)
    taught = [span.middle_ms for span in timeline.tracks["transcript"] if span.text == TALK[0]]
    pauses = [span for span in found if span.label in ("break", "outside_lecture")]
    assert not any(pause.start_ms <= time < pause.end_ms for pause in pauses for time in taught)
