"""Reads many seated people with the pose model, in half its usual time.

The model expects a whole body, so a person at a desk fills only the top middle quarter of its input, and the rest is
grey. Its early layers, and its finer heat maps, are therefore worked out for that window alone.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import openvino as ov
import openvino.opset13 as op

from app.weights import WeightsFile
from worker.models.catalogue import POSE
from worker.models.crops import GREY, cut_out
from worker.models.eight_bit import convolve_in_bytes, measure_ranges
from worker.models.pose import LANDMARK_VALUES, SIDE, VISIBILITY, Joint, body_unit, kept_area, outputs_of
from worker.models.runtime import Network, last_sum, read_model

REGION_SIDE, REGION_TOP = 3.4, 0.25  # body widths: of the model's square, and from its top to the person's box
WINDOW = SIDE // 2  # pixels
WINDOW_LEFT = 0.25  # of the region's side; the window's top is the region's
SEAM = (64, 16, 16)  # the last layer that is windowed: one block later, the shoulders no longer follow the person
INNER_LAYERS = ((88, 16, 16), (144, 8, 8))  # channels, rows and columns, by which the layers are found
HEAT_CELLS = (np.arange(WINDOW // 4, dtype=np.float32) + 0.5) * 4 / SIDE  # their middles, from the window's corner
UPPER_JOINTS = Joint.LEFT_HIP  # how many come before the hips
HEAT_SHARPNESS = 2  # the factor on the log odds in a map's soft maximum
MIN_EXPONENT = -40  # keeps the weights clear of subnormal numbers, which are slow
MIN_WEIGHTS_FOR_BYTES = 20_000  # of a convolution: the smaller ones gain no time, and their rounding does the most harm
MIN_SIDE_FOR_BYTES = 8  # cells of its output, for the same reason
RANGES = WeightsFile(
    Path(__file__).with_name("seated.npz"),
    2,
    f"the lowest and the highest input of each channel of BlazePose's convolutions of {MIN_WEIGHTS_FOR_BYTES} weights",
)


@dataclass(frozen=True)
class SeatedPoses:
    """Arrays over people. Positions are fractions of each one's region; the heat maps' are the more exact."""

    presence: np.ndarray  # 0 to 1: that the region holds a person
    points: np.ndarray  # (people, UPPER_JOINTS, 2), always a plausible skeleton
    visibility: np.ndarray  # (people, UPPER_JOINTS) log odds
    heat_points: np.ndarray  # the soft maximum of each joint's map
    heat_by_row: np.ndarray  # (people, UPPER_JOINTS, HEAT_CELLS) the highest log odds in each row of each map
    layers: tuple[np.ndarray, ...]  # INNER_LAYERS over the region


class SeatedReader:
    def __init__(self, models: Path, threads: int) -> None:
        model = _windowed(read_model(models / POSE.name))
        large = _large_convolutions(model)
        convolve_in_bytes(list(large.values()), [RANGES.load()[name] for name in large])
        self._network = Network(model, threads)

    def read(self, picture: np.ndarray, boxes: np.ndarray) -> SeatedPoses:
        """The people whose upper bodies fill pixel boxes (people, 4) of an RGB picture."""
        by_person = map(self._network, cut_windows(picture, boxes))  # a batch is no quicker: it outgrows the cache
        landmarks, presence, heat, *layers = map(np.concatenate, zip(*by_person, strict=True))
        landmarks = landmarks.reshape(len(boxes), -1, LANDMARK_VALUES)[:, :UPPER_JOINTS]
        heat = heat[:, :UPPER_JOINTS]
        by_row = heat.max(3)
        heat_points = _soft_argmax(heat, by_row.max(2))
        points, visibility = landmarks[..., :2] / SIDE, landmarks[..., VISIBILITY]
        return SeatedPoses(presence.ravel(), points, visibility, heat_points, by_row, tuple(layers))


def cut_windows(picture: np.ndarray, boxes: np.ndarray) -> list[np.ndarray]:
    """The model's input for each box."""
    corners, sides = regions(boxes)
    return [
        cut_out(picture, kept_area(box), np.add(corner, (side * WINDOW_LEFT, 0)), side / 2, WINDOW)
        for box, corner, side in zip(boxes, corners, sides, strict=True)
    ]


