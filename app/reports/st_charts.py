"""The two charts of S-T analysis, as SVG."""

from app.findings import st_analysis
from app.findings.charts import svg
from app.findings.st_analysis import DIALOGUE_CH, LECTURE_RT, PRACTICE_RT, STSamples
from app.timeline.labels import TEACHING
from app.translation import _, pgettext

SIDE, LEFT, TOP = 150, 60, 8  # of a chart's plot, in SVG units
GREY = "#7b8494"  # reads on white and on dark
# Two places for each mode's name, as Rt and Ch. It takes the one further from the dot.
MODE_NAME_PLACES = {
    "practice": ((0.17, 0.03), (0.19, 0.15)),
    "mixed": ((0.5, 0.1), (0.5, 0.26)),
    "lecture": ((0.83, 0.03), (0.81, 0.15)),
    "dialogue": ((0.5, 0.46), (0.5, 0.6)),
}


def mode_names() -> dict[str, str]:
    return {
        "practice": pgettext("S-T mode", "practice"),
        "mixed": pgettext("S-T mode", "mixed"),
        "lecture": pgettext("S-T mode", "lecture"),
        "dialogue": pgettext("S-T mode", "dialogue"),
    }


def st_graph(samples: STSamples) -> str:
    """A line that runs right for each of the teacher's samples, and up for each other one."""
    teacher_count = sum(samples.is_teachers)
    axis_samples = max(teacher_count, len(samples.is_teachers) - teacher_count)
    step = SIDE / axis_samples
    steps = "".join(f"h{step:.2f}" if is_teachers else f"v-{step:.2f}" for is_teachers in samples.is_teachers)
    line = f'<path d="M{LEFT} {TOP + SIDE}{steps}" fill="none" stroke="{TEACHING.colour}" stroke-width="2.2"/>'
    axis_minutes = axis_samples * st_analysis.STEP_MS / 60_000
    return _chart(_("T, minutes"), "S", f"{axis_minutes:g}", [line])


def rt_ch_chart(samples: STSamples) -> str:
    """The lecture as a dot in the triangle of possible values, which is divided into the four modes."""
    triangle = _path((0, 0), (0.5, 1), (1, 0))
    dialogue_border = _path((PRACTICE_RT, DIALOGUE_CH), (LECTURE_RT, DIALOGUE_CH))
    rt_borders = "".join(_path((rt, 0), (rt, 2 * min(rt, 1 - rt))) for rt in (PRACTICE_RT, LECTURE_RT))
    x, y = _point(samples.rt, samples.ch)
    shapes = [
        f'<path d="{triangle}{dialogue_border}{rt_borders}" fill="none" stroke="{GREY}" stroke-width=".6"/>',
        *(_mode_name(mode, samples) for mode in MODE_NAME_PLACES),
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4" fill="{TEACHING.colour}"/>',
    ]
    return _chart("Rt", "Ch", "1", shapes)


def _mode_name(mode: str, samples: STSamples) -> str:
    rt, ch = max(MODE_NAME_PLACES[mode], key=lambda place: abs(place[1] - samples.ch))
    return _text(*_point(rt, ch), mode_names()[mode])


def _point(rt: float, ch: float) -> tuple[float, float]:
    """In SVG units."""
    return LEFT + SIDE * rt, TOP + SIDE * (1 - ch)


def _path(*corners: tuple[float, float]) -> str:
    """Straight lines through points that are given as Rt and Ch."""
    points = (_point(rt, ch) for rt, ch in corners)
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)


def _chart(x_title: str, y_title: str, axis_end: str, shapes: list[str]) -> str:
    bottom = TOP + SIDE
    axes = f'<path d="M{LEFT} {TOP}V{bottom}h{SIDE}" fill="none" stroke="{GREY}" stroke-width=".8"/>'
    names = [
        _text(LEFT + SIDE / 2, bottom + 13, x_title),
        _text(LEFT - 12, TOP + SIDE / 2, y_title),
        _text(LEFT - 7, bottom + 13, "0"),
    ]
    ends = [_text(LEFT + SIDE, bottom + 13, axis_end), _text(LEFT - 12, TOP + 5, axis_end)]
    return svg(2 * LEFT + SIDE, bottom + 19, 'font-size="8"', [axes, *names, *ends, *shapes])


def _text(x: float, y: float, text: str) -> str:
    style = f'text-anchor="middle" fill="{GREY}"'
    return f'<text x="{x:g}" y="{y:g}" {style}>{text}</text>'
