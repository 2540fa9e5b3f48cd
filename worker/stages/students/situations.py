"""Situations: clusters of the class's combined postures, and their names.

The paper runs k-means on all moments and leaves the naming to a person. Here the named kinds are the first clusters,
k-means divides one where the postures fall clearly apart, and the most alike are joined when fewer are asked for.
A clustering is an array with a cluster's number, or UNSEEN, for every moment.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from app.timeline.labels import GROUP_WORK, MIXED, NOT_VISIBLE, POSTURES
from app.timeline.segmentation import best_path, runs
from worker.media.shots import SAMPLE_MS
from worker.stages.students.class_postures import ClassPostures
from worker.stages.students.postures import k_means, separation

KINDS = [label.key for label in (*POSTURES, GROUP_WORK, MIXED)]
UNSEEN = -1
MAJORITY = 0.5
MIN_SCENE = 10_000 // SAMPLE_MS
MIN_GAP = 6000 // SAMPLE_MS  # someone passing the lens does not end a scene
CHANGE_COST = 0.8  # in shares of the class summed over moments: a scene must earn its place
SCENES_AT_LEAST, SCENES_PER_MINUTE = 20, 0.7  # the most that a recording is cut into, so that it can be browsed
MAX_SITUATIONS = 12
# A kind is divided unasked only into parts that are well apart, unlike each other, and of some length.
CLEAR_SEPARATION, CLEAR_DISTANCE, CLEAR_LENGTH = 0.72, 0.4, 60_000 // SAMPLE_MS


@dataclass(frozen=True)
class Division:
    clustering: np.ndarray
    gain: float
    is_clear: bool


def find_situations(lesson: ClassPostures) -> tuple[list[np.ndarray], int]:
    """Clusterings from the fewest situations to the most, and the index of the one that fits best."""
    kinds = cluster_by_kind(lesson)
    fewer, more = [kinds], [kinds]
    while len(_clusters(fewer[-1])) > 1:
        fewer.append(join_most_alike(fewer[-1], lesson))
    clear = 0
    while len(_clusters(more[-1])) < MAX_SITUATIONS and (division := divide_most_varied(more[-1], lesson)):
        is_browsable = len(list(runs(division.clustering))) <= _max_scenes(lesson)
        clear += division.is_clear and is_browsable and clear == len(more) - 1
        more.append(division.clustering)
    return fewer[:0:-1] + more, len(fewer) - 1 + clear


def name_cluster(is_member: np.ndarray, lesson: ClassPostures) -> str:
    if not lesson.is_visible[is_member].any():
        return NOT_VISIBLE.key
    return KINDS[kind_scores(lesson)[is_member].sum(0).argmax()]


def kind_scores(lesson: ClassPostures) -> np.ndarray:
    """How far past a majority each kind is: (moments, KINDS). Mixed scores 0, so it wins when no other is."""
    shares = np.column_stack([lesson.shares * (1 - lesson.in_groups[:, None]), lesson.in_groups])
    return np.column_stack([shares - MAJORITY, np.zeros(len(shares))]) * lesson.is_visible[:, None]


def cluster_by_kind(lesson: ClassPostures) -> np.ndarray:
    scores, cost = kind_scores(lesson), CHANGE_COST
    is_shown = lesson.is_visible.copy()
    for start, end in runs(lesson.is_visible):
        is_shown[start:end] |= end - start < MIN_GAP and lesson.is_visible.any()
    stretches = [(start, end) for start, end in runs(is_shown) if is_shown[start]]
    while True:
        clustering = np.full(len(scores), UNSEEN)
        for start, end in stretches:
            clustering[start:end] = best_path(scores[start:end], cost, MIN_SCENE)
        scenes = sum(clustering[start] != UNSEEN for start, _ in runs(clustering))
        if scenes <= max(_max_scenes(lesson), len(stretches)):
            return clustering
        cost *= 1.4


def divide_most_varied(clustering: np.ndarray, lesson: ClassPostures) -> Division | None:
    divisions = [_divide(clustering, cluster, lesson) for cluster in _clusters(clustering)]
    return max(filter(None, divisions), key=lambda division: (division.is_clear, division.gain), default=None)


def join_most_alike(clustering: np.ndarray, lesson: ClassPostures) -> np.ndarray:
    """Ward's rule: the pair whose joining adds the least spread."""
    members = {
        cluster: lesson.combined[(clustering == cluster) & lesson.is_visible] for cluster in _clusters(clustering)
    }

    def added_spread(pair: tuple[int, int]) -> float:
        a, b = (members[cluster] for cluster in pair)
        return float(len(a) * len(b) / (len(a) + len(b)) * np.square(a.mean(0) - b.mean(0)).sum())

    kept, joined = min(combinations(members, 2), key=added_spread)
    return np.where(clustering == joined, kept, clustering)


def _divide(clustering: np.ndarray, cluster: int, lesson: ClassPostures) -> Division | None:
    points = lesson.combined[(clustering == cluster) & lesson.is_visible]
    if len(points) < 2 * MIN_SCENE or np.ptp(points, axis=0).max() < 0.02:
        return None
    centres = k_means(points, 2)
    distance = float(np.linalg.norm(centres[0] - centres[1]))
    nearness = (lesson.combined - centres.mean(0)) @ (centres[1] - centres[0]) / distance**2 * lesson.is_visible
    divided, new = clustering.copy(), clustering.max() + 1
    for start, end in runs(clustering):
        if clustering[start] == cluster:
            scores = np.outer(nearness[start:end], [0, 1])
            divided[start:end] = np.array([cluster, new])[best_path(scores, 2 * MIN_SCENE, 2 * MIN_SCENE)]
    shorter = min((divided == cluster).sum(), (divided == new).sum())
    if not shorter:
        return None
    is_clear = distance > CLEAR_DISTANCE and shorter >= CLEAR_LENGTH and separation(points, centres) > CLEAR_SEPARATION
    return Division(divided, shorter * distance**2, bool(is_clear))


def _max_scenes(lesson: ClassPostures) -> float:
    return SCENES_AT_LEAST + SCENES_PER_MINUTE * len(lesson.seats) * SAMPLE_MS / 60_000


def _clusters(clustering: np.ndarray) -> list[int]:
    return np.unique(clustering[clustering != UNSEEN]).tolist()
