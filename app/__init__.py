"""The web application, and the vocabulary that the analysis shares with it."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# Where templates, static files, locales and migrations are: in this package in a wheel, and beside it in a checkout.
ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
