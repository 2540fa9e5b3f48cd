"""How well words and speakers are heard: python -m benchmarks.speech DATA"""

import json
import re
import tempfile
import time
import unicodedata
from dataclasses import replace
from pathlib import Path

import numpy as np
import typer
from rapidfuzz.distance import Levenshtein

from app.timeline.labels import BY_GROUP, BY_STUDENT, BY_TEACHER, SPEAKER, TRANSCRIPT
from app.timeline.model import Span, Timeline
from app.timeline.sentences import bare
from app.timeline.sound_quality import CLEAR, share_of
from app.timeline.spans import clipped, span_at, time_by_label
from benchmarks.figures import Figures, precision_and_recall, show
from benchmarks.pipeline import analyse_recording, load_models
from simulation import voices
from simulation.rooms import through_room
from training.scoring import overall, score_lessons
from training.written import FOLDER, WrittenLesson, read_lesson
from worker.media.probe import probe
from worker.media.sound import read_sound
from worker.models.loading import Models
from worker.pipeline.stage import AnalysisOptions

FILLERS = re.compile(r"\b(um|uh|mm|hmm|mhm|ok|okay|right)\b")  # which captioners skip
SLURRED = re.compile(r"\b(gon|wan)na\b")
SPELLED_OUT = {"gon": "going to", "wan": "want to"}
STEP_MS = 200
MIN_SPEECH_SECONDS, MAX_OVERLAP_SECONDS = 15, 3  # of a meeting clip, and of one whose words have a clear order
VOICED = "en-contract-law"
MONOLOGUE_MS = (2_410_500, 2_575_500)  # of the real lecture: the stretch whose captions the data has
EXCHANGES_MS = (1_790_000, 2_430_000)  # and the one whose answered questions it lists
ANSWER_BEFORE_MS, QUESTION_WITHIN_MS = 6000, 10_000  # of the listed times, which are the reply's and the question's


def hear(path: Path, models: Models) -> Timeline:
    return analyse_recording(path, AnalysisOptions(), models)


def word_errors(truth: str, timeline: Timeline) -> tuple[int, int]:
    heard = " ".join(span.text or "" for span in timeline.tracks.get(TRANSCRIPT.key, []))
    said, found = (
        SLURRED.sub(lambda word: SPELLED_OUT[word[1]], FILLERS.sub("", bare(text))).split() for text in (truth, heard)
    )
    return Levenshtein.distance(said, found), len(said)


def speakers_at(timeline: Timeline, times: list[int]) -> np.ndarray:
    return np.array(
        [span.label if (span := span_at(timeline.tracks.get(SPEAKER.key, []), time)) else "" for time in times]
    )


def sound_of(path: Path, stretch_ms: tuple[int, int] | None = None) -> np.ndarray:
    source = probe([path], [path.name])
    return read_sound(source, *(stretch_ms or (0, source.media.duration_ms)))


def hear_in(room: Path | None, sound: np.ndarray, models: Models) -> Timeline:
    """Through the room's impulse response, with ventilation 12 dB under the voice. As it is, without a room."""
    with tempfile.TemporaryDirectory() as scratch:
        heard = through_room(sound, sound_of(room)) if room else sound
        return hear(voices.save(Path(scratch, "sound.wav"), heard), models)


def monologue(folder: Path, room: Path | None, models: Models) -> Figures:
    started = time.process_time()
    timeline = hear_in(room, sound_of(folder / "programming.opus", MONOLOGUE_MS), models)
    cpu_seconds = time.process_time() - started
    wrong, words = word_errors((folder / "programming-2410-2575.txt").read_text("utf-8"), timeline)
    return {
        "word error": f"{wrong / words:.3f}",
        "teacher's share": time_by_label(timeline.tracks[SPEAKER.key])[BY_TEACHER.key] / timeline.duration_ms,
        "judged clear": share_of(timeline, CLEAR),
        "CPU-s/s": f"{1000 * cpu_seconds / timeline.duration_ms:.3f}",
    }


def exchanges(folder: Path, room: Path | None, models: Models) -> Figures:
    start_ms, end_ms = EXCHANGES_MS
    timeline = hear_in(room, sound_of(folder / "programming.opus", EXCHANGES_MS), models)
    turns = [turn for turn in timeline.tracks[SPEAKER.key] if turn.label == BY_STUDENT.key]
    asked = json.loads((folder / "truth.json").read_bytes())["programming.opus"]["student_questions_s"]
    answered = json.loads((folder / "answers.json").read_bytes())["answered_s"]
    asked_ms = [1000 * seconds - start_ms for seconds in asked if start_ms <= 1000 * seconds < end_ms]
    questions = [(time_ms, time_ms + QUESTION_WITHIN_MS) for time_ms in asked_ms]
    answers = [(1000 * seconds - start_ms - ANSWER_BEFORE_MS, 1000 * seconds - start_ms) for seconds in answered]

    def heard(windows: list[tuple[int, int]]) -> str:
        return f"{sum(bool(clipped(turns, *window)) for window in windows)} of {len(windows)}"

    explained = [turn for turn in turns if any(clipped([turn], *window) for window in questions + answers)]
    return {
        "students' questions": heard(questions),
        "short answers": heard(answers),
        "other student turns": str(len(turns) - len(explained)),
        "judged clear": share_of(timeline, CLEAR),
    }


