"""Whisper: the language of some speech, and its words with their times."""

import os
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from scipy.ndimage import binary_dilation, binary_opening, uniform_filter1d

from app.timeline.segmentation import runs
from worker.media.sound import PER_MS, power_by_step
from worker.models.voices import STEP_MS, STEP_SAMPLES
from worker.models.words import Word, steps_covered

CLIP_MS = 30_000
CLIP_STEPS = CLIP_MS // STEP_MS
CUT_WITHIN = 60  # steps before a clip's greatest length
MARGIN = 3  # steps kept on either side of speech
SHORTEST_MISSED = 20  # steps of speech without words that are worth hearing again
LONGEST_WORD_MS = 1500  # Whisper stretches a word over the pause before it
USUAL_LEVEL, MAX_GAIN = 0.08, 10  # of the samples' spread; more gain would only bring up noise
MAX_TOKENS = 224  # that Whisper writes for a clip; it stops there, whatever is left to say
SPARE_TOKENS = 4  # of those, which may go to its own marks
SHORTEST_HALVED_MS = 4000  # no speech fills a shorter clip's tokens
PAUSE_STEP_MS, PAUSE_STEPS = 50, 4  # a pause between words lasts about 200 ms
# Whisper writes in the style of what it is told came before, and without that it punctuates these languages seldom.
# But told anything, it now and then repeats that or skips ahead, so second tries go without.
STYLES = {"ja": "はい。では、これは何でしょうか？", "zh": "好。那么，这是什么呢？"}
BEAMS = {"whisper-small": 3}  # on hard speech they cost a tenth more, and mend about one error in twenty
AVX512 = 256  # OpenCV's number for the usual set of those instructions
LOOPING = 2.4  # text that compresses further than this repeats itself
MIN_LOG_PROBABILITY = -1.1
RETRIES = (0.0, 0.3, 0.6)  # temperatures


class WhisperLanguageDetector:
    def __init__(self, folder: Path, threads: int) -> None:
        self._model = _load(folder, threads)

    def __call__(self, speech: np.ndarray) -> dict[str, float]:
        """Hears only as much as there is. Padding it to Whisper's 30 s would cost ten times more, and tell no more."""
        spectrum = self._model.feature_extractor(speech[: CLIP_MS * PER_MS])
        [odds] = self._model.model.detect_language(self._model.encode(spectrum[:, :-1]))
        return {token.strip("<|>"): probability for token, probability in odds}


class WhisperRecogniser:
    def __init__(self, folder: Path, threads: int) -> None:
        self._beams = BEAMS.get(folder.name, 1)
        self._model = _load(folder, threads)

    def words(self, sound: np.ndarray, speech: np.ndarray, language: str) -> list[Word]:
        """Whisper now and then passes over a sentence, most of all a distant one, so it hears those again, apart."""
        words = self._words_in(sound, speech, language, STYLES.get(language, ""))
        missed = binary_opening(speech & ~steps_covered(words, len(speech)), np.ones(SHORTEST_MISSED))
        return sorted(words + self._words_in(sound, missed, language, ""), key=lambda word: word.start_ms)

    def _words_in(self, sound: np.ndarray, speech: np.ndarray, language: str, style: str) -> list[Word]:
        """Whisper hears only the speech, back to back: it invents words for anything else, and pauses cost as much."""
        is_kept = binary_dilation(speech, iterations=MARGIN)
        if not len(kept := np.flatnonzero(is_kept)):
            return []
        joined = _levelled(sound, is_kept)[is_kept.repeat(STEP_SAMPLES)]
        words = [
            word
            for start_ms, end_ms in _clips(power_by_step(joined, STEP_MS))
            for word in self._clip_words(joined[start_ms * PER_MS : end_ms * PER_MS], start_ms, language, style)
        ]
        return [_put_back(word, kept, speech) for word in words]

    def _clip_words(self, clip: np.ndarray, start_ms: int, language: str, style: str) -> list[Word]:
        """A clip with more to say than MAX_TOKENS, as fast or Japanese speech has, is heard again in two parts."""
        segments = self._segments(clip, language, style)
        is_full = sum(len(segment.tokens) for segment in segments) >= MAX_TOKENS - SPARE_TOKENS
        if any(segment.compression_ratio > LOOPING or segment.text.strip() in style for segment in segments):
            segments = self._segments_again(clip, language)
        elif is_full and len(clip) >= SHORTEST_HALVED_MS * PER_MS:
            cut_ms = _pause_near_middle(clip)
            first = self._clip_words(clip[: cut_ms * PER_MS], start_ms, language, style)
            return first + self._clip_words(clip[cut_ms * PER_MS :], start_ms + cut_ms, language, style)
        return [
            Word(start_ms + round(1000 * w.start), start_ms + round(1000 * w.end), w.word, float(w.probability))
            for segment in segments
            if segment.compression_ratio <= LOOPING and segment.avg_logprob > MIN_LOG_PROBABILITY
            for w in segment.words
        ]

    def _segments(self, clip: np.ndarray, language: str, style: str) -> list[Any]:
        """One pass over the clip. Several clips at once are a tenth quicker, but each takes 200 MB on every core."""
        from faster_whisper import BatchedInferencePipeline

        segments, _ = BatchedInferencePipeline(self._model).transcribe(
            clip,
            language=language,
            beam_size=self._beams,
            word_timestamps=True,
            clip_timestamps=[{"start": 0, "end": len(clip) / PER_MS / 1000}],
            batch_size=1,
            initial_prompt=style or None,
        )
        return list(segments)

    def _segments_again(self, clip: np.ndarray, language: str) -> list[Any]:
        """Whisper's own, slower way. It times its segments, and so goes on from the last one where tokens run out."""
        segments, _ = self._model.transcribe(
            clip,
            language=language,
            beam_size=self._beams,
            word_timestamps=True,
            temperature=RETRIES,
            best_of=1,
            condition_on_previous_text=False,
        )
        return list(segments)


