"""Drawings that the pages and the PDF share, as SVG made of numbers and label colours only."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise

from app.timeline.label_types import Track
from app.timeline.labels import A_TOPIC, EXPLAINING, ON_BOARD, SITUATION, SLIDE, SLIDES, TEACHER
from app.timeline.model import Situation, Span, Stance, Timeline
from app.timeline.spans import clipped, time_by_label

FIGURE_SIZE = (400, 140)
MINIATURE_WIDTH = 240
MAKE_UP_COLUMNS = 60  # about a minute each, in an hour's lecture
BONES = (5, 3, 1, 2, 4, 6)  # one line from wrist to wrist
MARGIN_HEAD_RADII = 1.5  # around the outermost joints, so that no head is cut
ARM_WIDTH_HEAD_RADII = 0.42
SHARE_STEPS = 1000  # to which a strip's shares are rounded
# The stance chart, in SVG units.
STANCE_HEIGHT, STANCE_BASELINE = 100, 96
SURFACE_TOP, SURFACE_HEIGHT = 4, 12
MIN_BAR_HEIGHT, MAX_BAR_HEIGHT, BAR_GAP = 1.5, 70, 3
GAPS = {SLIDE.key: 1, A_TOPIC.key: 4}  # in a strip's units, to part one from the next


def class_figure(situation: Situation, aspect: float) -> str:
    """The class as skeletons in their seats. All are one colour, so that no student is singled out."""
    skeletons, colour = situation.skeletons, SITUATION[situation.label].colour
    if not skeletons:
        return ""
    xs = [x for skeleton in skeletons for x, _ in skeleton.points]
    ys = [y / aspect for skeleton in skeletons for _, y in skeleton.points]
    margin = MARGIN_HEAD_RADII * max(skeleton.head_radius for skeleton in skeletons)
    width, height = FIGURE_SIZE
    scale = min(width / (max(xs) - min(xs) + 2 * margin), height / (max(ys) - min(ys) + 2 * margin))
    left, top = width / 2 - scale * (min(xs) + max(xs)) / 2, height / 2 - scale * (min(ys) + max(ys)) / 2
    shapes = []
    for skeleton in sorted(skeletons, key=lambda skeleton: skeleton.points[0][1]):
        points = [(left + scale * x, top + scale * y / aspect) for x, y in skeleton.points]
        shapes.append(_student(points, scale * skeleton.head_radius, colour))
    return svg(width, height, 'stroke-linecap="round" stroke-linejoin="round"', shapes)


def _student(points: list[tuple[float, float]], head_radius: float, colour: str) -> str:
    """A head and arms. The points are in `Skeleton`'s order, and in SVG units."""
    head_x, head_y = points[0]
    arms = " ".join(f"{x:.1f},{y:.1f}" for x, y in (points[joint] for joint in BONES))
    arm_width = head_radius * ARM_WIDTH_HEAD_RADII
    return (
        f'<polyline points="{arms}" fill="none" stroke="{colour}" stroke-width="{arm_width:.1f}" opacity=".7"/>'
        f'<circle cx="{head_x:.1f}" cy="{head_y:.1f}" r="{head_radius:.1f}" fill="{colour}"/>'
    )


def stance_chart(stance: Stance, timeline: Timeline) -> str:
    """Bars for where the teacher stood across the picture, under the outlines of its boards and screens."""
    if not stance.places:
        return ""
    width, step = FIGURE_SIZE[0], FIGURE_SIZE[0] / len(stance.places)
    same_picture = SLIDES.key in timeline.source_of(TEACHER.key).tracks
    surfaces = [(ON_BOARD, timeline.boards), (SLIDE, timeline.screens if same_picture else [])]
    shapes = []
    for label, areas in surfaces:
        for area in areas:
            left, _, right, _ = area.box
            shapes.append(_bar(left * width, SURFACE_TOP, (right - left) * width, SURFACE_HEIGHT, label.colour))
    for index, share in enumerate(stance.places):
        height = max(MIN_BAR_HEIGHT, MAX_BAR_HEIGHT * share / max(stance.places))
        left = index * step + BAR_GAP / 2
        shapes.append(_bar(left, STANCE_BASELINE - height, step - BAR_GAP, height, EXPLAINING.colour))
    return svg(width, STANCE_HEIGHT, "", shapes)


def miniature(track: Track, spans: Iterable[Span], duration_ms: int, width: int = MINIATURE_WIDTH) -> str:
    """A track as one strip of colours. What is too thin to see is left out."""
    outlines: defaultdict[str, str] = defaultdict(str)
    for span in spans:
        start, end = (round(width * time_ms / duration_ms) for time_ms in (span.start_ms, span.end_ms))
        if end > start:
            gap = GAPS.get(span.label, 0)
            outlines[span.label] += f"M{start} 0H{end - gap}V1H{start}Z"
    shapes = [f'<path d="{outline}" fill="{track[key].colour}"/>' for key, outline in outlines.items()]
    return svg(width, 1, 'preserveAspectRatio="none" shape-rendering="crispEdges"', shapes)


def make_up(track: Track, spans: Sequence[Span], duration_ms: int) -> str:
    """A busy track as columns, each shared out among its labels by their time in it, the commonest at the bottom."""
    edges_ms = [round(duration_ms * column / MAKE_UP_COLUMNS) for column in range(MAKE_UP_COLUMNS + 1)]
    keys = [key for key, _ in time_by_label(spans).most_common()]
    outlines = dict.fromkeys(keys, "")
    for column, (start_ms, end_ms) in enumerate(pairwise(edges_ms)):
        times_ms, bottom = time_by_label(clipped(spans, start_ms, end_ms)), 1.0
        for key in filter(times_ms.get, keys):
            top = bottom - times_ms[key] / (end_ms - start_ms)
            outlines[key] += f"M{column} {bottom:.2f}h1V{top:.2f}h-1Z"
            bottom = top
    shapes = [f'<path d="{outline}" fill="{track[key].colour}"/>' for key, outline in outlines.items()]
    return svg(MAKE_UP_COLUMNS, 1, 'preserveAspectRatio="none" shape-rendering="crispEdges"', shapes)


def share_strip(track: Track, shares: Mapping[str, float]) -> str:
    """The labels' shares end to end, in the track's order."""
    keys = [label.key for label in track.labels if label.key in shares]
    edges = [round(SHARE_STEPS * edge) for edge in accumulate((shares[key] for key in keys), initial=0.0)]
    spans = [Span(start, end, key) for (start, end), key in zip(pairwise(edges), keys, strict=True)]
    return miniature(track, spans, SHARE_STEPS)


def _bar(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" rx="2" fill="{colour}"/>'


def svg(width: float, height: float, attributes: str, shapes: list[str]) -> str:
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}" aria-hidden="true"'
    return f"{opening} {attributes}>{''.join(shapes)}</svg>"
