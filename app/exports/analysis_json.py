"""analysis.json, as the command line writes it and the page offers it."""

import json

from app.timeline.model import Timeline


def analysis_json(timeline: Timeline) -> bytes:
    return json.dumps(timeline.to_json(), ensure_ascii=False, allow_nan=False).encode()
