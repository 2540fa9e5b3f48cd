"""Speech from the back of a room, in poor sound, and in more than one language."""

import shutil
import subprocess
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from app.findings.digest import Digest
from app.findings.summary import find_all
from app.timeline.model import TIMELINE
from simulation import rooms, voices
from tests.helpers.commands import analyze
from tests.helpers.media import source_of
from tests.helpers.requirements import lacking
from worker.media.sound import read_sound
from worker.models.parallel import map_on_threads
from worker.models.voices import STEP_SAMPLES
from worker.stages.speech.disfluencies import without_disfluencies
from worker.stages.speech.languages import LONGEST_PHRASE, language_stretches, main_language
from worker.stages.speech.transcript import SpokenWord

LECTURING = [
    "When light passes from air into glass, it slows down, and the ray bends towards the normal.",
    "The denser the glass, the stronger the effect becomes, and we can measure it with a simple lamp.",
    "On the way out, the same thing happens in reverse, so the two rays end up parallel.",
]
QUESTION = "Can anyone tell me the speed of light in water?"
ANSWER = "I think it becomes slower than it was in the air, by about one quarter."


def heard(tmp_path, sound):
    return analyze(tmp_path, voices.save(tmp_path / "talk.wav", sound))


def said(analysis, speaker="teacher"):
    return " ".join(span["text"] for span in analysis["tracks"]["transcript"] if span["label"] == speaker)


def speaker_at(analysis, time_ms):
    return next(span for span in analysis["tracks"]["speaker"] if span["start_ms"] <= time_ms < span["end_ms"])


def test_a_distant_lecturer_is_written_down_and_students_whom_the_noise_would_hide_are_unknown(tmp_path):
    parts = [*map(voices.say, LECTURING), voices.say(QUESTION), voices.quiet(4), voices.say(LECTURING[0])]
    analysis = heard(tmp_path, rooms.through_room(np.concatenate(parts), rooms.hall()))
    assert all(words in said(analysis) for words in ("slows down", "simple lamp", "parallel", "speed of light"))
    assert {span["label"] for span in analysis["tracks"]["speaker"]} == {"teacher", "silence"}
    assert [span["label"] for span in analysis["sound"]] == ["faint_voices_lost"]
    [warning] = analysis["warnings"]
    assert "Next time, put the microphone" in warning

    timeline = TIMELINE.validate_python(analysis)
    [question] = analysis["tracks"]["exchange"]
    assert (question["label"], question.get("evidence")) in [("answer_unknown", None), ("answered", "inferred")]
    assert (question["wait_ms"], Digest.of(timeline).wait_ms) == (None, None)
    findings = " ".join(finding.text for finding in find_all(timeline))
    assert [claim for claim in ("no other voice", "no answer", "drew none", "wait") if claim in findings] == []


def test_a_student_nearer_the_microphone_than_the_teacher_is_still_a_student(tmp_path):
    first, second, third, question = (voices.heard_from(voices.say(text), 2) for text in (*LECTURING, QUESTION))
    answer = voices.heard_from(voices.say(ANSWER, "ljspeech"), 0.8, seed=1)
    sound, starts = voices.in_a_room(first, second, question, voices.quiet(1), answer, voices.quiet(0.5), third, first)
    analysis = heard(tmp_path, sound)
    assert [speaker_at(analysis, start + 2000)["label"] for start in (starts[1], starts[4], starts[6])] == [
        "teacher",
        "student",
        "teacher",
    ]
    assert "one quarter" in said(analysis, "student")


