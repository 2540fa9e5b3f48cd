"""k-means, and a measure of how well its clusters part, for both of the paper's clusterings."""

import numpy as np
from scipy.cluster.vq import kmeans, kmeans2

RESTARTS = 4  # each has its own fixed seed, so that a recording always gives the same clusters


def k_means(points: np.ndarray, count: int) -> np.ndarray:
    """The centroids (at most `count`, features) of `points` (points, features), from the best of a few starts."""
    # SciPy's `kmeans` goes on until nothing moves. In 32 bits, rounding can move nearly equal points for ever.
    exact, fits = points.astype(np.float64), []
    for seed in range(RESTARTS):
        start, _ = kmeans2(exact, count, iter=1, minit="++", rng=seed)  # only this one has the k-means++ start
        fits.append(kmeans(exact, start))
    centroids, _distortion = min(fits, key=lambda fit: fit[1])
    return centroids.astype(points.dtype)


def simplified_silhouette(points: np.ndarray, centroids: np.ndarray) -> float:
    """0 where the points lie midway between two centroids, 1 where they lie on one.

    The full silhouette, which scikit-learn has, compares every pair of points, and so takes quadratic time.
    """
    distances = np.sort(np.linalg.norm(points[:, None] - centroids, axis=-1), 1)
    nearest, second_nearest = distances[:, 0], distances[:, 1]
    return float(np.mean(1 - nearest / (second_nearest + 1e-9)))
