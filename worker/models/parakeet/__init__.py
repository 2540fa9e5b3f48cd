"""NVIDIA's Parakeet TDT 0.6B v3 (FastConformer, with a token-and-duration transducer), on OpenVINO."""
