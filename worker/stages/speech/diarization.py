"""Who speaks: the teacher, who speaks most; a student; many at once; or nobody."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import binary_closing, binary_opening, maximum_filter1d, uniform_filter1d
from scipy.special import expit

from app.timeline.labels import BY_GROUP, BY_STUDENT, BY_TEACHER, SILENCE, SPEAKER
from app.timeline.messages import Message
from app.timeline.model import Span
from app.timeline.segmentation import best_path, ramp, runs
from worker.models.voices import STEP_MS
from worker.stages.speech.acoustics import noise_db
from worker.stages.speech.measurements import SoundMeasurements
from worker.stages.speech.voice_comparison import unlikeness

KEYS = [label.key for label in SPEAKER.labels]
TEACHER, STUDENT, GROUP, NOBODY = (KEYS.index(label.key) for label in (BY_TEACHER, BY_STUDENT, BY_GROUP, SILENCE))
UNHEARD = -1  # where a piece could not be measured
SILENCE_MS = 3000  # a shorter pause belongs to the speech before it
FAR = 0.33  # the share of the teacher's clarity that a voice has lost when it is as likely a student's
FAR_ODDS, MAX_FAR_ODDS = 14, 4  # log odds of a student: for each share lost, and at the most
# The log odds of a voice as near as the teacher's, and the cost of a change of speaker. Without samples of the main
# voice, distance alone decides.
BY_VOICE_TOO, BY_DISTANCE_ALONE = (-1.0, 20), (-3.5, 8)
NEAR_TEACHER_DB = (12, 20)  # of clarity: a distant teacher's own clarity varies too much to tell distances by
FAINT_DB, FAINT_ODDS = (6, 20), 0.6
MAIN_VOICE_ALONE, OTHER_VOICE = 0.2, 0.6  # unlikeness: surely that, and as likely another voice
# Where others speak often, less unlikeness will do. A lecturer alone is clearly unlike for a twentieth of the time.
CLEARLY_UNLIKE, OFTEN_UNLIKE, OTHER_VOICE_IF_OFTEN = 0.45, (0.1, 0.3), 0.35
VOICE_ODDS, VOICE_LIMITS = 7, (-2.5, 6)  # log odds of a student: for each unit of unlikeness, and their range
AMID_HUBBUB = 0.7  # more unlikeness that the teacher's own voice has there
SHORTEST_TURN = 8  # steps, of a turn that begins or ends without a pause
GROUP_STEPS = 40
MIN_TOGETHER = 0.3
HUBBUB_BELOW_DB, HUBBUB_ABOVE_DB = 28, 7  # under the teacher's level at most, and over the room's noise at least
MIN_PITCHED, MAX_HELD, MAX_HISS_DB = 0.06, 0.5, -6  # held as a share of pitched
WHY = {TEACHER: Message("main_voice"), GROUP: Message("many_overlap"), NOBODY: Message("no_voice")}
WHY_FAR, WHY_UNLIKE, WHY_FAINT = Message("far_voice"), Message("other_voice"), Message("faint_answer")
ANSWER_ODDS = 0.8  # log odds that a faint voice after a question is a student's


@dataclass(frozen=True)
class Voices:
    """One value for each step of the recording."""

    speaker: np.ndarray  # an index of KEYS, or UNHEARD; NOBODY in every pause
    student_odds: np.ndarray
    is_far: np.ndarray
    is_faint_answer: np.ndarray


def find_speakers(measured: SoundMeasurements, duration_ms: int, is_answer: np.ndarray | None = None) -> Voices:
    """`is_answer` marks the steps of the recording in which a faint voice follows a question."""

    def whole(values: np.ndarray) -> np.ndarray:
        return measured.over_recording(values, duration_ms)

    speech, together, changes = (whole(measured.voices[name]) for name in ("speech", "together", "changes"))
    sound = {name: whole(measured.acoustics[name]) for name in measured.acoustics.dtype.names or ()}
    unlike = whole(unlikeness(measured.likeness))
    loudness = maximum_filter1d(sound["level"], 7)
    own = speech & ~(unlike > OTHER_VOICE)
    clarity, level = (np.median(sound["clarity"][own]), np.median(loudness[own])) if own.any() else (30, -40)

    lost = 1 - sound["clarity"] / max(clarity, 1)
    overlap = together * (speech & ~(unlike < MAIN_VOICE_ALONE))  # a strong echo passes for a second voice
    room_db = noise_db(measured.acoustics["level"]) if own.any() else -np.inf
    least_db = max(level - HUBBUB_BELOW_DB, room_db + HUBBUB_ABOVE_DB)
    is_group = _is_group(speech & (lost < FAR), overlap, sound, least_db)
    # Amid a hubbub the teacher's own voice is no clearer than a distant one, and unlike itself.
    is_amid = maximum_filter1d(is_group, 2 * GROUP_STEPS)
    near_odds, change_cost = BY_VOICE_TOO if measured.likeness["steps"].any() else BY_DISTANCE_ALONE
    most_odds = np.where(is_amid, -1, MAX_FAR_ODDS * ramp(clarity, NEAR_TEACHER_DB))
    by_distance = (FAR_ODDS * (lost - FAR)).clip(near_odds, most_odds) + FAINT_ODDS * ramp(level - loudness, FAINT_DB)
    unlike_share = (unlike[speech] > CLEARLY_UNLIKE).mean() if speech.any() else 0
    other_voice = np.interp(unlike_share, OFTEN_UNLIKE, (OTHER_VOICE, OTHER_VOICE_IF_OFTEN))
    by_voice = np.nan_to_num(VOICE_ODDS * (unlike - other_voice - AMID_HUBBUB * is_amid)).clip(*VOICE_LIMITS)
    odds = by_distance + by_voice

    speaker = np.where(whole(np.ones(len(measured.step), bool)), NOBODY, UNHEARD)
    if (is_single := speech & ~is_group).any():
        speaker[is_single] = np.where(_turns(odds, is_single, changes, change_cost), STUDENT, TEACHER)
    is_answer = np.zeros(len(speaker), bool) if is_answer is None else is_answer & ~is_group
    speaker[is_answer], odds[is_answer] = STUDENT, ANSWER_ODDS
    speaker[is_group] = GROUP
    return Voices(speaker, odds, by_distance > by_voice, is_answer)


def _is_group(is_near: np.ndarray, together: np.ndarray, sound: dict[str, np.ndarray], least_db: float) -> np.ndarray:
    """The segmentation model hears a few voices as overlap, but takes a room full of them for noise."""
    pitched, held, hiss, level = (uniform_filter1d(sound[name], 20) for name in ("pitched", "held", "hiss", "level"))
    has_texture = (pitched > MIN_PITCHED) & (held < MAX_HELD * pitched) & (hiss < MAX_HISS_DB)
    is_unbroken = -maximum_filter1d(-sound["level"], 20) > level - 8
    is_hubbub = has_texture & is_unbroken & (level > least_db) & ~is_near & (sound["clarity"] < 10.5)
    found = np.pad(is_hubbub | (uniform_filter1d(together, GROUP_STEPS) > MIN_TOGETHER), GROUP_STEPS)
    found = binary_opening(binary_closing(found, np.ones(15)), np.ones(GROUP_STEPS))
    return found[GROUP_STEPS:-GROUP_STEPS]


def _turns(odds: np.ndarray, speech: np.ndarray, changes: np.ndarray, change_cost: float) -> np.ndarray:
    """Whether each step of speech is a student's. Speakers change in pauses, or where the voice is heard to change."""
    is_student = np.zeros(len(odds), bool)
    is_student[speech] = best_path(np.column_stack([np.zeros(speech.sum()), odds[speech]]), change_cost)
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
        why = WHY.get(who) or _why_student(voices, start + np.flatnonzero(own))
        spans.append(
            Span(start * STEP_MS, min(end * STEP_MS, duration_ms), KEYS[who], confidence=round(confidence, 2), why=why)
        )
    return spans


def _why_student(voices: Voices, steps: np.ndarray) -> Message:
    if voices.is_faint_answer[steps].mean() > 0.5:
        return WHY_FAINT
    return WHY_FAR if voices.is_far[steps].mean() > 0.5 else WHY_UNLIKE
