from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.timeline.captions import Cue, NotCaptions, read_captions
from worker.speech.transcript import caption_words, sentences_of

SAID = [
    Cue(1000, 4000, "A lens bends light & so forms an image, as we saw in the café last week.", "teacher"),
    Cue(4000, 6000, "Is x < 3?", "student"),
    Cue(6000, 9000, "Note: it need not be.", "teacher"),
]
FIRST = "A lens bends light &amp; so forms an image, as we saw in the café last week."
FORMS = {
    "zoom": f"""WEBVTT

1
00:00:01.000 --> 00:00:04.000
A. Host (she/her): {FIRST}

2
00:00:04.000 --> 00:00:06.000
guest 2: Is x < 3?

3
00:00:06.000 --> 00:00:09.000
A. Host (she/her): Note: it need not be.
""",
    "teams": f"""WEBVTT

NOTE language:"en-us"

3f1a-9c/12-0
00:00:01.000 --> 00:00:04.000
<v Host, A>{FIRST}</v>

NOTE Confidence: 0.9

3f1a-9c/13-0
00:04.000 --> 00:06.000 align:start
<v Guest, B>Is x &lt; 3?</v>

3f1a-9c/14-0
00:00:06.000 --> 00:00:09.000
<v Host, A>Note: it need
not be.</v>
""".replace("\n", "\r\n"),
    "captioner": f"""1
00:00:00,000 --> 00:00:01,000
[MUSIC PLAYING]

2
00:00:01,000 --> 00:00:04,000
{{\\an8}}PROFESSOR: <font color="red">{FIRST}</font>

3
00:00:04,000 --> 00:00:06,000
>> AUDIENCE:
<i>Is x < 3?</i>

4
00:00:06,000 --> 00:00:09,000
[Instructor] Note: it need not be. [laughs]
""",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", FORMS)
def test_every_tools_form_gives_the_same_cues_and_no_names(form, encoding):
    assert read_captions(FORMS[form].encode(encoding), "a") == SAID


def test_rolling_captions_say_each_word_once():
    lines = ["so today we look at", "how a lens bends the", "light that goes through", "it and why that matters"]
    cues = []
    for second, (before, line) in enumerate(pairwise([" ", *lines])):
        timed = line.replace(" ", f"<00:00:0{second}.500><c> ", 1) + "</c>"
        cues.append(f"00:00:0{second}.000 --> 00:00:0{second}.990 align:start position:0%\n{before}\n{timed}\n")
        cues.append(f"00:00:0{second}.990 --> 00:00:0{second + 1}.000 align:start position:0%\n{line}\n \n")
    found = read_captions("\n".join(["WEBVTT\nKind: captions\nLanguage: en\n", *cues]).encode(), "a")
    assert [(cue.text, cue.speaker) for cue in found] == [(line, None) for line in lines]


def srt(*lines):
    return "\n".join(
        f"{i}\n00:00:{2 * i:02},000 --> 00:00:{2 * i + 2:02},000\n{line}\n" for i, line in enumerate(lines)
    ).encode()


@pytest.mark.parametrize(
    ("lines", "speakers"),
    [
        (["Room 4 PC: Light bends.", "Room 4 PC: Why?"], [None, None]),
        (["Remember: light bends.", "It slows down.", "Yes.", "Yes."], [None] * 4),
        (["Student 1: I prepared a very long talk on this.", "Teacher: Thanks."], ["student", "teacher"]),
        (
            ["先生：光は曲がります。", "学生A：なぜですか？", "先生：遅くなるからです。"],
            ["teacher", "student", "teacher"],
        ),
    ],
)
def test_roles(lines, speakers):
    assert [cue.speaker for cue in read_captions(srt(*lines), "a")] == speakers


@pytest.mark.parametrize(
    "content", [b"", b"Week 3 notes\n", b"WEBVTT\n", bytes(range(256)) * 9, b" " * 9_000_000], ids=len
)
def test_what_is_no_captions_is_refused_by_name(content):
    with pytest.raises(NotCaptions, match=r"^notes\.vtt: "):
        read_captions(content, "notes.vtt")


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
