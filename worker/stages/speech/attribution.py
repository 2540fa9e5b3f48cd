"""Labels a recording's sound and captions: who speaks, and what they say."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from operator import itemgetter

import numpy as np

from app.captions.time_codes import on_recordings_clock, overruns
from app.languages import EUROPEAN, language_name
from app.timeline.labels import BY_STUDENT, BY_TEACHER, SPEAKER, TRANSCRIPT
from app.timeline.messages import Message
from app.timeline.model import Span
from app.timeline.sound_quality import WORDS_LOST
from app.timeline.spans import span_at
from worker.models.voices import STEP_MS
from worker.pipeline.stage import AnalysisOptions, Inputs, Output
from worker.pipeline.survey import Survey
from worker.stages.speech.captions import (
    silences_between,
    utterances_of,
    with_named_turns,
    within_recording,
)
from worker.stages.speech.diarization import GROUP, KEYS, STUDENT, TEACHER, Voices, find_speakers, speaker_spans
from worker.stages.speech.disfluencies import without_disfluencies
from worker.stages.speech.faint_voices import after_questions
from worker.stages.speech.measurements import SoundMeasurements
from worker.stages.speech.quality import advice, judge_sound, quality_spans
from worker.stages.speech.recognition import FLUENT_PROBABILITY
from worker.stages.speech.transcript import SpokenWord, caption_words, sentences_of

NAME, WHO = "speech", "who_speaks"
MODEL_MISSING = "speech_model_missing"
MIN_SPEECH_MS = 1000
# Of a sentence's words, on average. Below it they are guesses, and for a distant voice a recogniser guesses fluently.
MIN_PROBABILITY = {BY_TEACHER.key: 0.4, BY_STUDENT.key: 0.65}
QUESTION_MARKS = ("?", "？")
AROUND = 5  # steps in which to look for the voice of a word that falls in a pause
LETTERS_SAMPLED, FEWEST_WORDS = 5000, 30  # of a text whose language is to be told


def label_speech(inputs: Inputs) -> Output:
    survey, options, duration_ms = inputs[Survey], inputs[AnalysisOptions], inputs.duration_ms
    measured = inputs.get(SoundMeasurements)
    captions = on_recordings_clock(options.captions, duration_ms)
    warnings = [Message("captions_overrun", end_ms=captions[-1].end_ms)] if overruns(captions, duration_ms) else []
    captions = within_recording(captions, duration_ms)
    words = caption_words(captions) if captions or not measured else _recognised(measured)
    voices = _voices(measured, words, duration_ms) if measured else None
    if not (voices or captions):
        return Output(not_assessed={NAME: _why_not(survey, measured)}, warnings=warnings)

    is_named = any(cue.speaker for cue in captions)
    stretches = []
    if measured and voices and not is_named:
        stretches = judge_sound(measured, voices, duration_ms, options.removed)
    quality = quality_spans(stretches)
    if voices and not is_named:
        heard = [replace(word, speaker=_voice_of(word, voices)) for word in words]
        words = [word for word in heard if captions or word.speaker]
    sentences = [sentence for sentence in sentences_of(words, duration_ms, is_named) if _is_believed(sentence, quality)]
    utterances = utterances_of(sentences, captions)
    speakers = speaker_spans(voices, duration_ms) if voices else silences_between(utterances, duration_ms)
    if is_named:
        speakers = with_named_turns(speakers, utterances)
    unheard = _languages_without_model(measured, options.language) if measured and not captions else []
    warnings += [*advice(stretches, duration_ms), *(Message(MODEL_MISSING, language=name) for name in unheard)]
    language = options.language or (
        _language_of([cue.text for cue in captions]) if captions or not measured else _main_language(measured)
    )
    return Output(
        tracks={SPEAKER.key: speakers, TRANSCRIPT.key: sentences},
        fields={"language": language or None, "has_sound": voices is not None, "sound": quality},
        not_assessed={} if voices or is_named else {WHO: Message("speakers_unknown")},
        warnings=warnings,
        is_incomplete=bool(unheard),
    )


def _voices(measured: SoundMeasurements, words: Sequence[SpokenWord], duration_ms: int) -> Voices | None:
    """None if hardly anything is said."""
    question_ends = [
        (word.start_ms, after.start_ms) for word, after in pairwise(words) if word.text.endswith(QUESTION_MARKS)
    ]
    is_answer = after_questions(measured.over_recording(measured.is_faint, duration_ms), question_ends)
    voices = find_speakers(measured, duration_ms, is_answer)
    return voices if np.isin(voices.speaker, [TEACHER, STUDENT, GROUP]).sum() * STEP_MS >= MIN_SPEECH_MS else None


def _main_language(measured: SoundMeasurements) -> str | None:
    """The one that is spoken longest. None where no word was made out, since poor sound passes for any language."""
    is_known = measured.voices["speech"] & (measured.lacks_model | (len(measured.word_texts) > 0))
    spoken = Counter(code for code in measured.language[is_known].tolist() if code)
    longest = spoken.most_common(1)[0][0] if spoken else None
    words = measured.word_texts.tolist()
    if longest in EUROPEAN and len(words) >= FEWEST_WORDS and (written := _language_of(words)) in EUROPEAN:
        return written  # Parakeet's own choice shows in its words, and is the surer in an echo
    return longest


def _languages_without_model(measured: SoundMeasurements, given: str | None) -> list[str]:
    codes = np.unique(measured.language[measured.lacks_model & measured.voices["speech"]])
    return sorted({language_name(given or code) for code in codes.tolist()})


def _is_believed(sentence: Span, quality: Sequence[Span]) -> bool:
    if sentence.confidence is None:
        return True
    stretch = span_at(quality, sentence.middle_ms)
    is_amid_guesses = stretch is not None and stretch.label == WORDS_LOST
    return sentence.confidence >= (FLUENT_PROBABILITY if is_amid_guesses else MIN_PROBABILITY.get(sentence.label, 0))


def _why_not(survey: Survey, measured: SoundMeasurements | None) -> Message:
    if not survey.media.has_sound:
        return Message("no_sound")
    return Message("no_speech") if measured else Message("not_listened_to")


def _recognised(measured: SoundMeasurements) -> list[SpokenWord]:
    found = zip(
        measured.word_times.tolist(), measured.word_texts.tolist(), measured.word_probabilities.tolist(), strict=True
    )
    words = [
        SpokenWord(start, end, text, probability=probability)
        for (start, end), text, probability in found
        if text.strip()
    ]
    steps = np.searchsorted(measured.step, [word.start_ms // STEP_MS for word in words]).clip(
        max=len(measured.step) - 1
    )
    tidied = []
    for language, own in groupby(zip(measured.language[steps].tolist(), words, strict=True), key=itemgetter(0)):
        passage = [word for _, word in own]
        tidied += without_disfluencies(passage) if language == "en" else passage
    return tidied


def _voice_of(word: SpokenWord, voices: Voices) -> str | None:
    """None amid a hubbub, where the recogniser's words belong to no one."""
    first, last = word.start_ms // STEP_MS, -(-word.end_ms // STEP_MS)
    for reach in (0, AROUND, 6 * AROUND):
        heard = Counter(
            who for who in voices.speaker[max(0, first - reach) : last + reach].tolist() if TEACHER <= who <= GROUP
        )
        if heard:
            who = heard.most_common(1)[0][0]
            return KEYS[who] if who != GROUP else None
    return None


def _language_of(texts: Sequence[str]) -> str:
    import py3langid

    stride = 1 + sum(map(len, texts)) // LETTERS_SAMPLED
    return py3langid.classify(" ".join(texts[::stride])[: 2 * LETTERS_SAMPLED])[0]
