from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.findings.talk import SURE_FROM, find_questions, find_student_questions
from app.timeline.corrections.strokes import Correction
from app.timeline.messages import NAMED_IN_CAPTIONS, Message
from app.timeline.model import TIMELINE, Result, Span, Timeline
from app.timeline.sentences import bare
from worker.pipeline.lecture import label_lecture
from worker.pipeline.stage import Inputs
from worker.stages.exchanges import EXCHANGES
from worker.stages.exchanges.finding import find_exchanges

SENTENCE_MS, BREATH_MS = 2000, 300
TELLING = "Light slows down when it enters the glass of a lens."
ASKING = "Which way does the ray bend?"
INVITING = "Can anyone tell me which way the ray bends?"
HEARD_ROUND = [ASKING, 1, "S: Towards the normal.", TELLING] * 3 + [TELLING] * 30


def lecture(*script, language="en", confidence=0.9, **fields):
    """Sentences, a student's after "S:", and the seconds of any pause between them."""
    sentences, speakers, now = [], [], 0
    for line in script:
        if not isinstance(line, str):
            now += round(1000 * line) - BREATH_MS
            continue
        turn = Span(now, now + SENTENCE_MS, "student" if line.startswith("S:") else "teacher")
        speakers.append(replace(turn, why=NAMED_IN_CAPTIONS))
        if text := line.removeprefix("S:").strip():
            sentences.append(replace(turn, text=text, confidence=confidence))
        now = turn.end_ms + BREATH_MS
    return Timeline(None, now + 1, tracks={"transcript": sentences, "speaker": speakers}, language=language, **fields)


def with_track(timeline, key, *spans):
    return replace(timeline, tracks=timeline.tracks | {key: list(spans)})


def outcomes(timeline):
    return [(span.label, span.evidence, span.wait_ms) for span in find_exchanges(timeline)]


HEARD, INFERRED = ("answered", "heard", 4000), ("answered", "inferred", None)
UNKNOWN, RHETORICAL = ("answer_unknown", None, None), ("rhetorical", None, None)
ASKED, SHOWN = ("student_question", "heard", None), ("student_question", "inferred", None)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ([ASKING, 4, "S: Towards the normal."], [HEARD]),
        ([ASKING, 4, "S: Is it towards the normal?"], [HEARD]),
        ([ASKING, 4, "S:", "That is the way."], [HEARD]),
        ([ASKING, 4, "Anyone?", 1, "Yes?", "S: Towards the normal."], [HEARD]),
        ([ASKING, 2, "Exactly, it turns towards the normal."], [INFERRED]),
        ([ASKING, 2, "Inwards."], [INFERRED]),
        ([ASKING, 1, "Yes?", 5, "So it turns towards the slower side."], [INFERRED]),
        ([ASKING, 3, "Sorry?", 2], [INFERRED]),
        ([ASKING, 3, "Towards the normal?", "That's right."], [INFERRED]),
        ([ASKING, "Well, it turns towards the normal."], [RHETORICAL]),
        ([ASKING, 5, "Well, it turns towards the normal."], [RHETORICAL]),
        (["Is the ray straight?", "No."], [RHETORICAL]),
        ([ASKING, 5], [UNKNOWN]),
        ([INVITING, 5, "Let me draw it."], [UNKNOWN]),
        (["How many of you have worn glasses?", 3, "Good."], [UNKNOWN]),
        ([ASKING, 6, "Nobody?", 2, "Let me draw it."], [("unanswered", "inferred", 6000)]),
        ([ASKING, 4, "Nobody?", 2, "S: Inwards."], [HEARD]),
        ([ASKING, 6, "Nobody?", 2, "Inwards, exactly."], [INFERRED]),
        ([ASKING, 6, "Nobody?", 2, "Inwards."], [UNKNOWN]),
        (["Any questions so far?"], [("check", None, BREATH_MS)]),
        (["Does that make sense?", 4, "Good."], [("check", None, None)]),
        (["So the ray bends, right?", 3, "OK?", 3, "Good."], []),
        (["Any questions?", 4, "S: Does the colour matter?"], [("check", None, 4000), ASKED]),
        (["S: I was wondering about the colour.", "It matters."], [ASKED]),
        (["S: Does the colour matter?", "Does the colour matter?"], [ASKED]),
        (["S: Does the colour matter?", "Sorry?", "S: Does the colour matter?"], [ASKED]),
        (["S: That is like a prism."], []),
        (["S: So the colour of the light.", "Oh, I see.", 3, "That's a good question."], [ASKED]),
        (["S: So the colour of the light.", TELLING, TELLING, "Great question."], [ASKED]),
        (["S: So the colour of the light.", "The question is, does the colour matter?"], [ASKED]),
        ([*[f"S: {TELLING}"] * 20, "S: So why does it bend?", f"S: {TELLING}"], []),
        (["Yes?", 6, "So the question is, does the colour matter?", "Good question."], [SHOWN]),
        (["S:", "The question was whether colour matters."], [SHOWN]),
        ([5, "That's a great question."], [SHOWN]),
        (["Is there a question at the back?", 6, "No, the colour does not matter."], [SHOWN]),
        (["So the question is, does the colour matter?"], [RHETORICAL]),
        (["Yes?", 6, "That is true of prisms too."], []),
    ],
)
def test_what_became_of_a_question(script, expected):
    assert outcomes(lecture(TELLING, *script, TELLING)) == expected


