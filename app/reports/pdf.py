"""The FD report as a PDF. The template gets its content as JSON, so that no one's text is ever read as markup."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from app import ROOT
from app.reports.content import About, build_report
from app.timeline.labels import Label
from app.timeline.model import Timeline

TEMPLATE = ROOT / "templates/reports/report.typ"
TYPESETTER = Path(__file__).with_name("typesetting.py")
TIMEOUT_SECONDS = 300  # a report takes about one; a typesetter that hangs must not keep its turn for ever
KANA = re.compile("[\u3040-\u30ff]")


def render_report(timeline: Timeline, about: About, pictures: Path) -> bytes:
    is_japanese = timeline.language == "ja" or KANA.search(about.title + about.course)
    content = vars(build_report(timeline, about)) | {
        "url": about.url,
        "glyphs": "ja" if is_japanese else "zh",
    }
    report = json.dumps(content, default=_plain).encode()
    root = pictures if timeline.board_states else TEMPLATE.parent
    command: list[str | Path] = [sys.executable, "-P", TYPESETTER, TEMPLATE, root]
    return subprocess.run(command, input=report, stdout=subprocess.PIPE, check=True, timeout=TIMEOUT_SECONDS).stdout


def _plain(part: object) -> dict[str, Any]:
    return vars(part) | ({"ink": part.ink} if isinstance(part, Label) else {})
