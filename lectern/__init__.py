"""The command line."""

import worker  # noqa: F401  (sets up the libraries before anything imports them)
