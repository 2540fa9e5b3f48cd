import numpy as np
import pytest
from hypothesis import given, strategies

from simulation import voices
from worker.media.sound import RATE
from worker.models.catalogue import LANGUAGE_DETECTOR
from worker.models.parakeet.encoding import SUBSAMPLING, encode_in_windows
from worker.models.parakeet.layout import MAX_FRAMES
from worker.models.voices import STEP_SAMPLES
from worker.models.whisper import WhisperRecogniser

FIRST = "When light passes from air into glass, it slows down, and the ray bends towards the normal."
LAST = "The denser the glass, the stronger the effect becomes."


def all_speech(sound):
    return np.ones(len(sound) // STEP_SAMPLES, bool)


def in_whole_steps(*sounds):
    sound = np.concatenate(sounds)
    return np.pad(sound, (0, -len(sound) % STEP_SAMPLES))


@given(strategies.integers(1, 3000), strategies.integers(0, 99))
def test_each_frame_is_encoded_once_in_a_window_that_the_model_can_hold(frames, seed):
    spectrum = np.random.default_rng(seed).normal(size=(frames * SUBSAMPLING, 2))

    def encode(window):
        assert len(window) <= MAX_FRAMES * SUBSAMPLING
        return window[::SUBSAMPLING]

    assert np.array_equal(encode_in_windows(spectrum, encode), spectrum[::SUBSAMPLING])


def test_unbroken_speech_keeps_each_word_once_across_windows(models):
    sentence = voices.say(FIRST)
    sound = in_whole_steps(*[sentence] * 8)
    words = models.words("en").words(sound, all_speech(sound), "en")
    assert len(sound) > 35 * RATE
    assert [word.text.strip(" ,.").lower() for word in words] == [
        word.strip(",.") for word in FIRST.lower().split()
    ] * 8
    starts = [word.start_ms for word in words if word.text.strip().lower() == "when"]
    assert starts == pytest.approx(np.arange(8) * len(sentence) * 1000 / RATE, abs=400)


def test_speech_with_more_tokens_than_whisper_writes_at_once_keeps_its_words(models, monkeypatch):
    """A real clip reaches the limit only after half a minute, so the limit and the decoder are both scaled down."""
    monkeypatch.setattr("worker.models.whisper.MAX_TOKENS", 24)
    whisper = WhisperRecogniser(models.folder / LANGUAGE_DETECTOR.name, 1)
    monkeypatch.setattr(whisper._model, "max_length", 2 * 24)
    sound = in_whole_steps(voices.say(FIRST), voices.quiet(0.3), voices.say(LAST))
    words = whisper.words(sound, all_speech(sound), "en")
    said = "".join(word.text for word in words).lower()
    assert [said.count(word) for word in ("light", "slows", "normal", "stronger", "becomes")] == [1] * 5
    assert words[-1].end_ms == pytest.approx(len(sound) * 1000 / RATE, abs=700)
