"""The slides on a screen, with their text, and any video that plays there."""

import numpy as np

from app.timeline.labels import SLIDES
from app.timeline.messages import Message
from app.timeline.model import Area, Box
from worker.pipeline.stage import Inputs, Output, Stage, Watching
from worker.pipeline.survey import Survey
from worker.room.boards import WrittenBoards
from worker.room.quads import bounds
from worker.room.teacher_path import TeacherPose
from worker.stages.slides.extraction import ScreenKey, SlideExtractor, SlideMeasurements
from worker.stages.slides.monitoring import EVERY_MS
from worker.stages.slides.sequence import slide_spans

NAME = "slides"
NO_SCREEN = Message("no_screen")


def label_slides(inputs: Inputs) -> Output:
    """The slide track with its pictures, and the screens of the framing that shows one for longest."""
    survey = inputs[Survey]
    screens = _screen_boxes(survey, inputs.get(WrittenBoards))
    main = next(layout for layout in survey.by_time_shown() if layout.screens)
    fields = {"screens": [Area(box) for (framing, _), box in screens.items() if survey.scenery[framing] is main]}
    spans, pictures = slide_spans(inputs[SlideMeasurements], screens, inputs.duration_ms)
    if not spans:
        return Output(fields=fields, not_assessed={NAME: NO_SCREEN})
    return Output({SLIDES.key: spans}, fields, pictures=pictures)


def _screen_boxes(survey: Survey, written: WrittenBoards | None) -> dict[ScreenKey, Box]:
    """Those that were written on are left out, since a whiteboard can look like a screen."""
    boards = [tuple(bounds(board.quad).tolist()) for board in written.boards] if written else []
    screens = {}
    for framing, layout in enumerate(survey.scenery):
        for index, quad in enumerate(layout.screens):
            box = tuple(bounds(np.array(quad)).tolist())
            if box not in boards:
                screens[framing, index] = box
    return screens


def _why_not(survey: Survey) -> Message | None:
    return None if any(layout.screens for layout in survey.scenery) else NO_SCREEN


SLIDE_SHOW = Stage(
    NAME,
    label_slides,
    measures=Watching(SlideMeasurements, EVERY_MS, SlideExtractor),
    may_read=(TeacherPose, WrittenBoards),
    tracks=(SLIDES.key,),
    fields=("screens",),
    views=("screen", "teacher", "both"),
    why_not=_why_not,
)
