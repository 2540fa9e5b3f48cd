"""A board's history: what was written where and when, and the board at its fullest before each erasure."""

from collections.abc import Iterator
from itertools import zip_longest

import numpy as np

from app.timeline.segmentation import runs
from worker.pipeline.survey import Survey
from worker.room import ink
from worker.room.boards import UNWRITTEN, Board, FullBoard, Mark
from worker.room.hands import Hands
from worker.room.quads import straightening, transform
from worker.room.teacher_path import STEP_MS
from worker.stages.boards.extraction import MIN_MARK_PIXELS, BoardMeasurements

ERASURE_SHARE = 0.25  # of the ink: less is a correction
MIN_CELLS = 10  # of new writing, for a state worth keeping; also of the teacher's marks, for a surface to be a board
TEACHERS_SHARE = 0.4  # of a surface's changes: slides change while the teacher stands elsewhere
LOOK_BACK_MS = 3000  # the hand leaves a place a little before the place is seen clear
PIECE_GRID_MS = 60_000  # pieces begin at multiples of this
PIECE_START_LOOK_BACK_MS = 60_000  # a piece cannot know how long a cell had been hidden when it began
NEAR_SHARE = 0.8  # of the nearest that the hand came: at those moments it may have made the mark
OBJECT_GAP_CELLS, OBJECT_GAP_MS = 2.2, 6000  # at most, between marks of one written object
ROW_WEIGHT = 2  # rows count double, so that a line of writing holds together sooner than it joins the next
MIN_OBJECT_CELLS = 2


def find_boards(survey: Survey, measured: BoardMeasurements, hands: Hands) -> list[Board]:
    """The surfaces that the teacher wrote on or wiped."""
    boards = []
    for framing, layout in enumerate(survey.scenery):
        for index, quad in enumerate(np.array(layout.boards)):
            history = None
            for changes, patches in measured.by_moment(framing, index):
                history = history or BoardHistory(quad / [1, survey.aspect], tuple(changes["grid"][0]))
                history.replay(changes, patches, hands)
            if history and history.is_written_on:
                history.keep_state(survey.media.duration_ms)
                boards.append(Board(framing, quad, history.marks, history.states))
    return boards


def written_objects(state: FullBoard) -> Iterator[tuple[np.ndarray, int]]:
    """Cells written close together in place and time: each object's box as fractions of the board, and its start."""
    cells = np.argwhere(state.written_ms != UNWRITTEN)
    if not len(cells):
        return
    from sklearn.cluster import DBSCAN

    times_ms = state.written_ms[tuple(cells.T)]
    in_gaps = np.column_stack([cells * [ROW_WEIGHT, 1] / OBJECT_GAP_CELLS, times_ms / OBJECT_GAP_MS])
    objects = DBSCAN(eps=1, min_samples=MIN_OBJECT_CELLS, metric="chebyshev").fit_predict(in_gaps)
    for number in range(objects.max() + 1):  # lone cells are numbered -1
        is_member = objects == number
        first, end = cells[is_member].min(0), cells[is_member].max(0) + 1
        (top, left), (bottom, right) = first / state.written_ms.shape, end / state.written_ms.shape
        yield np.array([left, top, right, bottom]), int(times_ms[is_member].min())


