"""Finds what could be a speaker's name at the start of a line: "Maria:", "[Maria]" or "(Maria)"."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from app.captions.sounds import could_be_note

BEFORE_COLON = re.compile(r"([^:：]{1,120}?) ?(?:[(\[]\d+:[\d:]+[)\]])?(?::(?=\s|$|[^\W\d])|：) ?")
IN_SQUARE = re.compile(r"[\[【]((?:[^\[\]【】]|\[[^\[\]]{0,60}\]){1,120})[\]】]([:：])? ?")
IN_ROUND = re.compile(r"[(（]((?:[^()（）]|[(（][^()（）]{0,60}[)）]){0,120})[)）]([:：])? ?")
MATHEMATICS = re.compile(r"[=+<>^]|^\W*\w{0,2}(?:[,:] ?-?\w{1,2})+\W*$|^[a-z]$|^[\d.]{1,3}$")


class Form(Enum):
    COLON = auto()  # with or without brackets
    SQUARE = auto()
    ROUND = auto()


@dataclass(frozen=True, slots=True)
class Label:
    form: Form
    name: str
    rest: str  # of its line
    is_doubtful: bool = False  # its brackets seem to hold a formula, or a note on a sound


def label_of(text: str) -> Label | None:
    for form, pattern in ((Form.SQUARE, IN_SQUARE), (Form.ROUND, IN_ROUND)):
        if found := pattern.match(text):
            name, has_colon = found[1].strip(), bool(found[2])
            is_doubtful = MATHEMATICS.search(name) is not None or (could_be_note(name) and not has_colon)
            return Label(Form.COLON if has_colon else form, name, text[found.end() :], is_doubtful)
    if (":" in text or "：" in text) and (found := BEFORE_COLON.match(text)):
        return Label(Form.COLON, found[1].strip(), text[found.end() :])
    return None
