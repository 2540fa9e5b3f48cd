"""Works out from a whole file how it names its speakers, and moves the names out of the text.

"Maria:" or "(Maria)" at the start of a line is a label. Whether a label is a name, or words such as "Note:", cannot be
told from one line. Meeting tools put a name on every caption; captioners put one where the speaker changes.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from app.captions.cues import Caption, Line
from app.captions.names import Casing, casing_as_name, is_surely_speaker, reads_as_speech, words_of
from app.captions.sounds import is_note
from app.timeline.wording import folded

COLON, SQUARE, ROUND = "colon", "square", "round"
FORMS = {
    COLON: re.compile(r"([^:：]{1,120}?) ?(?:[(\[]\d+:[\d:]+[)\]])?(?::(?=\s|$|[^\W\d])|：) ?"),
    SQUARE: re.compile(r"[\[【]((?:[^\[\]【】]|\[[^\[\]]{0,60}\]){1,120})[\]】][:：]? ?"),
    ROUND: re.compile(r"[(（]((?:[^()（）]|[(（][^()（）]{0,60}[)）]){0,120})[)）][:：]? ?"),
}
MATHEMATICS = re.compile(r"[=+<>^]|^\W*\w{0,2}(?:[,:] ?-?\w{1,2})+\W*$|^[a-z]$|^[\d.]{1,3}$")
SENTENCE_END = re.compile(r"(?<=[.?!。？！]) ")
EVERY_CAPTION = 0.5  # with a larger share of captions labelled, the file is a meeting tool's
WITHOUT_EXCEPTION = 0.98  # and with this share, even a name that reads as speech is a name
SHORTEST_CAPITALS = 4  # letters: "DNA:" is more often a term than a speaker


@dataclass(frozen=True, slots=True)
class Label:
    form: str
    name: str
    rest: str  # of its line


@dataclass
class Usage:
    """How a file uses one label."""

    said: set[str]  # the different texts that follow it
    captions: int = 0  # that it opens
    opens_turn: bool = False  # somewhere it stands where a speaker could begin
    is_announced: bool = False  # somewhere it follows ">>", or repeats the name in a voice tag

    @property
    def recurs(self) -> bool:
        return len(self.said) > 1


Names = set[tuple[str, str]]  # each with the form that it is written in


def move_names_out_of_text(captions: Sequence[Caption]) -> None:
    """Gives each line that a name opens its `speaker`, and leaves only speech in its `text`."""
    names: Names = set()
    for form, usages in _usages(captions).items():
        found = _on_every_caption(usages, len(captions)) | _at_changes(usages, form)
        names |= {(form, name) for name in found}

    name_of_voice: dict[str | None, str] = {}
    for caption in captions:
        for line in caption.lines:
            voice, label = line.speaker, _label_of(line.text)
            if label and (label.form, label.name) in names:
                line.text = label.rest
                line.speaker = name_of_voice[voice] = label.name or "Unknown"
            elif voice:
                line.speaker = name_of_voice.get(voice, voice)
        caption.lines = [part for line in caption.lines for part in _divided_at_names(line, names)]


def _label_of(text: str) -> Label | None:
    for form in (SQUARE, ROUND):
        if found := FORMS[form].match(text):
            name = found[1].strip()
            if is_note(name) or MATHEMATICS.search(name):
                return None
            return Label(form, name, text[found.end() :])
    if (":" in text or "：" in text) and (found := FORMS[COLON].match(text)):
        return Label(COLON, found[1].strip(), text[found.end() :])
    return None


def _usages(captions: Sequence[Caption]) -> dict[str, dict[str, Usage]]:
    """Every label that could be a name, by its form."""
    usages: dict[str, dict[str, Usage]] = defaultdict(dict)
    is_punctuated = 10 * sum(caption.lines[-1].text.endswith((".", "?")) for caption in captions) > len(captions)
    voices: set[str] = set()
    before = ""
    for caption in captions:
        for place, line in enumerate(caption.lines):
            if label := _label_of(line.text):
                usage = usages[label.form].setdefault(label.name, Usage(set()))
                if said := label.rest or "".join(after.text for after in caption.lines[place + 1 : place + 2]):
                    usage.said.add(said)
                    usage.captions += place == 0
                is_mid_sentence = is_punctuated and (before[-1:].islower() or before.endswith(","))
                has_own_line = label.form != COLON and not label.rest
                is_known_voice = line.speaker in voices
                usage.opens_turn |= (has_own_line or not is_mid_sentence) and not is_known_voice
                usage.is_announced |= line.is_new_speaker or folded(label.name) == folded(line.speaker or ":")
            before = line.text
            if line.speaker:
                voices.add(line.speaker)
    return usages


def _on_every_caption(usages: dict[str, Usage], caption_count: int) -> set[str]:
    """The names, if labels of this form open most captions. People call themselves anything in a meeting."""
    opening = {name for name, usage in usages.items() if usage.captions}
    likely = {name for name in opening if usages[name].recurs or not reads_as_speech(name)}
    if sum(usages[name].captions for name in likely) <= EVERY_CAPTION * caption_count:
        return set()
    if not any(usages[name].recurs or casing_as_name(name) for name in likely):
        return set()
    if sum(usages[name].captions for name in opening) >= WITHOUT_EXCEPTION * caption_count:
        return opening
    return {name for name in likely if not reads_as_speech(name) or usages[name].captions > caption_count / 10}


def _at_changes(usages: dict[str, Usage], form: str) -> set[str]:
    """The names, if labels of this form mark changes of speaker: those beyond doubt, and others written as they are."""
    casings = {
        name: casing
        for name, usage in usages.items()
        if (usage.opens_turn or usage.is_announced or usage.recurs) and usage.said and (casing := casing_as_name(name))
    }
    sure = {name for name in usages if is_surely_speaker(name)}
    sure |= {name for name, casing in casings.items() if _is_evidently_name(name, casing, usages[name], form)}
    recurring = {name for name in casings if usages[name].recurs and usages[name].opens_turn}
    if recurring and len({name for name in casings if usages[name].opens_turn}) > 1:
        sure |= {name for name in recurring if casings[name] != Casing.LOWER or len(recurring) > 1}
    usual = {casing_as_name(name) for name in sure}
    return sure | {name for name, casing in casings.items() if casing in usual and usages[name].opens_turn}


def _is_evidently_name(name: str, casing: Casing, usage: Usage, form: str) -> bool:
    if usage.is_announced and (form == COLON or casing == Casing.TITLE):
        return True
    if casing == Casing.UPPER:  # in brackets, capitals are as often a sound
        return form == COLON and len(name) >= SHORTEST_CAPITALS and (usage.opens_turn or usage.recurs)
    return casing == Casing.TITLE and usage.opens_turn and len(words_of(name)) > 1


def _divided_at_names(line: Line, names: Names) -> Iterator[Line]:
    """Some captioners begin the next speaker in the same line: "Why? AUDIENCE: It slows.\""""
    first, *sentences = SENTENCE_END.split(line.text)
    said = [first]
    for sentence in sentences:
        label = _label_of(sentence)
        if label and ((label.form, label.name) in names or (label.name.isupper() and is_surely_speaker(label.name))):
            yield Line(" ".join(said), line.speaker, line.is_new_speaker)
            line, said = Line(label.rest, label.name), [label.rest]
        else:
            said.append(sentence)
    line.text = " ".join(said)
    yield line
