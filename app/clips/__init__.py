"""Clips: a stretch of a lecture as a video of its own, to download or to share."""
