"""Reads printed text with RapidOCR, whose own package carries the models."""

from importlib.resources import files
from queue import Empty, SimpleQueue
from typing import Any

import cv2
import numpy as np

MODELS = {"Det": "PP-OCRv6_det_small.onnx", "Rec": "PP-OCRv6_rec_small.onnx"}
MAX_SIDE = 960  # pixels: the lines are found in a picture this small, and read at full size


class TextReader:
    """Any number of threads may call it. An engine serves one at a time, and is kept, as loading it takes a second."""

    def __init__(self) -> None:
        self._idle: SimpleQueue[Any] = SimpleQueue()

    def read(self, picture: np.ndarray) -> list[tuple[str, np.ndarray]]:
        """The lines of an RGB picture from the top down, each with its four corners."""
        try:
            engine = self._idle.get_nowait()
        except Empty:
            engine = _new_engine()
        found = engine(cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))
        self._idle.put(engine)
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