def ranges_for(models: Path, windows: list[np.ndarray]) -> dict[str, np.ndarray]:
    """What RANGES holds, as the unrounded model gives it for some of `cut_windows`."""
    model = _windowed(read_model(models / POSE.name))
    inputs = {name: node.input_value(0) for name, node in _large_convolutions(model).items()}
    return measure_ranges(model, inputs, [0, 2, 3], windows)


def regions(boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The top left corner and the side of the square that the model reads for each box."""
    units = body_unit(boxes)
    sides = REGION_SIDE * units
    return np.column_stack([(boxes[:, 0] + boxes[:, 2] - sides) / 2, boxes[:, 1] - REGION_TOP * units]), sides


def _soft_argmax(heat: np.ndarray, peaks: np.ndarray) -> np.ndarray:
    """x and y (people, joints, 2) in the region, from maps (people, joints, rows, columns) and their maxima."""
    weights = np.exp(np.maximum(HEAT_SHARPNESS * (heat - peaks[..., None, None]), MIN_EXPONENT))
    by_column, by_row = weights.sum(2), weights.sum(3)
    weighted = np.stack([by_column @ (HEAT_CELLS + WINDOW_LEFT), by_row @ HEAT_CELLS], -1)
    return weighted / by_column.sum(2, keepdims=True)


def _windowed(whole: ov.Model) -> ov.Model:
    """Takes windows, and gives landmarks, presence, the windows' heat maps (joints, rows, columns) and INNER_LAYERS."""
    [picture], seam = whole.get_parameters(), last_sum(whole, SEAM)
    after_seam, layers = seam.get_target_inputs(), [last_sum(whole, shape) for shape in INNER_LAYERS]
    landmarks, presence, heat = outputs_of(whole)

    surroundings = _surroundings(picture, seam)
    _window_heat_maps(picture, heat)
    picture.set_partial_shape(ov.PartialShape([1, WINDOW, WINDOW, 3]))
    ov.Model([seam], [picture]).validate_nodes_and_infer_types()
    # From the seam on, the model sees its whole square again.
    surrounded = op.add(op.pad(seam, [0, 0, 0, 4], [0, 0, 8, 4], "constant"), surroundings)
    for reader in after_seam:
        reader.replace_source_output(surrounded.output(0))

    model = ov.Model([landmarks, presence, op.transpose(heat, [0, 3, 1, 2]).output(0), *layers], [picture])
    model.validate_nodes_and_infer_types()
    return model


def _large_convolutions(windowed: ov.Model) -> dict[str, ov.Node]:
    """By their number in the model. All are of one pixel."""
    convolutions = [node for node in windowed.get_ordered_ops() if node.get_type_name() == "Convolution"]
    large = [node for node in convolutions if np.prod(node.input_value(1).shape) >= MIN_WEIGHTS_FOR_BYTES]
    large = [node for node in large if node.output(0).shape[-1] >= MIN_SIDE_FOR_BYTES]
    return {str(number): node for number, node in enumerate(large)}


def _surroundings(picture: ov.Node, seam: ov.Output) -> np.ndarray:
    """The seam's values for a grey picture, with zeros in the window's place: rows 0 to 8, and columns 4 to 12."""
    [values] = Network(ov.Model([seam], [picture]), 1)(np.full((1, SIDE, SIDE, 3), GREY, np.float32))
    values[..., :8, 4:12] = 0
    return values


def _window_heat_maps(picture: ov.Node, heat: ov.Output) -> None:
    """Rewires the last two of the heat maps' three enlargements to work on the window alone."""
    nodes = ov.Model([heat], [picture]).get_ordered_ops()
    _, second, third = (node for node in nodes if "Interp" in node.get_type_name())
    for node, side in ((second, 16), (third, 32)):  # half of each one's own side
        node.input(1).replace_source_output(op.constant(np.array([side, side], np.int32)).output(0))
    window = op.slice(second.input_value(0), start=[0, 4], stop=[8, 12], step=[1, 1], axes=[2, 3])
    second.input(0).replace_source_output(window.output(0))
