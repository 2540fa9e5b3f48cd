"""The web application, and the vocabulary that the analysis shares with it."""

from pathlib import Path

# The wheel keeps the checkout's layout, so templates, static files and migrations are here in both.
ROOT = Path(__file__).resolve().parent.parent
