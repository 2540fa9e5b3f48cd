"""How well behaviours and links are coded from words: python -m benchmarks.coding DATA

Real lectures come first, with model-made labels. Then people's labels, where a set maps to a code, and last the written
test lessons, which are synthetic.
"""

import json
import random
import re
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from app.captions import read_captions
from app.timeline import labels
from app.timeline.labels import BEHAVIOUR, BY_TEACHER, LINK, TRANSCRIPT
from app.timeline.links import with_links
from app.timeline.model import Timeline
from app.timeline.sentences import QUESTION, STATEMENT, bare, ending
from benchmarks.figures import Figures, precision_and_recall, show
from benchmarks.pipeline import load_models
from benchmarks.real_coding import LabelledLecture, analyse_captions, by_confidence, score
from training.discourse import read_rows, split_sentences
from training.scoring import codes_of, overall, score_lessons
from training.written import WrittenLesson, read_lessons
from worker.models.loading import Models
from worker.stages.coding.coder import ManualCodes, code_lecture
from worker.stages.coding.sentence_acts import QUESTIONS
from worker.stages.speech.transcript import caption_words, sentences_of

# Samples keep the benchmark short.
TALK_MOVES_LESSONS = 40
MATH_DIAL_DIALOGUES = 200
DIALOG_ID_STRIDE = 3
STATEMENTS_PER_QUESTION = 3

REPLIES = [label.key for label in labels.RESPONSES]
TELLING = [labels.EXPLANATION.key, labels.CORRECTING.key, *REPLIES]
MATH_DIAL_TEACHER_TURN = re.compile(r"Teacher: \((?P<move>\w+)\)(?P<text>.*)", re.S)

# A row's name, with the set's own labels and the codes that count as finding them.
TALK_MOVES_ROWS = {
    "any question: pressing, relating, keeping together": (["1", "2", "5", "6"], QUESTIONS),
    "asking questions: pressing for accuracy": (["5"], [labels.ASKING.key]),
    "prompting thought: pressing for reasoning": (["6"], [labels.THINKING.key]),
    "inviting peer review: relating to another's idea": (["2"], [labels.PEER_REVIEW.key]),
    "a reply: restating, revoicing": (["3", "4"], REPLIES),
}
DIALOG_ID_ROWS = {
    "praise: commending": (["0"], [labels.PRAISE.key]),
    "any question: guidance": (["1"], QUESTIONS),
    "chatting: greeting": (["3"], [labels.CHATTING.key]),
    "instruction: note-taking": (["4"], [labels.INSTRUCTION.key]),
}


def talk_moves(folder: Path, models: Models) -> dict[str, Figures]:
    """Whole lessons are coded, and the teachers' sentences scored."""
    rows = read_rows(folder / "talkmoves/sentences.csv.gz")
    lessons = [list(lesson) for _, lesson in groupby(rows, lambda row: row["transcript"])]
    truth, codes = [], []
    for lesson in random.Random(1).sample(lessons, TALK_MOVES_LESSONS):
        spoken = [row for row in lesson if bare(row["text"])]
        is_teachers = [row["role"] == "T" for row in spoken]
        talk = list(zip(is_teachers, (row["text"] for row in spoken), strict=True))
        codes.append(codes_of(talk, models)[is_teachers])
        truth.append(np.array([row["label"] for row in spoken])[is_teachers])
    return _mapped_rows("TalkMoves", TALK_MOVES_ROWS, np.concatenate(truth), np.concatenate(codes))


def math_dial(folder: Path, models: Models) -> dict[str, Figures]:
    """A turn has one label and several sentences; it counts as a question if any of them is coded as one."""
    talk: list[tuple[bool, str]] = []
    moves, places = [], []  # of the teacher's turns, and where their sentences stand in the talk
    for line in (folder / "mathdial/test.jsonl").read_text("utf-8").splitlines()[:MATH_DIAL_DIALOGUES]:
        for turn in json.loads(line)["conversation"].split("|EOM|"):
            teachers = MATH_DIAL_TEACHER_TURN.match(turn)
            sentences = split_sentences(teachers["text"] if teachers else turn.partition(":")[2])
            if teachers and sentences:
                moves.append(teachers["move"])
                places.append(slice(len(talk), len(talk) + len(sentences)))
            talk += [(teachers is not None, sentence) for sentence in sentences]
    codes = codes_of(talk, models)
    asks = np.array([np.isin(codes[place], QUESTIONS).any() for place in places])
    tells = np.array([np.isin(codes[place], TELLING).all() for place in places])
    return {
        "MathDial, any question: probing, focus": _figures(np.isin(moves, ["probing", "focus"]), asks),
        "MathDial, explanation, correction or reply: telling": _figures(np.isin(moves, ["telling"]), tells),
    }


