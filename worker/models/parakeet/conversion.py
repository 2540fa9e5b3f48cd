"""Builds Parakeet's encoder as an OpenVINO graph that computes in bytes, from the maker's safetensors."""

import json
from pathlib import Path

import numpy as np
import openvino as ov
import openvino.opset13 as op
from safetensors.numpy import save_file
from tokenizers import Tokenizer

from worker.models.eight_bit import TokensInBytes
from worker.models.layers import normalise
from worker.models.parakeet.layout import BLOCKS, DECODER, FIRST_BLOCK, LAST_BLOCK, MAX_FRAMES, VOCABULARY
from worker.models.parakeet.spectrum import MELS
from worker.models.tensors import Tensors

WIDTH, HEADS = 1024, 8
HEAD_WIDTH = WIDTH // HEADS
SUBSAMPLED_WIDTH = 256 * MELS // 8  # channels, times the bands left after three halvings
KERNEL = 9  # frames
EPSILON = 1e-5


def convert_parakeet(source: Path, target: Path) -> None:
    tensors = Tensors(source / "model.safetensors")
    target.mkdir()
    for name in BLOCKS:
        ov.save_model(_Encoder(tensors).block(name), target / name, compress_to_fp16=False)
    save_file(
        {name: tensors[name] for name in tensors.names if name.startswith(("decoder.", "joint."))}, target / DECODER
    )
    (target / DECODER).chmod((target / FIRST_BLOCK).stat().st_mode)  # safetensors writes for its owner alone
    numbers = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    (target / VOCABULARY).write_text(json.dumps(sorted(numbers, key=numbers.__getitem__)))


