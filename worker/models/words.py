"""Whisper: the language of some speech, and its words with their times."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from scipy.ndimage import uniform_filter1d

from worker.media.sound import PER_MS, power_by_step

CLIP_MS = 30_000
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


@dataclass(frozen=True)
class Word:
    start_ms: int
    end_ms: int
    text: str  # with the space before it, in languages that have one
    probability: float = 1.0


def languages() -> tuple[str, ...]:
    from faster_whisper.tokenizer import _LANGUAGE_CODES

    return tuple(code for code in _LANGUAGE_CODES if code != "yue")  # which only larger models know


class Recogniser:
    def __init__(self, folder: Path, threads: int) -> None:
        from faster_whisper import WhisperModel

        if cv2.checkHardwareSupport(AVX512):  # CTranslate2 stops at AVX2 unless told, which is a fifth slower
            os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")
        self._beams = BEAMS.get(folder.name, 1)
        self._model = WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=1, num_workers=threads)

    def languages(self, speech: np.ndarray) -> dict[str, float]:
        return dict(self._model.detect_language(speech)[2])

    def words(
        self, sound: np.ndarray, clips: list[tuple[int, int]], language: str, is_styled: bool = True
    ) -> list[Word]:
        """The words of each clip, which is given in milliseconds and lasts CLIP_MS at most."""
        style = STYLES.get(language, "") if is_styled else ""
        return [
            word
            for start_ms, end_ms in clips
            for word in self._clip_words(sound[start_ms * PER_MS : end_ms * PER_MS], start_ms, language, style)
        ]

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


def _pause_near_middle(clip: np.ndarray) -> int:
    """The time in milliseconds at which the clip's middle third is quietest."""
    power = uniform_filter1d(power_by_step(clip, PAUSE_STEP_MS), PAUSE_STEPS)
    third = len(power) // 3
    return PAUSE_STEP_MS * (third + int(power[third : 2 * third].argmin()))
