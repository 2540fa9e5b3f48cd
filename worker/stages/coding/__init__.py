"""The 20 teaching behaviours of Li and Chai, coded from the joined timeline as people have corrected it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from app.timeline.corrections.applying import with_corrections
from app.timeline.corrections.strokes import Correction
from app.timeline.labels import BEHAVIOUR, LINK, TEACHER
from app.timeline.links import with_links
from app.timeline.model import Span, Timeline
from worker.models.loading import Models
from worker.pipeline.stage import Inputs, Output, Stage
from worker.room.hands import Hands
from worker.stages.coding.coder import MANY_VOICES, MOST, MOST_AND_LINKS, NAME, ManualCodes, code_lecture
from worker.stages.coding.learner import Examples, MoveFeatures
from worker.stages.coding.visual_cues import TeacherCues

TRACKS = (BEHAVIOUR.key, LINK.key)
FIELDS = ("unassessed_behaviours", "link_cues", "learning")


@dataclass(frozen=True)
class CodingHistory:
    """What a server knows beyond the recordings. The command line has none."""

    corrections: Sequence[Correction] = ()
    elsewhere: Sequence[Examples] = ()  # coded by people in the instructor's other lectures
    last_moves: MoveFeatures | None = None  # of this lecture's last coding


def code_behaviours(inputs: Inputs) -> Output:
    """The behaviour and link tracks. They are coded from the corrected timeline, but hold no corrections."""
    timeline, history = inputs[Timeline], inputs.get(CodingHistory) or CodingHistory()
    of_other_tracks = [correction for correction in history.corrections if correction.track != BEHAVIOUR.key]
    corrected = replace(with_corrections(timeline, of_other_tracks), not_assessed={})
    manual_codes = ManualCodes(coded_spans(timeline, history.corrections), history.elsewhere)
    coded, moves = code_lecture(corrected, _teacher_cues(inputs, history), inputs[Models], manual_codes)

    behaviours = {key: spans for key, spans in coded.tracks.items() if key == BEHAVIOUR.key}
    linked = with_links(replace(coded, tracks=timeline.tracks | behaviours))
    return Output(
        tracks={key: linked.tracks[key] for key in TRACKS if key in linked.tracks},
        fields={name: getattr(coded, name) for name in FIELDS},
        results=[moves],
        not_assessed=coded.not_assessed,
    )


def coded_spans(timeline: Timeline, corrections: Sequence[Correction]) -> list[Span]:
    """The behaviours that people gave."""
    return with_corrections(replace(timeline, tracks={}), corrections).tracks.get(BEHAVIOUR.key, [])


def _teacher_cues(inputs: Inputs, history: CodingHistory) -> TeacherCues | None:
    """From the teacher's measurements, or else from what the last coding saved. None if no teacher was filmed."""
    if hands := inputs.get(Hands):
        return TeacherCues.of(hands, *inputs.origins[Hands])
    if history.last_moves is None or TEACHER.key not in inputs[Timeline].tracks:
        return None
    if history.last_moves.doings is None:  # failing leaves the coding as it is
        raise LookupError("The teacher's measurements are gone, and coding without them would lose what they gave")
    return TeacherCues.from_saved(history.last_moves)


CODING = Stage(
    NAME,
    code_behaviours,
    reads=(Timeline,),
    may_read=(Hands,),
    tracks=TRACKS,
    fields=FIELDS,
    results=(MoveFeatures,),
    parts=(MOST, MOST_AND_LINKS, MANY_VOICES),
)
