"""Situations: clusters of the class's combined postures (the paper's section 2.2), and their names.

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
from worker.stages.students.clustering import k_means, simplified_silhouette

KINDS = [label.key for label in (*POSTURES, GROUP_WORK, MIXED)]
UNSEEN = -1
MAJORITY = 0.5  # of the students seen
MIN_SCENE = 10_000 // SAMPLE_MS  # samples
MIN_GAP = 6000 // SAMPLE_MS  # samples: someone passing the lens does not end a scene
CHANGE_COST = 0.5  # in shares of the class summed over moments: a scene must earn its place
CHANGE_COST_GROWTH = 1.4  # the factor by which it rises, until the scenes are few enough
SCENES_AT_LEAST, SCENES_PER_MINUTE = 20, 0.7  # the most that a recording is cut into, so that it can be browsed
MAX_SITUATIONS = 12  # the largest L that is offered
# Dividing a kind takes more evidence than telling two kinds apart.
MIN_DIVIDED_SCENE = 2 * MIN_SCENE  # samples
DIVIDED_CHANGE_COST = 2 * MIN_SCENE  # in distances between the two centroids, summed over moments
MIN_RANGE = 0.02  # of some feature, in body widths: a cluster that varies less has nothing to divide
# A kind is divided unasked only into parts that are well apart, unlike each other, and of some length.
CLEAR_SILHOUETTE = 0.72
CLEAR_DISTANCE = 0.4  # between the centroids, in weighted body widths
CLEAR_LENGTH = 60_000 // SAMPLE_MS  # samples


@dataclass(frozen=True)
class Division:
    """A clustering in which one cluster has become two."""

    clustering: np.ndarray
    gain: float  # the smaller part's moments, times the squared distance between the centroids
    is_clear: bool  # enough to be made unasked


def find_situations(postures: ClassPostures) -> tuple[list[np.ndarray], int]:
    """Clusterings (D in the paper) from the fewest situations to the most, and the index of the one that fits best."""
    kinds = cluster_by_kind(postures)
    coarser = _successive_joins(kinds, postures)
    divisions = _successive_divisions(kinds, postures)
    clusterings = [*reversed(coarser), kinds, *(division.clustering for division in divisions)]
    best = len(coarser)
    for division in divisions:
        is_browsable = len(list(runs(division.clustering))) <= _max_scenes(postures)
        if not (division.is_clear and is_browsable):
            break
        best += 1
    return clusterings, best


def _successive_joins(clustering: np.ndarray, postures: ClassPostures) -> list[np.ndarray]:
    """Each has one cluster fewer than the last, down to one."""
    joins = []
    while len(_clusters(clustering)) > 1:
        clustering = join_most_alike(clustering, postures)
        joins.append(clustering)
    return joins


def _successive_divisions(clustering: np.ndarray, postures: ClassPostures) -> list[Division]:
    """Each has one cluster more than the last, for as long as one can be divided."""
    divisions = []
    while len(_clusters(clustering)) < MAX_SITUATIONS and (division := divide_most_varied(clustering, postures)):
        divisions.append(division)
        clustering = division.clustering
    return divisions


def name_cluster(is_member: np.ndarray, postures: ClassPostures) -> str:
    """The key of the label that suits the moments of `is_member` (moments,) best."""
    if not postures.is_visible[is_member].any():
        return NOT_VISIBLE.key
    return KINDS[kind_scores(postures)[is_member].sum(0).argmax()]


def kind_scores(postures: ClassPostures) -> np.ndarray:
    """How far past a majority each kind is: (moments, KINDS). Mixed scores 0, so it wins when no other is."""
    shares = np.column_stack([postures.shares * (1 - postures.in_groups[:, None]), postures.in_groups])
    scores = np.column_stack([shares - MAJORITY, np.zeros(len(shares))])
    return np.where(postures.is_visible[:, None], scores, 0)


def cluster_by_kind(postures: ClassPostures) -> np.ndarray:
    """The clustering whose numbers are places in KINDS, with no more scenes than can be browsed."""
    scores, cost = kind_scores(postures), CHANGE_COST
    stretches = _visible_stretches(postures.is_visible)
    while True:
        clustering = np.full(len(scores), UNSEEN)
        for start, end in stretches:
            clustering[start:end] = best_path(scores[start:end], cost, MIN_SCENE)
        scenes = sum(clustering[start] != UNSEEN for start, _ in runs(clustering))
        if scenes <= max(_max_scenes(postures), len(stretches)):
            return clustering
        cost *= CHANGE_COST_GROWTH


def _visible_stretches(is_visible: np.ndarray) -> list[tuple[int, int]]:
    """The start and end of each run of moments that shows the class, bridging gaps shorter than MIN_GAP."""
    if not is_visible.any():
        return []
    bridged = is_visible.copy()
    for start, end in runs(is_visible):
        if end - start < MIN_GAP:
            bridged[start:end] = True
    return [(start, end) for start, end in runs(bridged) if bridged[start]]


def divide_most_varied(clustering: np.ndarray, postures: ClassPostures) -> Division | None:
    """The best division of any one cluster, clear ones first. None if no cluster divides."""
    divisions = [_divide(clustering, cluster, postures) for cluster in _clusters(clustering)]
    return max(filter(None, divisions), key=lambda division: (division.is_clear, division.gain), default=None)


def join_most_alike(clustering: np.ndarray, postures: ClassPostures) -> np.ndarray:
    """The clustering with one pair of clusters joined: by Ward's rule, the pair whose joining adds the least spread."""
    members = {cluster: _members(clustering, cluster, postures) for cluster in _clusters(clustering)}

    def added_spread(pair: tuple[int, int]) -> float:
        a, b = (members[cluster] for cluster in pair)
        return float(len(a) * len(b) / (len(a) + len(b)) * np.square(a.mean(0) - b.mean(0)).sum())

    kept, joined = min(combinations(members, 2), key=added_spread)
    return np.where(clustering == joined, kept, clustering)