def lecturers(folder: Path, models: Models) -> dict[str, Figures]:
    """Lecturers' questions, shuffled among the statements of other lecturers."""
    questions = [row for row in read_rows(folder / "lecturer-questions.csv") if ending(row["question"]) == QUESTION]
    chance = random.Random(1)
    statements = chance.sample(_captioned_statements(folder / "sicp"), STATEMENTS_PER_QUESTION * len(questions))
    sentences = [(row["question"], row["code_name"] or "Other") for row in questions]
    sentences += [(text, "") for text in statements]
    chance.shuffle(sentences)

    kinds = np.array([kind for _, kind in sentences])
    is_question = kinds != ""
    as_written = codes_of([(True, text) for text, _ in sentences], models)
    unpunctuated = codes_of([(True, bare(text)) for text, _ in sentences], models)
    prompts_thought = unpunctuated == labels.THINKING.key
    return {
        "Lecturers, any question, as written": _figures(is_question, np.isin(as_written, QUESTIONS)),
        "Lecturers, any question, without punctuation": _figures(is_question, np.isin(unpunctuated, QUESTIONS)),
        "Lecturers, prompting thought: asking for a warrant": _figures(kinds == "Warrant", prompts_thought),
    }


def _captioned_statements(folder: Path) -> list[str]:
    """The teacher's statements in a folder of SubRip files."""
    texts = []
    for path in sorted(folder.glob("*.srt")):
        cues = read_captions(path.read_bytes(), path.name)
        sentences = sentences_of(caption_words(cues), cues[-1].end_ms, True)
        texts += [span.text for span in sentences if span.label == BY_TEACHER.key and span.text]
    return [text for text in texts if ending(text) == STATEMENT]


def dialog_id(folder: Path, models: Models) -> dict[str, Figures]:
    rows = read_rows(folder / "dialogid/test.csv")[::DIALOG_ID_STRIDE]
    codes = codes_of([(True, row["text"]) for row in rows], models, "zh")
    return _mapped_rows("DialogID", DIALOG_ID_ROWS, np.array([row["label"] for row in rows]), codes)


def report_written_lessons(models: Models) -> None:
    scores = {}
    for language, group in groupby(read_lessons("test"), lambda lesson: lesson.heard.language):
        lessons = list(group)
        for name, rewrite in ((f"{language}", str), (f"{language}, without punctuation", bare)):
            scores[name] = score_lessons(lessons, [_coded(lesson, rewrite, models) for lesson in lessons])
    show("Written test lessons (synthetic)", {name: overall(scored) for name, scored in scores.items()})
    for track in (BEHAVIOUR, LINK):
        truth, found = scores["en"][track.key]
        rows = {label.term: _figures(truth == label.key, found == label.key) for label in track.labels}
        show(f"{track.term}, English (synthetic)", rows)


def _coded(lesson: WrittenLesson, rewrite: Callable[[str], str], models: Models) -> Timeline:
    sentences = [replace(span, text=rewrite(span.text or "")) for span in lesson.sentences]
    heard = replace(lesson.heard, tracks=lesson.heard.tracks | {TRANSCRIPT.key: sentences})
    coded, _ = code_lecture(heard, None, models, ManualCodes())
    return with_links(coded)


def _mapped_rows(
    data_set: str, rows: dict[str, tuple[list[str], list[str]]], truth: np.ndarray, codes: np.ndarray
) -> dict[str, Figures]:
    return {
        f"{data_set}, {name}": _figures(np.isin(truth, their_labels), np.isin(codes, our_codes))
        for name, (their_labels, our_codes) in rows.items()
    }


def _figures(truth: np.ndarray, found: np.ndarray) -> Figures:
    return {"count": str(truth.sum()), "precision / recall": precision_and_recall(truth, found)}


def report_real_lectures(folder: Path, models: Models) -> None:
    """With the students' words, and then without, as a lapel microphone hears a lecture."""
    lectures = [LabelledLecture.read(path) for path in sorted(folder.glob("*.json"))]
    heard = [analyse_captions(lecture.cues, models) for lecture in lectures]
    show("Real lectures (model-labelled)", score(lectures, heard))
    teachers_cues = ([cue for cue in lecture.cues if cue.speaker == BY_TEACHER.key] for lecture in lectures)
    show("The same, students unheard", score(lectures, [analyse_captions(cues, models) for cues in teachers_cues]))
    show("The same, by the confidence of the span", by_confidence(lectures, heard))


def main(data: Path, only_real: Annotated[bool, typer.Option(help="Only the real lectures: seconds.")] = False) -> None:
    models, folder = load_models(), data / "discourse/evaluate"
    report_real_lectures(data / "dialogue", models)
    if only_real:
        return
    rows = talk_moves(folder, models) | math_dial(folder, models) | lecturers(folder, models)
    show("People's labels", rows | dialog_id(data / "discourse/train", models))
    report_written_lessons(models)


if __name__ == "__main__":
    typer.run(main)
