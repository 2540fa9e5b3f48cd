"""What a few words say by themselves: whether they could be a speaker's name, and what role they state."""

import re
from enum import Enum, auto

from app.timeline.labels import BY_STUDENT, BY_TEACHER

NUMBERING = r"(?:[ _#-]*(?:\d+|[A-Z]))?"
KIND = r"(?:(?:the|an?|another|male|female|unknown|unidentified|second|third) )?"
TEACHER_WORD = r"(?:teacher|prof\.?|professor|instructor|lecturer|先生|教員|講師|教授|老[师師]|教[师師])"
STUDENT_WORD = r"(?:students?|pupils?|audience(?: member)?|[学學]生|生徒|同[学學]|受講者)"
TEACHER = re.compile(rf"{KIND}{TEACHER_WORD}{NUMBERING}", re.I)
STUDENT = re.compile(rf"{KIND}{STUDENT_WORD}{NUMBERING}|.+ ?[(（]{STUDENT_WORD}[)）]", re.I)
TITLED = re.compile(rf"(?:prof\.?|professor) .+|.+(?:先生|教授|老[师師])|.+ ?[(（]{TEACHER_WORD}[)）]|tutor", re.I)
PLACEHOLDER = re.compile(
    rf"{KIND}(?:speaker|participant|presenter|narrator|moderator|unknown|spk|話者|说话人|发言人){NUMBERING}|S\d\d", re.I
)
# What a lecturer says before a colon.
HEADING = re.compile(
    r"(?:^|\s)(?:note|remember|recall|example|question|answer|hint|step|part|chapter|section|slide|figure|problem"
    r"|exercise|theorem|lemma|proof|definition|rule|law|case|summary|warning|important|reminder|homework|solution"
    r"|result|conclusion|goal|input|output|first|second|third|next|finally|again|now|okay|ok|yes|no|today|look"
    r"|lecture|week|topic|option|tip)(?: (?:\d+|[A-Z]|one|two|three))?$"
    r"|^(?:注意?|例|例えば|例如|問題?|问题|質問|答え?|答案|結論|结论|定理|定義|定义|まとめ|ポイント)\d*$",
    re.I,
)
PROSE = re.compile(
    r"\b(?:is|are|was|were|be|this|that|these|here|there|it|we|you|to|like|have|has|what|says?|said|follows)\b"
    r"|[、，。]|[\u3041-\u309f]{4}|[はがを][\u3041-\u309f]*$|[是的]"
)
QUALIFIER = re.compile(r"[(（\[][^()（）]*[)）\]]")
STUDENT_NUMBER = re.compile(r"(?:[A-Za-z]{1,3}|\d)\d{4,}[A-Za-z]?\b")  # but no year
WORD = re.compile(r"[^\W\d_][\w'’]*")
LONGEST_NAME = 5  # words, without what stands in brackets
LONGEST_UNSPACED = 8  # characters of a name in a script without capitals or spaces


class Casing(Enum):
    UPPER = auto()
    TITLE = auto()
    LOWER = auto()
    NONE = auto()  # a script without capitals, or a number


def stated_role(name: str) -> str | None:
    """The role of a name that is a role, as "Student 2" is. "Physics Class" or "Sam (Tutor)" states none."""
    if STUDENT.fullmatch(name):
        return BY_STUDENT.key
    return BY_TEACHER.key if TEACHER.fullmatch(name) else None


def has_teachers_title(name: str) -> bool:
    return TITLED.fullmatch(name) is not None


def is_surely_speaker(name: str) -> bool:
    """Whether it is a role, or what a tool calls a voice that it does not know."""
    return bool(stated_role(name) or PLACEHOLDER.fullmatch(name))


def has_student_number(name: str) -> bool:
    return STUDENT_NUMBER.search(name) is not None and bool(words_of(name))


def mentions_students(text: str) -> bool:
    return re.search(STUDENT_WORD, text, re.I) is not None


def reads_as_speech(name: str) -> bool:
    """Whether it is a heading or part of a sentence, as "Step 2" and "the point is" are."""
    return bool(HEADING.search(name) or PROSE.search(name))


def words_of(name: str) -> list[str]:
    """Without what stands in brackets, or a student number."""
    return WORD.findall(STUDENT_NUMBER.sub(" ", QUALIFIER.sub(" ", name)))


def casing_as_name(name: str) -> Casing | None:
    """How a name is written, or None for words that are not shaped like one."""
    words = words_of(name)
    if reads_as_speech(name) or len(words) > LONGEST_NAME:
        return None
    letters = "".join(words)
    if letters.isupper():
        return Casing.UPPER
    if letters.islower():
        return Casing.LOWER
    if letters.lower() == letters.upper():
        return Casing.NONE if all(len(word) <= LONGEST_UNSPACED for word in words) else None
    return None if words[0].islower() or words[-1].islower() else Casing.TITLE