def _load(folder: Path, threads: int) -> Any:
    from faster_whisper import WhisperModel

    if cv2.checkHardwareSupport(AVX512):  # CTranslate2 stops at AVX2 unless told, which is a fifth slower
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")
    return WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=1, num_workers=threads)


def _put_back(word: Word, kept: np.ndarray, speech: np.ndarray) -> Word:
    """From the time of the joined speech, whose steps were `kept`, to that of the whole sound."""
    first = min(word.start_ms // STEP_MS, len(kept) - 1)
    steps = kept[first : max(word.end_ms // STEP_MS, first + 1)]
    # A word that reaches across a gap lies on the side that holds more of its speech.
    sides = np.split(steps, np.flatnonzero(np.diff(steps) > 1) + 1)
    side = max(sides, key=lambda steps: speech[steps].sum())
    end_ms = (int(side[-1]) + 1) * STEP_MS
    return replace(word, start_ms=max(int(side[0]) * STEP_MS, end_ms - LONGEST_WORD_MS), end_ms=end_ms)


def _levelled(sound: np.ndarray, is_kept: np.ndarray) -> np.ndarray:
    """Each stretch of speech as loud as the others."""
    stretches = [slice(start * STEP_SAMPLES, end * STEP_SAMPLES) for start, end in runs(is_kept) if is_kept[start]]
    levels = np.array([sound[stretch].std() for stretch in stretches]) + 1e-9
    levelled = sound.copy()
    for stretch, level in zip(stretches, levels, strict=True):
        levelled[stretch] *= USUAL_LEVEL / max(level, levels.max() / MAX_GAIN)
    return levelled


def _clips(power: np.ndarray) -> list[tuple[int, int]]:
    """In milliseconds: as long as Whisper takes, and cut where it is quietest."""
    quietness, cuts = uniform_filter1d(power, 3), [0]
    while len(power) - cuts[-1] > CLIP_STEPS:
        earliest = cuts[-1] + CLIP_STEPS - CUT_WITHIN
        cuts.append(earliest + int(quietness[earliest : earliest + CUT_WITHIN].argmin()))
    return [(start * STEP_MS, end * STEP_MS) for start, end in pairwise([*cuts, len(power)])]


def _pause_near_middle(clip: np.ndarray) -> int:
    """The time in milliseconds at which the clip's middle third is quietest."""
    power = uniform_filter1d(power_by_step(clip, PAUSE_STEP_MS), PAUSE_STEPS)
    third = len(power) // 3
    return PAUSE_STEP_MS * (third + int(power[third : 2 * third].argmin()))
