"""Works out from a whole file how it names its speakers, and moves the names out of the text.

Whether a label is a name, or words such as "Note:", cannot be told from one line. Meeting tools put a name on every
caption; captioners put one where the speaker changes.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from app.captions.cues import Caption, Line
from app.captions.labels import Form, label_of
from app.captions.names import Casing, casing_as_name, has_student_number, is_surely_speaker, reads_as_speech, words_of
from app.wording import folded

SENTENCE_END = re.compile(r"(?<=[.?!。？！]) ")
EVERY_CAPTION = 0.5  # with a larger share of captions labelled, the file is a meeting tool's
WITHOUT_EXCEPTION = 0.98  # and with this share, every label is a name, however it reads
REGULAR = 0.05  # of captions: words that open so many are a name, even if they read as speech
PUNCTUATED = 0.15  # of captions end a sentence, at the least, in a file with punctuation
SHORTEST_CAPITALS = 4  # letters: "DNA:" is more often a term than a speaker

Names = set[tuple[Form, str]]


@dataclass(slots=True)
class Usage:
    """How a file uses one label."""

    is_doubtful: bool
    said: set[str] = field(default_factory=set)  # the different texts that follow it
    captions: int = 0  # that it opens
    opens_file: bool = False
    opens_turn: bool = False  # somewhere it stands where a speaker could begin
    is_announced: bool = False  # somewhere it follows ">>", or repeats the name in a voice tag

    @property
    def recurs(self) -> bool:
        return len(self.said) > 1


def move_names_out_of_text(captions: Sequence[Caption]) -> None:
    """Gives each line that a name opens its `speaker`, and leaves only speech in its `text`."""
    names = _names(captions)
    name_of_voice: dict[str | None, str] = {}
    for caption in captions:
        for line in caption.lines:
            voice, label = line.speaker, label_of(line.text)
            if label and (label.form, label.name) in names:
                line.text = label.rest
                line.speaker = name_of_voice[voice] = label.name or "Unknown"
            elif voice:
                line.speaker = name_of_voice.get(voice, voice)
        caption.lines = [part for line in caption.lines for part in _divided_at_names(line, names)]


def _names(captions: Sequence[Caption]) -> Names:
    names: Names = set()
    usages = _usages(captions)
    for form in Form:
        found = _on_every_caption(usages[form], len(captions))
        # Where names stand before colons, brackets are for notes, unless some of them hold roles too.
        if not names or found or any(map(is_surely_speaker, usages[form])):
            found |= _at_changes(usages[form], form)
        names |= {(form, name) for name in found}
    return names


def _usages(captions: Sequence[Caption]) -> dict[Form, dict[str, Usage]]:
    """Every label in the file, by its form and name."""
    usages: dict[Form, dict[str, Usage]] = defaultdict(dict)
    endings = sum(caption.lines[-1].text.endswith((".", "?")) for caption in captions)
    is_punctuated = endings > PUNCTUATED * len(captions)
    voices: set[str] = set()
    before = ""
    placed = [(place, line) for caption in captions for place, line in enumerate(caption.lines)]
    for (place, line), (_, after) in pairwise([*placed, (0, Line(""))]):
        if label := label_of(line.text):
            usage = usages[label.form].setdefault(label.name, Usage(label.is_doubtful))
            if said := label.rest or after.text:
                usage.said.add(said)
                usage.captions += place == 0
            is_mid_sentence = is_punctuated and bool(label.rest) and _runs_on(before, said)
            usage.opens_file |= not before
            usage.opens_turn |= not is_mid_sentence and line.speaker not in voices
            usage.is_announced |= line.is_new_speaker or folded(label.name) == folded(line.speaker or ":")
        before = line.text
        if line.speaker:
            voices.add(line.speaker)
    return usages


def _runs_on(before: str, after: str) -> bool:
    """Whether a label between these texts is part of a sentence."""
    return before[-1:].islower() or before.endswith(",") or after[:1].islower()


def _on_every_caption(usages: dict[str, Usage], caption_count: int) -> set[str]:
    """The names, if labels of this form open most captions. People call themselves anything in a meeting."""
    opening = {name: usage for name, usage in usages.items() if usage.captions}
    likely = {name: usage for name, usage in opening.items() if _could_be_display_name(name, usage, caption_count)}
    is_convention = sum(usage.captions for usage in likely.values()) > EVERY_CAPTION * caption_count
    has_name = any(usage.recurs or casing_as_name(name) for name, usage in likely.items())
    if not (is_convention and has_name):
        return set()
    has_no_exception = sum(usage.captions for usage in opening.values()) >= WITHOUT_EXCEPTION * caption_count
    return set(opening if has_no_exception else likely)


def _could_be_display_name(name: str, usage: Usage, caption_count: int) -> bool:
    is_regular = usage.recurs and usage.captions > REGULAR * caption_count
    return is_regular or not (usage.is_doubtful or reads_as_speech(name))


def _at_changes(usages: dict[str, Usage], form: Form) -> set[str]:
    """The names, if labels of this form mark changes of speaker: those beyond doubt, and others written as they are."""
    casings = {
        name: casing
        for name, usage in usages.items()
        if usage.said and not usage.is_doubtful and (casing := casing_as_name(name))
    }
    at_turns = {name for name in casings if usages[name].opens_turn}
    sure = {name for name in usages if is_surely_speaker(name)}
    sure |= {name for name, casing in casings.items() if _is_evidently_name(name, casing, usages[name], form)}
    if len(at_turns) > 1:  # one of them takes the floor back
        returning = {name for name in at_turns if usages[name].recurs}
        sure |= {name for name in returning if usages[name].opens_file or not _suits_note(casings[name], form)}
    usual = {casing_as_name(name) for name in sure}
    if usual - {Casing.UPPER}:  # a captioner keeps to capitals, but people write their own names as they like
        usual |= {casing for casing in Casing if not _suits_note(casing, form)}
    return sure | {name for name in at_turns if casings[name] in usual}


def _suits_note(casing: Casing, form: Form) -> bool:
    return form != Form.COLON and casing in (Casing.UPPER, Casing.LOWER)


def _is_full_name(name: str, casing: Casing) -> bool:
    return casing == Casing.TITLE and len(words_of(name)) > 1


def _is_evidently_name(name: str, casing: Casing, usage: Usage, form: Form) -> bool:
    if _suits_note(casing, form):
        return False
    if usage.is_announced or has_student_number(name):
        return True
    is_in_capitals = casing == Casing.UPPER and len(name) >= SHORTEST_CAPITALS
    return (is_in_capitals or _is_full_name(name, casing)) and (usage.opens_turn or usage.recurs)


def _divided_at_names(line: Line, names: Names) -> Iterator[Line]:
    """Some captioners begin the next speaker within a line, as in "Why? AUDIENCE: It slows."."""
    first, *sentences = SENTENCE_END.split(line.text)
    said = [first]
    for sentence in sentences:
        label = label_of(sentence)
        if label and ((label.form, label.name) in names or (label.name.isupper() and is_surely_speaker(label.name))):
            yield Line(" ".join(said), line.speaker, line.is_new_speaker)
            line, said = Line(label.rest, label.name), [label.rest]
        else:
            said.append(sentence)
    line.text = " ".join(said)
    yield line
