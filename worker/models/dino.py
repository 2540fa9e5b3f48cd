"""Describes each patch of a small picture with DINOv2-small (Oquab et al., 2023), as an OpenVINO graph."""

from pathlib import Path

import numpy as np
import openvino as ov
import openvino.opset13 as op
from safetensors.numpy import load_file
from scipy.ndimage import zoom

from worker.models.catalogue import PATCHES
from worker.models.detr import PIXEL_MEAN, PIXEL_STD
from worker.models.layers import Layers, attention
from worker.models.runtime import Network

# The published model's own sizes.
WIDTH, HEADS, NORM_EPSILON = 384, 6, 1e-6
PATCH = 14  # pixels
TRAINED_SIDE = 37  # patches

ROWS, COLUMNS = 10, 8  # patches of the pictures that it is given here
DEPTHS = (8, 12)  # the layers that are read: the first finds fewer false hands in a crowd, the second misses fewer
CHANNELS = WIDTH * len(DEPTHS)


class PatchReader:
    def __init__(self, models: Path, threads: int) -> None:
        self._network = Network(_build(models / PATCHES.name), threads)

    def read(self, pictures: list[np.ndarray]) -> np.ndarray:
        """Features (pictures, ROWS, COLUMNS, CHANNELS) of RGB pictures of ROWS by COLUMNS patches."""
        [tokens] = self._network.in_batches([picture[None] for picture in pictures])
        return tokens[:, 1:].reshape(-1, ROWS, COLUMNS, CHANNELS)  # the first token is of the whole picture


def _build(weights: Path) -> ov.Model:
    layers = _Layers(load_file(weights), NORM_EPSILON)
    pictures = op.parameter([Network.BATCH, ROWS * PATCH, COLUMNS * PATCH, 3], np.uint8)
    x, read = layers.tokens(pictures), []
    for index in range(max(DEPTHS)):
        x = layers.block(x, f"encoder.layer.{index}")
        if index + 1 in DEPTHS:
            read.append(layers.normalise(x, "layernorm"))
    return ov.Model([op.concat(read, -1)], [pictures])


class _Layers(Layers):
    def tokens(self, pictures: ov.Node) -> ov.Node:
        planes = op.transpose(op.convert(pictures, np.float32), [0, 3, 1, 2])
        planes = op.divide(op.subtract(planes, PIXEL_MEAN), PIXEL_STD)
        kernel, bias = (self.weights[f"embeddings.patch_embeddings.projection.{part}"] for part in ("weight", "bias"))
        patches = op.convolution(planes, op.constant(kernel), [PATCH, PATCH], [0, 0], [0, 0], [1, 1])
        patches = op.transpose(op.reshape(patches, [0, 0, -1], True), [0, 2, 1])

        [positions] = self.weights["embeddings.position_embeddings"]
        trained = positions[1:].reshape(TRAINED_SIDE, TRAINED_SIDE, WIDTH)
        factors = (ROWS / TRAINED_SIDE, COLUMNS / TRAINED_SIDE, 1)
        resized = zoom(trained, factors, order=1, mode="nearest", grid_mode=True).reshape(1, -1, WIDTH)
        of_whole = np.tile(self.weights["embeddings.cls_token"] + positions[0], (Network.BATCH, 1, 1))
        return op.concat([op.constant(of_whole), op.add(patches, op.constant(resized + bias))], 1)

    def block(self, x: ov.Node, name: str) -> ov.Node:
        y = self.normalise(x, f"{name}.norm1")
        parts = [self.linear(y, f"{name}.attention.attention.{part}") for part in ("query", "key", "value")]
        y = self.linear(attention(parts, HEADS, WIDTH), f"{name}.attention.output.dense")
        x = op.add(x, op.multiply(y, self.weights[f"{name}.layer_scale1.lambda1"]))
        y = op.gelu(self.linear(self.normalise(x, f"{name}.norm2"), f"{name}.mlp.fc1"), "erf")
        y = self.linear(y, f"{name}.mlp.fc2")
        return op.add(x, op.multiply(y, self.weights[f"{name}.layer_scale2.lambda1"]))
