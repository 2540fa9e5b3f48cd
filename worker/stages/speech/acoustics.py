"""What sound is like, whoever makes it: how near its source is, and whether it has the texture of many voices."""

import numpy as np
from scipy.ndimage import percentile_filter, uniform_filter1d

from worker.media.sound import PER_MS, RATE
from worker.models.voices import STEP_MS

HOP_MS = 20
FRAME_SAMPLES = 512
BAND_HZ = (250, 500, 900, 1500, 2400, 3800)
NEAR_FRAMES = 51  # a second holds a few syllables, and the dips between them
FEATURELESS_DB = 6  # of clarity: steady noise has 3.5, and speech that can just be made out has 8
SHORTEST_UTTERANCE = 3  # steps
NEAR_DB = 20  # of clarity: a voice at the microphone has about 30, and one across a hall about 12
NOISE_PERCENTILE = 2  # of the levels: even unbroken speech pauses for that share of its time
SILENT = 1e-12
ROW = np.dtype(
    [
        ("level", np.float16),  # dB, in the bands of speech
        ("clarity", np.float16),  # dB between syllables and the dips; echo and noise fill the dips of a distant voice
        ("hiss", np.float16),  # dB of the treble over the bands of speech: high in applause and rustling
        ("pitched", np.float16),  # how alike the harmonics are a moment later: none in noise
        ("held", np.float16),  # and a syllable later: high in music and hum
    ]
)


def measure_acoustics(sound: np.ndarray) -> np.ndarray:
    """One ROW for each step."""
    steps, hop = -(-len(sound) // (STEP_MS * PER_MS)), HOP_MS * PER_MS
    padded = np.pad(sound, (FRAME_SAMPLES // 2, steps * STEP_MS * PER_MS + FRAME_SAMPLES - len(sound)))
    frames = np.lib.stride_tricks.sliding_window_view(padded, FRAME_SAMPLES)[::hop][: steps * STEP_MS // HOP_MS]
    power = np.square(np.abs(np.fft.rfft(frames * np.hanning(FRAME_SAMPLES).astype(np.float32)))) / FRAME_SAMPLES**2
    edges = np.array(BAND_HZ) * FRAME_SAMPLES // RATE
    bands = np.add.reduceat(power, edges, 1)
    voice, treble = bands[:, :-1], bands[:, -1]
    spread = [
        percentile_filter(band, 90, NEAR_FRAMES) - percentile_filter(band, 10, NEAR_FRAMES) for band in _db(voice).T
    ]
    fine = _db(power[:, 3 : edges[3]])
    fine -= uniform_filter1d(fine, 9, 1)
    fine /= np.linalg.norm(fine, axis=1, keepdims=True) + 1e-6

    def by_step(values: np.ndarray) -> np.ndarray:
        return values.reshape(steps, -1).mean(1)

    rows = np.zeros(steps, ROW)
    rows["level"] = _db(by_step(voice.sum(1)))
    rows["clarity"] = by_step(np.mean(spread, 0))
    rows["hiss"] = _db(by_step(treble)) - rows["level"]
    for name, lag_ms in (("pitched", 40), ("held", 240)):
        rows[name] = by_step((fine * np.roll(fine, lag_ms // HOP_MS, 0)).sum(1))
    return rows


def is_featureless(rows: np.ndarray) -> bool:
    """Silence, a steady tone or steady noise, with nothing in it that rises and falls as syllables do."""
    return bool((rows["clarity"] > FEATURELESS_DB).sum() < SHORTEST_UTTERANCE)


def is_reverberant(rows: np.ndarray, speech: np.ndarray) -> bool:
    return bool(speech.any() and np.median(rows["clarity"][speech]) < NEAR_DB)


def noise_db(level: np.ndarray) -> float:
    """The room's own noise, from the levels of some steps."""
    return np.percentile(level.astype(float), NOISE_PERCENTILE).item()


def _db(power: np.ndarray) -> np.ndarray:
    return 10 * np.log10(power + SILENT)
