"""The layers that transformers share, as OpenVINO nodes."""

from dataclasses import dataclass

import numpy as np
import openvino as ov
import openvino.opset13 as op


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


def attention(query_key_value: list[ov.Node], heads: int, width: int) -> ov.Node:
    split = [op.transpose(op.reshape(x, [0, 0, heads, width // heads], True), [0, 2, 1, 3]) for x in query_key_value]
    return op.reshape(op.transpose(op.scaled_dot_product_attention(*split), [0, 2, 1, 3]), [0, 0, width], True)
