"""Reads printed text with RapidOCR, whose own package carries the models."""

from importlib.resources import files
from typing import Any

import cv2
import numpy as np

MODELS = {"Det": "PP-OCRv6_det_small.onnx", "Rec": "PP-OCRv6_rec_small.onnx"}
MAX_SIDE = 960  # pixels: the lines are found in a picture this small, and read at full size


class TextReader:
    def __init__(self) -> None:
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
        self._engine = RapidOCR(params=options)

    def read(self, picture: np.ndarray) -> list[tuple[str, np.ndarray]]:
        """The lines of an RGB picture from the top down, each with its four corners."""
        found: Any = self._engine(cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))
        return list(zip(found.txts, found.boxes, strict=True)) if getattr(found, "txts", None) else []
