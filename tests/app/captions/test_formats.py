"""Each tool's files, their times and encodings, and what is refused."""

import pytest

from app.captions import CUES, Cue, NotCaptions, read_captions
from tests.helpers.captions import heard, srt, texts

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
    "meet": f"""1
00:00:01,000 --> 00:00:04,000
(Ann Host (she/her))
{FIRST}

2
00:00:04,000 --> 00:00:06,000
(bo)
Is x < 3?

3
00:00:06,000 --> 00:00:09,000
(Ann Host (she/her))
Note: it need not be.
""",
    "webex": f"""WEBVTT

1 "Ann Host" (1234)
00:00:01.000 --> 00:00:04.000
{FIRST}

2 "Bo Guest" (5678)
00:00:04.000 --> 00:00:06.000
Is x < 3?

3 "Ann Host" (1234)
00:00:06.000 --> 00:00:09.000
Note: it need not be.
""",
    "edited by hand": f"""1

0:00:01,0-->0:00:04,0  X1:10 X2:20

Ann\u00a0Host: {FIRST}
2
00:00:04.00 -> 00:00:06.00
\u200eBo Guest:Is\u00a0x < 3?


3
00:00:06:000 --> 00:00:09:000
Ann Host: Note: it need<br>not be.""".replace("\n", "\r\r\n"),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", FORMS)
def test_every_tools_form_gives_the_same_cues_and_no_names(form, encoding):
    assert read_captions(FORMS[form].encode(encoding), "a") == SAID


@pytest.mark.parametrize(
    ("timing", "times"),
    [
        ("0:0:3.60 --> 0:1:4.100", (3060, 64_100)),
        ("0:0:3.5 --> 0:0:4.5", (3500, 4500)),
        ("00:00:03,5 --> 00:00:04,25", (3500, 4250)),
        ("0:03.050 --> 75:04.000000", (3050, 4_504_000)),
        ("00:00:03 --> 00:00:04", (3000, 4000)),
        ("-00:00:01,000 --> 00:00:04,000", (0, 4000)),
    ],
)
def test_times(timing, times):
    assert read_captions(f"{timing}\nLight bends.".encode(), "a") == [Cue(*times, "Light bends.")]


def test_a_time_that_cannot_be_read_is_refused_by_its_line():
    with pytest.raises(NotCaptions, match="line 6 "):
        read_captions(srt("One.", "Two.").replace(b"00:00:04", b"00:00:O4"), "a")


@pytest.mark.parametrize(
    ("encoding", "lines"),
    [
        ("cp1252", ["Voilà l’idée : la lumière dévie.", "Où ça ?"]),
        ("cp1252", ["Die Größe ändert sich.", "Wofür?"]),
        ("shift_jis", ["光は曲がります。", "なぜですか？"]),
        ("gbk", ["光线会发生折射。", "为什么呢？"]),
    ],
)
def test_short_files_in_older_encodings(encoding, lines):
    assert [text for _, text in heard(srt(*lines).decode().encode(encoding))] == lines


@pytest.mark.parametrize("opening", ["<rt>", "<v ", "<font ", "{\\", "[", "[?", "(", "&#1", " \t", "-", "a:"])
def test_a_caption_full_of_unclosed_marks_is_read(opening):
    assert texts("Light bends. " + opening * 100_000)[0].startswith("Light bends.")


def test_too_many_lines_are_refused(monkeypatch):
    monkeypatch.setattr("app.captions.parsing.MAX_LINES", 3)
    assert len(texts("One\ntwo.", "Three.")) == 2
    with pytest.raises(NotCaptions, match="limited to 3 lines"):
        texts("One\ntwo.", "Three\nfour.")


def test_cues_as_earlier_releases_stored_them_load():
    stored = [{"start_ms": 0, "end_ms": 9, "text": "Why?", "speaker": "student"}]
    assert CUES.validate_python(stored) == [Cue(0, 9, "Why?", "student")]


@pytest.mark.parametrize(
    "content", [b"", b"Week 3 notes\n", b"WEBVTT\n", bytes(range(256)) * 9, b" " * 9_000_000], ids=len
)
def test_what_is_no_captions_is_refused_by_name(content):
    with pytest.raises(NotCaptions, match=r"^notes\.vtt: "):
        read_captions(content, "notes.vtt")
