"""Analysis of recordings. Importing any part of it first silences the dependencies that call home."""

import os
import sys

# `import openvino` reports itself unless this module cannot be imported.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

# Pieces are what run in parallel. Idle pools spin, and starting them costs a second.
for pool in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
    os.environ.setdefault(pool, "1")

# OpenVINO keeps the kernels that a network needs. Its oneDNN would keep 1,024 more, of input sizes long past.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")

if os.environ.get("HF_ENDPOINT") == "":  # the hub's client would take that for an address
    del os.environ["HF_ENDPOINT"]