def japanese(folder: Path, models: Models) -> Figures:
    started = time.process_time()
    timeline = hear(folder / "sentences.opus", models)
    cpu_seconds = time.process_time() - started
    texts = (
        (folder / "sentences.txt").read_text("utf-8"),
        "".join(s.text or "" for s in timeline.tracks[TRANSCRIPT.key]),
    )
    said, found = (re.findall(r"\w", unicodedata.normalize("NFKC", text)) for text in texts)
    error = Levenshtein.distance(said, found) / len(said)
    return {"character error": f"{error:.3f}", "CPU-s/s": 1000 * cpu_seconds / timeline.duration_ms}


def meetings(folder: Path, room: Path | None, models: Models) -> Figures:
    """Everyone is as far from the microphone, so only the voices tell the main speaker from the rest."""
    errors, truth, found, is_orderly = [], [], [], []
    for name, clip in json.loads((folder / "ami_words.json").read_bytes()).items():
        if clip["speech_s"] < MIN_SPEECH_SECONDS:
            continue
        timeline = hear_in(room, sound_of(folder / f"{name}.flac"), models)
        if clip["overlap_s"] < MAX_OVERLAP_SECONDS:
            errors.append(word_errors(" ".join(word for *_, word in clip["words"]), timeline))
        spoken = [Span(int(1000 * start), int(1000 * end), who) for start, end, who, _ in clip["words"]]
        [(main, _)] = time_by_label(spoken).most_common(1)
        truth += [word.label != main for word in spoken]
        found += list(speakers_at(timeline, [word.middle_ms for word in spoken]) == BY_STUDENT.key)
        is_orderly += [clip["overlap_s"] < MAX_OVERLAP_SECONDS] * len(spoken)
    wrong, words = np.sum(errors, 0)
    is_other, is_found = np.array(truth), np.array(found)
    return {
        "word error": wrong / words,
        "others' words": precision_and_recall(is_other[is_orderly], is_found[is_orderly]),
        "with overlapping talk too": precision_and_recall(is_other, is_found),
    }


def voiced(lesson: WrittenLesson, path: Path) -> WrittenLesson:
    """Speaks a written lesson into a file, and gives it with the times that it then has."""
    sounds = []
    for line in lesson.behaviours:
        sentence, speaker = (
            span_at(lesson.sentences, line.start_ms),
            span_at(lesson.heard.tracks[SPEAKER.key], line.start_ms),
        )
        assert speaker is not None
        if sentence is None:
            sounds.append((voices.babble if speaker.label == BY_GROUP.key else voices.quiet)(line.length_ms // 1000))
        elif speaker.label == BY_TEACHER.key:
            sounds.append(np.r_[voices.teacher(sentence.text), voices.quiet(0.3)])
        else:
            name, pitch = (("ljspeech", 1.0), ("john", 1.15), ("ljspeech", 0.9))[speaker.start_ms % 3]
            sounds.append(np.r_[voices.student(sentence.text, name, pitch), voices.quiet(0.3)])
    sound, starts = voices.in_a_room(*sounds)
    voices.save(path, sound)
    old = [span.start_ms for span in lesson.behaviours] + [lesson.heard.duration_ms]

    def retimed(spans: list[Span]) -> list[Span]:
        times = np.interp([(span.start_ms, span.end_ms) for span in spans], old, starts).astype(int).tolist()
        return [replace(span, start_ms=start, end_ms=end) for span, (start, end) in zip(spans, times, strict=True)]

    heard = Timeline(None, starts[-1], tracks={key: retimed(spans) for key, spans in lesson.heard.tracks.items()})
    return WrittenLesson(lesson.name, heard, retimed(lesson.behaviours), retimed(lesson.links))


def spoken_lesson(models: Models) -> Figures:
    with tempfile.TemporaryDirectory() as scratch:
        lesson = voiced(
            read_lesson(VOICED, (FOLDER / f"test/{VOICED}.txt").read_text("utf-8")), Path(scratch, "lesson.wav")
        )
        timeline = hear(Path(scratch, "lesson.wav"), models)
    times = list(range(0, lesson.heard.duration_ms, STEP_MS))
    truth, found = speakers_at(lesson.heard, times), speakers_at(timeline, times)
    wrong, words = word_errors(" ".join(span.text or "" for span in lesson.sentences), timeline)
    figures: Figures = {
        label.name: precision_and_recall(truth == label.key, found == label.key) for label in SPEAKER.labels
    }
    return figures | {"word error": wrong / words} | overall(score_lessons([lesson], [timeline]))


def main(data: Path) -> None:
    models = load_models()
    rooms = {"as recorded": None} | {path.stem: path for path in sorted(data.glob("rooms/*.flac"))}
    hear_in(None, voices.teacher("This loads the models, so that they are not timed."), models)
    for title, score, folder in (
        ("A real lecturer, for 165 s", monologue, "lectures"),
        ("Her exchanges with the class, for 11 min", exchanges, "lectures"),
        ("Meetings (AMI)", meetings, "audio"),
    ):
        show(title, {name: score(data / folder, room, models) for name, room in rooms.items()})
    show("A written lesson, spoken by synthetic voices", {VOICED: spoken_lesson(models)})
    show("Japanese sentences (Common Voice)", {"": japanese(data / "japanese", models)})


if __name__ == "__main__":
    typer.run(main)
