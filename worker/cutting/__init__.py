"""Takes a stretch out of a media file for good. It becomes black and silent, so no time shifts."""
