from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.captions import CUES, Cue, NotCaptions, read_captions
from simulation.stages import result_of
from tests.helpers.captions import srt
from worker.media.source import Media, MediaFile
from worker.pipeline.stage import AnalysisOptions
from worker.pipeline.survey import Survey
from worker.stages.coding.moves import find_moves
from worker.stages.speech import SPEECH
from worker.stages.speech.transcript import caption_words, sentences_of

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


def test_rolling_captions_say_each_word_once():
    lines = ["so today we look at", "how a lens bends the", "light that goes through", "it and why that matters"]
    cues = []
    for second, (before, line) in enumerate(pairwise([" ", *lines])):
        timed = line.replace(" ", f"<00:00:0{second}.500><c> ", 1) + "</c>"
        cues.append(f"00:00:0{second}.000 --> 00:00:0{second}.990 align:start position:0%\n{before}\n{timed}\n")
        cues.append(f"00:00:0{second}.990 --> 00:00:0{second + 1}.000 align:start position:0%\n{line}\n \n")
    found = read_captions("\n".join(["WEBVTT\nKind: captions\nLanguage: en\n", *cues]).encode(), "a")
    assert [(cue.text, cue.speaker) for cue in found] == [(line, None) for line in lines]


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


def vtt(*cues):
    """From (start, end, text), in seconds."""

    def stamp(seconds):
        return f"{int(seconds // 3600):02}:{int(seconds // 60 % 60):02}:{seconds % 60:06.3f}"

    return ("WEBVTT\n\n" + "".join(f"{stamp(a)} --> {stamp(b)}\n{text}\n\n" for a, b, text in cues)).encode()


def heard(content):
    return [(cue.speaker, cue.text) for cue in read_captions(content, "a")]


def texts(*lines):
    return [cue.text for cue in read_captions(srt(*lines), "a")]


TALK = [
    ("teacher", "Light slows down when it enters glass."),
    ("teacher", "What happens to its direction?"),
    ("student", "It bends."),
    ("teacher", "Note: only at an angle."),
    ("teacher", "There are two cases: in and out."),
]
LABELS = [
    "{}: ",
    "{}:\n",
    "{}：",
    "({})\n",
    "({}) ",
    "（{}）",
    "[{}] ",
    "[{}]: ",
    "[{}]\n",
    "【{}】",
    ">> {}: ",
    "- [{}] ",
    "<b>{}:</b> ",
    "{} (00:12): ",
    "<v {}>",
    "<v.loud {}>\n",
    "<v Room 4>{}: ",
    "<v {0}>{0}: ",
]
PAIRS = [
    ("Ann Host", "Bo Guest"),
    ("Ann", "Bo"),
    ("ANN HOST", "BO"),
    ("SPEAKER_00", "SPEAKER_01"),
    ("Speaker 2", "Speaker 1"),
    ("Dr. Host, Ann (she/her)", "20231187 Bo Guest"),
    ("Ann van der Host", "Bo Guest (Tutor)"),
    ("Physics Class", "Bo's iPhone"),
    ("Ann Host (PhD Student)", "Teacher Training Bo"),
    ("ahost", "bo.guest@example.org"),
    ("山田 花子", "B1234 佐藤"),
    ("Анна", "Борис"),
]


@pytest.mark.parametrize("label", LABELS)
def test_no_name_survives_on_every_caption(label):
    for teacher, student in [*PAIRS, ("this is ann", "+1 555 0100"), ("Ann Law", "20231187"), ("Ann Music", "Bo Case")]:
        names = {"teacher": teacher, "student": student}
        assert heard(srt(*(label.format(names[role]) + text for role, text in TALK))) == TALK, names


