"""Runs a network on one core. Pieces of a recording, not layers of a network, are what run in parallel."""

import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import openvino as ov

Shape = tuple[int, int, int]  # channels, rows, columns


class Network:
    """A compiled model that any number of threads may call."""

    def __init__(self, model: ov.Model, threads: int) -> None:
        options = {"INFERENCE_NUM_THREADS": threads, "NUM_STREAMS": threads, "ENABLE_CPU_PINNING": False}
        self._compiled = ov.Core().compile_model(model, "CPU", options)
        self._local = threading.local()

    @classmethod
    def from_tflite(cls, path: Path, outputs: Sequence[str], layers: Sequence[Shape], threads: int) -> "Network":
        """Gives the named outputs, then the last residual sum of each shape. What none of them needs is left out."""
        whole = ov.Core().read_model(path)
        sums = {
            tuple(node.output(0).shape)[1:]: node for node in whole.get_ordered_ops() if node.get_type_name() == "Add"
        }
        wanted = [*(whole.output(name) for name in outputs), *(sums[shape].output(0) for shape in layers)]
        return cls(ov.Model(wanted, whole.get_parameters()), threads)

    def __call__(self, *inputs: np.ndarray) -> tuple[np.ndarray, ...]:
        if not hasattr(self._local, "request"):
            self._local.request = self._compiled.create_infer_request()
        return self._local.request.infer(inputs, share_inputs=True).to_tuple()
