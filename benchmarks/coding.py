"""How well behaviours and links are coded from words: python -m benchmarks.coding DATA

People's labels come first, where a set maps to a code. The written test lessons cover the rest, and are synthetic.
"""

import json
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np
import typer
from sklearn.metrics import recall_score

from app.captions import read_captions
from app.timeline import labels, links
from app.timeline.labels import BEHAVIOUR, BY_STUDENT, BY_TEACHER, LINK, SPEAKER, TRANSCRIPT
from app.timeline.model import Span, Timeline
from app.timeline.sentences import QUESTION, STATEMENT, bare, ending
from app.timeline.spans import span_at, stretches_by_label
from benchmarks.figures import Figures, precision_and_recall, show
from benchmarks.pipeline import load_models
from training import discourse
from training.fit_coder import link_by_step
from training.written import WrittenLesson, read_lessons
from worker.models.loading import Models
from worker.stages.coding.coder import PeoplesCodes, code_lecture
from worker.stages.coding.sentence_acts import QUESTIONS
from worker.stages.speech.transcript import caption_words, sentences_of

SENTENCE_MS = 4000
LESSONS_SAMPLED = 40
REPLIES = [label.key for label in labels.RESPONSES]
Talk = Sequence[tuple[bool, str]]  # whether the teacher says it, and the sentence


def codes_of(talk: Talk, models: Models, language: str = "en") -> np.ndarray:
    spans = [
        Span(index * SENTENCE_MS, (index + 1) * SENTENCE_MS, (BY_TEACHER if is_teachers else BY_STUDENT).key, text=text)
        for index, (is_teachers, text) in enumerate(talk)
    ]
    tracks = {TRANSCRIPT.key: spans, SPEAKER.key: stretches_by_label(spans)}
    coded, _ = code_lecture(
        Timeline(None, spans[-1].end_ms, tracks=tracks, language=language), None, models, PeoplesCodes()
    )
    return _at(coded, spans)


def talk_moves(folder: Path, models: Models) -> dict[str, Figures]:
    lessons = [
        list(rows)
        for _, rows in groupby(discourse.rows(folder / "talkmoves/sentences.csv.gz"), lambda row: row["transcript"])
    ]
    lessons = [
        [row for row in lesson if bare(row["text"])] for lesson in random.Random(1).sample(lessons, LESSONS_SAMPLED)
    ]
    codes = np.concatenate(
        [codes_of([(row["role"] == "T", row["text"]) for row in lesson], models) for lesson in lessons]
    )
    moves = np.array([row["role"] + row["label"] for lesson in lessons for row in lesson])
    codes, moves = codes[np.char.startswith(moves, "T")], moves[np.char.startswith(moves, "T")]
    mapped = {
        "any question: pressing, relating, keeping together": (["T1", "T2", "T5", "T6"], QUESTIONS),
        "asking questions: pressing for accuracy": (["T5"], [labels.ASKING.key]),
        "prompting thought: pressing for reasoning": (["T6"], [labels.THINKING.key]),
        "inviting peer review: relating to another's idea": (["T2"], [labels.PEER_REVIEW.key]),
        "a reply: restating, revoicing": (["T3", "T4"], REPLIES),
    }
    return {
        f"TalkMoves, {name}": _figures(np.isin(moves, own), np.isin(codes, keys))
        for name, (own, keys) in mapped.items()
    }


def math_dial(folder: Path, models: Models) -> dict[str, Figures]:
    """A turn has one label and several sentences; it counts as a question if any of them is coded as one."""
    talk: list[tuple[bool, str]] = []
    turns = []
    for line in (folder / "mathdial/test.jsonl").read_text("utf-8").splitlines()[:200]:
        for turn in json.loads(line)["conversation"].split("|EOM|"):
            found = re.match(r"Teacher: \((\w+)\)(.*)", turn, re.S)
            said = discourse.sentences(found[2] if found else turn.partition(":")[2])
            turns += [(found[1], slice(len(talk), len(talk) + len(said)))] if found and said else []
            talk += [(found is not None, sentence) for sentence in said]
    codes, moves = codes_of(talk, models), np.array([move for move, _ in turns])
    asks = np.array([np.isin(codes[where], QUESTIONS).any() for _, where in turns])
    tells = np.array(
        [np.isin(codes[where], [labels.EXPLANATION.key, labels.CORRECTING.key, *REPLIES]).all() for _, where in turns]
    )
    return {
        "MathDial, any question: probing, focus": _figures(np.isin(moves, ["probing", "focus"]), asks),
        "MathDial, explanation, correction or reply: telling": _figures(moves == "telling", tells),
    }


