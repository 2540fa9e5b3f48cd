"""Reads public sets of talk that people labelled, as sentences. docs/accuracy.md credits them.

`folder` is DATA/discourse throughout.
"""

import csv
import gzip
import json
import re
from pathlib import Path
from typing import NamedTuple

from app.timeline.labels import CHATTING, CORRECTING, EXPLANATION, INSTRUCTION, PRAISE

# What each reader takes from DATA, for the records of the weights files.
MEETING_DATA = ["discourse/train/ami_acts"]
TUTOR_DATA = ["discourse/train/bridge", "discourse/train/cima", "discourse/train/uptake"]
CHINESE_DATA = ["discourse/train/dialogid"]
TEACHERS_DATA = ["discourse/train/workshops", "discourse/train/fastai"]

SENTENCE_END = re.compile(r"(?<=[.?!])\s+|(?<=[。？！])")
DIALOG_ID_BEHAVIOURS = {"0": PRAISE.key, "3": CHATTING.key, "4": INSTRUCTION.key, "7": EXPLANATION.key}
DIALOG_ID_LENGTH_LIMIT = 25  # characters: shorter rows are taken as one sentence
DIALOG_ID_STRIDE = CIMA_STRIDE = 4  # one row in so many is used


class CimaTurn(NamedTuple):
    """A tutor's turn, and the acts that it is labelled with."""

    text: str
    asks: bool
    hints: bool
    corrects: bool
    confirms: bool
    other: bool


def read_rows(path: Path) -> list[dict[str, str]]:
    """Of a CSV file with a header, which may be gzipped."""
    open_file = gzip.open if path.suffix == ".gz" else open
    with open_file(path, "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def split_sentences(text: str) -> list[str]:
    single_spaced = " ".join(text.split())
    return [sentence for sentence in SENTENCE_END.split(single_spaced) if sentence]


def meeting_talk(folder: Path) -> list[str]:
    """AMI's whole sentences, speaker by speaker. A question mark counts only where the act is one that elicits."""
    sentences: list[str] = []
    unfinished: dict[str, str] = {}  # by speaker
    for row in read_rows(folder / "train/ami_acts/acts.csv.gz"):
        text = f"{unfinished.pop(row['speaker'], '')} {row['text']}".strip()
        if not text.endswith((".", "?")):
            unfinished[row["speaker"]] = text
        elif text.endswith("?") == row["act"].startswith("Elicit"):
            sentences += split_sentences(text)
    return sentences


def tutors_talk(folder: Path) -> list[str]:
    """The distinct sentences of teachers and tutors in the uptake, Bridge and CIMA sets."""
    turns = [row["teacher_text"] for row in read_rows(folder / "train/uptake/uptake_data.csv")]
    turns += _bridge_turns(folder)
    turns += [turn.text for turn in _cima_turns(folder)[::CIMA_STRIDE]]
    return list(dict.fromkeys(sentence for turn in turns for sentence in split_sentences(turn)))


def chinese_talk(folder: Path) -> list[str]:
    """The sentences of DialogID's training split."""
    return [sentence for row in _dialog_id_rows(folder) for sentence in split_sentences(row["text"])]


def labelled_acts(folder: Path) -> list[tuple[str, str]]:
    """Teachers' distinct sentences whose label maps to a behaviour, each with that behaviour's key."""
    mapped = [row for row in _dialog_id_rows(folder) if row["label"] in DIALOG_ID_BEHAVIOURS]
    short = [row for row in mapped if len(row["text"]) < DIALOG_ID_LENGTH_LIMIT]
    acts = [(row["text"], DIALOG_ID_BEHAVIOURS[row["label"]]) for row in short[::DIALOG_ID_STRIDE]]
    for turn in _cima_turns(folder):
        is_only_a_verdict = turn.corrects != turn.confirms and not (turn.asks or turn.hints)
        if is_only_a_verdict:
            behaviour = CORRECTING if turn.corrects else PRAISE
            acts.append((split_sentences(turn.text)[0], behaviour.key))
    return list(dict.fromkeys(acts))


def _dialog_id_rows(folder: Path) -> list[dict[str, str]]:
    return read_rows(folder / "train/dialogid/train.csv")


def _bridge_turns(folder: Path) -> list[str]:
    """The tutors' turns, in each conversation's history and in the revised response to it."""
    turns = []
    for path in sorted((folder / "train/bridge").glob("*.json")):
        for conversation in json.loads(path.read_bytes()):
            turns += conversation["c_h"] + conversation["c_r_"]
    return [turn["text"] for turn in turns if turn["user"] == "tutor"]


def _cima_turns(folder: Path) -> list[CimaTurn]:
    turns = []
    for exercise in json.loads((folder / "train/cima/dataset.json").read_bytes())["prepDataset"].values():
        responses = zip(exercise["tutorResponses"], exercise["tutorActions"], strict=True)
        turns += [CimaTurn(text, *acts) for text, acts in responses if text.strip()]
    return turns


def teachers_talk(folder: Path) -> dict[str, list[str]]:
    """The sentences of real teachers, by set. A sentence's number is its index here."""
    cues = read_rows(folder / "train/workshops/cues.csv.gz")
    lessons = read_rows(folder / "train/fastai/lines.csv.gz")
    return {
        "workshops": split_sentences(" ".join(row["text"] for row in cues)),
        "fastai": split_sentences(" ".join(row["text"] for row in lessons)),
    }
