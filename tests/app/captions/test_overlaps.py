"""Captions that repeat or overlap one another."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.captions import Cue, read_captions
from tests.helpers.captions import srt, texts, vtt


def test_rolling_captions_say_each_word_once():
    lines = ["so today we look at", "how a lens bends the", "light that goes through", "it and why that matters"]
    cues = []
    for second, (before, line) in enumerate(pairwise([" ", *lines])):
        timed = line.replace(" ", f"<00:00:0{second}.500><c> ", 1) + "</c>"
        cues.append(f"00:00:0{second}.000 --> 00:00:0{second}.990 align:start position:0%\n{before}\n{timed}\n")
        cues.append(f"00:00:0{second}.990 --> 00:00:0{second + 1}.000 align:start position:0%\n{line}\n \n")
    found = read_captions("\n".join(["WEBVTT\nKind: captions\nLanguage: en\n", *cues]).encode(), "a")
    assert [(cue.text, cue.speaker) for cue in found] == [(line, None) for line in lines]


def test_highlighting_says_each_sentence_once():
    lines = ["<u>It</u> bends.", "It bends.", "It <u>bends.</u>", "<u>No.</u>", "<u>No.</u>"]
    assert read_captions(srt(*lines), "a") == [
        Cue(0, 6000, "It bends."),
        Cue(6000, 8000, "No."),
        Cue(8000, 10000, "No."),
    ]


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["so", "so\nno", "no\nno", "no\nyes"], "so no no yes"),
        (["a b", "a b\nc", "a b\nc\nd e", "c\nd e\nf"], "a b c d e f"),
        (["so", "so we", "so we see", "we see that", "that is it"], "so we see that that is it"),
        (["光は", "光は\n曲がる", "曲がる\nのです"], "光は 曲がる のです"),
        (["Ann: so we", "Ann: so we get five", "Bo: get five", "Bo: get five now"], "so we get five get five now"),
        (["we get", "get five", "then six", "six it is", "and on"], "we get get five then six six it is and on"),
    ],
)
def test_rolling_and_growing_captions_with_short_lines(lines, said):
    assert " ".join(texts(*lines)) == said


def test_a_long_cue_goes_on_after_a_short_one_inside_it():
    found = read_captions(vtt((0, 9, "<v Ann>Light is fast. Glass slows it. So it bends."), (3, 4, "<v Bo>Mhm.")), "a")
    assert found == [
        Cue(0, 3000, "Light is fast.", "teacher"),
        Cue(3000, 4000, "Mhm.", "student"),
        Cue(4000, 9000, "Glass slows it. So it bends.", "teacher"),
    ]


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9), st.booleans(), st.integers(1, 9)), min_size=1))
def test_overlapping_cues_lose_no_word_and_no_speaker(drawn):
    written = [
        (start, end, "teacher" if teaches else "student", [f"w{number}x{place}" for place in range(count)])
        for number, (start, end, teaches, count) in enumerate(drawn)
    ]
    cues = read_captions(vtt(*((a, b, f"<v {role}>{' '.join(words)}") for a, b, role, words in written)), "a")
    found = [(cue.speaker, word) for cue in cues for word in cue.text.split()]
    assert sorted(found) == sorted((role, word) for _, _, role, words in written for word in words)
    assert all(cue.start_ms < cue.end_ms for cue in cues)
    assert all(cue.end_ms <= after.start_ms for cue, after in pairwise(cues))
