"""Tells a new slide from more of the same one.

An ink map is the strength of ink (height, width) on a straightened screen, with UNKNOWN where it was hidden.
A slide is new when ink has gone. Builds and pens only add, and a cursor takes away too little.
"""

import numpy as np

from worker.room import ink

UNKNOWN = 255
BLANK_PIXELS = 50  # of ink: with fewer a slide is blank
FILLED_PIXELS = 2 * BLANK_PIXELS  # and with more it surely is not
GONE_PIXELS, GONE_SHARE = 190, 0.04  # of the ink: more than both must go
MOSTLY_GONE_SHARE = 0.5  # of the ink, which is enough however little there was, and wherever
WEBCAM_CORNER = (0.36, 0.25)  # of the height and width
WEBCAM_SHARE = 0.85  # of the ink that went: if one corner holds more, it was a webcam's picture there


def is_blank(ink_map: np.ndarray) -> bool:
    return bool(((ink_map > ink.STRONG) & (ink_map != UNKNOWN)).sum() < BLANK_PIXELS)


def is_new_slide(before: np.ndarray, after: np.ndarray) -> bool:
    """Between two ink maps, over the parts that both know."""
    is_known = (before != UNKNOWN) & (after != UNKNOWN)
    inked_before, inked_after = (before > ink.STRONG)[is_known].sum(), (after > ink.STRONG)[is_known].sum()
    if min(inked_before, inked_after) < BLANK_PIXELS:
        return bool(max(inked_before, inked_after) > FILLED_PIXELS)

    is_gone = ink.new_ink(after, before) & is_known
    gone, in_corner = is_gone.sum(), _most_in_a_corner(is_gone)
    gone_from_slide = gone - in_corner if in_corner > WEBCAM_SHARE * gone else gone
    return bool(
        gone_from_slide > max(GONE_PIXELS, GONE_SHARE * inked_before) or gone > MOSTLY_GONE_SHARE * inked_before
    )


def shows_more(before: np.ndarray, after: np.ndarray) -> bool:
    """Whether the later ink map of one slide adds a build, or a part that had been hidden."""
    is_added = (after != UNKNOWN) & ((before == UNKNOWN) | ink.new_ink(before, after))
    return bool(is_added.sum() > BLANK_PIXELS)


def _most_in_a_corner(mask: np.ndarray) -> int:
    """The pixels in the fullest of the corners where a webcam may be. The top left is the title's."""
    rows, columns = np.multiply(WEBCAM_CORNER, mask.shape).astype(int)
    corners = mask[:rows, -columns:], mask[-rows:, :columns], mask[-rows:, -columns:]
    return max(int(corner.sum()) for corner in corners)
