"""The FD report. The template gets its content as JSON, so that no one's text is ever read as markup."""

import datetime
import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import noto_cjk_sans_jp_bold
import noto_cjk_sans_jp_regular
import typst

from app import ROOT
from app.timeline import wording
from app.timeline.class_findings import visibility_note
from app.timeline.drawing import band_chart, class_figure, stance_chart
from app.timeline.findings import main_findings, moments_to_rewatch
from app.timeline.labels import POSTURES, SITUATION, SLIDES, TEACHER, TRACKS, Label
from app.timeline.model import Timeline
from app.timeline.statistics import Summary, slide_title, summarise_situations, summarise_track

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


def render_report(timeline: Timeline, heading: Heading, pictures: Path) -> bytes:
    """Slides are listed and not shown, because a screen may show students."""
    inputs = {"report": json.dumps(_content(timeline, heading))}
    root = pictures if timeline.board_states else TEMPLATE.parent
    return typst.compile(
        TEMPLATE.read_bytes(), root=root, font_paths=FONTS, ignore_system_fonts=True, sys_inputs=inputs
    )  # type: ignore[misc]


def _content(timeline: Timeline, heading: Heading) -> dict[str, Any]:
    def moment(time_ms: int) -> dict[str, str | None]:
        return {"clock": wording.clock(time_ms), "url": heading.url and f"{heading.url}?t={time_ms // 1000}"}

    def row(summary: Summary, figure: str = "") -> dict[str, Any]:
        longest = summary.longest_scenes(SCENES_LISTED)
        return {
            "name": summary.name,
            "label": _label(summary.label),
            "share": summary.share,
            "percent": wording.percent(summary.share),
            "length": wording.length(summary.length_ms),
            "scene_count": wording.counted(len(summary.scenes), "scene"),
            "note_taking": wording.length(summary.note_taking_ms) if summary.note_taking_ms else None,
            "figure": figure,
            "scenes": [moment(scene.start_ms) for scene in longest],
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
        "moments": [moment(m.time_ms) | asdict(m) | {"label": _label(m.label)} for m in moments_to_rewatch(timeline)],
        "situations": [
            row(summary, class_figure(summary.situation, timeline.source_of(SITUATION.key).aspect))
            for summary in summarise_situations(timeline)
        ],
        "actions": [row(summary) for summary in summarise_track(timeline, TEACHER)],
        "stance": timeline.stance and stance_chart(timeline.stance, timeline),
        "boards": [moment(state.time_ms) | {"picture": f"/{state.picture}"} for state in timeline.board_states],
        "slides": [
            moment(span.start_ms) | {"title": slide_title(span), "length": wording.length(span.length_ms)}
            for span in timeline.tracks.get(SLIDES.key, [])
        ],
        "visibility": visibility_note(timeline),
    }


def _tracks(timeline: Timeline) -> list[dict[str, Any]]:
    return [
        {
            "name": track.name,
            "has_band": track is SITUATION,
            "labels": {label.key: _label(label) for label in track.labels if any(s.label == label.key for s in spans)},
            "spans": [(span.start_ms, span.end_ms, span.label) for span in spans],
        }
        for track in TRACKS.values()
        if (spans := timeline.tracks.get(track.key))
    ]


def _label(label: Label) -> dict[str, str]:
    return asdict(label) | {"ink": label.ink}
