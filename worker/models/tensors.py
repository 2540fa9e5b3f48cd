"""Reads a maker's weights one tensor at a time, and makes them small."""

from pathlib import Path

import numpy as np
from safetensors import safe_open

INT8_MAX = 127


class Tensors:
    """The file is mapped afresh for each tensor. Left open, all that had been read would count as memory in use."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with safe_open(path, "np") as file:
            self.names = set(file.keys())

    def __getitem__(self, name: str) -> np.ndarray:
        with safe_open(self._path, "np") as file:
            return file.get_tensor(name).astype(np.float32, copy=False)


def quantised(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Signed bytes of the same shape, and for each row the number that it was multiplied by."""
    largest = np.abs(weight).reshape(len(weight), -1).max(1)
    scales = INT8_MAX / np.where(largest > 1e-20, largest, INT8_MAX)
    scaled = weight * scales.reshape(-1, *[1] * (weight.ndim - 1))
    return np.rint(scaled, out=scaled).astype(np.int8), scales.astype(np.float32)
