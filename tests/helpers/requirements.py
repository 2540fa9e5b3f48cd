"""What a test does on a machine that lacks a part."""

import os

import pytest


def lacking(what):
    """CI has every part, so there a missing one is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
