"""How many labelled pupils' heads a clip's blur covers, and how much of the picture that takes.

python -m benchmarks.blurring FOLDER [--every N] [--first N] [--in-turn]

FOLDER has a folder for each room, with stills and a labels.json. Each still is judged alone, whereas a clip also blurs
what the looks before and after have found. The labels are boxes around upper bodies, so the head is taken to be the
upper middle of each.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from app.settings import Settings
from worker.clips.heads import HeadFinder
from worker.models.loading import Models

HEAD = (0.15, 0.0, 0.85, 0.6)  # as fractions of a pupil's box
COVERED = 0.95  # of that area
GROUP = "discuss"  # the label of a box around several pupils


def covered_shares(mask: np.ndarray, labels: list[list]) -> Iterator[float]:
    """For each pupil. The mask has the picture's size."""
    height, width = mask.shape
    for label, x0, y0, x1, y1 in labels:
        if label != GROUP:
            left, right = (round(width * (x0 + share * (x1 - x0))) for share in HEAD[::2])
            top, bottom = (round(height * (y0 + share * (y1 - y0))) for share in HEAD[1::2])
            yield float((mask[top:bottom, left:right] > 0).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, help="use every Nth still")
    parser.add_argument("--first", type=int, default=0, help="beginning with this one")
    parser.add_argument("--in-turn", action="store_true", help="as one clip's looks, which keep what has not changed")
    options = parser.parse_args()
    detector = Models(Settings(), 1).fetch().people
    print("| Room | Stills | Heads | Covered | Picture blurred |\n|---|---|---|---|---|")
    for labels in sorted(options.folder.glob("*/labels.json")):
        stills = sorted(json.loads(labels.read_text())["frames"].items())[options.first :: options.every]
        shares: list[float] = []
        blurred, running = [], HeadFinder(detector)
        for name, pupils in stills:
            picture = cv2.imread(str(labels.parent / name), cv2.IMREAD_COLOR_RGB)
            assert picture is not None, name
            finder = running if options.in_turn else HeadFinder(detector)
            mask = cv2.resize(finder.look(picture), picture.shape[1::-1], interpolation=cv2.INTER_NEAREST)
            shares += covered_shares(mask, pupils)
            blurred.append((mask > 0).mean())
        covered = sum(share >= COVERED for share in shares)
        figures = f"{len(stills)} | {len(shares)} | {covered} ({covered / len(shares):.1%}) | {np.mean(blurred):.0%}"
        print(f"| {labels.parent.name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
