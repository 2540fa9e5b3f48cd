"""The FD report as a PDF, in the reader's language."""

from pathlib import Path

from app.reports.content import About, build_report
from app.reports.documents import TEMPLATES, typeset
from app.timeline.model import Timeline
from app.translation import _


def render_report(timeline: Timeline, about: About, pictures: Path) -> bytes:
    report = build_report(timeline, about)
    content = vars(report) | {
        "kind": _("Faculty development report"),
        "footer": _("Lectern · automatic findings, which describe and do not grade"),
        "url": about.url,
        "link_clock": report.first.link_clock,
        "words": {
            "strengths": _("Strengths"),
            "next_steps": _("Next steps"),
            "appendix": _("Appendix"),
            "quotation": _("“{words}”"),
        },
    }
    return typeset(TEMPLATES / "report.typ", content, pictures if timeline.board_states else None, timeline.language)
