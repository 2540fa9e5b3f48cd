"""A closer look for a raised hand, in the space around a student's head.

The pose model sees little above the head, and takes a chin on a hand for a raised one. A vision transformer tells them
apart, at three times the cost, so it is given only the likeliest few seats.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import logsumexp

from app.weights import WeightsFile
from worker.models.crops import cut_out
from worker.models.dino import COLUMNS, DEPTHS, PATCH, ROWS

PATCH_SIDE = 0.2  # body widths: about a hand
ROWS_ABOVE_HEAD = 6  # of the patches, above the middle of the head
SIDES = 2  # of the head: the left and the right half of the patches
ANYWHERE, HIGH = range(2)  # the kinds of hand
WEIGHTS = WeightsFile(
    Path(__file__).with_name("hand_search.npz"),
    1,
    f"DINOv2 layers {DEPTHS} of {ROWS} by {COLUMNS} patches of {PATCH_SIDE} body widths, to any and to a high hand",
)

# All in log odds.
WORTH_A_LOOK = np.array([0.5, -0.5])  # by the pose alone, for each kind: a high hand counts even if it is the only one
WORTH_A_LOOK_AMONG_HANDS = -1.5  # of either kind, where others are up
POSE_WEIGHT = 0.5  # against 1 for the closer look
FOUND = 0.5
ALIKE_ARMS = 2.0  # between the two of someone who stretches
NO_HAND = -6.0

FRUITLESS_LOOKS = 4  # in a row, after which the less likely seats are left
SEVERAL_HANDS = 3  # found in the likely seats, for the doubtful ones to be searched too
SAME_ARM = np.array([0.3, 0.6])  # body widths across and down between two finds of one arm, from neighbouring seats
SAME_HEAD = 0.5  # body widths between two finds of one head: about its own width
TWO_ARMS = 0.5  # body widths between them, at least


@dataclass(frozen=True)
class HandSearch:
    """Scores each patch by its look and its place. The last axis of each array is the kind of hand."""

    weights: np.ndarray  # (CHANNELS, 2)
    places: np.ndarray  # (ROWS, COLUMNS, 2), the same on the left and the right

    @classmethod
    def load(cls) -> "HandSearch":
        return cls(**WEIGHTS.load())

    def log_odds(
        self,
        by_pose: np.ndarray,
        heads: np.ndarray,
        units: np.ndarray,
        look: Callable[[np.ndarray], np.ndarray],
        beside: np.ndarray | float = np.inf,
    ) -> np.ndarray:
        """Of each kind of hand (students, 2), given the same from the pose alone, and from a sample `beside` this one.

        `heads` (students, 2) and the body widths `units` are in one unit. `look` takes some students' numbers, and
        gives the features (students, ROWS, COLUMNS, CHANNELS) of what is `around_head`.
        """
        by_side, hands = np.full((len(heads), SIDES, 2), NO_HAND), np.zeros((len(heads), SIDES, 2))

        def has_hand(students: np.ndarray) -> np.ndarray:
            by_patch = look(students) @ self.weights + self.places + POSE_WEIGHT * by_pose[students, None, None]
            by_patch = np.stack(np.split(by_patch, SIDES, 2), 1)
            by_side[students] = logsumexp(by_patch, (2, 3))
            hands[students] = heads[students, None] + units[students, None, None] * _best_places(by_patch[..., HIGH])
            return by_side[students].max((1, 2)) > FOUND

        lasting = np.minimum(by_pose, beside)
        likely = _likeliest_first(lasting - WORTH_A_LOOK)
        is_found = _search_while_fruitful(likely, has_hand)
        if sum(is_found) >= SEVERAL_HANDS:
            doubtful = _likeliest_first(lasting - WORTH_A_LOOK_AMONG_HANDS)
            _search_while_fruitful(doubtful[~np.isin(doubtful, likely[: len(is_found)])], has_hand)
        by_side[_is_anothers(by_side[..., HIGH], hands, units)] = NO_HAND
        log_odds = logsumexp(by_side, 1)
        log_odds[_is_stretching(by_side[..., HIGH], hands, units), HIGH] = NO_HAND
        log_odds[_is_read_twice(log_odds.max(1), heads, units)] = NO_HAND
        return np.maximum(log_odds, NO_HAND)


def around_head(picture: np.ndarray, head: np.ndarray, unit: float) -> np.ndarray:
    """ROWS by COLUMNS patches, as RGB bytes. The head's place and the body's width are in pixels."""
    corner = head - PATCH_SIDE * unit * np.array([COLUMNS / 2, ROWS_ABOVE_HEAD])
    size = PATCH_SIDE * unit * np.array([COLUMNS, ROWS])
    [square] = cut_out(picture, np.r_[corner, corner + size], corner, size[1], ROWS * PATCH)
    return np.rint(255 * square).astype(np.uint8)


def _likeliest_first(margins: np.ndarray) -> np.ndarray:
    """The numbers of the students with a margin (students, 2) above zero for either kind of hand."""
    best = margins.max(1)
    return np.argsort(-best)[: np.sum(best > 0)]


def _search_while_fruitful(students: np.ndarray, has_hand: Callable[[np.ndarray], np.ndarray]) -> list[bool]:
    """Whether each has a hand, up to the first FRUITLESS_LOOKS in a row. Those sure to be needed are read together."""
    is_found: list[bool] = []
    end = FRUITLESS_LOOKS
    while len(batch := students[len(is_found) : end]):
        is_found += has_hand(batch).tolist()
        end = len(np.trim_zeros(is_found, "b")) + FRUITLESS_LOOKS
    return is_found


def _best_places(by_patch: np.ndarray) -> np.ndarray:
    """x and y (students, SIDES, 2) of the best of each side's patches (rows, columns), in body widths from the head."""
    width = by_patch.shape[-1]
    rows, columns = np.divmod(by_patch.reshape(*by_patch.shape[:2], -1).argmax(-1), width)
    return PATCH_SIDE * (np.stack([columns + np.array([-width, 0]), rows - ROWS_ABOVE_HEAD], -1) + 0.5)


def _is_anothers(by_side: np.ndarray, hands: np.ndarray, units: np.ndarray) -> np.ndarray:
    """Whether each hand (students, SIDES) was found more surely from another seat."""
    owners = np.repeat(np.arange(len(units)), SIDES)
    log_odds, places = by_side.ravel(), hands.reshape(-1, 2)
    is_same = (np.abs(places[:, None] - places) < units[owners, None, None] * SAME_ARM).all(-1)
    is_surer = log_odds > np.maximum(log_odds[:, None], FOUND)
    return (is_same & is_surer & (owners[:, None] != owners)).any(1).reshape(-1, SIDES)


def _is_read_twice(log_odds: np.ndarray, heads: np.ndarray, units: np.ndarray) -> np.ndarray:
    """Whether a surer seat has found the same head, as one does that is empty or hidden behind it."""
    is_same = np.linalg.norm(heads[:, None] - heads, axis=-1) < SAME_HEAD * np.maximum(units[:, None], units)
    return (is_same & (log_odds > log_odds[:, None])).any(1)


def _is_stretching(by_side: np.ndarray, hands: np.ndarray, units: np.ndarray) -> np.ndarray:
    """Whether each student has both arms up."""
    are_apart = hands[:, 1, 0] - hands[:, 0, 0] > TWO_ARMS * units
    return are_apart & (by_side.min(1) > np.maximum(FOUND, by_side.max(1) - ALIKE_ARMS))
