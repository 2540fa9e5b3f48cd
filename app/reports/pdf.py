"""The FD report as a PDF. The template gets its content as JSON, so that no one's text is ever read as markup."""

import json
import re
from pathlib import Path
from typing import Any

import noto_cjk_sans_jp_bold
import noto_cjk_sans_jp_regular
import typst

from app import ROOT
from app.reports.content import About, build_report
from app.reports.strips import strips, ticks
from app.timeline.labels import Label
from app.timeline.model import Timeline

TEMPLATE = ROOT / "templates/reports/report.typ"
FONTS = [str(package.FONT_PATH.parent) for package in (noto_cjk_sans_jp_regular, noto_cjk_sans_jp_bold)]


def render_report(timeline: Timeline, about: About, pictures: Path) -> bytes:
    content = vars(build_report(timeline, about)) | {
        "url": about.url,
        "glyphs": "ja"
        if timeline.language == "ja" or re.search("[\u3040-\u30ff]", about.title + about.course)
        else "zh",
        "ticks": ticks(timeline),
        "strips": strips(timeline),
    }
    root = pictures if timeline.board_states else TEMPLATE.parent
    inputs = {"report": json.dumps(content, default=_plain)}
    fonts = {"font_paths": FONTS, "ignore_system_fonts": True}
    return typst.compile(TEMPLATE.read_bytes(), root=root, sys_inputs=inputs, **fonts)  # type: ignore[call-overload]


def _plain(part: object) -> dict[str, Any]:
    return vars(part) | ({"ink": part.ink} if isinstance(part, Label) else {})
