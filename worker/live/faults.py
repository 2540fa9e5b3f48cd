"""What is going wrong at the moment: one line in the log when it begins, and a notice on the operator's page."""

import logging
from typing import Literal

Part = Literal["source", "recording", "output", "analysis", "processor", "second_source", "steering", "blanks"]
log = logging.getLogger(__name__)


class Faults:
    def __init__(self) -> None:
        self._lines: dict[Part, str] = {}

    @property
    def parts(self) -> list[Part]:
        return list(self._lines)

    def report(self, part: Part, line: str) -> None:
        if part not in self._lines:
            log.warning(line)
        self._lines[part] = line

    def clear(self, part: Part, line: str) -> None:
        if self._lines.pop(part, None):
            log.info(line)
