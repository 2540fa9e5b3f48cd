"""Exercises, polls, demonstrations, arrangements and breaks, from words, sound and picture together."""

from app.timeline.labels import EPISODE, LANGUAGES, TRANSCRIPT
from app.timeline.messages import Message
from app.timeline.model import Span, Timeline
from app.timeline.spans import paint
from worker.pipeline.stage import Inputs, Output, Stage
from worker.stages.episodes.class_work import find_exercises, find_polls
from worker.stages.episodes.pauses import find_pauses
from worker.stages.episodes.scene import Scene
from worker.stages.episodes.teacher_led import find_arrangements, find_demonstrations

NAME = "episodes"
FINDERS = (find_arrangements, find_demonstrations, find_exercises, find_polls, find_pauses)  # a later one prevails
SHORTEST_REST_MS = 20_000  # less of an episode beside one that prevails is only the lead into that one


def find_episodes(timeline: Timeline) -> list[Span]:
    scene = Scene.of(timeline)
    found = [span for finder in FINDERS for span in finder(scene) if span.length_ms > 0]
    episodes: list[Span] = []
    for span in found:
        paint(episodes, span.start_ms, span.end_ms, span)
    whole = set(found)
    return [span for span in episodes if span in whole or span.length_ms >= SHORTEST_REST_MS]


def label_episodes(inputs: Inputs) -> Output:
    timeline = inputs[Timeline]
    if not timeline.tracks.get(TRANSCRIPT.key):
        return Output(not_assessed={NAME: Message("needs_words")})
    if timeline.language not in (None, *LANGUAGES):
        return Output(not_assessed={NAME: Message("language_not_coded")})
    return Output(tracks={EPISODE.key: find_episodes(timeline)})


EPISODES = Stage(NAME, label_episodes, reads=(Timeline,), tracks=(EPISODE.key,), follows_corrections=True)