class BoardHistory:
    """Keeps the board as it is now, and as it would be had nothing been wiped since the last kept state."""

    def __init__(self, quad: np.ndarray, grid: tuple[int, int]) -> None:
        """`quad` is in picture widths, and `grid` is (rows, columns) of cells."""
        rows, columns = np.indices(grid)
        centres = np.dstack([columns, rows]) + 0.5
        self.places = transform(centres, np.linalg.inv(straightening(quad, grid[::-1])))
        # The contrast of each pixel, and when each cell was written.
        self.now, self.full = np.zeros((2, grid[0] * ink.CELL, grid[1] * ink.CELL, 3), np.int8)
        self.now_ms, self.full_ms = np.full((2, *grid), UNWRITTEN)
        self.is_known = np.zeros(grid, bool)  # seen at least once
        self.is_fresh = np.zeros(grid, bool)  # written since the last kept state
        self.is_wiped = np.zeros(grid, bool)  # wiped since then
        self.has_ink = np.zeros(grid, bool)  # on the full board
        self.change_count = 0  # of cells, whether or not the teacher was there
        self.mark_count = 0  # of those, the teacher's
        self.marks: list[Mark] = []
        self.states: list[FullBoard] = []

    @property
    def is_written_on(self) -> bool:
        return self.mark_count >= max(MIN_CELLS, TEACHERS_SHARE * self.change_count)

    def replay(self, changes: np.ndarray, patches: np.ndarray, hands: Hands | None, first_step: int = 0) -> None:
        """Applies the changes of one moment: rows of CELL_CHANGE, and their contrast (n, CELL, CELL, 3).

        `hands` must reach from `first_step` to that moment. They are None if the teacher was not seen in that time.
        """
        cells = tuple(changes["cell"].T)
        previous = ink.cells_of(self.now)[cells]
        added, wiped = _gained_ink(previous, patches), _gained_ink(patches, previous)
        # A cell that is seen for the first time has not changed, whatever it holds.
        changed = np.flatnonzero((added | wiped) & self.is_known[cells])
        marks = self._teachers_marks(changes[changed], added[changed], hands, first_step) if hands else []
        made = [mark for mark in marks if mark]
        self.marks += made
        self.mark_count += len(made)
        self.change_count += len(changed)

        self.is_wiped[cells] |= wiped
        if wiped.any() and self._is_erasure():
            self.keep_state(int(changes["since_ms"][wiped].max()))

        ink.cells_of(self.now)[cells] = patches
        self.is_known[cells] = True
        self.now_ms[cells] = np.where(wiped, UNWRITTEN, self.now_ms[cells])
        for index, mark in zip_longest(changed, marks):
            cell = tuple(changes["cell"][index])
            if added[index] and self.now_ms[cell] == UNWRITTEN:
                self.now_ms[cell] = mark.time_ms if mark else changes["time_ms"][index]
        self.is_fresh[cells] |= added
        loses_nothing = added | ~self.is_wiped[cells]
        self._copy_to_full(tuple(changes["cell"][loses_nothing].T))

    def keep_state(self, time_ms: int) -> None:
        """Keep the full board if it holds writing that no earlier state does, and start again from the present."""
        if self.is_fresh.sum() >= MIN_CELLS:
            self.states.append(FullBoard(time_ms, self.full.copy(), self.full_ms.copy()))
        self.is_fresh[:] = self.is_wiped[:] = False
        self._copy_to_full(np.nonzero(self.is_known))

    def _is_erasure(self) -> bool:
        """With nothing new to keep, as during the rest of an erasure, any wiping counts as one."""
        return bool(self.is_fresh.sum() < MIN_CELLS or self.is_wiped.sum() >= ERASURE_SHARE * self.has_ink.sum())

    def _copy_to_full(self, cells: tuple[np.ndarray, ...]) -> None:
        patches = ink.cells_of(self.now)[cells]
        ink.cells_of(self.full)[cells], self.full_ms[cells] = patches, self.now_ms[cells]
        self.has_ink[cells] = (ink.strength_of(patches) > ink.STRONG).sum((1, 2)) >= MIN_MARK_PIXELS

    def _teachers_marks(
        self, changes: np.ndarray, is_ink: np.ndarray, hands: Hands, first_step: int
    ) -> list[Mark | None]:
        """Each change of one moment, timed by the teacher's hand. None if no hand came near while it changed."""
        marks: list[Mark | None] = [None] * len(changes)
        places = self.places[tuple(changes["cell"].T)]
        for since_ms in np.unique(changes["since_ms"]).tolist():
            alike = np.flatnonzero(changes["since_ms"] == since_ms)
            look_backs_ms = (
                [LOOK_BACK_MS, PIECE_START_LOOK_BACK_MS] if since_ms % PIECE_GRID_MS == 0 else [LOOK_BACK_MS]
            )
            for look_back_ms in look_backs_ms:
                first = max(first_step, (since_ms - look_back_ms) // STEP_MS)
                steps = np.arange(first, changes["time_ms"][0] // STEP_MS)
                by_change = hands.could_touch(places[alike], steps - first_step)
                is_touched = by_change.any(1)
                for index, nearness in zip(alike[is_touched], by_change[is_touched], strict=True):
                    visit = _longest_visit(nearness)
                    nearest_step = int(steps[visit][nearness[visit].argmax()])
                    marks[index] = Mark(steps[visit], nearest_step * STEP_MS, places[index], bool(is_ink[index]))
                alike = alike[~is_touched]
        return marks


def _gained_ink(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """(n,) whether each of the patches (n, CELL, CELL, 3) has a mark that it did not have before."""
    column_before = ink.strength_of(before).reshape(-1, ink.CELL)  # one above another, as a picture one cell wide
    column_after = ink.strength_of(after).reshape(-1, ink.CELL)
    return ink.count_in_cells(ink.new_ink(column_before, column_after))[:, 0] >= MIN_MARK_PIXELS


def _longest_visit(nearness: np.ndarray) -> slice:
    """A mark is made in one visit of the hand: the longest, and not one in which it happened to pass."""
    is_near = nearness >= NEAR_SHARE * nearness.max()
    visits = [slice(start, end) for start, end in runs(is_near) if is_near[start]]
    return max(visits, key=lambda visit: nearness[visit].sum())
