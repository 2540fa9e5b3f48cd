"""DETR ResNet-50 (Carion et al., 2020) as an OpenVINO graph, built from its published weights."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import openvino as ov
import openvino.opset13 as op
from safetensors.numpy import load_file

from app.weights import WeightsFile
from worker.models.eight_bit import kernel_in_bytes, measure_ranges, rectified_in_bytes
from worker.models.layers import Layers, attention

# The published model's own sizes, and ImageNet's pixel statistics.
WIDTH = 256
HEADS = 8
LAYERS = 6
BLOCKS_PER_STAGE = (3, 4, 6, 3)
STRIDE = 32  # pixels for each cell of the backbone's output
POSITION_TEMPERATURE = 10000
BATCH_NORM_EPSILON = 1e-5
PIXEL_MEAN = np.array([0.485, 0.456, 0.406], np.float32).reshape(1, 3, 1, 1) * 255
PIXEL_STD = np.array([0.229, 0.224, 0.225], np.float32).reshape(1, 3, 1, 1) * 255
RANGES = WeightsFile(
    Path(__file__).with_name("detr.npz"), 1, "the lowest and the highest input of the convolutions in DETR's backbone"
)

Rounding = Callable[[ov.Node, str], ov.Node]  # of the values that have that name


def build_detr(weights: Path) -> ov.Model:
    """Takes RGB bytes (1, H, W, 3) and `positions`; gives class probabilities (1, 100, 92) and boxes (1, 100, 4)."""
    layers, ranges = _Transformer(load_file(weights)), RANGES.load()
    image = op.parameter([1, -1, -1, 3], np.uint8)
    position = op.parameter([1, -1, WIDTH], np.float32)
    backbone = _Backbone(layers.weights, lambda x, name: rectified_in_bytes(x, ranges[name].max()), kernel_in_bytes)
    features = backbone.features(image)
    objects = layers.decoder(layers.encoder(features, position), position)
    box = objects
    for index, activation in enumerate((op.relu, op.relu, op.sigmoid)):
        box = activation(layers.linear(box, f"bbox_predictor.layers.{index}"))
    return ov.Model([op.softmax(layers.linear(objects, "class_labels_classifier"), -1), box], [image, position])


def ranges_for(weights: Path, pictures: list[np.ndarray]) -> dict[str, np.ndarray]:
    """What RANGES holds, as the unrounded model gives it for some RGB pictures."""
    image, inputs = op.parameter([1, -1, -1, 3], np.uint8), {}

    def noted(x: ov.Node, name: str) -> ov.Node:
        inputs[name] = x.output(0)
        return x

    model = ov.Model([_Backbone(load_file(weights), noted, op.constant).features(image)], [image])
    return measure_ranges(model, inputs, [0, 1, 2, 3], (picture[None] for picture in pictures))


def positions(height: int, width: int) -> np.ndarray:
    """The sine position code of a picture whose sides are multiples of STRIDE: (1, cells, WIDTH)."""
    rows, columns = height // STRIDE, width // STRIDE
    periods = POSITION_TEMPERATURE ** (np.arange(0, WIDTH // 2, 2) / (WIDTH // 2))

    def waves(count: int) -> np.ndarray:
        angles = (np.arange(1, count + 1) / count * 2 * np.pi)[:, None] / periods
        return np.stack([np.sin(angles), np.cos(angles)], -1).reshape(count, -1)

    code = np.hstack([np.repeat(waves(rows), columns, 0), np.tile(waves(columns), (rows, 1))])
    return code[None].astype(np.float32)


@dataclass(frozen=True)
class _Backbone:
    """ResNet-50, which is four fifths of the work. All but its first convolution may be of bytes."""

    weights: dict[str, np.ndarray]
    rounded: Rounding
    kernel: Callable[[np.ndarray], ov.Node]

    def features(self, image: ov.Node) -> ov.Node:
        root = "model.backbone.conv_encoder.model"
        planes = op.transpose(op.convert(image, np.float32), [0, 3, 1, 2])
        x = op.divide(op.subtract(planes, PIXEL_MEAN), PIXEL_STD)
        x = self.convolution(x, f"{root}.conv1", f"{root}.bn1", 2, op.constant)
        x = op.relu(op.max_pool(x, [2, 2], [1, 1], [1, 1], [1, 1], [3, 3]).output(0))
        for stage, blocks in enumerate(BLOCKS_PER_STAGE, 1):
            for block in range(blocks):
                stride = 2 if stage > 1 and block == 0 else 1
                x = self.bottleneck(x, f"{root}.layer{stage}.{block}", stride, projects=block == 0)
        return x

    def bottleneck(self, x: ov.Node, name: str, stride: int, projects: bool) -> ov.Node:
        """One residual block. The first of each stage `projects` its shortcut to the new shape."""
        x = y = self.rounded(x, f"{name}.conv1")
        for step, own_stride in ((1, 1), (2, stride)):
            y = op.relu(self.convolution(y, f"{name}.conv{step}", f"{name}.bn{step}", own_stride, self.kernel))
            y = self.rounded(y, f"{name}.conv{step + 1}")
        y = self.convolution(y, f"{name}.conv3", f"{name}.bn3", 1, self.kernel)
        if projects:
            x = self.convolution(x, f"{name}.downsample.0", f"{name}.downsample.1", stride, self.kernel)
        return op.relu(op.add(x, y))

    def convolution(
        self, x: ov.Node, name: str, batch_norm: str, stride: int, stored: Callable[[np.ndarray], ov.Node]
    ) -> ov.Node:
        """With its batch normalisation folded into the kernel."""
        kernel = self.weights[f"{name}.weight"]
        gain = self.weights[f"{batch_norm}.weight"] / np.sqrt(
            self.weights[f"{batch_norm}.running_var"] + BATCH_NORM_EPSILON
        )
        bias = self.weights[f"{batch_norm}.bias"] - self.weights[f"{batch_norm}.running_mean"] * gain
        pad = [kernel.shape[-1] // 2] * 2
        x = op.convolution(x, stored(kernel * gain[:, None, None, None]), [stride] * 2, pad, pad, [1, 1])
        return op.add(x, bias.reshape(1, -1, 1, 1))


class _Transformer(Layers):
    def encoder(self, features: ov.Node, position: ov.Node) -> ov.Node:
        cells = op.transpose(op.reshape(features, [0, 0, -1], True), [0, 2, 1])
        x = self.linear(cells, "model.input_projection")
        for index in range(LAYERS):
            name, placed = f"model.encoder.layers.{index}", op.add(x, position)
            x = self.feed_forward(self.attend(x, placed, placed, x, f"{name}.self_attn"), name)
        return x

    def decoder(self, memory: ov.Node, position: ov.Node) -> ov.Node:
        queries = self.weights["model.query_position_embeddings.weight"][None]
        x, placed_memory = op.constant(np.zeros_like(queries)), op.add(memory, position)
        for index in range(LAYERS):
            name, placed = f"model.decoder.layers.{index}", op.add(x, queries)
            x = self.attend(x, placed, placed, x, f"{name}.self_attn")
            x = self.attend(x, op.add(x, queries), placed_memory, memory, f"{name}.encoder_attn")
            x = self.feed_forward(x, name)
        return self.normalise(x, "model.decoder.layernorm")

    def attend(self, x: ov.Node, query: ov.Node, key: ov.Node, value: ov.Node, name: str) -> ov.Node:
        parts = (("q", query), ("k", key), ("v", value))
        mixed = attention([self.linear(source, f"{name}.{part}_proj") for part, source in parts], HEADS, WIDTH)
        return self.normalise(op.add(x, self.linear(mixed, f"{name}.out_proj")), f"{name}_layer_norm")

    def feed_forward(self, x: ov.Node, name: str) -> ov.Node:
        y = self.linear(op.relu(self.linear(x, f"{name}.fc1")), f"{name}.fc2")
        return self.normalise(op.add(x, y), f"{name}.final_layer_norm")
