"""The tests, laid out as the source is. What they share is in `helpers`."""

import os
import sys

# Container images often forbid bytecode. Each server and worker that a test starts would then compile all its imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
