"""How a head appears to the inner layers of MediaPipe's face finder, which respond to the way it is turned."""

from pathlib import Path

import numpy as np

from worker.inference.catalogue import FACE
from worker.inference.crops import cut_out
from worker.inference.runtime import Network

SIDE = 128
INNER_LAYERS = ((88, 16, 16), (96, 8, 8))


class FaceReader:
    def __init__(self, models: Path, threads: int) -> None:
        self._network = Network.from_tflite(models / FACE.name, (), INNER_LAYERS, threads)

    def read(self, picture: np.ndarray, head: np.ndarray, side: float) -> np.ndarray:
        """Both layers averaged over the middle of a square around the head."""
        square = np.r_[head - side / 2, head + side / 2]
        fine, coarse = self._network(cut_out(picture, square, square[:2], side, SIDE) * 2 - 1)
        return np.concatenate([np.maximum(x, 0).mean((1, 2)) for x in (fine[0, :, 6:10, 6:10], coarse[0, :, 3:5, 3:5])])
