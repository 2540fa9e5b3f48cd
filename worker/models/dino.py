"""Describes each patch of a small picture with DINOv2-small (Oquab et al., 2023), as an OpenVINO graph."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import openvino as ov
import openvino.opset13 as op
from safetensors.numpy import load_file
from scipy.ndimage import zoom

from app.weights import WeightsFile
from worker.models.catalogue import PATCHES
from worker.models.detr import PIXEL_MEAN, PIXEL_STD
from worker.models.eight_bit import linear_in_bytes, measure_ranges
from worker.models.layers import Layers, attention
from worker.models.runtime import Network

# The published model's own sizes.
WIDTH, HEADS, NORM_EPSILON = 384, 6, 1e-6
PATCH = 14  # pixels
TRAINED_SIDE = 37  # patches

ROWS, COLUMNS = 8, 8  # patches of the pictures that it is given here
DEPTHS = (8, 12)  # the layers that are read: the first finds fewer false hands in a crowd, the second misses fewer
CHANNELS = WIDTH * len(DEPTHS)
RANGES = WeightsFile(
    Path(__file__).with_name("dino.npz"),
    1,
    f"the lowest and the highest input of each channel of the linear layers in DINOv2's {max(DEPTHS)} blocks",
)
PICTURES_AT_ONCE = 8  # more are no quicker, and each number of them has kernels of its own

Linear = Callable[[ov.Node, str], ov.Node]  # applies the layer of that name


class PatchReader:
    def __init__(self, models: Path, threads: int) -> None:
        layers, ranges = _load(models), RANGES.load()

        def linear(x: ov.Node, name: str) -> ov.Node:
            return linear_in_bytes(x, layers.weights[f"{name}.weight"], layers.weights[f"{name}.bias"], ranges[name])

        self._network = Network(layers.model(linear), threads, is_precise=True)

    def read(self, pictures: list[np.ndarray]) -> np.ndarray:
        """Features (pictures, ROWS, COLUMNS, CHANNELS) of RGB pictures of ROWS by COLUMNS patches."""
        starts = range(0, len(pictures), PICTURES_AT_ONCE)
        tokens = np.concatenate([self._network(np.array(pictures[i : i + PICTURES_AT_ONCE]))[0] for i in starts])
        return tokens[:, 1:].reshape(-1, ROWS, COLUMNS, CHANNELS)  # the first token is of the whole picture


def ranges_for(models: Path, pictures: list[np.ndarray]) -> dict[str, np.ndarray]:
    """What RANGES holds, as the unrounded model gives it for pictures like those of `PatchReader.read`."""
    layers, inputs = _load(models), {}

    def linear(x: ov.Node, name: str) -> ov.Node:
        inputs[name] = x.output(0)
        return layers.linear(x, name)

    return measure_ranges(layers.model(linear), inputs, [0, 1], (picture[None] for picture in pictures))


def _load(models: Path) -> "_Layers":
    return _Layers(load_file(models / PATCHES.name), NORM_EPSILON)


class _Layers(Layers):
    def model(self, linear: Linear) -> ov.Model:
        pictures = op.parameter([-1, ROWS * PATCH, COLUMNS * PATCH, 3], np.uint8)
        x, read = self.tokens(pictures), []
        for index in range(max(DEPTHS)):
            x = self.block(x, f"encoder.layer.{index}", linear)
            if index + 1 in DEPTHS:
                read.append(self.normalise(x, "layernorm"))
        return ov.Model([op.concat(read, -1)], [pictures])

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
        of_whole = self.weights["embeddings.cls_token"] + positions[0]
        after_empty_token = op.pad(patches, [0, 1, 0], [0, 0, 0], "constant")
        return op.add(after_empty_token, op.constant(np.concatenate([of_whole, resized + bias], 1)))

    def block(self, x: ov.Node, name: str, linear: Linear) -> ov.Node:
        y = self.normalise(x, f"{name}.norm1")
        parts = [linear(y, f"{name}.attention.attention.{part}") for part in ("query", "key", "value")]
        y = linear(attention(parts, HEADS, WIDTH), f"{name}.attention.output.dense")
        x = op.add(x, op.multiply(y, self.weights[f"{name}.layer_scale1.lambda1"]))
        y = op.gelu(linear(self.normalise(x, f"{name}.norm2"), f"{name}.mlp.fc1"), "erf")
        y = linear(y, f"{name}.mlp.fc2")
        return op.add(x, op.multiply(y, self.weights[f"{name}.layer_scale2.lambda1"]))
