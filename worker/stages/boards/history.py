"""A board's history: what was written where and when, and the board at its fullest before each erasure."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from app.timeline.segmentation import runs
from worker.pipeline.survey import Survey
from worker.room import ink
from worker.room.boards import UNWRITTEN, Board, FullBoard, Mark
from worker.room.hands import Hands
from worker.room.quads import straightening, transform
from worker.room.teacher_path import STEP_MS
from worker.stages.boards.extraction import MIN_MARK, BoardMeasurements

ERASURE = 0.25  # of the ink: less is a correction
MIN_CELLS = 10  # of new writing, for a state worth keeping; also of the teacher's marks, for a surface to be a board
TEACHERS_SHARE = 0.4  # of a surface's changes: slides change while the teacher stands elsewhere
LOOK_BACK_MS = 3000  # the hand leaves a place a little before the place is seen clear
PIECE_START_LOOK_BACK_MS = 60_000
ONE_OBJECT = (2.2, 6000)  # cells and milliseconds between marks that belong together
NEAREST = 0.8  # of the nearest that the hand came: at those moments it may have made the mark
EDGE = 5  # pixels that may be the board's frame


def find_boards(survey: Survey, measured: BoardMeasurements, hands: Hands) -> list[Board]:
    """The surfaces that the teacher wrote on or wiped."""
    sightings = measured.sightings
    patch_of = np.where(sightings["has_ink"], np.cumsum(sightings["has_ink"]) - 1, -1)
    patches = np.concatenate([measured.patches, np.zeros((1, ink.CELL, ink.CELL, 3), np.int8)])
    boards = []
    for framing, scenery in enumerate(survey.scenery):
        for index, quad in enumerate(np.array(scenery.boards)):
            if (own := np.flatnonzero((sightings["framing"] == framing) & (sightings["board"] == index))).size:
                history = _History(quad / [1, survey.aspect], tuple(sightings["grid"][own[0]]), hands)
                for start, end in runs(sightings["time_ms"][own]):
                    history.replay(sightings[own[start:end]], patches[patch_of[own[start:end]]])
                history.keep_state(survey.media.duration_ms)
                if len(history.marks) >= max(MIN_CELLS, TEACHERS_SHARE * history.changes):
                    boards.append(Board(framing, quad, history.marks, history.states))
    return boards


def written_objects(state: FullBoard) -> Iterator[tuple[np.ndarray, int]]:
    """Cells written close together in place and time: each object's box as fractions of the board, and its start."""
    cells = np.argwhere(state.written_ms != UNWRITTEN)
    times = state.written_ms[tuple(cells.T)]
    if not len(cells):
        return
    # Rows count double, so that a line of writing holds together sooner than it joins the next.
    places = np.c_[cells * [2, 1] / ONE_OBJECT[0], times / ONE_OBJECT[1]]
    pairs = KDTree(places).query_pairs(1, np.inf, output_type="ndarray")
    count, group = connected_components(coo_array((np.ones(len(pairs)), pairs.T), (len(cells),) * 2), directed=False)
    for members in (group == index for index in range(count)):
        if members.sum() >= 2:
            corners = np.array([cells[members].min(0), cells[members].max(0) + 1]) / state.written_ms.shape
            yield corners[:, ::-1].ravel(), int(times[members].min())


def clean_picture(contrast: np.ndarray) -> np.ndarray:
    """The ink alone on white, in its own colour for a marker and in black for chalk."""
    strength = ink.strength_of(contrast)
    is_chalk = contrast[strength > ink.STRONG].sum() > 0
    darkness = np.repeat(contrast.max(-1, keepdims=True), 3, -1) if is_chalk else -contrast.astype(np.int16)
    full = np.quantile(strength[strength > ink.FAINT], 0.9) if strength.max() > ink.FAINT else 127
    darkness[:EDGE] = darkness[-EDGE:] = darkness[:, :EDGE] = darkness[:, -EDGE:] = 0
    return (255 - 235 * np.clip((darkness - ink.FAINT / 2) / full, 0, 1)).astype(np.uint8)


