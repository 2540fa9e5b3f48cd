"""Turns Whisper's safetensors into a CTranslate2 model. CTranslate2's own converter would need PyTorch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from tokenizers import Tokenizer

from worker.models.tensors import Tensors, quantised

TIMESTAMP_SECONDS = 0.02


class _Weights(Tensors):
    def linear(self, spec: Any, *names: str) -> None:
        """Several layers that take the same input are stacked into one. Quantising each at once keeps memory low."""
        weights = [self[f"{name}.weight"] for name in names]
        biases = [
            self[f"{name}.bias"] if f"{name}.bias" in self.names else np.zeros(len(weight), np.float32)
            for name, weight in zip(names, weights, strict=True)
        ]
        spec.weight, spec.weight_scale = quantised(np.concatenate(weights))
        spec.bias = np.concatenate(biases)

    def norm(self, spec: Any, name: str) -> None:
        spec.gamma, spec.beta = self[f"{name}.weight"], self[f"{name}.bias"]


def convert_whisper(source: Path, target: Path) -> None:
    weights, config = _Weights(source / "model.safetensors"), _json(source / "config.json")
    spec = specs.WhisperSpec(
        *(config[f"{side}_{size}"] for side in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    )
    weights.linear(spec.encoder.conv1, "model.encoder.conv1")
    weights.linear(spec.encoder.conv2, "model.encoder.conv2")
    embeddings = quantised(weights["model.decoder.embed_tokens.weight"])
    for tied in (spec.decoder.embeddings, spec.decoder.projection):
        tied.weight, tied.weight_scale = embeddings
    for side, stack in (("model.encoder", spec.encoder), ("model.decoder", spec.decoder)):
        stack.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
        weights.norm(stack.layer_norm, f"{side}.layer_norm")
        for index, layer in enumerate(stack.layer):
            name = f"{side}.layers.{index}"
            _whisper_attention(weights, layer.self_attention, f"{name}.self_attn", ["qkv"])
            if stack is spec.decoder:
                _whisper_attention(weights, layer.attention, f"{name}.encoder_attn", ["q", "kv"])
            weights.linear(layer.ffn.linear_0, f"{name}.fc1")
            weights.linear(layer.ffn.linear_1, f"{name}.fc2")
            weights.norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")

    generation = _json(source / "generation_config.json")
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    tokens = _vocabulary(source)
    times = [f"<|{step * TIMESTAMP_SECONDS:.2f}|>" for step in range(config["vocab_size"] - len(tokens))]
    spec.register_vocabulary(tokens + times)
    spec.validate()
    spec.optimize()  # stores the tied weights once
    target.mkdir()
    spec.save(str(target))
    shutil.copy(source / "tokenizer.json", target)
    (target / "preprocessor_config.json").write_text(json.dumps({"feature_size": config["num_mel_bins"]}))


def _whisper_attention(weights: _Weights, spec: Any, name: str, stacked: list[str]) -> None:
    for linear, parts in zip(spec.linear, [*stacked, ["out"]], strict=True):
        weights.linear(linear, *(f"{name}.{part}_proj" for part in parts))
    weights.norm(spec.layer_norm, f"{name}_layer_norm")


def _json(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes())


def _vocabulary(folder: Path) -> list[str]:
    numbers = Tokenizer.from_file(str(folder / "tokenizer.json")).get_vocab()
    return sorted(numbers, key=numbers.__getitem__)
