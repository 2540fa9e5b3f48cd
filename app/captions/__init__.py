"""Reads WebVTT and SubRip captions as meeting and caption tools save them. Names become roles, and are dropped."""

from app.captions.cues import CUES, Cue, NotCaptions
from app.captions.reading import MAX_BYTES, read_captions

__all__ = ["CUES", "MAX_BYTES", "Cue", "NotCaptions", "read_captions"]
