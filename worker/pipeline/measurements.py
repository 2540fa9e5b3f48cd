"""What a stage measures in one piece of a recording, and how that is kept on disk."""

import logging
from collections.abc import Sequence
from dataclasses import Field, dataclass, field, fields
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import DTypeLike

VERSION_ENTRY = "_version"
FIRST_VERSION = 1  # of a file that states none
log = logging.getLogger(__name__)


def array_of(dtype: DTypeLike, may_lack: bool = False) -> Any:
    """Declares a field of `Measurements`. The pieces' arrays are joined along their first axis.

    One that a file `may_lack`, having been added within a version, is then empty.
    """
    metadata = {"dtype": np.dtype(dtype)}
    return (
        field(default_factory=lambda: np.zeros(0, dtype), metadata=metadata) if may_lack else field(metadata=metadata)
    )


@dataclass(frozen=True)
class Measurements:
    """A stage subclasses this with one `array_of` field for each array.

    Raise VERSION whenever an array's type or meaning changes. Stored lectures are then measured again at their next
    analysis, and their old files are never read.
    """

    KEY: ClassVar[str]  # begins the names of its files
    VERSION: ClassVar[int]

    def __post_init__(self) -> None:
        for declared in fields(self):
            if not _has_type(array := getattr(self, declared.name), declared):
                raise TypeError(f"{type(self).__name__}.{declared.name} holds {array.dtype}, not what it declares")

    def save(self, folder: Path, piece: int) -> None:
        arrays = vars(self) | {VERSION_ENTRY: self.VERSION}
        np.savez_compressed(self._path(folder, piece), allow_pickle=False, **arrays)

    @classmethod
    def load(cls, folder: Path, piece: int) -> Self | None:
        """None where the piece was not measured, or was measured in another way."""
        if not (path := cls._path(folder, piece)).exists():
            return None
        with np.load(path) as arrays:
            if arrays.get(VERSION_ENTRY, FIRST_VERSION) != cls.VERSION:
                log.warning("%s was measured by another version, and is not read", path.name)
                return None
            return cls(**{declared.name: arrays[declared.name] for declared in fields(cls) if declared.name in arrays})

    @classmethod
    def concatenate(cls, pieces: Sequence[Self]) -> Self:
        names = [declared.name for declared in fields(cls)]
        return cls(**{name: np.concatenate([getattr(piece, name) for piece in pieces]) for name in names})

    @classmethod
    def _path(cls, folder: Path, piece: int) -> Path:
        return folder / f"{cls.KEY}-{piece}.npz"


def _has_type(array: np.ndarray, declared: Field) -> bool:
    dtype = declared.metadata["dtype"]
    return array.dtype == dtype or array.dtype.kind == dtype.kind == "U"  # text is as wide as its longest entry
