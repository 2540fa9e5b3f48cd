"""A layer in bytes gives what it does in floats."""

import numpy as np
import openvino as ov
import openvino.opset13 as op

from worker.models.eight_bit import kernel_in_bytes, linear_in_bytes, rectified_in_bytes
from worker.models.runtime import Network


def test_channels_of_any_size_and_sign_keep_their_say():
    random = np.random.default_rng(0)
    spreads = np.geomspace(0.05, 20, 64)
    x = (spreads * (random.normal(size=(3, 50, 64)) + random.choice([-8, 0, 8], 64))).astype(np.float32)
    x[..., 0] = 2  # one that never varies
    weight, bias = random.normal(size=(32, 64)) / spreads, random.normal(size=32)
    inputs = op.parameter([-1, 50, 64], np.float32)
    layer = linear_in_bytes(inputs, weight, bias, np.array([x.min((0, 1)), x.max((0, 1))]))
    [found] = Network(ov.Model([layer], [inputs]), 1, is_precise=True)(x)
    exact = x @ weight.T + bias
    assert np.sqrt(np.mean((found - exact) ** 2)) < 0.06 * exact.std((0, 1)).mean()


def test_a_padded_convolution_of_rectified_values_keeps_its_result():
    random = np.random.default_rng(0)
    x = np.maximum(random.normal(size=(1, 16, 9, 9)), 0).astype(np.float32)
    kernel = (random.normal(size=(8, 16, 3, 3)) * np.geomspace(0.01, 10, 8).reshape(8, 1, 1, 1)).astype(np.float32)
    inputs = op.parameter(list(x.shape), np.float32)
    pairs = [(inputs, op.constant(kernel)), (rectified_in_bytes(inputs, x.max()), kernel_in_bytes(kernel))]
    layers = [op.convolution(*pair, [1, 1], [1, 1], [1, 1], [1, 1]) for pair in pairs]
    exact, found = Network(ov.Model(layers, [inputs]), 1, is_precise=True)(x)
    assert 0 < ((found - exact).std((0, 2, 3)) / exact.std((0, 2, 3))).max() < 0.06
