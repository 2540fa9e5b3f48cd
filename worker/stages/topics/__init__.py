"""Divides a lecture into topics of several minutes, and titles them from its slides or the teacher's own words."""

from app.timeline.labels import LANGUAGES, SLIDES, TOPIC, TRANSCRIPT
from app.timeline.messages import Message
from app.timeline.model import Timeline
from worker.pipeline.stage import Inputs, Output, Stage
from worker.stages.topics.outline import find_topics
from worker.stages.topics.slide_titles import titled_slides

NAME = "topics"


def label_topics(inputs: Inputs) -> Output:
    timeline = inputs[Timeline]
    has_words = bool(timeline.tracks.get(TRANSCRIPT.key))
    if (has_words and timeline.language in LANGUAGES) or titled_slides(timeline.tracks.get(SLIDES.key, [])):
        return Output(tracks={TOPIC.key: find_topics(timeline)})
    return Output(not_assessed={NAME: Message("language_not_coded" if has_words else "topics_need_words")})


TOPICS = Stage(NAME, label_topics, reads=(Timeline,), tracks=(TOPIC.key,), follows_corrections=True)
