"""Labels a recording's sound and captions: who speaks, and what they say."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from app.captions import Cue
from app.timeline.labels import BY_STUDENT, BY_TEACHER, SPEAKER, TRANSCRIPT
from app.timeline.model import Timeline
from app.wording import clock
from worker.models.voices import STEP_MS
from worker.pipeline.stage import Columns
from worker.pipeline.survey import Survey
from worker.stages.speech.captions import (
    on_recordings_clock,
    overruns,
    silences_between,
    utterances_of,
    with_named_turns,
    within_recording,
)
from worker.stages.speech.diarization import GROUP, KEYS, STUDENT, TEACHER, Voices, find_speakers, speaker_spans
from worker.stages.speech.transcript import SpokenWord, caption_words, sentences_of

NAME, WHO = "Speech", "Who speaks"
MIN_SPEECH_MS = 1000
# Of a sentence's words, on average. Below it they are guesses, and for a distant voice Whisper guesses fluently.
MIN_PROBABILITY = {BY_TEACHER.key: 0.25, BY_STUDENT.key: 0.55}
AROUND = 5  # steps in which to look for the voice of a word that falls in a pause
LETTERS_SAMPLED = 5000


def label_speech(
    survey: Survey, columns: Columns, captions: Sequence[Cue], language: str | None, timeline: Timeline
) -> Timeline:
    duration_ms = timeline.duration_ms
    voices = find_speakers(columns, duration_ms) if columns else None
    if voices and np.isin(voices.speaker, [TEACHER, STUDENT, GROUP]).sum() * STEP_MS < MIN_SPEECH_MS:
        voices = None
    captions = on_recordings_clock(captions, duration_ms)
    if overruns(captions, duration_ms):
        end = clock(captions[-1].end_ms)
        warning = f"The captions run to {end}, past the recording’s end. Are they this lecture’s?"
        timeline = replace(timeline, warnings=[*timeline.warnings, warning])
    captions = within_recording(captions, duration_ms)
    if not (voices or captions):
        return timeline.without(NAME, _why_not(survey, columns))

    is_named = any(cue.speaker for cue in captions)
    words = caption_words(captions) if captions else _recognised(columns)
    if voices and not is_named:
        heard = [replace(word, speaker=_voice_of(word, voices)) for word in words]
        words = [word for word in heard if captions or word.speaker]
    sentences = [
        s
        for s in sentences_of(words, duration_ms, is_named)
        if s.confidence is None or s.confidence >= MIN_PROBABILITY.get(s.label, 0)
    ]
    utterances = utterances_of(sentences, captions)
    speakers = speaker_spans(voices, duration_ms) if voices else silences_between(utterances, duration_ms)
    if is_named:
        speakers = with_named_turns(speakers, utterances)
    if not (voices or is_named):
        timeline = timeline.without(
            WHO, "There is no sound, and the captions name nobody. All words are coded as yours."
        )
    if not language:
        language = _language_of(captions) if captions else survey.hearing.language if survey.hearing else None
    tracks = timeline.tracks | {SPEAKER.key: speakers, TRANSCRIPT.key: sentences}
    return replace(timeline, tracks=tracks, language=language or None, has_sound=voices is not None)


def _why_not(survey: Survey, columns: Columns) -> str:
    if not survey.media.has_sound:
        return "The recording has no sound."
    return "No speech was heard in the recording." if columns else "Its sound was not listened to; analyse it again."


def _recognised(columns: Columns) -> list[SpokenWord]:
    found = zip(*(columns[name].tolist() for name in ("word_times", "word_texts", "word_probabilities")), strict=True)
    return [
        SpokenWord(start, end, text, probability=probability)
        for (start, end), text, probability in found
        if text.strip()
    ]


def _voice_of(word: SpokenWord, voices: Voices) -> str | None:
    """None amid a hubbub, where Whisper's words belong to no one."""
    first, last = word.start_ms // STEP_MS, -(-word.end_ms // STEP_MS)
    for reach in (0, AROUND, 6 * AROUND):
        heard = Counter(
            who for who in voices.speaker[max(0, first - reach) : last + reach].tolist() if TEACHER <= who <= GROUP
        )
        if heard:
            who = heard.most_common(1)[0][0]
            return KEYS[who] if who != GROUP else None
    return None


def _language_of(captions: Sequence[Cue]) -> str:
    import py3langid

    stride = 1 + sum(len(cue.text) for cue in captions) // LETTERS_SAMPLED
    return py3langid.classify(" ".join(cue.text for cue in captions[::stride])[: 2 * LETTERS_SAMPLED])[0]
