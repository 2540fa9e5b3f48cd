"""Draws a board's ink alone, to be read and printed."""

import numpy as np

from worker.room import ink

JPEG_QUALITY = 88  # thin strokes blur at the usual one
FRAME_PIXELS = 5  # at the edges, that may be the board's frame
FULL_INK_QUANTILE = 0.9  # of the ink's strengths: this and stronger is drawn at its darkest
MAX_DARKNESS = 235  # grey levels below white


def clean_picture(contrast: np.ndarray) -> np.ndarray:
    """From a board's contrast (height, width, 3), RGB on white: a marker in its own colour, and chalk in black."""
    strength = ink.strength_of(contrast)
    is_chalk = contrast[strength > ink.STRONG].sum() > 0
    darkness = np.repeat(contrast.max(-1, keepdims=True), 3, -1) if is_chalk else -contrast.astype(np.int16)
    darkness[:FRAME_PIXELS] = darkness[-FRAME_PIXELS:] = 0
    darkness[:, :FRAME_PIXELS] = darkness[:, -FRAME_PIXELS:] = 0
    inked = strength[strength > ink.FAINT]
    full_strength = np.quantile(inked, FULL_INK_QUANTILE) if len(inked) else ink.FULL_CONTRAST
    opacity = np.clip((darkness - ink.FAINT / 2) / full_strength, 0, 1)
    return (255 - MAX_DARKNESS * opacity).astype(np.uint8)
