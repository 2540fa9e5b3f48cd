"""Runs a network on one core. Pieces of a recording, not layers of a network, are what run in parallel."""

import mmap
import threading
from pathlib import Path

import numpy as np
import openvino as ov

from worker.models.memory import return_freed_memory


class Network:
    """A compiled model that any number of threads may call."""

    # Each size of input has kernels of its own. With OpenVINO's 5,000, memory would grow with a lecture's length.
    KEPT_KERNELS = 200

    def __init__(self, model: ov.Model, threads: int, is_precise: bool = False) -> None:
        """A network that `is_precise` computes in 32 bits even where the processor has quicker ways."""
        options: dict[str, object] = {
            "INFERENCE_NUM_THREADS": threads,
            "NUM_STREAMS": threads,
            "ENABLE_CPU_PINNING": False,
        }
        options["CPU_RUNTIME_CACHE_CAPACITY"] = self.KEPT_KERNELS
        if is_precise:
            options |= {"INFERENCE_PRECISION_HINT": "f32", "DYNAMIC_QUANTIZATION_GROUP_SIZE": 0}
        self._compiled = ov.Core().compile_model(model, "CPU", options)
        self._local = threading.local()

    def __call__(self, *inputs: np.ndarray) -> tuple[np.ndarray, ...]:
        if not hasattr(self._local, "request"):
            self._local.request = self._compiled.create_infer_request()
        return self._local.request.infer(inputs, share_inputs=True).to_tuple()


class LargeNetwork(Network):
    """OpenVINO repacks weights at their first use. The file's pages are then let go, or they would count twice."""

    KEPT_KERNELS = 20  # those of one size, which seldom comes again

    def __init__(self, path: Path, threads: int) -> None:
        with path.with_suffix(".bin").open("rb") as file:
            self._weights = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
        weights = ov.Tensor(np.frombuffer(self._weights, np.uint8), shared_memory=True)
        super().__init__(ov.Core().read_model(path.read_text(), weights), threads)
        self._weights.madvise(mmap.MADV_DONTNEED)

    def __call__(self, *inputs: np.ndarray) -> tuple[np.ndarray, ...]:
        outputs = super().__call__(*inputs)
        self._weights.madvise(mmap.MADV_DONTNEED)
        return_freed_memory()  # the workspace of a shorter input, above all
        return outputs


def read_model(path: Path) -> ov.Model:
    return ov.Core().read_model(path)


def last_sum(model: ov.Model, shape: tuple[int, int, int]) -> ov.Output:
    """The last addition that gives so many channels, rows and columns. A TFLite model's layers have no other names."""
    sums = (node.output(0) for node in reversed(model.get_ordered_ops()) if node.get_type_name() == "Add")
    return next(output for output in sums if tuple(output.shape)[1:] == shape)
