"""Public sets of talk that people labelled, as sentences. docs/accuracy.md credits them."""

import csv
import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path

from app.timeline.labels import CHATTING, CORRECTING, EXPLANATION, INSTRUCTION, PRAISE

DIALOG_ID = {"0": PRAISE.key, "3": CHATTING.key, "4": INSTRUCTION.key, "7": EXPLANATION.key}


def rows(path: Path) -> list[dict[str, str]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def sentences(text: str) -> list[str]:
    return [sentence for sentence in re.split(r"(?<=[.?!])\s+|(?<=[。？！])", " ".join(text.split())) if sentence]


def meeting_talk(folder: Path) -> list[str]:
    """AMI's whole sentences, speaker by speaker. A question mark counts only where the act is one that elicits."""
    found: list[str] = []
    begun: dict[str, str] = {}
    for row in rows(folder / "train/ami_acts/acts.csv.gz"):
        text = f"{begun.pop(row['speaker'], '')} {row['text']}".strip()
        if not text.endswith((".", "?")):
            begun[row["speaker"]] = text
        elif text.endswith("?") == row["act"].startswith("Elicit"):
            found += sentences(text)
    return found


def tutors_talk(folder: Path) -> list[str]:
    """What teachers and tutors said in the uptake, Bridge and CIMA sets."""
    turns = [row["teacher_text"] for row in rows(folder / "train/uptake/uptake_data.csv")]
    turns += [
        turn["text"] for case in _bridge(folder) for turn in case["c_h"] + case["c_r_"] if turn["user"] == "tutor"
    ]
    turns += [text for text, _ in list(_cima(folder))[::4]]
    return list(dict.fromkeys(sentence for turn in turns for sentence in sentences(turn)))


def chinese_talk(folder: Path) -> list[str]:
    return [sentence for row in rows(folder / "train/dialogid/train.csv") for sentence in sentences(row["text"])]


def labelled_acts(folder: Path) -> list[tuple[str, str]]:
    """Teachers' sentences whose label maps to a behaviour."""
    chinese = rows(folder / "train/dialogid/train.csv")
    short = [row for row in chinese if row["label"] in DIALOG_ID and len(row["text"]) < 25]
    acts = [(row["text"], DIALOG_ID[row["label"]]) for row in short[::4]]
    for text, (asks, hints, corrects, confirms, _) in _cima(folder):
        if corrects != confirms and not (asks or hints):
            acts.append((sentences(text)[0], CORRECTING.key if corrects else PRAISE.key))
    return list(dict.fromkeys(acts))


def _bridge(folder: Path) -> list[dict]:
    return [case for path in sorted((folder / "train/bridge").glob("*.json")) for case in json.loads(path.read_bytes())]


def _cima(folder: Path) -> Iterator[tuple[str, list[bool]]]:
    for case in json.loads((folder / "train/cima/dataset.json").read_bytes())["prepDataset"].values():
        yield from (
            (text, acts)
            for text, acts in zip(case["tutorResponses"], case["tutorActions"], strict=True)
            if text.strip()
        )
