"""How heads appear to the inner layers of MediaPipe's face finder, which respond to the way they are turned."""

from pathlib import Path

import numpy as np
import openvino as ov

from worker.models.catalogue import FACE
from worker.models.crops import cut_out
from worker.models.runtime import Network, last_sum, read_model

SIDE = 64  # pixels: half the model's own, which tells postures apart as well in a quarter of the time
BATCH = 4  # heads at once: more are hardly quicker, and leave more places empty
INNER_LAYERS = ((88, 16, 16), (96, 8, 8))  # channels, rows and columns at the model's own size, by which they are found
FINE_MIDDLE, COARSE_MIDDLE = np.s_[..., 2:6, 2:6], np.s_[..., 1:3, 1:3]  # the middle half of each, at SIDE


class FaceReader:
    def __init__(self, models: Path, threads: int) -> None:
        whole = read_model(models / FACE.name)
        model = ov.Model([last_sum(whole, shape) for shape in INNER_LAYERS], whole.get_parameters())
        model.reshape([BATCH, SIDE, SIDE, 3])
        self._network = Network(model, threads)

    def read(self, picture: np.ndarray, heads: np.ndarray, sides: np.ndarray) -> np.ndarray:
        """Both layers averaged over the middle of a square around each head: (heads, channels)."""
        squares = np.hstack([heads - sides[:, None] / 2, heads + sides[:, None] / 2])
        crops = [cut_out(picture, box, box[:2], side, SIDE) for box, side in zip(squares, sides, strict=True)]
        fine, coarse = self._in_batches([2 * crop - 1 for crop in crops])  # the model takes -1 to 1
        activations = [np.maximum(layer, 0) for layer in (fine[FINE_MIDDLE], coarse[COARSE_MIDDLE])]
        return np.hstack([layer.mean((2, 3)) for layer in activations])

    def _in_batches(self, crops: list[np.ndarray]) -> list[np.ndarray]:
        """Each of the network's outputs, for any number of crops."""
        filled = [*crops, *crops[-1:] * (-len(crops) % BATCH)]
        found = [self._network(np.concatenate(filled[i : i + BATCH])) for i in range(0, len(filled), BATCH)]
        return [np.concatenate(parts)[: len(crops)] for parts in zip(*found, strict=True)]
