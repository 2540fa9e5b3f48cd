"""The sentences and turns that the speech stage makes of captions."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.captions import CUES, NotCaptions, read_captions
from simulation.stages import result_of
from tests.helpers.captions import srt, vtt
from worker.media.source import Media, MediaFile
from worker.pipeline.stage import AnalysisOptions
from worker.pipeline.survey import Survey
from worker.stages.coding.moves import find_moves
from worker.stages.speech import SPEECH
from worker.stages.speech.transcript import caption_words, sentences_of


def labelled(content, seconds):
    """The timeline of a recording without sound."""
    survey = Survey(Media((MediaFile(0, 0, 1000 * seconds, 0, None),), ()))
    cues = CUES.validate_python(CUES.dump_python(read_captions(content, "a")))
    return result_of([SPEECH], 1000 * seconds, survey, AnalysisOptions(language="en", captions=cues)).timeline


def test_a_turn_that_was_not_made_out_stays_without_words():
    content = vtt(
        (0, 2, "PROFESSOR: And so we get"),
        (2, 2.8, "AUDIENCE: [INAUDIBLE]"),
        (2.8, 5, "PROFESSOR: five, yes."),
        (5, 6, "AUDIENCE: [LAUGHTER]"),
    )
    timeline = labelled(content, 6)
    assert [(span.start_ms, span.label) for span in timeline.tracks["speaker"]] == [
        (0, "teacher"),
        (2000, "student"),
        (2800, "teacher"),
    ]
    moves = [(move.label, move.text) for move in find_moves(timeline)]
    assert moves == [("teacher", "And so we get"), ("student", None), ("teacher", "five, yes.")]


@pytest.mark.parametrize(
    ("first", "last", "seconds", "starts", "is_warned"),
    [
        (3601, 3620, 30, [1, 20], False),
        (36_001, 41_000, 5400, [1, 5000], False),
        (3601, 8600, 5400, [1, 5000], False),
        (3601, 3620, 5400, [3601, 3620], False),  # they fit as they are
        (3601, 3700, 30, [], True),  # they would not fit either way
        (1, 3620, 30, [1], True),
    ],
)
def test_whole_hours_go_only_where_the_captions_then_fit(first, last, seconds, starts, is_warned):
    timeline = labelled(vtt((first, first + 2, "We begin."), (last, last + 2, "We end.")), seconds)
    assert [span.start_ms // 1000 for span in timeline.tracks.get("transcript", [])] == starts
    assert bool(timeline.warnings) == is_warned


def test_more_sentences_than_anyone_could_say_keep_their_words_in_few_spans():
    spans = labelled(vtt(*((n / 100, n / 100 + 0.01, f"Go {n}. Stop.") for n in range(1000))), 10).tracks["transcript"]
    assert len(spans) <= 10
    assert " ".join(span.text for span in spans) == " ".join(f"Go {n}. Stop." for n in range(1000))


def sentences(*lines):
    return [span.text for span in sentences_of(caption_words(read_captions(srt(*lines), "a")), 60_000, False)]


def test_sentences_run_across_cues_and_keep_their_tags():
    assert sentences("Ask Dr. No about 3.5 or", "more. It bends. Right? So", "it slows.") == [
        "Ask Dr. No about 3.5 or more.",
        "It bends. Right?",
        "So it slows.",
    ]
    assert sentences("光は曲がり", "ます。なぜ？") == ["光は曲がります。", "なぜ？"]


def test_sentences_are_found_without_punctuation():
    words = (
        "the light slows down when it goes into the glass and that is the whole reason for the bend does anyone have "
    )
    words += "any questions about that okay so the next thing we need is the angle of the ray"
    found = sentences(*(" ".join(words.split()[i : i + 7]) for i in range(0, 42, 7)))
    assert " ".join(found) == words
    assert any(sentence.startswith("does anyone") for sentence in found)


@given(
    st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9), st.text("aB:. ?<>v[]\n-光。", max_size=30)), max_size=8)
)
def test_any_cues_give_ordered_sentences(cues):
    content = "WEBVTT\n\n" + "\n\n".join(f"00:0{start}.000 --> 00:0{end}.000\n{text}" for start, end, text in cues)
    try:
        found = sentences_of(caption_words(read_captions(content.encode("utf-16"), "a")), 8000, True)
    except NotCaptions:
        return
    times = [0, *(time for span in found for time in (span.start_ms, span.end_ms)), 8000]
    assert times == sorted(times)
    assert all(span.length_ms and span.text for span in found)