@pytest.mark.parametrize(
    ("language", "question", "uptake", "own_answer", "check", "restating"),
    [
        ("en", "how many rays are there", "three exactly", "well there are three", "any questions", None),
        (
            "ja",
            "この角度は何度になりますか。",
            "三十度、その通りです。",
            "実は三十度になります。",
            "ここまでで質問はありますか。",
            "色は関係するか、という質問ですね。",
        ),
        (
            "zh",
            "这个角是多少度？",
            "三十度，没错。",
            "其实是三十度。",
            "大家有没有问题？",
            "这位同学问颜色有没有关系。",
        ),
    ],
)
def test_other_languages_and_words_without_punctuation(language, question, uptake, own_answer, check, restating):
    def labels(*script):
        return [label for label, _, _ in outcomes(lecture(*script, language=language))]

    assert labels(question, 2, uptake, own_answer, question, own_answer, check, own_answer) == [
        "answered",
        "rhetorical",
        "check",
    ]
    if restating:
        assert labels(own_answer, 5, restating) == ["student_question"]
    else:
        assert labels(bare("What happens is that the ray bends."), 2, uptake) == []


def test_a_span_has_all_its_phrasings_and_the_evidence_for_its_label():
    timeline = lecture(ASKING, 3, "In water,", "does it turn left?", "Yes?", 4, "Left, exactly.", "And in air?")
    span, _ = find_exchanges(timeline)
    assert span.text == f"{ASKING} In water, does it turn left?"
    assert span.confidence >= SURE_FROM
    assert "inferred" in str(span.why)
    assert "“Left, exactly.”" in str(span.why)
    [question] = find_questions(with_track(timeline, "exchange", span))
    assert (question.reply.text, question.reply.is_students) == ("Left, exactly.", False)
    [echoed] = find_exchanges(lecture(ASKING, 2, "Inwards.", TELLING))
    assert echoed.confidence < SURE_FROM


def test_a_voice_that_is_only_known_to_be_in_the_lull_gives_no_wait():
    timeline = lecture(ASKING, 1, "S:", "Exactly.")
    faint = [replace(turn, why=Message("faint_answer")) for turn in timeline.tracks["speaker"]]
    assert outcomes(with_track(timeline, "speaker", *faint)) == [("answered", "heard", None)]


def test_only_a_restated_question_of_a_student_is_sure_enough_to_quote():
    timeline = lecture(
        TELLING, "Yes?", 6, "The question is whether colour matters.", *[TELLING] * 9, 5, "Good question."
    )
    questions = find_student_questions(with_track(timeline, "exchange", *find_exchanges(timeline)))
    assert [question.is_sure for question in questions] == [True, False]


def test_silence_counts_as_no_answer_only_where_an_answer_would_have_been_heard():
    script = [INVITING, 5, "Let me draw it."]
    hearing = lecture(*HEARD_ROUND, *script)
    assert outcomes(hearing)[-1] == ("unanswered", "heard", 5000)
    assert outcomes(replace(hearing, sound=[Span(20_000, hearing.duration_ms, "faint_voices_lost")]))[-1] == UNKNOWN
    lapel = lecture(*[ASKING, 2, "Exactly.", TELLING] * 3, *HEARD_ROUND, *script)
    assert outcomes(replace(lapel, sound=[Span(0, lapel.duration_ms, "clear")]))[-1] == UNKNOWN


def test_where_students_are_heard_an_echo_alone_is_no_answer():
    assert outcomes(lecture(*HEARD_ROUND, ASKING, 2, "Inwards.", TELLING))[-1][0] == "answer_unknown"


