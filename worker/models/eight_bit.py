"""Linear layers whose inputs and weights are both bytes, which take half the time of bf16 and a third of 32 bits."""

import numpy as np
import openvino as ov
import openvino.opset13 as op

from worker.models.tensors import quantised

LEVELS = 256
HEADROOM = 1.1  # times the range that was measured, for inputs unlike those
MIN_RANGE = 1e-3  # of a channel that never varies
# At 1 each channel has a step of its own, and the weights take all the unevenness; at 0 they share the widest's.
# This is SmoothQuant's migration strength (Xiao et al., 2023).
OWN_STEP = 0.75


def linear_in_bytes(x: ov.Node, weight: np.ndarray, bias: np.ndarray, ranges: np.ndarray) -> ov.Node:
    """Of x (batch, tokens, inputs), given `ranges` (2, inputs): the lowest and the highest value of each channel."""
    lowest, highest = ranges
    widths = np.maximum(highest - lowest, MIN_RANGE)
    steps = HEADROOM * widths**OWN_STEP * widths.max() ** (1 - OWN_STEP) / (LEVELS - 1)
    # Most values lie near zero, so that is given a level of its own, at which the weights' rounding costs nothing.
    usual = np.clip(0, lowest, highest)
    usual_level = np.rint((LEVELS - 1) * (usual - lowest) / widths)
    scaled = op.add(op.multiply(x, _floats(1 / steps)), _floats(usual_level - usual / steps))
    levels = op.fake_quantize(scaled, *map(_floats, [0, LEVELS - 1] * 2), LEVELS)

    signed, scales = quantised(weight * steps)
    matrix = op.multiply(op.convert(op.constant(signed), np.float32), _floats(1 / scales[:, None]))
    offset = bias + weight @ usual - signed @ usual_level / scales
    return op.add(op.matmul(levels, matrix, False, True), _floats(offset))


def _floats(values: np.ndarray | int) -> ov.Node:
    return op.constant(np.array(values, np.float32))
