"""The area under the ROC curve: the chance that a positive row outscores a negative one."""

import numpy as np

from bounds.stats.arrays import Floats, Mask
from bounds.stats.binomial import chernoff_kl
from bounds.stats.limits import bisect, normal_quantile


def auc(positives: Floats, negatives: Floats) -> float:
    """Mann and Whitney's statistic, with a tie counted as one half."""
    ordered = np.sort(negatives)
    below, up_to = ordered.searchsorted(positives, "left"), ordered.searchsorted(positives, "right")
    return float((below + up_to).sum() / (2 * len(positives) * len(negatives)))


def chernoff(area: float, positives: float, negatives: float, tail: float) -> tuple[float, float]:
    """Hoeffding (1963), section 5b: it strays no more than a mean over disjoint pairs can."""
    pairs = min(positives, negatives)
    low, high = chernoff_kl(area * pairs, pairs, tail)
    return float(low), float(high)


def newcombe(area: float, positives: float, negatives: float, tail: float) -> tuple[float, float]:
    """Newcombe (2006), method 5: the score interval at Hanley and McNeil's variance."""
    z, others = normal_quantile(tail), (positives + negatives) / 2 - 1

    def accepted(true: Floats) -> Mask:
        shared = 1 + others * ((1 - true) / (2 - true) + true / (1 + true))
        return (area - true) ** 2 <= z**2 * true * (1 - true) * shared / (positives * negatives)

    low, high = (float(bisect(accepted, np.array(area), end, steps=60)) for end in (0.0, 1.0))
    return low, high
