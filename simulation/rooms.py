"""Sound as a microphone at the back of a room hears it."""

import numpy as np
from scipy.signal import fftconvolve

from worker.media.sound import RATE

LOWEST_HZ = 40  # of the noise, which would otherwise be mostly an inaudible rumble


def ventilation(samples, seed=0):
    """Pink noise with a spread of 1."""
    frequencies = np.fft.rfftfreq(samples, 1 / RATE)
    spectrum = np.fft.rfft(np.random.default_rng(seed).normal(size=samples))
    noise = np.fft.irfft(spectrum * (frequencies >= LOWEST_HZ) / np.sqrt(frequencies.clip(LOWEST_HZ)), samples)
    return noise / noise.std()


def through_room(sound, response, noise_db=-12):
    """`response` is the room's impulse response, and `noise_db` its noise against the voice."""
    echoing = fftconvolve(sound, response[np.abs(response).argmax() :])[: len(sound)]
    mixed = echoing / echoing.std() + 10 ** (noise_db / 20) * ventilation(len(sound))
    return (0.05 * mixed / mixed.std()).astype(np.float32)


def hall(seconds_of_echo=1.0):
    """A made-up impulse response, whose echo is as strong as the direct sound and dies away by 60 dB in that time."""
    times = np.arange(int(seconds_of_echo * RATE)) / RATE
    echo = np.random.default_rng(5).normal(size=len(times)) * 10 ** (-3 * times / seconds_of_echo) * (times > 0.005)
    echo /= np.linalg.norm(echo)
    echo[0] = 1
    return echo
