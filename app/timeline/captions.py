"""Reads WebVTT and SRT captions as meeting and caption tools save them. Names become roles, and are dropped."""

import html
import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

import charset_normalizer
import pysubs2
from pydantic import TypeAdapter

from app.timeline.labels import BY_STUDENT, BY_TEACHER
from app.timeline.wording import one_line

MAX_BYTES = 8_000_000  # six hours of captions that time every word
TEACHERS = re.compile(
    r"\b(teacher|prof|professor|instructor|lecturer|tutor)\b|先生|教員|講師|教授|老[师師]|教[师師]", re.I
)
STUDENTS = re.compile(r"\b(students?|audience|class|pupil|participant)\b|[学學]生|生徒|同[学學]", re.I)
VOICE = re.compile(r"<v(?:\.[^\s>]*)? +([^>]*)>")
NAME = re.compile(r"(?:\[([^\]]{1,60})\][:：]?|([^\W\d][^:：?!\n]{0,60}?)(?::(?=\s|$)|：))\s*")
MARKUP = re.compile(r"<rt>.*?</rt>|</?(?:[ibusv]|c|font|lang|ruby|span|\d[\d:.]+)\b[^<>]*>|\{\\[^{}]*\}|\\h", re.I)
NOISES = re.compile(r"\[[^\[\]]*\]|♪[^♪]*♪|[♪♫]|（(?:拍手|笑|音楽)）")
NEW_SPEAKER = re.compile(r"^(?:>>+|- )\s*")
TOKEN = re.compile(r"[\u3000-\u9fff]|[^\s\u3000-\u9fff]+")
ROLLING_SHARE = 0.3  # of cues that begin with the end of the cue before


class NotCaptions(Exception):
    """The message names the file and the cause."""


@dataclass(frozen=True)
class Cue:
    start_ms: int
    end_ms: int
    text: str
    speaker: str | None = None


CUES = TypeAdapter(list[Cue])


def read_captions(content: bytes, name: str) -> list[Cue]:
    """In order and without overlap. A cue's speaker is a role, or None where the file does not tell them apart."""
    if len(content) > MAX_BYTES:
        raise NotCaptions(f"{name}: captions are limited to {MAX_BYTES // 10**6} MB.")
    text = "\n".join(str(charset_normalizer.from_bytes(content).best() or "").splitlines())
    is_vtt = text.lstrip().startswith("WEBVTT")
    events = pysubs2.SSAFile.from_string(text, "vtt" if is_vtt else "srt", keep_html_tags=True)
    cues = [cue for event in sorted(events, key=lambda event: event.start) for cue in _turns(event)]
    cues = _in_sequence(_without_repeats(_with_roles(_named(cues))))
    if not cues:
        raise NotCaptions(f"{name}: no captions were found in it. Lectern reads WebVTT (.vtt) and SubRip (.srt).")
    return cues


def _turns(event: pysubs2.SSAEvent) -> list[Cue]:
    """A cue may hold several speakers' lines, which share its time."""
    # pysubs2 leaves the next cue's identifier, and any comment, after the blank line that ends this one.
    lines = event.text.partition(r"\N\N")[0].split(r"\N")
    turns: list[tuple[str | None, str]] = []
    for line in lines:
        voice = VOICE.search(line)
        said = one_line(html.unescape(MARKUP.sub("", line)))
        if turns and not (voice or NEW_SPEAKER.match(said) or _is_certain_name(_name_before(said))):
            turns[-1] = (turns[-1][0], f"{turns[-1][1]} {said}")
        else:
            turns.append((voice[1] if voice else None, NEW_SPEAKER.sub("", said)))
    sizes = [len(said) + 1 for _, said in turns]
    times = [
        event.start + (event.end - event.start) * sum(sizes[:count]) // sum(sizes) for count in range(len(sizes) + 1)
    ]
    return [Cue(*span, said.strip(), speaker) for span, (speaker, said) in zip(pairwise(times), turns, strict=True)]


