"""Gives every line a speaker, and gathers each caption's lines into a cue for each speaker."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, repeat

from app.captions.cues import Caption, Cue, Line
from app.captions.names import is_surely_speaker, mentions_students, stated_role
from app.captions.sounds import has_unheard_speech, spoken_words
from app.timeline.labels import BY_STUDENT

UNNAMED = ""  # captioners leave the first and main speaker without a name
SOMEONE_ELSE = "Audience"
SENTENCE_ENDS = tuple(".?!])。？！")


def cues_by_speaker(captions: Sequence[Caption]) -> list[Cue]:
    """Cues with speakers' names, and the times of their captions. Notes on sounds are gone."""
    lines = [line for caption in captions for line in caption.lines]
    is_named = _names_every_turn(lines)
    speakers = _speakers(lines) if is_named else repeat(UNNAMED)
    cues = []
    for caption in captions:
        attributed = [(next(speakers), line.text) for line in caption.lines]
        for speaker, own in groupby(attributed, key=lambda pair: pair[0]):
            written = " ".join(text for _, text in own)
            said = spoken_words(written)
            if said:
                cues.append(Cue(caption.start_ms, caption.end_ms, said, speaker))
            elif has_unheard_speech(written):
                is_students = is_named and mentions_students(written)  # as in "[inaudible student question]"
                cues.append(Cue(caption.start_ms, caption.end_ms, "", SOMEONE_ELSE if is_students else speaker))
    return cues


def _names_every_turn(lines: Sequence[Line]) -> bool:
    """False for a stray name or two, which would hold to the end of the file, and may be no names at all."""
    counts = Counter(line.speaker for line in lines if line.speaker)
    first_said = next((line for line in lines if line.speaker or spoken_words(line.text)), None)
    if first_said and first_said.speaker:
        return True
    return any(count > 1 or name.isupper() or is_surely_speaker(name) for name, count in counts.items())


def _speakers(lines: Sequence[Line]) -> Iterator[str]:
    """Who says each line. A name holds until the next one, or until the file shows that the speaker changes."""
    names = {line.speaker for line in lines if line.speaker}
    students = {name for name in names if stated_role(name) == BY_STUDENT.key} | {SOMEONE_ELSE}
    names_only_students = names <= students
    speaker = interrupted = UNNAMED
    for line, next_named in zip(lines, _next_named(lines), strict=True):
        if line.speaker:
            speaker = line.speaker
        elif line.is_new_speaker and speaker in students:
            speaker = interrupted
        elif line.is_new_speaker and next_named == speaker:  # named again, so this line was someone else's
            speaker = SOMEONE_ELSE
        yield speaker
        if speaker not in students:
            interrupted = speaker
        elif names_only_students and line.text.endswith(SENTENCE_ENDS):  # no name will ever give the turn back
            speaker = UNNAMED


def _next_named(lines: Sequence[Line]) -> list[str | None]:
    """For each line, the name at the next change of speaker, if it has one."""
    found: list[str | None] = []
    name = None
    for line in reversed(lines):
        found.append(name)
        if line.speaker or line.is_new_speaker:
            name = line.speaker
    return found[::-1]