@pytest.mark.parametrize("label", [label for label in LABELS if "Room" not in label])
def test_no_name_survives_where_only_changes_of_speaker_are_named(label):
    talk = [*TALK, *TALK[:2], *TALK[-2:]]
    for teacher, student in PAIRS:
        names = {"teacher": teacher, "student": student}
        lines = [
            text if role == before else label.format(names[role]) + text
            for (before, _), (role, text) in pairwise([(None, ""), *talk])
        ]
        assert heard(srt(*lines)) == talk, names


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["(Ann Host)\nWhat does it do?\n-\n(Bo Guest)\nBends.", "(Ann Host)\nYes, it does."], "tst"),
        (["<v Ann>What does it do?</v> <v Bo>Bends.</v>", "<v Ann>Yes."], "tst"),
        (["PROFESSOR: What does it do? AUDIENCE: Bends.", "PROFESSOR: Yes."], "tst"),
        (["What does it do?", "AUDIENCE: It", "bends.", "Yes.", "It does."], "tsstt"),
        ([">> PROFESSOR: What does it do?", ">> Bends.", ">> PROFESSOR: Yes.", "So.", "On."], "tsttt"),
        ([">> ANN: What does it do?", ">> STUDENT: Bends.", ">> Yes.", "So.", "On."], "tsttt"),
        (["Ann Host: What does it do?", "Anyone?", "bo: Bends.", "Ann Host: Yes.", "So.", "On.", "Up."], "ttstttt"),
        (["(Ann Host)", "What does it do?", "(Bo Guest)", "Bends.", "(Ann Host)", "Yes."], "tst"),
        (["Ann Host: so it", "bends", "and", "B20231 Bo: why", "Ann Host: it slows", "so", "on."], "tttsttt"),
        (["PROFESSOR: Why?", "[inaudible student answer]", "Yes."], "tst"),
        (["Prof. Host: Welcome.", "Cy Visitor: " + "I have much to tell. " * 5, "Bo: Why?"], "tts"),
        (["Prof. Host: Please show us your work.", "Bo Guest: We measured how far the light bends."], "ts"),
    ],
)
def test_changes_of_speaker(lines, expected):
    assert "".join(speaker[0] for speaker, _ in heard(srt(*lines))) == expected


@pytest.mark.parametrize(
    "line",
    [
        "It holds on [0, 1] and on [a, b], where a[i] and row[first][last] are small.",
        "[1, 2, 3] is a list, and so is [x for x in items] or [].",
        "(a + b) squared is what f(x) gives (as we saw).",
        "If a<b and c>d, then x >> 2 is less.",
        "Snell's Law: the sines keep their ratio.",
        "DNA: the molecule of life.",
        "Take the list [index] and add to it (noise term) as well.",
        "We meet at 10:30, at https://example.org.",
        "Step 2: measure.",
        "- 5 is the answer.",
        "1945",
    ],
)
def test_speech_that_looks_like_a_name_or_a_note_stays(line):
    assert texts("We begin.", line, "We go on.", line) == ["We begin.", line, "We go on.", line]
    assert texts("PROFESSOR: We begin.", "We go on.", "AUDIENCE: Why?", f"PROFESSOR: So.\n{line}")[-1] == f"So. {line}"
    assert heard(vtt((0, 1, f"It is\n{line}"), (1, 2, "So."))) == [(None, f"It is {line}"), (None, "So.")]
    assert texts(line) == [line] or line.startswith("DNA")  # alone, that is as likely a speaker


def test_a_stray_name_goes_but_does_not_take_the_rest_of_the_lecture():
    found = heard(srt("We begin with light.", "It is fast.", "Bo Guest: Why?", "It is [INAUDIBLE]."))
    assert found == [(None, "We begin with light."), (None, "It is fast."), (None, "Why?"), (None, "It is.")]


def test_notes_go_and_doubted_words_stay():
    assert texts(
        "[Auto-generated transcript. Edits may have been applied for clarity.]\nWe begin.",
        "[DOOR SLAMS] Ask [? Huygens ?] (laughs) about [INAUDIBLE] it.",
        "[chair creaks] One.",
        "[chair creaks] Two.",
        "[Video Playback] Three.",
        "♪ la la ♪",
        "(students chattering)",
        "[音楽]",
        "<ruby>光<rp>(</rp><rt>ひかり</rt><rp>)</rp></ruby>です（笑）",
    ) == ["We begin.", "Ask Huygens about it.", "One.", "Two.", "Three.", "光です"]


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