def lecturers(folder: Path, models: Models) -> dict[str, Figures]:
    """Lecturers' questions, one in four among the statements of other lecturers."""
    asked = [row for row in discourse.rows(folder / "lecturer-questions.csv") if ending(row["question"]) == QUESTION]
    cues = [read_captions(path.read_bytes(), path.name) for path in sorted((folder / "sicp").glob("*.srt"))]
    said = [span for own in cues for span in sentences_of(caption_words(own), own[-1].end_ms, True)]
    stated = [s.text for s in said if s.label == BY_TEACHER.key and s.text and ending(s.text) == STATEMENT]
    chance = random.Random(1)
    items = [(row["question"], row["code_name"] or "Other") for row in asked]
    items += [(text, "") for text in chance.sample(stated, 3 * len(asked))]
    chance.shuffle(items)
    kinds = np.array([kind for _, kind in items])
    found = {}
    for name, write in (("as written", str), ("without punctuation", bare)):
        codes = codes_of([(True, write(text)) for text, _ in items], models)
        found[f"Lecturers, any question, {name}"] = _figures(kinds != "", np.isin(codes, QUESTIONS))
    return found | {
        "Lecturers, prompting thought: asking for a warrant": _figures(kinds == "Warrant", codes == labels.THINKING.key)
    }


def dialog_id(folder: Path, models: Models) -> dict[str, Figures]:
    rows = discourse.rows(folder / "dialogid/test.csv")[::3]
    codes, truth = (
        codes_of([(True, row["text"]) for row in rows], models, "zh"),
        np.array([row["label"] for row in rows]),
    )
    mapped = {
        "praise: commending": ("0", [labels.PRAISE.key]),
        "any question: guidance": ("1", QUESTIONS),
        "chatting: greeting": ("3", [labels.CHATTING.key]),
        "instruction: note-taking": ("4", [labels.INSTRUCTION.key]),
    }
    return {f"DialogID, {name}": _figures(truth == own, np.isin(codes, keys)) for name, (own, keys) in mapped.items()}


def score_lessons(lessons: Iterable[WrittenLesson], timelines: Iterable[Timeline]) -> dict[str, np.ndarray]:
    """True and found behaviours line by line, and links step by step."""
    found: dict[str, list] = defaultdict(list)
    for lesson, timeline in zip(lessons, timelines, strict=True):
        steps = lesson.heard.duration_ms // links.STEP_MS
        found[BEHAVIOUR.key].append([[span.label for span in lesson.behaviours], _at(timeline, lesson.behaviours)])
        found[LINK.key].append([link_by_step(own, steps) for own in (lesson.links, timeline.tracks[LINK.key])])
    return {key: np.concatenate(parts, 1) for key, parts in found.items()}


def overall(scored: dict[str, np.ndarray]) -> Figures:
    figures: Figures = {}
    for track in (BEHAVIOUR, LINK):
        truth, found = scored[track.key]
        figures[f"{track.name} accuracy"] = float((truth == found).mean())
        figures[f"{track.name} mean recall"] = float(
            recall_score(truth, found, labels=np.unique(truth), average="macro")
        )
    return figures


def written(models: Models) -> None:
    def coded(lesson: WrittenLesson, write: Callable[[str], str]) -> Timeline:
        sentences = [replace(span, text=write(span.text or "")) for span in lesson.sentences]
        heard = replace(lesson.heard, tracks=lesson.heard.tracks | {TRANSCRIPT.key: sentences})
        return links.with_links(code_lecture(heard, None, models, PeoplesCodes())[0])

    scores = {}
    for language, group in groupby(read_lessons("test"), lambda lesson: lesson.heard.language):
        lessons = list(group)
        for name, write in (("", str), (", without punctuation", bare)):
            scores[f"{language}{name}"] = score_lessons(lessons, [coded(lesson, write) for lesson in lessons])
    show("Written test lessons (synthetic)", {name: overall(scored) for name, scored in scores.items()})
    for track in (BEHAVIOUR, LINK):
        truth, found = scores["en"][track.key]
        show(
            f"{track.name}, English (synthetic)",
            {label.name: _figures(truth == label.key, found == label.key) for label in track.labels},
        )


def _at(timeline: Timeline, lines: Sequence[Span]) -> np.ndarray:
    found = (span_at(timeline.tracks[BEHAVIOUR.key], (line.start_ms + line.end_ms) // 2) for line in lines)
    return np.array([span.label if span else "" for span in found])


def _figures(truth: np.ndarray, found: np.ndarray) -> Figures:
    return {"count": str(truth.sum()), "precision / recall": precision_and_recall(truth, found)}


def main(data: Path) -> None:
    models, folder = load_models(), data / "discourse/evaluate"
    people = talk_moves(folder, models) | math_dial(folder, models) | lecturers(folder, models)
    show("People's labels", people | dialog_id(data / "discourse/train", models))
    written(models)


if __name__ == "__main__":
    typer.run(main)
