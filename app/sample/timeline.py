"""The sample's timeline. It is read off the script: no analysis runs."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby

from app.findings.charts import miniature
from app.sample.lesson import PARTS
from app.sample.scenes import ASPECT, BOARD, BOARD_LINES, SCREEN, SEATS, Scene, stage_lesson
from app.timeline import labels, previews
from app.timeline.clocks import LectureMs
from app.timeline.label_types import Label
from app.timeline.messages import Message
from app.timeline.model import Area, BoardState, ClassBand, Placement, Situation, Span, Timeline, Writing
from app.translation import _, current_language

CONFIDENCE = 1.0  # the script is the truth


def picture_name(kind: str, number: int) -> str:
    """In the form that an analysis gives its pictures."""
    return f"{kind}-{hashlib.sha256(bytes(number)).hexdigest()[:16]}.jpg"


def scripted_timeline(scenes: Sequence[Scene]) -> Timeline:
    situations = _situations(scenes)
    clusters = {situation.label: situation.cluster for situation in situations}
    parts = _parts(scenes)
    tracks = {
        labels.TOPIC.key: [replace(part, label=labels.A_TOPIC.key, picture=None) for part in parts],
        labels.EPISODE.key: _stretches(scenes, lambda scene: scene.line.episode),
        labels.LINK.key: _stretches(scenes, lambda scene: scene.part.phase),
        labels.EXCHANGE.key: [_exchange(scenes, place) for place, scene in enumerate(scenes) if scene.line.exchange],
        labels.BEHAVIOUR.key: _stretches(scenes, lambda scene: scene.line.behaviour),
        labels.SPEAKER.key: _stretches(scenes, lambda scene: scene.line.speaker),
        labels.HANDS.key: [
            replace(_span(scene, labels.RAISED), count=scene.line.hands) for scene in scenes if scene.line.hands
        ],
        labels.SITUATION.key: [
            replace(span, cluster=clusters[span.label])
            for span in _stretches(scenes, lambda scene: scene.line.situation)
        ],
        labels.TEACHER.key: _stretches(scenes, lambda scene: scene.line.action),
        labels.SLIDES.key: parts,
        labels.TRANSCRIPT.key: [_sentence(scene, scene.line.speaker) for scene in scenes if scene.line.words],
    }
    duration_ms = scenes[-1].end_ms
    return Timeline(
        "both",
        duration_ms,
        ASPECT,
        warnings=[Message("simulated")],
        tracks=tracks,
        screens=[Area(SCREEN)],
        situations=situations,
        band=_band(scenes),
        boards=[Area(BOARD)],
        board_states=[_full_board(scenes)],
        recordings=[Placement(LectureMs(0), duration_ms, ASPECT, "both", tracks=list(tracks))],
        language=current_language(),
        has_sound=True,  # as a recording of this lesson would, so that waits and silences count
    )


@cache
def sample_strips() -> list[str]:
    """A glimpse of its timeline, as an SVG for each of a few tracks. They hold no words."""
    timeline = scripted_timeline(stage_lesson())
    tracks = (labels.LINK, labels.SPEAKER, labels.SITUATION, labels.TEACHER)
    return [miniature(track, timeline.tracks[track.key], timeline.duration_ms) for track in tracks]


def _span(scene: Scene, label: Label) -> Span:
    return Span(scene.start_ms, scene.end_ms, label.key, confidence=CONFIDENCE)


def _sentence(scene: Scene, label: Label) -> Span:
    return replace(_span(scene, label), text=_(scene.line.words))


def _stretches(scenes: Sequence[Scene], label_of: Callable[[Scene], Label | None]) -> list[Span]:
    runs = [(label, list(run)) for label, run in groupby(scenes, label_of)]
    return [replace(_span(run[0], label), end_ms=run[-1].end_ms) for label, run in runs if label]


def _parts(scenes: Sequence[Scene]) -> list[Span]:
    """As slides."""
    slides = []
    for number, part in enumerate(PARTS):
        own = [scene for scene in scenes if scene.part is part]
        picture = picture_name("slide", number)
        slides.append(Span(own[0].start_ms, own[-1].end_ms, labels.SLIDE.key, text=_(part.title), picture=picture))
    return slides


def _exchange(scenes: Sequence[Scene], place: int) -> Span:
    scene, following = scenes[place], scenes[place + 1].line
    assert scene.line.exchange is not None
    is_with_student = scene.line.exchange in (labels.ANSWERED, labels.STUDENT_QUESTION)
    return replace(
        _sentence(scene, scene.line.exchange),
        evidence="heard" if is_with_student else None,
        wait_ms=1000 * following.seconds if following.speaker is labels.SILENCE else None,
    )


def _situations(scenes: Sequence[Scene]) -> list[Situation]:
    examples = {scene.line.situation: scene for scene in scenes}
    situations = []
    for cluster, (label, scene) in enumerate(examples.items()):
        shares = {posture.key: scene.postures.count(posture.key) / len(SEATS) for posture in labels.POSTURES}
        situations.append(Situation(cluster, label.key, shares, scene.skeletons))
    return situations


def _band(scenes: Sequence[Scene]) -> ClassBand:
    steps = [scene for scene in scenes for _step in range(scene.start_ms, scene.end_ms, previews.STEP_MS)]
    counts = {posture.key: [scene.postures.count(posture.key) for scene in steps] for posture in labels.POSTURES}
    return ClassBand(previews.STEP_MS, [len(SEATS)] * len(steps), counts)


def _full_board(scenes: Sequence[Scene]) -> BoardState:
    times_ms = [scene.start_ms for scene in scenes if scene.line.writes]
    writings = [Writing((0, row / BOARD_LINES, 1, (row + 1) / BOARD_LINES), time) for row, time in enumerate(times_ms)]
    return BoardState(scenes[-1].start_ms, picture_name("board", 0), writings)
