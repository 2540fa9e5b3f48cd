"""What a first page says, and what it leaves out."""

from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.findings import copus, st_analysis
from app.findings.editing import Edit, edited, name_of
from app.findings.finding import Heading
from app.findings.statistics import summarise_track
from app.findings.summary import find_all, overview
from app.reports.blocks import clips
from app.timeline.labels import BEHAVIOUR, SPEAKER
from app.timeline.model import Span
from simulation.talks import talk
from tests.helpers.lessons import built_lesson, with_track


def plain(text):
    return " ".join(text.split())


def said(timeline):
    return plain(" ".join(f"{found.title} {found.quotation} {found.text}" for found in find_all(timeline)))


def test_the_sentences_of_a_lesson():
    assert [plain(sentence) for sentence in overview(built_lesson()).findings][:6] == [
        "The recording holds 23 min of lesson, which Lectern divides into 2 parts. "
        "Every share leaves out a break (5 min) and 2 min before or after the lesson.",
        "Lectern found an exercise (about 4 min), a poll and course arrangements.",
        "Lectern found 1 question from students.",
        "Lectern found 4 questions to the class, not counting rhetorical ones and checks. 2 drew an answer, 1 drew "
        "none and for 1 the recording does not show whether anyone answered. "
        "1 of the answers is inferred from your next words.",
        "Most students looked ahead for 8 min (35%).",
        "During exercises: Most students had their heads down for 100% of the time.",
    ]


def test_a_part_has_its_posture_only_where_the_class_was_seen():
    assert [(part.title, plain(part.text)) for part in find_all(built_lesson()) if part.kind == "part"] == [
        ("1. Lenses", "12 min, with an exercise · Most students looked ahead for 67% of the time."),
        ("2. Mirrors", "11 min, with a poll"),
    ]


def test_every_finding_plays_its_evidence():
    findings = {finding.kind: finding for finding in find_all(built_lesson())}
    assert all(finding.evidence for finding in findings.values())
    assert clips(findings["episodes"].evidence) == "clips=600-840,1680-1800"
    assert clips(findings["questions"].evidence).startswith("clips=300-319,480-502,")


def test_moments_differ_and_have_a_quotation_and_a_reason():
    moments = overview(built_lesson()).moments
    assert [(moment.title, moment.quotation) for moment in moments] == [
        ("A wait that ended in an answer", "Which colour travels slowest through glass?"),
        ("A question that drew no answer", "Where else would refraction matter?"),
        ("An exercise", "Please sketch the second lens with your neighbour."),
        ("A student’s question", "Would curved mirrors split colours too?"),
        ("A poll", "Please vote: which image appears larger?"),
    ]
    assert plain(moments[0].reason) == "You left 6.0 s, and a student answered: “Violet, I would guess.”"
    assert all(earlier.end_ms <= later.time_ms for earlier, later in pairwise(moments))
    quotations = [found.quotation for found in find_all(built_lesson()) if found.quotation and not found.is_spare]
    assert len(set(quotations)) == len(quotations)


def test_weak_evidence_is_left_out():
    lesson = built_lesson()
    unsure = lesson
    for key in ("exchange", "episode"):
        unsure = with_track(unsure, key, (replace(span, confidence=0.4) for span in lesson.tracks[key]))
    assert not any(words in said(unsure) for words in ("?”", "colour", "exercise", "poll"))

    recognised = with_track(lesson, "transcript", (replace(s, confidence=0.95) for s in lesson.tracks["transcript"]))
    assert "Which colour" in said(recognised)
    noisy = said(replace(recognised, sound=[Span(0, 600_000, "words_lost")]))
    assert not any(words in noisy for words in ("Which colour", "You are heard"))
    assert "Where the words could be made out" in noisy
    assert "there may have been more" in noisy


@pytest.mark.parametrize(
    ("asked", "quotation"),
    [
        (["Which colour travels slowest?", "Any other ideas?"], "Which colour travels slowest?"),
        (["Now, which colour travels slowest?", "Maria."], "Now, which colour travels slowest?"),
        (["Maria, which colour travels slowest?"], None),
        (["Would anyone improve on Maria's colour chart?"], None),
        (["What would happen there?"], None),
        (["colour travels slowest through glass?"], None),
        (["Which colour travels slowest through,"], None),
        (["レンズを通った光はどこに集まりますか。"], "レンズを通った光はどこに集まりますか。"),
    ],
)
def test_a_quoted_question_says_something_and_names_nobody(asked, quotation):
    lines = [(3, "teacher", "asking_questions", words) for words in asked]
    timeline = talk([*lines, (3, "student", "responding_passive", "Violet.")]).timeline
    question = Span(0, 3000 * len(asked), "answered", text=" ".join(asked), evidence="heard", confidence=0.95)
    quoted = {found.quotation for found in find_all(with_track(timeline, "exchange", [question]))} - {""}
    assert quoted == ({quotation} if quotation else set())


