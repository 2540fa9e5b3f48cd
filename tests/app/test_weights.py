from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from app.timeline import links
from app.weights import WeightsFile, WrongWeights
from worker.models import detr, dino, seated
from worker.models.sentences import CHANGES
from worker.stages.coding import behaviours, sentence_acts, statements
from worker.stages.speech import boundaries
from worker.stages.students import classifier, hand_search

WITH_WEIGHTS = (links, behaviours, sentence_acts, statements, boundaries, classifier, hand_search)
RANGES = [model.RANGES for model in (detr, dino, seated)]
SHIPPED = [CHANGES, *RANGES, links.FIRST_WEIGHTS, *(module.WEIGHTS for module in WITH_WEIGHTS)]


def test_every_shipped_file_says_what_made_it_and_suits_the_code():
    source = Path(links.__file__).parents[2]
    assert {file.path for file in SHIPPED} == {*source.glob("app/**/*.npz"), *source.glob("worker/**/*.npz")}
    for file in SHIPPED:
        assert (bool(file.load()), bool(file.record().data), bool(find_spec(file.record().script))) == (True,) * 3


def test_weights_for_other_features_are_refused(tmp_path):
    file = WeightsFile(tmp_path / "a.npz", 1, "height and width")
    np.savez(file.path, weights=np.ones(2))
    with pytest.raises(WrongWeights, match="does not say what made it"):
        file.load()
    file.save({"weights": np.ones(2)}, "training.fit_sizes", ["rooms"])
    assert list(file.load()) == ["weights"]
    for changed in (replace(file, version=2), replace(file, features="height")):
        with pytest.raises(WrongWeights, match=r"Fit it again with training\.fit_sizes"):
            changed.load()
