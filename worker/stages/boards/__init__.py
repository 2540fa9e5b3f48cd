"""The boards: what was written where and when, and each board at its fullest."""

from app.timeline.model import Area, BoardState, Writing
from worker.media.pictures import jpeg
from worker.pipeline.stage import Inputs, Output, Stage, Watching, picture_name
from worker.pipeline.survey import Survey
from worker.room.boards import WrittenBoards
from worker.room.hands import Hands
from worker.room.quads import bounds
from worker.room.teacher_path import TeacherPose
from worker.stages.boards.extraction import EVERY_MS, BoardExtractor, BoardMeasurements
from worker.stages.boards.history import find_boards, written_objects
from worker.stages.boards.picture import JPEG_QUALITY, clean_picture


def label_boards(inputs: Inputs) -> Output:
    """The boards' areas, and a picture of each at its fullest with its written objects."""
    boards = find_boards(inputs[Survey], inputs[BoardMeasurements], inputs[Hands])
    full_boards = [state for board in boards for state in board.states]
    states, pictures = [], {}
    for full in sorted(full_boards, key=lambda state: state.time_ms):
        picture = jpeg(clean_picture(full.contrast), JPEG_QUALITY)
        name = picture_name("board", picture)
        pictures[name] = picture
        writings = [Writing(tuple(box.round(4).tolist()), time_ms) for box, time_ms in written_objects(full)]
        states.append(BoardState(full.time_ms, name, sorted(writings, key=lambda writing: writing.time_ms)))
    areas = [Area(tuple(bounds(board.quad).tolist())) for board in boards]
    return Output(fields={"boards": areas, "board_states": states}, results=[WrittenBoards(boards)], pictures=pictures)


BOARDS = Stage(
    "boards",
    label_boards,
    measures=Watching(BoardMeasurements, EVERY_MS, lambda survey, _models: BoardExtractor(survey)),
    reads=(Hands,),
    may_read=(TeacherPose,),
    fields=("boards", "board_states"),
    results=(WrittenBoards,),
)
