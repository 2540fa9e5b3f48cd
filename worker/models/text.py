"""Reads printed text with RapidOCR, whose own package carries the models."""

from importlib.resources import files
from queue import LifoQueue
from typing import Any

import cv2
import numpy as np

MODELS = {"Det": "PP-OCRv6_det_small.onnx", "Rec": "PP-OCRv6_rec_small.onnx"}
MAX_SIDE = 960  # pixels: the lines are found in a picture this small, and read at full size
MAX_ENGINES = 2  # reading is a small part of the work, and an engine holds 300 MB
PICTURES_AN_ENGINE = 20  # it keeps 2 MB of kernels for each length of line that it has met, so it is then replaced


class TextReader:
    """Any number of threads may call it. An engine serves one at a time, and is kept, as loading it takes a second."""

    def __init__(self, threads: int) -> None:
        self._idle: LifoQueue[tuple[Any, int]] = LifoQueue()  # each engine, and the pictures that it may still read
        for _ in range(min(threads, MAX_ENGINES)):
            self._idle.put((None, 0))

    def read(self, picture: np.ndarray) -> list[tuple[str, np.ndarray]]:
        """The lines of an RGB picture from the top down, each with its four corners."""
        engine, pictures_left = self._idle.get()
        try:
            if not pictures_left:
                engine = None  # frees it before the next is loaded
                engine, pictures_left = _new_engine(), PICTURES_AN_ENGINE
            pictures_left -= 1
            found = engine(cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))
        finally:
            self._idle.put((engine, pictures_left))
        return list(zip(found.txts, found.boxes, strict=True)) if getattr(found, "txts", None) else []


def _new_engine() -> Any:
    from rapidocr import EngineType, RapidOCR  # a second's import, which a recording without slides is spared

    options = {
        "Global.log_level": "error",
        "Global.use_cls": False,  # no line is upside down
        "Det.limit_type": "max",
        "Det.limit_side_len": MAX_SIDE,
        "Rec.rec_batch_num": 1,  # batches pad their lines, which costs time and memory
        "EngineConfig.openvino.inference_num_threads": 1,
        "EngineConfig.openvino.num_streams": 1,
        "EngineConfig.openvino.enable_cpu_pinning": False,
    }
    for step, name in MODELS.items():
        options[f"{step}.engine_type"] = EngineType.OPENVINO
        # Without a path it would look for the model on the network.
        options[f"{step}.model_path"] = str(files("rapidocr") / "models" / name)
    return RapidOCR(params=options)