class _History:
    """Keeps the board as it is now, and as it would be had nothing been wiped since the last kept state."""

    def __init__(self, quad: np.ndarray, grid: tuple[int, int], hands: Hands) -> None:
        centres = np.indices(grid)[::-1].transpose(1, 2, 0) + 0.5
        self.places = transform(centres, np.linalg.inv(straightening(quad, grid[::-1])))
        self.hands = hands
        self.now, self.full = np.zeros((2, grid[0] * ink.CELL, grid[1] * ink.CELL, 3), np.int8)
        self.now_ms, self.full_ms = np.full((2, *grid), UNWRITTEN)
        self.is_known, self.is_fresh, self.is_lost, self.has_ink = np.zeros((4, *grid), bool)
        self.changes = 0
        self.marks: list[Mark] = []
        self.states: list[FullBoard] = []

    def replay(self, sightings: np.ndarray, patches: np.ndarray) -> None:
        """The cells that were seen changed at one moment."""
        cells = tuple(sightings["cell"].T)
        before, after = (ink.strength_of(x).reshape(-1, ink.CELL) for x in (ink.cells_of(self.now)[cells], patches))
        added, wiped = (
            ink.count_in_cells(ink.new_ink(*pair))[:, 0] >= MIN_MARK for pair in ((before, after), (after, before))
        )
        is_known = self.is_known[cells]
        marks = {i: self._mark(sightings[i], added[i]) for i in np.flatnonzero((added | wiped) & is_known)}
        self.marks += filter(None, marks.values())
        self.changes += len(marks)

        self.is_lost[cells] |= wiped
        # With nothing new to keep, as during the rest of an erasure, the full board just follows the present one.
        if wiped.any() and (self.is_fresh.sum() < MIN_CELLS or self.is_lost.sum() >= ERASURE * self.has_ink.sum()):
            self.keep_state(int(sightings["since_ms"][wiped].max()))

        ink.cells_of(self.now)[cells], self.is_known[cells] = patches, True
        self.now_ms[cells] = np.where(wiped, UNWRITTEN, self.now_ms[cells])
        for index, mark in marks.items():
            if added[index] and self.now_ms[cell := tuple(sightings["cell"][index])] == UNWRITTEN:
                self.now_ms[cell] = mark.time_ms if mark else sightings["time_ms"][index]
        self.is_fresh[cells] |= added
        self._copy_to_full(tuple(sightings["cell"][added | ~self.is_lost[cells]].T))

    def keep_state(self, time_ms: int) -> None:
        """Keep the full board if it holds writing that no earlier state does, and start again from the present."""
        if self.is_fresh.sum() >= MIN_CELLS:
            self.states.append(FullBoard(time_ms, self.full.copy(), self.full_ms.copy()))
        self.is_fresh[:] = self.is_lost[:] = False
        self._copy_to_full(np.nonzero(self.is_known))

    def _copy_to_full(self, cells: tuple[np.ndarray, ...]) -> None:
        patches = ink.cells_of(self.now)[cells]
        ink.cells_of(self.full)[cells], self.full_ms[cells] = patches, self.now_ms[cells]
        self.has_ink[cells] = (ink.strength_of(patches) > ink.STRONG).sum((1, 2)) >= MIN_MARK

    def _mark(self, sighting: np.ndarray, is_ink: bool) -> Mark | None:
        place = self.places[tuple(sighting["cell"])]
        since_ms, time_ms = int(sighting["since_ms"]), int(sighting["time_ms"])
        # A piece cannot know how long a cell had been hidden when it began.
        for back_ms in (LOOK_BACK_MS, PIECE_START_LOOK_BACK_MS)[: 1 + (since_ms % 60_000 == 0)]:
            window = np.arange(max(0, since_ms - back_ms) // STEP_MS, time_ms // STEP_MS)
            if (nearness := self.hands.could_touch(place, window)).any():
                # A mark is made in one visit: the longest, not a hand that happened to pass.
                is_near = nearness >= NEAREST * nearness.max()
                visit = slice(*max(runs(is_near), key=lambda run: (nearness * is_near)[slice(*run)].sum()))
                return Mark(window[visit], int(window[visit][nearness[visit].argmax()]) * STEP_MS, place, bool(is_ink))
        return None
