"""The FD report. The template gets its content as JSON, so that no one's text is ever read as markup."""

import datetime
import json
import re
from dataclasses import asdict, dataclass
from typing import Any

import noto_cjk_sans_jp_bold
import noto_cjk_sans_jp_regular
import typst

from app import ROOT
from app.timeline import wording
from app.timeline.drawing import band_chart, class_figure
from app.timeline.findings import main_findings, moments_to_rewatch, visibility_note
from app.timeline.labels import POSTURES, TRACKS, Label
from app.timeline.model import Timeline
from app.timeline.statistics import SituationSummary, stretches_by_label, summarise_situations

TEMPLATE = ROOT / "templates/reports/report.typ"
FONTS = [str(package.FONT_PATH.parent) for package in (noto_cjk_sans_jp_regular, noto_cjk_sans_jp_bold)]
SCENES_LISTED = 12
TICK_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)
MAX_TICKS = 9


@dataclass(frozen=True)
class Heading:
    title: str
    course: str = ""
    date: datetime.date | None = None
    url: str | None = None  # of the lecture's page, where there is one


def render_report(timeline: Timeline, heading: Heading) -> bytes:
    inputs = {"report": json.dumps(_content(timeline, heading))}
    return typst.compile(TEMPLATE.read_bytes(), font_paths=FONTS, ignore_system_fonts=True, sys_inputs=inputs)


def _content(timeline: Timeline, heading: Heading) -> dict[str, Any]:
    def moment(time_ms: int) -> dict[str, str | None]:
        return {"clock": wording.clock(time_ms), "url": heading.url and f"{heading.url}?t={time_ms // 1000}"}

    def situation(summary: SituationSummary) -> dict[str, Any]:
        longest = sorted(summary.scenes, key=lambda scene: -scene.length_ms)[:SCENES_LISTED]
        return {
            "name": summary.name,
            "label": _label(summary.label),
            "share": summary.share,
            "percent": wording.percent(summary.share),
            "length": wording.length(summary.length_ms),
            "scene_count": wording.counted(len(summary.scenes), "scene"),
            "note_taking": wording.length(summary.note_taking_ms) if summary.note_taking_ms else None,
            "figure": class_figure(summary.situation, timeline.aspect),
            "scenes": [moment(scene.start_ms) for scene in summary.scenes if scene in longest],
            "more_scenes": len(summary.scenes) - len(longest),
        }

    date = heading.date and wording.day(heading.date)
    tick_ms = 1000 * next(step for step in TICK_SECONDS if step * 1000 * MAX_TICKS >= timeline.duration_ms)
    return {
        "title": heading.title,
        "glyphs": "ja" if re.search("[\u3040-\u30ff]", heading.title + heading.course) else "zh",
        "details": [part for part in (heading.course, date, wording.length(timeline.duration_ms)) if part],
        "duration": timeline.duration_ms,
        "findings": main_findings(timeline),
        "caveats": timeline.caveats,
        "ticks": [{"time": time, "clock": wording.clock(time)} for time in range(0, timeline.duration_ms, tick_ms)],
        "tracks": _tracks(timeline),
        "band": timeline.band and band_chart(timeline.band, timeline.duration_ms, max_steps=300),
        "postures": [_label(posture) for posture in POSTURES],
        "moments": [
            moment(found.time_ms) | asdict(found) | {"label": _label(TRACKS[found.track][found.label])}
            for found in moments_to_rewatch(timeline)
        ],
        "situations": [situation(summary) for summary in summarise_situations(timeline)],
        "visibility": visibility_note(timeline),
    }


def _tracks(timeline: Timeline) -> list[dict[str, Any]]:
    return [
        {
            "name": track.name,
            "labels": {label.key: _label(label) for label in track.labels if any(s.label == label.key for s in spans)},
            "spans": [(span.start_ms, span.end_ms, span.label) for span in stretches_by_label(spans)],
        }
        for track in TRACKS.values()
        if (spans := timeline.tracks.get(track.key))
    ]


def _label(label: Label) -> dict[str, str]:
    return asdict(label) | {"ink": label.ink}
