"""Makes a clip: a stretch of a recording as a file of its own, with heads blurred."""
