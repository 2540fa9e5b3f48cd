"""Who speaks and what they say, from the sound or from captions."""

from app.timeline.labels import SPEAKER, TRANSCRIPT
from worker.pipeline.stage import Listening, Output, Stage
from worker.stages.speech.attribution import NAME, WHO, label_speech
from worker.stages.speech.extraction import measure_sound, sketch_sound
from worker.stages.speech.measurements import SoundMeasurements

CAPTION_MERIT = 2  # of a millisecond of captions, against one of recognised words at full confidence


def _words_made_out(output: Output) -> float:
    """Captions, which state no confidence, come first; then the microphone that made out the most."""
    sentences = output.tracks.get(TRANSCRIPT.key, [])
    return sum(span.length_ms * (CAPTION_MERIT if span.confidence is None else span.confidence) for span in sentences)


SPEECH = Stage(
    NAME,
    label_speech,
    measures=Listening(SoundMeasurements, measure_sound, sketch_sound),
    tracks=(SPEAKER.key, TRANSCRIPT.key),
    fields=("language", "has_sound", "sound"),
    parts=(WHO,),
    merit=_words_made_out,
)
