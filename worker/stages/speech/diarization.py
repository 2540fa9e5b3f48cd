"""Who speaks: the teacher, who speaks most and is near the microphone; a student; many at once; or nobody."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import binary_closing, binary_opening, maximum_filter1d, uniform_filter1d
from scipy.special import expit

from app.timeline.labels import BY_GROUP, BY_STUDENT, BY_TEACHER, SILENCE, SPEAKER
from app.timeline.messages import Message
from app.timeline.model import Span
from app.timeline.segmentation import best_path, ramp, runs
from worker.models.voices import STEP_MS
from worker.stages.speech.measurements import SoundMeasurements

KEYS = [label.key for label in SPEAKER.labels]
TEACHER, STUDENT, GROUP, NOBODY = (KEYS.index(label.key) for label in (BY_TEACHER, BY_STUDENT, BY_GROUP, SILENCE))
UNHEARD = -1  # where a piece could not be measured
SILENCE_MS = 3000  # a shorter pause belongs to the speech before it
FAR = 0.33  # the share of the teacher's clarity that a voice has lost when it is as likely a student's
FAR_ODDS, NEAREST_ODDS = 14, -3.5  # log odds of a student: for each share lost, and at the least
FAINT_DB = (6, 20)
# A teacher sounds unlike themselves now and then. That counts for more where other voices are often near.
VOICE_ODDS, OFTEN_UNLIKE = (2.5, 9), (0.05, 0.12)
CHANGE_COST = 8
SHORTEST_TURN = 8  # steps, of a turn that begins or ends without a pause
GROUP_STEPS = 40
MIN_TOGETHER = 0.3
HUBBUB_BELOW_DB = 28  # under the teacher's level
MIN_PITCHED, MAX_HELD, MAX_HISS_DB = 0.06, 0.5, -6  # held as a share of pitched
WHY = {TEACHER: Message("main_voice"), GROUP: Message("many_overlap"), NOBODY: Message("no_voice")}
WHY_FAR, WHY_UNLIKE = Message("far_voice"), Message("other_voice")


@dataclass(frozen=True)
class Voices:
    """One value for each step of the recording."""

    speaker: np.ndarray  # an index of KEYS, or UNHEARD; NOBODY in every pause
    student_odds: np.ndarray
    is_far: np.ndarray


def find_speakers(measured: SoundMeasurements, duration_ms: int) -> Voices:
    def whole(values: np.ndarray) -> np.ndarray:
        filled = np.zeros(-(-duration_ms // STEP_MS), bool if values.dtype == bool else float)
        filled[measured.step] = values
        return filled

    speech, together, changes = (whole(measured.voices[name]) for name in ("speech", "together", "changes"))
    sound = {name: whole(measured.acoustics[name]) for name in measured.acoustics.dtype.names or ()}
    unlike = whole(measured.unlike)
    loudness = maximum_filter1d(sound["level"], 7)
    own = speech & (unlike <= (np.median(unlike[speech]) if speech.any() else 0))
    clarity, level = (np.median(sound["clarity"][own]), np.median(loudness[own])) if own.any() else (30, -40)

    lost = 1 - sound["clarity"] / max(clarity, 1)
    is_group = _is_group(speech & (lost < FAR), together * speech, sound, level)
    # Amid a hubbub the teacher's own voice is no clearer than a distant one.
    is_amid = maximum_filter1d(is_group, 2 * GROUP_STEPS)
    distance = np.where(is_amid, np.minimum(-1, FAR_ODDS * (lost - FAR)), FAR_ODDS * (lost - FAR)).clip(NEAREST_ODDS, 4)
    often = (unlike[speech] > 0.7).mean() if speech.any() else 0
    voice = np.interp(often, OFTEN_UNLIKE, VOICE_ODDS) * (unlike - 0.4)
    odds = distance + voice + 0.6 * ramp(level - loudness, FAINT_DB)

    speaker = np.where(whole(np.ones(len(measured.step), bool)), NOBODY, UNHEARD)
    if (is_single := speech & ~is_group).any():
        speaker[is_single] = np.where(_turns(odds, is_single, changes), STUDENT, TEACHER)
    speaker[is_group] = GROUP
    return Voices(speaker, odds, distance > voice)


def _is_group(is_near: np.ndarray, together: np.ndarray, sound: dict[str, np.ndarray], teacher_db: float) -> np.ndarray:
    """The segmentation model hears a few voices as overlap, but takes a room full of them for noise."""
    pitched, held, hiss, level = (uniform_filter1d(sound[name], 20) for name in ("pitched", "held", "hiss", "level"))
    has_texture = (pitched > MIN_PITCHED) & (held < MAX_HELD * pitched) & (hiss < MAX_HISS_DB)
    is_unbroken = -maximum_filter1d(-sound["level"], 20) > level - 8
    is_hubbub = (
        has_texture & is_unbroken & (level > teacher_db - HUBBUB_BELOW_DB) & ~is_near & (sound["clarity"] < 10.5)
    )
    found = np.pad(is_hubbub | (uniform_filter1d(together, GROUP_STEPS) > MIN_TOGETHER), GROUP_STEPS)
    found = binary_opening(binary_closing(found, np.ones(15)), np.ones(GROUP_STEPS))
    return found[GROUP_STEPS:-GROUP_STEPS]


def _turns(odds: np.ndarray, speech: np.ndarray, changes: np.ndarray) -> np.ndarray:
    """Whether each step of speech is a student's. Speakers change in pauses, or where the voice is heard to change."""
    is_student = np.zeros(len(odds), bool)
    is_student[speech] = best_path(np.column_stack([np.zeros(speech.sum()), odds[speech]]), CHANGE_COST)
    for start, end in runs(speech * (1 + np.cumsum(changes))):
        count = is_student[start:end].sum()
        if min(count, end - start - count) < SHORTEST_TURN:
            is_student[start:end] = 2 * count > end - start
    return is_student[speech]


def speaker_spans(voices: Voices, duration_ms: int) -> list[Span]:
    speaker = voices.speaker.copy()
    for start, end in runs(voices.speaker):
        if speaker[start] == NOBODY and (end - start) * STEP_MS < SILENCE_MS and end - start < len(speaker):
            speaker[start:end] = speaker[start - 1] if start else speaker[end]
    spans = []
    for start, end in runs(speaker):
        if (who := int(speaker[start])) == UNHEARD:
            continue
        own = voices.speaker[start:end] == who
        student = float(expit(voices.student_odds[start:end][own].mean())) if own.any() else 0.5
        confidence = {TEACHER: 1 - student, STUDENT: student, GROUP: 0.7, NOBODY: 0.9}[who]
        why = WHY.get(who) or (WHY_FAR if voices.is_far[start:end][own].mean() > 0.5 else WHY_UNLIKE)
        spans.append(
            Span(start * STEP_MS, min(end * STEP_MS, duration_ms), KEYS[who], confidence=round(confidence, 2), why=why)
        )
    return spans
