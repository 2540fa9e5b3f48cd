"""The room apart from its people. Everything is in the pixels of the snapshots' small pictures."""

from collections.abc import Sequence

import numpy as np

from worker.models.boxes import sizes
from worker.room.snapshots import Snapshot

PERSON_MARGINS = (-2, -2, 3, 3)  # pixels added to a box: two all round, and one for rounding down
SHOULDER_SHARE = 0.3  # of a person's height, from the top of their head


def empty_room(snapshots: Sequence[Snapshot]) -> tuple[np.ndarray, np.ndarray]:
    """An RGB picture with each pixel's median where nobody hides it, and a mask of what no snapshot shows."""
    is_hidden = np.array([people_mask(snapshot) for snapshot in snapshots])
    is_unseen = np.logical_and.reduce(is_hidden)
    is_hidden &= ~is_unseen
    pictures = [snapshot.small for snapshot in snapshots]
    hidden_last = np.sort(np.where(is_hidden[..., None], np.uint8(255), pictures), 0)
    last_shown = (~is_hidden).sum(0) - 1
    middle = (last_shown / 2).round().astype(int)
    return np.take_along_axis(hidden_last, middle[None, ..., None], 0)[0], is_unseen


def people_mask(snapshot: Snapshot) -> np.ndarray:
    """(height, width) the boxes of the people."""
    mask = np.zeros(snapshot.small.shape[:2], bool)
    for left, top, right, bottom in np.maximum(_people(snapshot) + PERSON_MARGINS, 0).astype(int):
        mask[top:bottom, left:right] = True
    return mask


def is_in_reach(quad: np.ndarray, snapshots: Sequence[Snapshot]) -> bool:
    """Whether someone could write there. Floors lie below everyone's shoulders, and ceilings above everyone's head."""
    people = np.vstack([_people(snapshot) for snapshot in snapshots])
    if not len(people):
        return True
    heads = people[:, 1]
    shoulders = heads + SHOULDER_SHARE * sizes(people)[:, 1]
    top, bottom = quad[:, 1].min(), quad[:, 1].max()
    return bool(((shoulders > top) & (heads < bottom)).any())


def _people(snapshot: Snapshot) -> np.ndarray:
    return snapshot.people * len(snapshot.small) / snapshot.size[1]