class _Encoder:
    """Takes a scaled spectrum (1, frames, MELS). Its outputs have one row for every eight of those frames."""

    def __init__(self, tensors: Tensors) -> None:
        self._tensors = tensors

    def block(self, name: str) -> ov.Model:
        """The first takes the spectrum, and the last gives what the decoder reads."""
        given = op.parameter([1, -1, MELS if name == FIRST_BLOCK else WIDTH], np.float32)
        x = self._subsample(given) if name == FIRST_BLOCK else given
        frames = op.gather(op.shape_of(x), np.array([1]), 0)
        for index in BLOCKS[name]:
            x = self._layer(x, f"encoder.layers.{index}", frames)
        return ov.Model([self._linear(x, "encoder_projector") if name == LAST_BLOCK else x], [given])

    def _layer(self, x: ov.Node, name: str, frames: ov.Node) -> ov.Node:
        x = op.add(x, self._feed_forward(self._normalise(x, f"{name}.norm_feed_forward1"), f"{name}.feed_forward1"))
        x = op.add(x, self._attend(self._normalise(x, f"{name}.norm_self_att"), f"{name}.self_attn", frames))
        x = op.add(x, self._convolve(self._normalise(x, f"{name}.norm_conv"), f"{name}.conv"))
        x = op.add(x, self._feed_forward(self._normalise(x, f"{name}.norm_feed_forward2"), f"{name}.feed_forward2"))
        return self._normalise(x, f"{name}.norm_out")

    def _subsample(self, spectrum: ov.Node) -> ov.Node:
        def kernel(index: int) -> np.ndarray:
            return self._tensors[f"encoder.subsampling.layers.{index}.weight"]

        def biased(x: ov.Node, index: int) -> ov.Node:
            return op.add(x, self._tensors[f"encoder.subsampling.layers.{index}.bias"].reshape(1, -1, 1, 1))

        halving = ([2, 2], [1, 1], [1, 1], [1, 1])  # strides, padding before and after, dilation
        pointwise = ([1, 1], [0, 0], [0, 0], [1, 1])
        x = op.relu(biased(op.convolution(op.unsqueeze(spectrum, 1), op.constant(kernel(0)), *halving), 0))
        for index in (2, 5):
            x = biased(op.group_convolution(x, op.constant(kernel(index)[:, None]), *halving), index)
            x = op.relu(biased(op.convolution(x, op.constant(kernel(index + 1)), *pointwise), index + 1))
        by_frame = op.reshape(op.transpose(x, [0, 2, 1, 3]), [0, 0, SUBSAMPLED_WIDTH], True)
        return self._linear(by_frame, "encoder.subsampling.linear")

    def _feed_forward(self, x: ov.Node, name: str) -> ov.Node:
        """A conformer adds half of each of its two."""
        return self._linear(op.swish(self._linear(x, f"{name}.linear1")), f"{name}.linear2", gain=0.5)

    def _attend(self, x: ov.Node, name: str, frames: ov.Node) -> ov.Node:
        """With relative positions, as in Transformer-XL (Dai et al., 2019)."""
        tokens = TokensInBytes(x)
        query, key, value = (
            op.transpose(
                op.reshape(self._project(tokens, f"{name}.{part}_proj"), [0, 0, HEADS, HEAD_WIDTH], True), [0, 2, 1, 3]
            )
            for part in "qkv"
        )
        for_content, for_position = (op.add(query, self._tensors[f"{name}.bias_{b}"][None, :, None]) for b in "uv")
        by_distance = op.matmul(for_position, self._distance_keys(name, frames), False, True)
        mixed = op.scaled_dot_product_attention(for_content, key, value, _by_key(by_distance, frames))
        return self._linear(op.reshape(op.transpose(mixed, [0, 2, 1, 3]), [0, 0, WIDTH], True), f"{name}.o_proj")

    def _distance_keys(self, name: str, frames: ov.Node) -> ov.Node:
        """For distances from frames - 1 down to 1 - frames. They are worked out once, for the longest input."""
        distances = np.arange(MAX_FRAMES - 1, -MAX_FRAMES, -1)
        angles = distances[:, None] / 10_000 ** (np.arange(0, WIDTH, 2) / WIDTH)
        code = np.stack([np.sin(angles), np.cos(angles)], -1).reshape(-1, WIDTH).astype(np.float32)
        keys = code @ self._tensors[f"{name}.relative_k_proj.weight"].T / np.float32(HEAD_WIDTH**0.5)
        by_head = np.ascontiguousarray(keys.reshape(1, -1, HEADS, HEAD_WIDTH).transpose(0, 2, 1, 3))
        first, last = op.subtract(np.array([MAX_FRAMES]), frames), op.add(np.array([MAX_FRAMES - 1]), frames)
        return op.slice(op.constant(by_head), first, last, [1], [2])

    def _convolve(self, x: ov.Node, name: str) -> ov.Node:
        signal, gate = op.split(self._linear(x, f"{name}.pointwise_conv1"), -1, 2).outputs()
        by_channel = op.transpose(op.multiply(signal, op.sigmoid(gate)), [0, 2, 1])
        # The batch normalisation that follows is folded into the kernel.
        norm = {
            part: self._tensors[f"{name}.norm.{part}"] for part in ("weight", "bias", "running_mean", "running_var")
        }
        gain = norm["weight"] / np.sqrt(norm["running_var"] + EPSILON)
        kernel = (self._tensors[f"{name}.depthwise_conv.weight"] * gain[:, None, None])[:, None]
        filtered = op.group_convolution(by_channel, op.constant(kernel), [1], [KERNEL // 2], [KERNEL // 2], [1])
        activated = op.swish(op.add(filtered, (norm["bias"] - norm["running_mean"] * gain)[None, :, None]))
        return self._linear(op.transpose(activated, [0, 2, 1]), f"{name}.pointwise_conv2")

    def _linear(self, x: ov.Node, name: str, gain: float = 1) -> ov.Node:
        return self._project(TokensInBytes(x), name, gain)

    def _project(self, tokens: TokensInBytes, name: str, gain: float = 1) -> ov.Node:
        product = tokens.times(np.float32(gain) * self._tensors[f"{name}.weight"])
        return op.add(product, self._tensors[f"{name}.bias"]) if f"{name}.bias" in self._tensors.names else product

    def _normalise(self, x: ov.Node, name: str) -> ov.Node:
        return normalise(x, self._tensors[f"{name}.weight"], self._tensors[f"{name}.bias"], EPSILON)


def _by_key(by_distance: ov.Node, frames: ov.Node) -> ov.Node:
    """Turns scores (queries, distances) into (queries, keys). Read in shorter rows, each row shifts by one."""
    first = op.subtract(frames, np.array([1]))
    row = op.multiply(first, np.array([2]))
    flat = op.slice(
        op.reshape(by_distance, [1, HEADS, -1], False), first, op.add(first, op.multiply(frames, row)), [1], [2]
    )
    shifted = op.reshape(flat, op.concat([op.constant(np.array([1, HEADS])), frames, row], 0), False)
    return op.slice(shifted, np.array([0]), frames, [1], [3])
