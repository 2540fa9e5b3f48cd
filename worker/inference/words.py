"""Whisper: the language of some speech, and its words with their times."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from worker.media.sound import RATE

CLIP_MS = 30_000
BATCH = 1  # clip: more are a tenth quicker, but each takes up to 200 MB on every core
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
        from faster_whisper import BatchedInferencePipeline

        if not clips:
            return []
        style = STYLES.get(language, "") if is_styled else ""
        options = {"language": language, "beam_size": self._beams, "word_timestamps": True}
        segments, _ = BatchedInferencePipeline(self._model).transcribe(
            sound,
            clip_timestamps=[{"start": start / 1000, "end": end / 1000} for start, end in clips],
            batch_size=BATCH,
            initial_prompt=style or None,
            **options,
        )
        by_clip: dict[tuple[int, int], list[Any]] = {clip: [] for clip in clips}
        for segment in segments:
            by_clip[min(clips, key=lambda clip: abs(clip[0] - 10 * segment.seek))].append(segment)
        words = []
        for (start_ms, end_ms), found in by_clip.items():
            offset_ms = 0
            if any(s.compression_ratio > LOOPING or s.text.strip() in style for s in found):
                clip, offset_ms = sound[start_ms * RATE // 1000 : end_ms * RATE // 1000], start_ms
                again = {"temperature": RETRIES, "best_of": 1, "condition_on_previous_text": False}
                found = self._model.transcribe(clip, **options, **again)[0]
            words += [
                Word(round(1000 * w.start) + offset_ms, round(1000 * w.end) + offset_ms, w.word, float(w.probability))
                for segment in found
                if segment.compression_ratio <= LOOPING and segment.avg_logprob > MIN_LOG_PROBABILITY
                for w in segment.words
            ]
        return words
