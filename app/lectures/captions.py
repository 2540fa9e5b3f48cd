"""A caption file that has been read, on its way to a recording."""

from dataclasses import dataclass

from fastapi import HTTPException

from app.captions import CUES, Cue, NotCaptions, read_captions
from app.store.removals import cues_outside
from app.store.tables import Recording


@dataclass(frozen=True)
class CaptionsFile:
    name: str
    cues: list[Cue]

    @classmethod
    def read(cls, content: bytes, name: str) -> "CaptionsFile":
        try:
            return cls(name, read_captions(content, name))
        except NotCaptions as error:
            raise HTTPException(422, str(error)) from None

    def give_to(self, recording: Recording) -> None:
        recording.captions, recording.captions_name = CUES.dump_python(cues_outside(recording, self.cues)), self.name