def _divide(clustering: np.ndarray, cluster: int, postures: ClassPostures) -> Division | None:
    """One cluster in two by k-means, or None if either part would hold no scene."""
    members = _members(clustering, cluster, postures)
    if len(members) < MIN_DIVIDED_SCENE or np.ptp(members, axis=0).max() < MIN_RANGE:
        return None
    centroids = k_means(members, 2)
    distance = float(np.linalg.norm(centroids[0] - centroids[1]))
    # Along the line between the centroids: -0.5 at the first, and 0.5 at the second.
    position = (postures.combined - centroids.mean(0)) @ (centroids[1] - centroids[0]) / distance**2
    new_cluster = clustering.max() + 1
    divided = _reassign(clustering, cluster, new_cluster, np.where(postures.is_visible, position, 0))
    shorter = min((divided == cluster).sum(), (divided == new_cluster).sum())
    if not shorter:
        return None
    is_clear = (
        distance > CLEAR_DISTANCE
        and shorter >= CLEAR_LENGTH
        and simplified_silhouette(members, centroids) > CLEAR_SILHOUETTE
    )
    return Division(divided, shorter * distance**2, bool(is_clear))


def _reassign(clustering: np.ndarray, cluster: int, new_cluster: int, preference: np.ndarray) -> np.ndarray:
    """The paper's equation 5, by scenes: those of `cluster` whose `preference` (moments,) is positive are moved."""
    divided = clustering.copy()
    for start, end in runs(clustering):
        if clustering[start] == cluster:
            scores = np.column_stack([np.zeros(end - start), preference[start:end]])
            is_moved = best_path(scores, DIVIDED_CHANGE_COST, MIN_DIVIDED_SCENE)
            divided[start:end] = np.where(is_moved, new_cluster, cluster)
    return divided


def _members(clustering: np.ndarray, cluster: int, postures: ClassPostures) -> np.ndarray:
    """The combined postures (moments, features) of a cluster's visible moments."""
    return postures.combined[(clustering == cluster) & postures.is_visible]


def _max_scenes(postures: ClassPostures) -> float:
    samples = len(postures.seats)
    return SCENES_AT_LEAST + SCENES_PER_MINUTE * samples * SAMPLE_MS / 60_000


def _clusters(clustering: np.ndarray) -> list[int]:
    return np.unique(clustering[clustering != UNSEEN]).tolist()