def _name_before(text: str) -> str | None:
    found = NAME.match(text)
    name = found and (found[1] or found[2])
    is_noise = found and found[1] and (found.end() == len(text) or not (name or "").istitle())
    return name if name and len(name.split()) <= 6 and not (is_noise and not _role(name)) else None


def _is_certain_name(name: str | None) -> bool:
    return (
        name is not None and len(name.split()) <= 3 and (_role(name) is not None or (name.isupper() and len(name) > 4))
    )


def _role(name: str) -> str | None:
    return BY_STUDENT.key if STUDENTS.search(name) else BY_TEACHER.key if TEACHERS.search(name) else None


def _named(cues: list[Cue]) -> list[Cue]:
    """Words before a colon are a name only in a file that names speakers so: “Note: …” is not one."""
    cues = [cue for cue in cues if NOISES.sub("", cue.text).strip()]
    names = [None if cue.speaker else _name_before(cue.text) for cue in cues]
    counts = Counter(filter(None, names))
    names_all = 2 * counts.total() > len(cues)
    named, speaker = [], None
    for cue, name in zip(cues, names, strict=True):
        names_turns = name and names[0] and len(counts) > 1 and name.istitle() and (" " in name or counts[name] > 1)
        is_name = name and (names_all or names_turns or _is_certain_name(name))
        speaker = cue.speaker or (name if is_name else speaker)
        text = NAME.sub("", cue.text, 1) if is_name else cue.text
        named.append(replace(cue, text=" ".join(NOISES.sub(" ", text).split()), speaker=speaker))
    return named


def _with_roles(cues: list[Cue]) -> list[Cue]:
    """Whoever says most teaches, unless a name says otherwise. One name for all is only a classroom's computer."""
    said: Counter[str] = Counter()
    for cue in cues:
        said[cue.speaker or ""] += len(cue.text)
    roles = {name: _role(name) for name in said}
    if len(said) == 1 and not any(roles.values()):
        return [replace(cue, speaker=None) for cue in cues]
    roles[""] = BY_TEACHER.key  # captioners leave the first and main speaker unnamed
    if all(roles[name] != BY_TEACHER.key for name in said if name):
        roles[next((name for name, _ in said.most_common() if roles[name] != BY_STUDENT.key), "")] = BY_TEACHER.key
    return [replace(cue, speaker=roles[cue.speaker or ""] or BY_STUDENT.key) for cue in cues]


def _without_repeats(cues: list[Cue]) -> list[Cue]:
    """Rolling captions show each line twice, or grow word by word."""
    repeats = [_repeated(before.text, cue.text) for before, cue in pairwise(cues)]
    if sum(count > 8 for count in repeats) <= ROLLING_SHARE * len(cues):
        return cues
    return cues[:1] + [replace(cue, text=cue.text[n:].strip()) for cue, n in zip(cues[1:], repeats, strict=True)]


def _repeated(before: str, text: str) -> int:
    """How many letters at the start of `text` are whole words that end `before`."""
    before = before[-400:]
    return next((len(before) - w.start() for w in TOKEN.finditer(before) if _opens(text, before[w.start() :])), 0)


def _opens(text: str, opening: str) -> bool:
    joint = text[len(opening) - 1 : len(opening) + 1]
    return text.startswith(opening) and not (len(joint) == 2 and joint.isascii() and joint.isalnum())


def _in_sequence(cues: list[Cue]) -> list[Cue]:
    ordered: list[Cue] = []
    for cue in (cue for cue in cues if cue.text):
        start_ms = cue.start_ms
        if ordered and start_ms < ordered[-1].end_ms:
            before = ordered.pop()
            if start_ms <= before.start_ms:  # shown together
                start_ms = (before.start_ms + before.end_ms + 1) // 2
            ordered.append(replace(before, end_ms=start_ms))
        ordered.append(replace(cue, start_ms=start_ms, end_ms=max(cue.end_ms, start_ms + 1)))
    return ordered
