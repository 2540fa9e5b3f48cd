"""The weights that Lectern ships. Each file says what made it, and loading checks that against the code."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from pydantic import BaseModel

RECORD = "_record"  # the entry of the file that holds its Record, as JSON


class WrongWeights(Exception):
    """The file was fitted for other features than the code now computes."""


class Record(BaseModel):
    version: int
    features: str
    script: str  # the module that fitted them
    data: list[str]  # the sets that they were fitted on


@dataclass(frozen=True)
class WeightsFile:
    """Raise `version` whenever the features change in a way that `features` does not show, and fit the file again."""

    path: Path
    version: int
    features: str  # what the weights take and give, built from the code's own constants where it can be

    def load(self) -> Mapping[str, np.ndarray]:
        """Raises WrongWeights."""
        return self._arrays

    def record(self) -> Record:
        with np.load(self.path) as file:
            if RECORD not in file:
                raise WrongWeights(f"{self.path.name} does not say what made it.")
            return Record.model_validate_json(file[RECORD].item())

    def save(self, arrays: Mapping[str, np.ndarray], script: str, data: list[str]) -> None:
        record = Record(version=self.version, features=self.features, script=script, data=data)
        np.savez_compressed(self.path, allow_pickle=False, **arrays, **{RECORD: np.array(record.model_dump_json())})
        vars(self).pop("_arrays", None)

    @cached_property
    def _arrays(self) -> dict[str, np.ndarray]:
        record = self.record()
        if (record.version, record.features) != (self.version, self.features):
            raise WrongWeights(
                f"{self.path.name} holds version {record.version} ({record.features}), but the code needs version "
                f"{self.version} ({self.features}). Fit it again with {record.script}."
            )
        with np.load(self.path) as file:
            return {name: file[name] for name in file if name != RECORD}
