"""The layers that transformers share, as OpenVINO nodes."""

from dataclasses import dataclass

import numpy as np
import openvino as ov
import openvino.opset13 as op

from worker.models.tensors import quantised

ZERO_POINT = 128  # OpenVINO's quick path takes unsigned weights


@dataclass(frozen=True)
class Layers:
    weights: dict[str, np.ndarray]
    epsilon: float = 1e-5

    def linear(self, x: ov.Node, name: str) -> ov.Node:
        weight = self.weights[f"{name}.weight"]
        matrix = op.constant(weight.reshape(len(weight), -1))  # a bare array would be turned into a list first
        return op.add(op.matmul(x, matrix, False, True), self.weights[f"{name}.bias"])

    def normalise(self, x: ov.Node, name: str) -> ov.Node:
        return normalise(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"], self.epsilon)


def normalise(x: ov.Node, gain: np.ndarray, bias: np.ndarray, epsilon: float) -> ov.Node:
    """Layer normalisation over the last axis."""
    standard = op.mvn(x, np.array([-1]), True, epsilon, "inside_sqrt")
    return op.add(op.multiply(standard, gain), bias)


def times_8_bit(x: ov.Node, weight: np.ndarray) -> ov.Node:
    """The product with a weight (outputs, inputs, ...), which is stored in 8 bits."""
    signed, scales = quantised(weight.reshape(len(weight), -1))
    stored = op.constant((signed.astype(np.int16) + ZERO_POINT).astype(np.uint8))
    zero = op.constant(np.full((len(weight), 1), ZERO_POINT, np.uint8))
    centred = op.subtract(op.convert(stored, np.float32), op.convert(zero, np.float32))
    return op.matmul(x, op.multiply(centred, op.constant(1 / scales[:, None])), False, True)


def attention(query_key_value: list[ov.Node], heads: int, width: int) -> ov.Node:
    split = [op.transpose(op.reshape(x, [0, 0, heads, width // heads], True), [0, 2, 1, 3]) for x in query_key_value]
    return op.reshape(op.transpose(op.scaled_dot_product_attention(*split), [0, 2, 1, 3]), [0, 0, width], True)