def test_a_faint_voice_after_a_question_is_a_students(tmp_path):
    faint = 0.08 * voices.student("About three quarters.")
    before, after = [*map(voices.teacher, (*LECTURING[:2], QUESTION)), voices.quiet(0.6)], voices.teacher(LECTURING[2])
    sound = np.concatenate([*before, faint, voices.quiet(0.4), after])
    analysis = heard(tmp_path, sound + 0.0002 * rooms.ventilation(len(sound)))
    answer_ms = (sum(map(len, before)) + len(faint) // 2) * 1000 // voices.RATE
    assert speaker_at(analysis, answer_ms)["label"] == "student"


def test_muted_pauses_are_not_taken_for_a_silent_class(tmp_path):
    parts = [part for text in (*LECTURING[:2], QUESTION) for part in (voices.say(text), voices.quiet(2))]
    analysis = heard(tmp_path, np.concatenate(parts))
    assert "turn off noise suppression" in analysis["warnings"][0]


def test_words_that_are_drowned_are_unknown_and_the_language_is_not_blamed(tmp_path):
    sound = np.concatenate([voices.say(text) for text in LECTURING])
    backwards = sound[::-1]  # a voice to the detector, and no words to anyone
    analysis = heard(tmp_path, rooms.through_room(backwards, rooms.hall(2), noise_db=-6))
    assert [span["label"] for span in analysis["sound"]] == ["words_lost"]
    assert "too poor to make out the words" in analysis["warnings"][0]
    assert (analysis["tracks"]["transcript"], analysis["tracks"].get("link", [])) == ([], [])
    assert "English, Japanese" not in str(analysis["not_assessed"])


def test_a_german_passage_is_written_in_german_and_the_lecture_stays_english(tmp_path):
    german = "Heute sprechen wir über die Geschichte der Optik. Bitte öffnen Sie jetzt das Buch auf der ersten Seite."
    if not shutil.which("espeak-ng"):
        lacking("espeak-ng")
    subprocess.run(["espeak-ng", "-v", "de", "-s", "140", "-w", tmp_path / "german.wav", german], check=True)
    term = "Physicists still call this a Gedankenexperiment, and we will do one together now."
    parts = [
        *map(voices.teacher, (LECTURING[0], term)),
        0.5 * read_sound(source_of(tmp_path / "german.wav"), 0, 9000),
        voices.teacher(LECTURING[1]),
    ]
    analysis = heard(tmp_path, voices.in_a_room(*parts)[0])
    text = " ".join(span["text"] for span in analysis["tracks"]["transcript"])
    assert all(words in text for words in ("slows down", "we will do one", "Geschichte", "simple lamp"))
    assert analysis["language"] == "en"


@pytest.mark.parametrize(
    ("spoken", "written"),
    [
        ("Um, so the the ray bends, uh.", "So the ray bends."),
        ("It is very very small.", "It is very very small."),
        ("We saw that that is the sum.", "We saw that that is the sum."),
    ],
)
def test_filled_pauses_and_stutters_are_left_out(spoken, written):
    words = [SpokenWord(100 * i, 100 * i + 100, f" {word}") for i, word in enumerate(spoken.split())]
    assert "".join(word.text for word in without_disfluencies(words)).strip() == written


@pytest.mark.parametrize(
    ("welsh", "is_reverberant", "main"),
    [
        ([0.87, 0.74, 0.41], True, "en"),
        ([0.95, 0, 0], True, "en"),
        ([0.99, 0, 0], False, "en"),
        ([0.95] * 3, True, "cy"),
    ],
)
def test_an_unsure_language_does_not_take_the_speech_from_parakeet(welsh, is_reverberant, main):
    def detector():
        odds = iter({"cy": probability, "en": 1 - probability} for probability in [*welsh, 0.2])
        return SimpleNamespace(languages=lambda phrase: next(odds), map=partial(map_on_threads, threads=1))

    speech = np.ones(4 * LONGEST_PHRASE, bool)
    sound = np.zeros(len(speech) * STEP_SAMPLES, np.float32)
    found = {stretch.language for stretch in language_stretches(sound, speech, "en", is_reverberant, detector())}
    assert ("cy" in found) == (main == "cy" or not is_reverberant)
    assert main_language(np.split(sound, 4), detector()) == main
