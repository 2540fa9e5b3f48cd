"""Questions, answers and waits, from words, speakers and timing."""

from app.timeline.labels import EXCHANGE, LANGUAGES, TRANSCRIPT
from app.timeline.messages import Message
from app.timeline.model import Timeline
from worker.pipeline.stage import Inputs, Output, Stage
from worker.stages.exchanges.finding import find_exchanges

NAME = "exchanges"


def label_exchanges(inputs: Inputs) -> Output:
    timeline = inputs[Timeline]
    if not timeline.tracks.get(TRANSCRIPT.key):
        return Output(not_assessed={NAME: Message("needs_words")})
    if timeline.language not in LANGUAGES:
        return Output(not_assessed={NAME: Message("language_not_coded")})
    return Output(tracks={EXCHANGE.key: find_exchanges(timeline)})


EXCHANGES = Stage(NAME, label_exchanges, reads=(Timeline,), tracks=(EXCHANGE.key,), follows_corrections=True)
