"""Classroom sound with known answers: Piper's voices, put near to or far from a microphone in a noisy room."""

from functools import cache

import numpy as np
from huggingface_hub import hf_hub_download
from scipy.io import wavfile
from scipy.signal import fftconvolve, resample_poly

import worker  # noqa: F401  (silences ONNX Runtime before Piper loads it)
from worker.media.sound import RATE

REVISION = "787e2bde51f316fdd6727dbe37b765f37c766413"
CHATTER = [
    "I think we should start with the second part and then compare our numbers",
    "No wait, that cannot be right, because the first one came out much larger",
    "Did you write down what it said on the board about the other case",
    "Let me see yours for a moment, mine looks completely different from that",
]


@cache
def _voice(name):
    from piper import PiperVoice

    stem = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    return PiperVoice.load(
        *(hf_hub_download("rhasspy/piper-voices", stem + end, revision=REVISION) for end in ("", ".json"))
    )


@cache
def say(text, name="john", pitch=1.0):
    """The same every time. Another pitch makes another person of a voice."""
    from piper import SynthesisConfig

    chunks = list(_voice(name).synthesize(text, SynthesisConfig(noise_scale=0, noise_w_scale=0, length_scale=pitch)))
    sound = np.concatenate([chunk.audio_float_array for chunk in chunks])
    sound = resample_poly(sound, RATE // 50, round(chunks[0].sample_rate * pitch / 50))
    return (0.06 * sound / sound.std()).astype(np.float32)


def heard_from(sound, metres, seed=0):
    """The direct sound fades with distance, and the room's echo does not."""
    times = np.arange(RATE // 2) / RATE
    echo = np.random.default_rng(seed).normal(size=len(times)) * np.exp(-11 * times) * (times > 0.005)
    echo *= 0.12 / np.linalg.norm(echo)
    echo[0] = 0.3 / metres
    return fftconvolve(sound, echo)[: len(sound)].astype(np.float32)


def teacher(text, name="john"):
    return heard_from(say(text, name), 0.3)


def student(text, name="ljspeech", pitch=1.0):
    return heard_from(say(text, name, pitch), 3, seed=1)


def quiet(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def babble(seconds, talkers=12):
    random, sound = np.random.default_rng(2), quiet(seconds)
    for talker in range(talkers):
        name, pitch = ("john", "ljspeech")[talker % 2], (0.9, 1.0, 1.12)[talker % 3]
        talk = np.concatenate([say(CHATTER[index], name, pitch) for index in random.permutation(len(CHATTER))])
        sound += heard_from(
            np.resize(np.roll(talk, random.integers(len(talk))), len(sound)), random.uniform(2, 6), talker
        )
    return sound


def music(seconds):
    """Plucked chords and a tune with vibrato."""
    random, times = np.random.default_rng(3), np.arange(RATE // 2) / RATE
    beats = []
    for _ in range(2 * seconds):
        root, tune = 110 * 2 ** (random.choice([0, 5, 7, 9]) / 12), 330 * 2 ** (random.choice([0, 2, 3, 5, 7]) / 12)
        chord = sum(np.sin(2 * np.pi * root * note * h * times) / h for note in (1, 1.25, 1.5) for h in range(1, 7))
        phase = 2 * np.pi * tune * times + 1.2 * np.sin(2 * np.pi * 5.5 * times)
        beats.append(
            chord * np.exp(-4 * times) + sum(np.sin(h * phase) / h for h in range(1, 6)) * np.hanning(len(times))
        )
    return (0.03 * np.concatenate(beats)).astype(np.float32)


def in_a_room(*sounds):
    """The sounds one after another over the room's noise, and the time in milliseconds at which each begins."""
    sound = np.concatenate(sounds)
    starts = np.cumsum([0, *map(len, sounds)]) * 1000 // RATE
    return sound + np.random.default_rng(4).normal(0, 0.0007, len(sound)).astype(np.float32), starts.tolist()


def save(path, sound):
    wavfile.write(path, RATE, (sound * 32767).clip(-32767, 32767).astype(np.int16))
    return path
