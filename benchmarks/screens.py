"""Screens found in halls that did not choose the thresholds: python -m benchmarks.screens DATA"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import cv2
import numpy as np
import typer

from benchmarks.figures import Figures, show
from benchmarks.pipeline import load_models
from benchmarks.screen_variants import VARIANTS, Still
from worker.media.pictures import fit_within
from worker.models.boxes import overlaps
from worker.models.loading import Models
from worker.room.background import empty_room
from worker.room.quads import bounds
from worker.room.screen_detection import THRESHOLDS, Candidate, Thresholds, choose_screens
from worker.room.snapshots import SMALL_SIDE, Snapshot
from worker.room.surfaces import screen_candidates

STILLS = 9  # of each lecture: as many as the survey takes of a few minutes
FOUND_OVERLAP, FALSE_OVERLAP = 0.75, 0.5  # intersection over union of boxes
FALSE_COST = 0.5  # of a false screen, where missing all of a lecture's costs 1
CLOCKWISE = (0, 1, 3, 2)  # the labels' corners
CHOICES = [Thresholds(*each) for each in product((0.1, 0.15, 0.2, 0.25), (0.05, 0.1, 0.15, 0.2), (1, 1.1, 1.2, 1.4))]


@dataclass(frozen=True)
class Case:
    """One variant of one lecture."""

    hall: str
    variant: str
    candidates: list[Candidate]
    truth: np.ndarray  # (screens in all the stills, 4) boxes
    size: tuple[int, int]

    def result(self, thresholds: Thresholds) -> tuple[float, int]:
        """The share of the true screens that are found, or NaN without any, and the number of false ones."""
        found = _boxes((screen.quad for screen in choose_screens(self.candidates, thresholds)), self.size)
        overlap = overlaps(self.truth, found)
        recall = (overlap > FOUND_OVERLAP).any(1).mean() if len(self.truth) else np.nan
        return float(recall), int((overlap < FALSE_OVERLAP).all(0).sum())


def main(data: Path) -> None:
    cases = list(_cases(data / "screens", load_models()))
    halls = sorted({case.hall for case in cases})
    chosen = {hall: _best_thresholds([case for case in cases if case.hall != hall]) for hall in halls}
    rows: dict[str, Figures] = {}
    for variant in VARIANTS:
        own = [case for case in cases if case.variant == variant]
        left_out = np.array([case.result(chosen[case.hall]) for case in own])
        shipped = np.array([case.result(THRESHOLDS) for case in own])
        rows[variant] = {
            **{hall: float(left_out[[case.hall == hall for case in own], 0].mean()) for hall in halls},
            "Found, hall left out": float(left_out[:, 0].mean()),
            "False, hall left out": int(left_out[:, 1].sum()),
            "Found, as shipped": float(shipped[:, 0].mean()),
            "False, as shipped": int(shipped[:, 1].sum()),
        }
    show("Screens", rows)
    choices = {f"Without {hall}": vars(thresholds) for hall, thresholds in chosen.items()}
    show("Thresholds", {**choices, "With all halls": vars(_best_thresholds(cases)), "Shipped": vars(THRESHOLDS)})


def _best_thresholds(cases: list[Case]) -> Thresholds:
    def merit(thresholds: Thresholds) -> float:
        recalls, false = np.array([case.result(thresholds) for case in cases]).T
        return np.nansum(recalls) - FALSE_COST * false.sum()

    return max(CHOICES, key=merit)


def _cases(folder: Path, models: Models) -> Iterator[Case]:
    lectures = defaultdict(list)
    for frame in json.loads((folder / "labels.json").read_bytes()):
        lectures[Path(frame["file"]).parent.name].append(frame)
    for name, frames in lectures.items():
        _course, hall, _date = name.split("-")
        recorded = _stills(folder, [frames[int((i + 0.5) * len(frames) / STILLS)] for i in range(STILLS)], models)
        for variant, change in VARIANTS.items():
            stills = change(recorded)
            snapshots = [Snapshot.of(still.picture, still.people) for still in stills]
            room, _ = empty_room(snapshots)
            size = snapshots[0].size
            truth = _boxes((quad for still in stills for quad in still.screens), size)
            yield Case(hall, variant, screen_candidates(snapshots, room), truth, size)


def _stills(folder: Path, frames: list[dict], models: Models) -> list[Still]:
    """At the size of the survey's snapshots."""
    pictures = [np.asarray(cv2.imread(str(folder / frame["file"]), cv2.IMREAD_COLOR_RGB)) for frame in frames]
    tiles = models.people.plan_tiles(pictures[0])
    stills = []
    for frame, picture in zip(frames, pictures, strict=True):
        small = fit_within(picture, SMALL_SIDE)
        scale = len(small) / len(picture)
        screens = [np.array([(int(each[f"x{i}"]), int(each[f"y{i}"])) for i in CLOCKWISE]) for each in frame["screens"]]
        stills.append(Still(small, scale * models.people.find(picture, tiles), [scale * quad for quad in screens]))
    return stills


def _boxes(quads: Iterable[np.ndarray], size: tuple[int, int]) -> np.ndarray:
    return np.reshape([bounds(quad) for quad in quads], (-1, 4)).clip(0, np.tile(size, 2))


if __name__ == "__main__":
    typer.run(main)
