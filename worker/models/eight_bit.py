"""Layers whose inputs and weights are both bytes, which take half the time of bf16 and a third of 32 bits.

A layer's `ranges` (2, inputs) are the lowest and the highest value of each channel, as measured on real pictures.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import openvino as ov
import openvino.opset13 as op

from worker.models.runtime import Network
from worker.models.tensors import quantised

TOP_LEVEL = 255
HEADROOM = 1.1  # times the range that was measured, for inputs unlike those
MIN_RANGE = 1e-3  # of a channel that never varies
# At 1 each channel has a step of its own, and the weights take all the unevenness; at 0 they share the widest's.
# This is SmoothQuant's migration strength (Xiao et al., 2023).
OWN_STEP = 0.75


class _Rounded(NamedTuple):
    """A product with a weight, as one of bytes."""

    starts: np.ndarray  # (inputs,) the value at level 0
    steps: np.ndarray  # (inputs,) from one level to the next
    matrix: ov.Node  # in the weight's shape, which takes levels
    offset: np.ndarray  # (outputs,) to be added to the product


def linear_in_bytes(x: ov.Node, weight: np.ndarray, bias: np.ndarray, ranges: np.ndarray) -> ov.Node:
    """Of x (batch, tokens, inputs), with a weight (outputs, inputs)."""
    starts, steps, matrix, offset = _rounded(weight, ranges)
    scaled = op.add(op.multiply(x, _floats(1 / steps)), _floats(-starts / steps))  # OpenVINO's channels are axis 1
    return op.add(op.matmul(_levels(scaled, 0, TOP_LEVEL), matrix, False, True), _floats(bias + offset))


def convolve_in_bytes(convolutions: list[ov.Node], ranges: list[np.ndarray]) -> None:
    """Rewires convolutions of one pixel, in the model that holds them."""
    kernels = Network(ov.Model([node.input_value(1) for node in convolutions], []), 1, is_precise=True)()
    for node, kernel, own_ranges in zip(convolutions, kernels, ranges, strict=True):
        starts, steps, matrix, offset = _rounded(kernel, own_ranges)
        lowest, highest = (limit.reshape(1, -1, 1, 1) for limit in (starts, starts + TOP_LEVEL * steps))
        node.input(0).replace_source_output(_levels(node.input_value(0), lowest, highest).output(0))
        node.input(1).replace_source_output(matrix.output(0))
        readers = node.output(0).get_target_inputs()
        shifted = op.add(node, _floats(offset.reshape(1, -1, 1, 1)))
        for reader in readers:
            reader.replace_source_output(shifted.output(0))


def rectified_in_bytes(x: ov.Node, highest: np.ndarray) -> ov.Node:
    """Values from zero up, in even steps. A convolution of them with a `kernel_in_bytes` is one of bytes."""
    limits = _floats(0), _floats(HEADROOM * highest)
    return op.fake_quantize(x, *limits, *limits, TOP_LEVEL + 1)


def kernel_in_bytes(kernel: np.ndarray) -> ov.Node:
    return _stored(*quantised(kernel))


def measure_ranges(
    model: ov.Model, layer_inputs: Mapping[str, ov.Output], pooled_axes: list[int], batches: Iterable[np.ndarray]
) -> dict[str, np.ndarray]:
    """The ranges of some values inside a model, which is run on the batches, over their `pooled_axes`."""
    extremes = [
        op.concat([op.unsqueeze(extreme(x, pooled_axes), 0) for extreme in (op.reduce_min, op.reduce_max)], 0)
        for x in layer_inputs.values()
    ]
    network = Network(ov.Model(extremes, model.get_parameters()), 1, is_precise=True)
    by_layer = map(np.concatenate, zip(*map(network, batches), strict=True))
    return {name: np.array([each.min(0), each.max(0)]) for name, each in zip(layer_inputs, by_layer, strict=True)}


def _rounded(weight: np.ndarray, ranges: np.ndarray) -> _Rounded:
    lowest, highest = ranges
    widths = np.maximum(highest - lowest, MIN_RANGE)
    steps = HEADROOM * widths**OWN_STEP * widths.max() ** (1 - OWN_STEP) / TOP_LEVEL
    # Most values lie near zero, so that is given a level of its own, at which the weights' rounding costs nothing.
    usual = np.clip(0, lowest, highest)
    usual_level = np.rint(TOP_LEVEL * (usual - lowest) / widths)

    flat = weight.reshape(len(weight), -1)
    signed, scales = quantised(flat * steps)
    matrix = _stored(signed.reshape(weight.shape), scales)
    return _Rounded(usual - usual_level * steps, steps, matrix, flat @ usual - signed @ usual_level / scales)


def _stored(signed: np.ndarray, scales: np.ndarray) -> ov.Node:
    by_row = scales.reshape(-1, *[1] * (signed.ndim - 1))
    return op.multiply(op.convert(op.constant(signed), np.float32), _floats(1 / by_row))


def _levels(x: ov.Node | ov.Output, lowest: np.ndarray | int, highest: np.ndarray | int) -> ov.Node:
    return op.fake_quantize(x, _floats(lowest), _floats(highest), _floats(0), _floats(TOP_LEVEL), TOP_LEVEL + 1)


def _floats(values: np.ndarray | int) -> ov.Node:
    return op.constant(np.array(values, np.float32))
