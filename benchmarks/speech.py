"""How well words and speakers are heard: python -m benchmarks.speech DATA"""

import json
import re
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import typer
from rapidfuzz.distance import Levenshtein

from app.timeline.labels import BY_GROUP, BY_STUDENT, BY_TEACHER, SPEAKER, TRANSCRIPT
from app.timeline.model import Span, Timeline
from app.timeline.sentences import bare
from app.timeline.spans import span_at, time_by_label
from benchmarks.figures import Figures, precision_and_recall, show
from benchmarks.pipeline import analyse_recording, load_models
from simulation import voices
from training.scoring import overall, score_lessons
from training.written import FOLDER, WrittenLesson, read_lesson
from worker.models.loading import Models
from worker.pipeline.stage import AnalysisOptions

FILLERS = re.compile(r"\b(um|uh|mm|hmm|mhm)\b")
STEP_MS = 200
VOICED = "en-contract-law"


def hear(path: Path, models: Models) -> Timeline:
    return analyse_recording(path, AnalysisOptions(), models)


def word_errors(truth: str, timeline: Timeline) -> tuple[int, int]:
    heard = " ".join(span.text or "" for span in timeline.tracks.get(TRANSCRIPT.key, []))
    said, found = (FILLERS.sub("", bare(text)).split() for text in (truth, heard))
    return Levenshtein.distance(said, found), len(said)


def speakers_at(timeline: Timeline, times: list[int]) -> np.ndarray:
    return np.array(
        [span.label if (span := span_at(timeline.tracks.get(SPEAKER.key, []), time)) else "" for time in times]
    )


def meetings(folder: Path, models: Models) -> Figures:
    """Everyone is as far from the microphone, so only the voices tell the main speaker from the rest."""
    errors, truth, found = [], [], []
    for name, clip in json.loads((folder / "ami_words.json").read_bytes()).items():
        if clip["speech_s"] > 15 and clip["overlap_s"] < 3:
            timeline = hear(folder / f"{name}.flac", models)
            errors.append(word_errors(" ".join(word for *_, word in clip["words"]), timeline))
            spoken = [Span(int(1000 * a), int(1000 * b), who) for a, b, who, _ in clip["words"]]
            [(main, _)] = time_by_label(spoken).most_common(1)
            truth += [who != main for _, _, who, _ in clip["words"]]
            found += list(speakers_at(timeline, [int(500 * (a + b)) for a, b, *_ in clip["words"]]) == BY_STUDENT.key)
    wrong, words = np.sum(errors, 0)
    return {"word error": wrong / words, BY_STUDENT.name: precision_and_recall(np.array(truth), np.array(found))}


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
    show("Meetings (AMI)", {"": meetings(data / "audio", models)})
    show("A written lesson, spoken by synthetic voices", {VOICED: spoken_lesson(models)})


if __name__ == "__main__":
    typer.run(main)
