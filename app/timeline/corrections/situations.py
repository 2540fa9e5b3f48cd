"""Keeps the class's situations in step with their corrected scenes, and joins two of them."""

from collections import defaultdict
from dataclasses import replace
from itertools import combinations

from app.timeline.clocks import LectureMs
from app.timeline.corrections.strokes import Stroke
from app.timeline.labels import NOT_VISIBLE, POSTURES, SITUATION
from app.timeline.model import Grouping, Situation, Span, Timeline
from app.timeline.spans import longest, longest_within, span_at


def count_situations(found: Grouping | Timeline) -> int:
    return sum(situation.label != NOT_VISIBLE.key for situation in found.situations)


def with_situations(timeline: Timeline) -> Timeline:
    """A corrected scene joins a situation of its label, or starts one. A situation with no scene left goes."""
    if SITUATION.key not in timeline.tracks:
        return timeline
    situations, scenes = list(timeline.situations), []
    cluster_by_label = {situation.label: situation.cluster for situation in reversed(situations)}
    for scene in timeline.tracks[SITUATION.key]:
        if scene.cluster is None:
            if scene.label not in cluster_by_label:
                cluster_by_label[scene.label] = 1 + max((situation.cluster for situation in situations), default=-1)
                situations.append(Situation(cluster_by_label[scene.label], scene.label, {}, []))
            scene = replace(scene, cluster=cluster_by_label[scene.label])
        scenes.append(scene)
    clusters = {scene.cluster for scene in scenes}
    with_scenes = [situation for situation in situations if situation.cluster in clusters]
    return timeline.grouped(Grouping(scenes, with_scenes))


def joined(timeline: Timeline, join: Stroke) -> Timeline:
    """Carries out a join, unless one of its two situations is no longer there."""
    scenes = timeline.tracks.get(SITUATION.key, [])
    kept = span_at(scenes, join.anchor_ms or 0)
    gone = longest_within(scenes, join.start_ms, join.end_ms)
    if not (kept and gone) or (kept.label, gone.label) != (join.label, join.text):
        return timeline
    result: list[Span] = []
    for index, scene in enumerate(scenes):
        before = scenes[index - 1]
        is_seam = before.end_ms == scene.start_ms and {before.cluster, scene.cluster} == {kept.cluster, gone.cluster}
        if scene.cluster == gone.cluster:
            note_taking = scene.note_taking if scene.label == kept.label else None
            scene = Span(scene.start_ms, scene.end_ms, kept.label, kept.cluster, note_taking, corrected=scene.corrected)
        if is_seam and result[-1].note_taking == scene.note_taking:
            earlier = result.pop()
            scene = replace(scene, start_ms=earlier.start_ms, corrected=earlier.corrected or scene.corrected)
        result.append(scene)
    return with_situations(timeline.grouped(Grouping(result, timeline.situations)))


def join_of_most_alike(timeline: Timeline) -> Stroke:
    """The stroke that leaves one situation fewer. Labels that people gave go last."""
    scenes = defaultdict(list)
    for scene in timeline.tracks[SITUATION.key]:
        scenes[scene.cluster].append(scene)
    lengths = {cluster: sum(scene.length_ms for scene in members) for cluster, members in scenes.items()}
    is_corrected = {cluster: any(scene.corrected for scene in members) for cluster, members in scenes.items()}

    def cost(pair: tuple[Situation, Situation]) -> tuple[bool, bool, float]:
        """Whether it overrules a person, whether it changes a label, and Ward's distance."""
        kept, gone = pair
        relabels = kept.label != gone.label
        weight = lengths[kept.cluster] * lengths[gone.cluster] / (lengths[kept.cluster] + lengths[gone.cluster])
        return relabels and is_corrected[gone.cluster], relabels, weight * _squared_distance(kept, gone)

    seen = [situation for situation in timeline.situations if situation.label != NOT_VISIBLE.key]
    seen.sort(key=lambda situation: -lengths[situation.cluster])
    pair = min(combinations(seen, 2), key=cost)  # the shorter joins the longer
    kept, gone = (longest(scenes[situation.cluster]) for situation in pair)
    start_ms, end_ms, anchor_ms = LectureMs(gone.start_ms), LectureMs(gone.end_ms), LectureMs(kept.middle_ms)
    return Stroke(SITUATION.key, start_ms, end_ms, kept.label, gone.label, "join", anchor_ms)


def _squared_distance(one: Situation, other: Situation) -> float:
    """Between their shares of postures. A situation that a person started is taken to be all of its label."""
    first, second = (situation.shares or {situation.label: 1.0} for situation in (one, other))
    return sum((first.get(posture.key, 0) - second.get(posture.key, 0)) ** 2 for posture in POSTURES)