def test_captions_that_stay_up_show_no_wait_unless_the_sound_does():
    timeline = lecture(TELLING, ASKING, 4, "S: Towards the normal.", TELLING, confidence=None)
    assert outcomes(timeline) == [HEARD]
    sentences = timeline.tracks["transcript"]
    staying = [replace(span, end_ms=after.start_ms) for span, after in pairwise(sentences)]
    captioned = with_track(timeline, "transcript", *staying)
    assert outcomes(captioned) == [("answered", "heard", None)]
    silence = Span(sentences[1].end_ms, sentences[2].start_ms, "silence")
    assert outcomes(replace(with_track(captioned, "speaker", silence), has_sound=True)) == [HEARD]

    coded = with_track(captioned, "exchange", *find_exchanges(captioned))
    assert coded.to_json()["tracks"]["exchange"][0]["wait_ms"] is None
    assert TIMELINE.validate_python(coded.to_stored()) == coded


@pytest.mark.parametrize("episode", ["break", "exercise", "poll"])
@pytest.mark.parametrize(
    ("next_words", "otherwise"), [("Let me draw it.", ("unanswered", "heard", 25_000)), ("Great.", INFERRED)]
)
def test_an_episode_is_no_wait_and_holds_no_answer(episode, next_words, otherwise):
    timeline = lecture(*HEARD_ROUND, INVITING, 25, next_words)
    asked, after = timeline.tracks["transcript"][-2:]
    assert outcomes(timeline)[-1] == otherwise
    assert outcomes(with_track(timeline, "episode", Span(asked.end_ms, after.start_ms, episode)))[-1] == UNKNOWN


def test_talk_in_a_break_in_an_exercise_or_in_a_video_is_not_with_the_class():
    timeline = lecture(*[TELLING] * 25, ASKING, 4, "S: Inwards.", TELLING, "S: Is it like a prism?", *[TELLING] * 25)
    whole = Span(0, timeline.duration_ms, "break")
    assert outcomes(timeline) == [HEARD, ASKED]
    assert outcomes(with_track(timeline, "episode", whole)) == []
    assert outcomes(with_track(timeline, "episode", replace(whole, label="exercise"))) == [ASKED]
    assert ASKED not in outcomes(with_track(timeline, "slide", replace(whole, label="video")))


def test_a_pause_at_the_board_does_not_leave_a_question_to_the_class():
    timeline = lecture(TELLING, ASKING, 5, TELLING)
    assert outcomes(with_track(timeline, "teacher", Span(0, timeline.duration_ms, "writing"))) == [RHETORICAL]
    assert outcomes(lecture(*[TELLING, 6] * 40, ASKING, 5, TELLING)) == [RHETORICAL]


def test_the_track_follows_corrections_of_speakers_and_words(models):
    timeline = lecture(TELLING, ASKING, "It turns towards the normal of the glass.", TELLING, TELLING)
    reply, last = timeline.tracks["transcript"][2::2]

    def labels(*corrections):
        coded = label_lecture(Result(timeline), [], [models], corrections=corrections).result.timeline
        return [span.label for span in coded.tracks["exchange"]]

    assert labels() == ["rhetorical"]
    assert labels(Correction("speaker", reply.start_ms, reply.end_ms, "student")) == ["answered"]
    reworded = Correction("transcript", last.start_ms, last.end_ms, "teacher", text="Any questions?")
    assert labels(reworded) == ["rhetorical", "check"]


@pytest.mark.parametrize(
    ("timeline", "why"),
    [(lecture(ASKING, language="de"), "language_not_coded"), (Timeline(None, 1000, language="en"), "needs_words")],
)
def test_what_cannot_be_read_is_not_assessed(timeline, why):
    output = EXCHANGES.label(Inputs(timeline.duration_ms, {Timeline: timeline}))
    assert (output.tracks, output.not_assessed["exchanges"].key) == ({}, why)


LINES = [TELLING, ASKING, INVITING, "Nobody?", "Yes?", "Yes.", "Exactly.", "Two.", "Sorry?", "Any questions?", "?"]
LINES += [
    "And the red one.",
    "Question?",
    "The question is, why?",
    "Good question.",
    "S:",
    "S: Two.",
    "S: Why is it so?",
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(LINES), st.sampled_from([0, 0.3, 1, 2, 5, 40])), max_size=14), st.booleans())
def test_any_talk_gives_spans_in_order_that_claim_no_more_than_it_shows(turns, is_recognised):
    timeline = lecture(*(part for turn in turns for part in turn), confidence=0.9 if is_recognised else None)
    spans = find_exchanges(timeline)
    assert all(span.end_ms <= after.start_ms for span, after in pairwise(spans))
    has_student = any(line.startswith("S:") for line, _ in turns)
    for span in spans:
        assert 0 <= span.start_ms < span.end_ms <= timeline.duration_ms
        assert span.text and "{" not in str(span.why) and str(span.why) != span.why.key and 0 < span.confidence < 1
        assert span.wait_ms is None or 0 <= span.wait_ms <= 30_000
        assert has_student or span.evidence != "heard"
        assert (span.evidence is not None) == (span.label in ("answered", "unanswered", "student_question"))