def test_moments_of_dialogue():
    ask, hint = (
        (3, "teacher", "asking_questions", "Which colour travels slowest?"),
        (3, "teacher", "explanation", "No."),
    )
    answer, lecture = (2, "student", "responding_passive", "Violet."), (200, "teacher", "explanation", "And so on.")
    lines = [ask, answer, hint, answer, hint, answer, lecture, *[ask, answer, hint] * 3, lecture]
    timeline = talk(lines).timeline
    asked = [span for span in timeline.tracks["transcript"] if span.text == ask[3]]
    timeline = with_track(timeline, "exchange", (replace(s, label="answered", confidence=0.95) for s in asked))
    assert [(moment.title, plain(moment.reason)[:52]) for moment in overview(timeline).moments] == [
        ("A question that students worked at", "Students spoke 3 times in the next 12 s. Hear what y"),
        ("Back and forth with the class", "From this one on, at least 3 questions drew answers "),
    ]
    at_a_table = with_track(timeline, "episode", [Span(0, timeline.duration_ms, "exercise")])
    assert [moment.title for moment in overview(at_a_table).moments] == ["An exercise"]


def test_an_overview_leaves_out_what_was_dismissed():
    lesson = built_lesson()
    edits = [
        Edit("a", Heading.STRUCTURE, "episodes", None, is_dismissed=True),
        Edit("b", Heading.MOMENTS, "moment", 303_000, is_dismissed=True),
    ]
    assert overview(lesson, edits).findings == [text for text in overview(lesson).findings if "an exercise" not in text]
    assert overview(lesson, edits).moments == overview(lesson).moments[1:]


def test_a_lecture_without_the_exchange_track_has_no_count_of_questions():
    lesson = built_lesson()
    earlier = replace(lesson, tracks={key: spans for key, spans in lesson.tracks.items() if key != "exchange"})
    assert "question" not in said(earlier)


def test_breaks_count_in_no_share():
    lesson = built_lesson()
    voices = {summary.label.key: summary for summary in summarise_track(lesson, SPEAKER)}
    assert voices["silence"].length_ms == 75_000
    assert sum(summary.share for summary in voices.values()) == pytest.approx(1)
    assert len(st_analysis.sample(lesson).is_teachers) == 46
    assert [start // 60_000 for start in copus.intervals(lesson)] == [2, 4, 6, 8, 10, 12, 19, 21, 23, 25, 27, 29]
    assert "looked away" not in said(lesson)


def test_touching_spans_of_one_label_count_once():
    spans = [Span(0, 1000, "praise", confidence=0.6), Span(1000, 2000, "praise"), Span(3000, 4000, "praise")]
    [summary] = summarise_track(with_track(talk().timeline, "behavior", spans), BEHAVIOUR)
    assert len(summary.scenes) == 2


def test_copus_follows_the_exchanges_and_episodes():
    ticks = {f"{code.who[0]} {code.key}": code.ticks(built_lesson()) or [] for code in copus.CODES}
    drawn = {key: "".join("x" if tick else "." for tick in own) for key, own in ticks.items()}
    assert drawn.items() >= {
        "I PQ": ".x.x....x...",
        "I CQ": "..........x.",
        "I Adm": "...........x",
        "S AnQ": ".x......x...",
        "S SQ": "......x.....",
        "I AnQ": "......xxx...",
        "I Lec": "xxxx..x.xxx.",
        "S L": "xxxx..xxxxx.",
    }.items()  # fmt: skip


KINDS = st.sampled_from(["moment", "part", "questions_example", "own"])


@given(st.lists(st.tuples(KINDS, st.integers(0, 1_800_000), st.booleans()), max_size=12))
def test_the_instructors_words_are_never_lost_or_doubled(changes):
    lesson = built_lesson()
    edits = [
        Edit(str(number), Heading.MOMENTS, kind, time_ms, text=f"Words {number}", is_pinned=is_pinned)
        for number, (kind, time_ms, is_pinned) in enumerate(changes)
    ]
    entries = edited(find_all(lesson), edits, lesson)
    own_words = [entry.shown.text for entry in entries if entry.is_instructors and entry.is_on_page]
    assert sorted(own_words) == sorted(edit.text for edit in edits)
    assert len({name_of(entry) for entry in entries}) == len(entries)
