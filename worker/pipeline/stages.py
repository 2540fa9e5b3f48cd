"""The one list of stages. Measuring, labelling, joining, the rough timeline and "not assessed" all follow from it."""

from collections.abc import Sequence

from app.timeline.messages import Message
from worker.pipeline.stage import Listening, Stage, Watching
from worker.pipeline.survey import Survey
from worker.stages.boards import BOARDS
from worker.stages.camera import AUTO_CAMERA
from worker.stages.coding import CODING
from worker.stages.episodes import EPISODES
from worker.stages.exchanges import EXCHANGES
from worker.stages.places import PLACES
from worker.stages.slides import SLIDE_SHOW
from worker.stages.speech import SPEECH
from worker.stages.students import STUDENTS
from worker.stages.teacher import ACTIONS, TRACKING
from worker.stages.topics import TOPICS

# A stage stands after those whose results it reads.
STAGES: list[Stage] = [
    STUDENTS,
    PLACES,
    TRACKING,
    BOARDS,
    ACTIONS,
    AUTO_CAMERA,
    SLIDE_SHOW,
    SPEECH,
    EPISODES,
    TOPICS,
    EXCHANGES,
    CODING,
]


def recording_stages() -> list[Stage]:
    return [stage for stage in STAGES if not stage.is_of_lecture]


def lecture_stages() -> list[Stage]:
    return [stage for stage in STAGES if stage.is_of_lecture]


def givers(kinds: Sequence[type], reader: Stage) -> list[Stage]:
    """The stages that give these results to `reader`. Raises LookupError if one does not stand before it."""
    found = [stage for stage in STAGES if set(stage.results) & set(kinds)]
    if late := [stage.name for stage in found if STAGES.index(stage) >= STAGES.index(reader)]:
        raise LookupError(f"{reader.name} must stand after {late[0]} in the list of stages")
    return found


def why_not(stage: Stage, survey: Survey) -> Message | None:
    """Why a recording cannot show what a stage reads, as far as its survey tells."""
    if (stage.views or isinstance(stage.measures, Watching)) and survey.view is None:
        return Message("no_picture")
    if stage.views and survey.view not in stage.views:
        return Message(f"no_view_of_{stage.views[0]}")
    reasons = [why_not(giver, survey) for giver in givers(stage.reads, stage)]
    return next(filter(None, reasons), None) or stage.why_not(survey)


def watching_stages(survey: Survey) -> dict[Stage, Watching]:
    """Those that apply to this recording."""
    return {s: s.measures for s in STAGES if isinstance(s.measures, Watching) and not why_not(s, survey)}


def listening_stages(survey: Survey) -> dict[Stage, Listening]:
    return {s: s.measures for s in STAGES if isinstance(s.measures, Listening) and not why_not(s, survey)}


def measuring_versions() -> dict[str, int]:
    """A survey records these. A recording whose survey has others must be measured again."""
    kinds = [stage.measures.measurements for stage in STAGES if stage.measures]
    return {kind.KEY: kind.VERSION for kind in kinds}
