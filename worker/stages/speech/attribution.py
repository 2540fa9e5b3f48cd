"""Labels a recording's sound and captions: who speaks, and what they say."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from app.captions import Cue
from app.timeline.labels import BY_STUDENT, BY_TEACHER, SPEAKER, TRANSCRIPT
from app.timeline.messages import Message
from app.timeline.model import Span
from worker.models.voices import STEP_MS
from worker.pipeline.stage import AnalysisOptions, Inputs, Output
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
from worker.stages.speech.measurements import SoundMeasurements
from worker.stages.speech.transcript import SpokenWord, caption_words, sentences_of

NAME, WHO = "speech", "who_speaks"
MIN_SPEECH_MS = 1000
# Of a sentence's words, on average. Below it they are guesses, and for a distant voice Whisper guesses fluently.
MIN_PROBABILITY = {BY_TEACHER.key: 0.25, BY_STUDENT.key: 0.55}
AROUND = 5  # steps in which to look for the voice of a word that falls in a pause
LETTERS_SAMPLED = 5000


def label_speech(inputs: Inputs) -> Output:
    survey, options, duration_ms = inputs[Survey], inputs[AnalysisOptions], inputs.duration_ms
    measured = inputs.get(SoundMeasurements)
    voices = find_speakers(measured, duration_ms) if measured else None
    if voices and np.isin(voices.speaker, [TEACHER, STUDENT, GROUP]).sum() * STEP_MS < MIN_SPEECH_MS:
        voices = None
    captions = on_recordings_clock(options.captions, duration_ms)
    warnings = [Message("captions_overrun", end_ms=captions[-1].end_ms)] if overruns(captions, duration_ms) else []
    captions = within_recording(captions, duration_ms)
    if not (voices or captions):
        return Output(not_assessed={NAME: _why_not(survey, measured)}, warnings=warnings)

    is_named = any(cue.speaker for cue in captions)
    words = caption_words(captions) if captions or not measured else _recognised(measured)
    if voices and not is_named:
        heard = [replace(word, speaker=_voice_of(word, voices)) for word in words]
        words = [word for word in heard if captions or word.speaker]
    sentences = [sentence for sentence in sentences_of(words, duration_ms, is_named) if _is_believed(sentence)]
    utterances = utterances_of(sentences, captions)
    speakers = speaker_spans(voices, duration_ms) if voices else silences_between(utterances, duration_ms)
    if is_named:
        speakers = with_named_turns(speakers, utterances)
    heard_language = survey.hearing.language if survey.hearing else None
    language = options.language or (_language_of(captions) if captions else heard_language)
    return Output(
        tracks={SPEAKER.key: speakers, TRANSCRIPT.key: sentences},
        fields={"language": language or None, "has_sound": voices is not None},
        not_assessed={} if voices or is_named else {WHO: Message("speakers_unknown")},
        warnings=warnings,
    )


def _is_believed(sentence: Span) -> bool:
    return sentence.confidence is None or sentence.confidence >= MIN_PROBABILITY.get(sentence.label, 0)


def _why_not(survey: Survey, measured: SoundMeasurements | None) -> Message:
    if not survey.media.has_sound:
        return Message("no_sound")
    return Message("no_speech") if measured else Message("not_listened_to")


def _recognised(measured: SoundMeasurements) -> list[SpokenWord]:
    found = zip(
        measured.word_times.tolist(), measured.word_texts.tolist(), measured.word_probabilities.tolist(), strict=True
    )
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
