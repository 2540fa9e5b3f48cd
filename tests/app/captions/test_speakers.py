"""Roles are kept, and names and the captioner's notes go."""

from itertools import pairwise

import pytest

from app.captions import read_captions
from tests.helpers.captions import heard, srt, texts, vtt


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
